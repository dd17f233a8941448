"""A canvas that keeps what is drawn on it, for a report or a pinned result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import graphviz
import pandas as pd
import plotly.graph_objects as go

from campuslens.canvas import Canvas, Changes, Column, Columns, Intake, OwnStudy, Tab, View
from campuslens.report.account import in_words
from campuslens.results import Unfinished
from campuslens.workspace import Desk
from engine.errors import InputError
from engine.study import Study
from engine.tables import Reading
from engine.wording import say

Rows = tuple[tuple[str, ...], ...]
"""A table as text, with its header first."""
_MOST_ROWS = 30


class Item(NamedTuple):
    """Text in a style; or a figure, a drawing or a table."""

    text: str = ""
    style: str = ""
    figure: go.Figure | None = None
    svg: str = ""
    rows: Rows = ()


class Paper(Canvas):
    """`readings` are those of any further files that were taken along the way, and `grids` the heatmaps' cells."""

    printed = True

    def __init__(self, view: View, desk: Desk, named: bool) -> None:
        super().__init__(view, desk)
        self.named = named
        self.items: list[Item] = []
        self.readings: list[Reading] = []
        self.grids: dict[str, dict[str, tuple[float, ...]]] = {}

    @property
    def has_results(self) -> bool:
        return bool(self.readings) or any(not item.text for item in self.items)

    def write(self, text: str, style: str = "text") -> None:
        if text:
            self.items.append(Item(text, style))

    def measures(self, measures: Sequence[tuple[str, str, str]]) -> None:
        self.items.append(Item(rows=((say("Measure"), say("Value"), say("Baseline")), *measures)))

    def chart(self, figure: go.Figure, key: str, clicked: Callable[[Any], Changes] | None = None) -> None:
        self.items.append(Item(figure=figure))

    def heatmap(self, figure: go.Figure, key: str, cells: pd.DataFrame, sets: Sequence[str]) -> None:
        self.items.append(Item(figure=figure))
        self.grids[key] = {str(name): tuple(map(float, values)) for name, values in cells.items()}

    def drawing(self, graph: graphviz.Digraph, svg: Callable[[], str] | None = None, scrolls: bool = False) -> None:
        if svg:
            self.items.append(Item(svg=svg()))

    def table(self, frame: pd.DataFrame, columns: Columns | None = None, whole: bool = False) -> None:
        shown = frame if whole else frame.head(_MOST_ROWS)
        self.items.append(Item(rows=as_text(shown, columns)))
        if len(shown) < len(frame):
            self.caption(say("The first {shown:,} of {rows:,} rows.", shown=len(shown), rows=len(frame)))

    def subtabs(self, name: str, study: Study[Any], tabs: Sequence[Tab]) -> None:
        for tab in tabs:
            start = len(self.items)
            with self.part():
                tab.draw(study, self)
            if len(self.items) > start and self.items[start].style != "heading":
                self.items.insert(start, Item(tab.label, "heading"))

    def files(self, intake: Intake, study: OwnStudy) -> OwnStudy | None:
        if not getattr(study.spec, intake.field).files:
            return None
        self.readings.append(getattr(study, intake.step)().reading)
        return study

    @contextmanager
    def part(self, start: str | None = None) -> Iterator[None]:
        """An error's message is left out, for it may quote a cell."""
        try:
            yield
        except (Unfinished, InputError):
            return


def as_text(frame: pd.DataFrame, columns: Columns | None) -> Rows:
    if columns is None:
        shown = [(Column(str(name)), cells) for name, cells in frame.items()]
    else:
        shown = [(Column.of(column), frame[name]) for name, column in columns.items() if name in frame]
    written = [[_cell(cell, column.form) for cell in cells.tolist()] for column, cells in shown]
    return tuple(column.label for column, _ in shown), *zip(*written, strict=True)


def _cell(cell: Any, form: str | None) -> str:
    if isinstance(cell, tuple):
        return " + ".join(cell)
    if pd.isna(cell):
        return ""
    return format(cell, form) if form else in_words(cell)
