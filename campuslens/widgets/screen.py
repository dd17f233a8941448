"""The canvas that is the page."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import count
from typing import Any

import graphviz
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from campuslens.canvas import Canvas, Changes, Column, Columns, Intake, Name, OwnStudy, View
from campuslens.results import Unfinished
from campuslens.widgets import controls, transfer
from campuslens.widgets.intake import Reception
from campuslens.widgets.text import markdown
from campuslens.widgets.waiting import Waiting
from campuslens.workspace import Workspace
from engine.errors import InputError
from engine.wording import say

_MOST_ROWS = 2_000
_CHART = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "sendChartToCloud"]}
_STYLES: dict[str, Callable[[str], object]] = {
    "lead": lambda text: st.markdown(markdown(text)),
    "heading": lambda text: st.subheader(markdown(text), anchor=False),
    "text": st.text,
    "caption": lambda text: st.caption(markdown(text)),
    "warning": lambda text: st.warning(markdown(text), icon=":material/info:"),
}


class Screen(Canvas):
    named, printed = True, False

    def __init__(self, view: View, workspace: Workspace) -> None:
        super().__init__(view, workspace.desk(view.card.id))
        self.workspace, self.waiting = workspace, Waiting(self.desk.results)
        self._numbers = count()

    def write(self, text: str, style: str = "text") -> None:
        if text:
            _STYLES[style](text)

    def measures(self, measures: Sequence[tuple[str, str, str]]) -> None:
        for column, (label, value, baseline) in zip(st.columns(len(measures), border=True), measures, strict=True):
            column.metric(markdown(label), value)
            column.caption(markdown(baseline))

    def finding(self, sentences: Sequence[str]) -> None:
        with st.container(key=f"sentences {next(self._numbers)}"):
            super().finding(sentences)

    def entries(self, entries: Sequence[tuple[str, str]]) -> None:
        st.markdown("\n".join(f"1. **{markdown(name)}**  \n{markdown(note)}" for name, note in entries))

    def chart(self, figure: go.Figure, key: str, clicked: Callable[[Any], Changes] | None = None) -> None:
        if clicked is None:
            st.plotly_chart(figure, key=key, config=_CHART)
            return

        def select() -> None:
            for point in st.session_state[key]["selection"]["points"][:1]:
                if "customdata" in point:
                    self._choose(clicked(point["customdata"]))

        st.plotly_chart(figure, key=key, config=_CHART, on_select=select, selection_mode="points")

    def heatmap(self, figure: go.Figure, key: str, cells: pd.DataFrame, sets: Sequence[str]) -> None:
        def choices(cell: Sequence[float]) -> Changes:
            return {name: type(self.declared[name].low)(value) for name, value in zip(sets, cell, strict=False)}

        self.chart(figure, key, choices)

    def drawing(self, graph: graphviz.Digraph, svg: Callable[[], str] | None = None, scrolls: bool = False) -> None:
        with st.container(key=f"{'scrolling' if scrolls else 'fitted'} {next(self._numbers)}"):
            st.graphviz_chart(graph)

    def table(self, frame: pd.DataFrame, columns: Columns | None = None, whole: bool = False) -> None:
        config = {name: _configured(Column.of(each)) for name, each in (columns or {}).items() if name in frame}
        shown = (frame[list(config)] if columns else frame).head(_MOST_ROWS)
        # The browser cuts a percentage short where it should round it.
        shown = shown.round({name: 3 for name, each in (columns or {}).items() if "%" in (Column.of(each).form or "")})
        st.dataframe(shown, hide_index=True, column_config=config, placeholder="")
        if len(shown) < len(frame):
            self.caption(
                say(
                    "The first {shown:,} of {rows:,} rows. A download holds them all.",
                    shown=len(shown),
                    rows=len(frame),
                )
            )

    def files(self, intake: Intake, study: OwnStudy) -> OwnStudy | None:
        reception = Reception(intake, study, self.workspace, self.desk, self.waiting)
        reception.uploaders(st.columns(2))
        return reception.read()

    @contextmanager
    def part(self, start: str | None = None) -> Iterator[None]:
        try:
            yield
        except Unfinished as unfinished:
            self.waiting.show(unfinished, start)
        except InputError as error:
            self.write(error.message, "warning")

    def row(self, gap: Any = "small") -> AbstractContextManager[Any]:
        return st.container(horizontal=True, vertical_alignment="bottom", gap=gap)

    def columns(self, *widths: int) -> Sequence[AbstractContextManager[Any]]:
        return st.columns(widths)

    def block(self, height: int | None = None) -> AbstractContextManager[Any]:
        return st.container(height=height or "content", border=bool(height))

    def fold(self, label: str, name: str) -> AbstractContextManager[Any]:
        """Whether it is open is kept here, for the browser forgets that whenever the page around it shifts."""
        key, is_open = f"{self.view.card.id} {name}", self.desk.open_folds
        st.session_state[key] = is_open.get(name, False)
        return st.expander(markdown(label), key=key, on_change=lambda: is_open.update({name: st.session_state[key]}))

    def download(self, label: str, name: str, build: Callable[[], bytes | str], mime: str) -> None:
        transfer.download(label, name, build, mime)

    def table_download(self, label: str, stem: str, build: Callable[[], pd.DataFrame]) -> None:
        transfer.table_download(label, stem, build)

    def button(self, label: str, changes: Changes, **options: Any) -> None:
        st.button(markdown(label), on_click=self._choose, args=(changes,), **options)

    def hand_over(self, label: str, page: str, name: str, build: Callable[[], bytes]) -> None:
        if st.button(
            markdown(label), icon=":material/open_in_new:", help=say("It takes the place of that page's files.")
        ):
            simulated = all(file.simulated for file in self.desk.trays[self.view.intake.field].wanted.files)
            tray = self.workspace.desk(page).trays["inputs"]
            self.workspace.take([(name, build())], lambda files: tray.hold(files, []), simulated)
            st.switch_page(f"pages/{page}.py")

    def control(self, kind: str, label: str, name: Name, value: Any, **options: Any) -> Any:
        change = partial(self.change, name, resets=options.pop("resets", ()))
        controls.draw(kind, label, self.key(name), value, change, **options)
        return value

    def key(self, name: Name) -> str:
        """A widget's key changes with the files, or the browser would deliver one file's value to the next."""
        tray = self.desk.trays[self.view.intake.field]
        return f"{self.view.card.id}.{name if isinstance(name, str) else '/'.join(name)} {tray.stamp}"

    def change(self, name: Name, value: Any, resets: Collection[Name] | Callable[[Any], Changes] = ()) -> None:
        self._choose(resets(value) if callable(resets) else dict.fromkeys(resets))
        if isinstance(name, str):
            self.desk.choices[name] = value
        else:
            self.desk.trays[self.view.intake.field].answer(name, None if value == () else value)

    def _choose(self, changes: Changes) -> None:
        for name, value in changes.items():
            if value is None and isinstance(name, str):
                self.desk.choices.pop(name, None)
            else:
                self.change(name, value)


def _configured(column: Column) -> Any:
    width: Any = "large" if column.wide else None
    if column.as_bar:
        return st.column_config.ProgressColumn(column.label, min_value=0, max_value=1, format="percent", step=0.01)
    if column.as_link:
        return st.column_config.LinkColumn(column.label, width="small", display_text=say("Open"))
    if column.form is None:
        return st.column_config.Column(column.label, width=width)
    if column.form.endswith("%"):
        return st.column_config.NumberColumn(column.label, format="percent", step=0.001)
    return st.column_config.NumberColumn(column.label, format=f"%{column.form}")
