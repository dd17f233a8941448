"""What a view draws on. The page and the report are two canvases, so one set of sections feeds both.

Every text that is passed in is shown as plain text. A control returns its present value; a report only does that.
"""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import graphviz
import pandas as pd
import plotly.graph_objects as go

from campuslens.views import Card
from campuslens.workspace import Desk
from engine.spec import Spec
from engine.study import Study
from engine.wording import say

OwnStudy = TypeVar("OwnStudy", bound=Study[Any])
Name = str | tuple[str, ...]
"""A setting of the spec, or any other choice on the page; or, as a tuple, the path of one of the loader's options."""
Changes = Mapping[Any, Any]
"""Choices to make, by `Name`. None undoes one."""


class Column(NamedTuple):
    """A column of a table as it is shown. `form` is a format such as ".3f" or ".0%"."""

    label: str
    form: str | None = None
    wide: bool = False
    as_bar: bool = False
    as_link: bool = False

    @classmethod
    def of(cls, column: "Column | str") -> "Column":
        return cls(column) if isinstance(column, str) else column


Columns = Mapping[str, Column | str]


class Slot(NamedTuple):
    label: str
    help: str


class Intake(NamedTuple):
    """The uploaders for one `Inputs` of the spec, and the step that reads it into something with a `reading`.

    `hidden_by` names a setting. While it is on, nothing that is said of the files shows a row or names anybody.
    """

    field: str
    step: str
    main: Slot
    further: Slot | None = None
    hidden_by: str = ""

    def shows_people(self, desk: Desk) -> bool:
        return not desk.choices.get(self.hidden_by)


class Tab(NamedTuple):
    id: str
    label: str
    draw: Callable[[Any, "Canvas"], None]


@dataclass(frozen=True)
class View:
    """A study's sections. `controls` gets the result of the intake's step, or None; the others get the study.

    `rehearsal` holds the choices that make every step quick, for compiling in the background.
    """

    card: Card
    study: type[Study[Any]]
    spec: type[Spec]
    intake: Intake
    controls: Callable[[Any, "Canvas"], None]
    answer: Callable[[Any, "Canvas"], None]
    tabs: Callable[[Any], Sequence[Tab]]
    method: Callable[[Any], str]
    rehearsal: Mapping[str, Any] = field(default_factory=dict)


class Canvas(ABC):
    """`named` tells whether people may be named, and `printed` whether this is a report."""

    named: bool
    printed: bool

    def __init__(self, view: View, desk: Desk) -> None:
        self.view, self.desk = view, desk
        self.declared = {name: setting for name, setting, _ in view.spec().settings()}

    # What a result says

    @abstractmethod
    def write(self, text: str, style: str = "text") -> None:
        """The styles are "lead", "heading", "text", "caption" and "warning". Empty text is passed over."""

    @abstractmethod
    def measures(self, measures: Sequence[tuple[str, str, str]]) -> None:
        """Large figures: each one's label, value and baseline."""

    @abstractmethod
    def chart(self, figure: go.Figure, key: str, clicked: Callable[[Any], Changes] | None = None) -> None:
        """`clicked` gives the choices to make for a click on a point, from that point's `customdata`."""

    @abstractmethod
    def heatmap(self, figure: go.Figure, key: str, cells: pd.DataFrame, sets: Sequence[str]) -> None:
        """A click on one of the `cells` gives its row and column to the two settings in `sets`."""

    @abstractmethod
    def drawing(self, graph: graphviz.Digraph, svg: Callable[[], str] | None = None, scrolls: bool = False) -> None:
        """A browser lays out the graph for the page. A report needs the `svg`."""

    @abstractmethod
    def table(self, frame: pd.DataFrame, columns: Columns | None = None, whole: bool = False) -> None:
        """Those `columns` that the frame has, or else all under their own headers. A report cuts it unless `whole`."""

    @abstractmethod
    def files(self, intake: Intake, study: OwnStudy) -> OwnStudy | None:
        """Take files for another `Inputs` of the spec. Gives the study with them, once they can be read."""

    @abstractmethod
    def part(self, start: str | None = None) -> AbstractContextManager[None]:
        """If what is drawn inside is unfinished or cannot be computed, it says so there and the rest goes on.

        `start` labels the button for work that waits for a request.
        """

    def heading(self, text: str) -> None:
        self.write(text, "heading")

    def caption(self, text: str) -> None:
        self.write(text, "caption")

    def hint(self, text: str) -> None:
        """Advice on using the page, which a report has no use for."""
        if not self.printed:
            self.caption(text)

    def entries(self, entries: Sequence[tuple[str, str]]) -> None:
        """A numbered list of names, each with a line under it."""
        for number, (name, note) in enumerate(entries, 1):
            self.write(f"{number}. {name}\n{note}")

    def finding(self, sentences: Sequence[str]) -> None:
        """The answer, and under it the small print."""
        for place, sentence in enumerate(sentences):
            self.write(sentence, "text" if place else "lead")

    def subtabs(self, name: str, study: Study[Any], tabs: Sequence[Tab]) -> None:
        """Parts of one tab. A page shows the one that is chosen under `name`, and a report all."""
        chosen = tabs[0].id
        if len(tabs) > 1:
            chosen = self.switch(say("Show"), name, {tab.id: tab.label for tab in tabs}, label_visibility="collapsed")
        with self.part():
            next(tab for tab in tabs if tab.id == chosen).draw(study, self)

    # Layout and actions, which only a page has

    def row(self, gap: str = "small") -> AbstractContextManager[Any]:
        return nullcontext()

    def columns(self, *widths: int) -> Sequence[AbstractContextManager[Any]]:
        return [nullcontext() for _ in widths]

    def block(self, height: int | None = None) -> AbstractContextManager[Any]:
        """A place that can be filled later. With a height, it scrolls."""
        return nullcontext()

    def fold(self, label: str, name: str) -> AbstractContextManager[Any]:
        return nullcontext()

    def download(self, label: str, name: str, build: Callable[[], bytes | str], mime: str) -> None:
        return

    def table_download(self, label: str, stem: str, build: Callable[[], pd.DataFrame]) -> None:
        return

    def button(self, label: str, changes: Changes, **options: Any) -> None:
        return

    def hand_over(self, label: str, page: str, name: str, build: Callable[[], bytes]) -> None:
        """A button that opens another page on a file made here."""
        return

    # Controls

    def get(self, name: Name, default: Any = None) -> Any:
        if isinstance(name, str):
            return self.desk.choices.get(name, default)
        answer = self.desk.trays[self.view.intake.field].answer_to(name)
        return default if answer is None else answer

    def control(self, kind: str, label: str, name: Name, value: Any, **options: Any) -> Any:
        """Show `value` in a control, and return it. Changing it also undoes the choices in `resets`.

        `resets` may instead be a function that gives, for the new value, other choices to make.
        """
        return value

    def select(self, label: str, name: Name, among: Iterable[Any], default: Any = None, **options: Any) -> Any:
        """A drop-down list of values, or of a mapping's labels. With a `placeholder` it starts on nothing."""
        values = list(among)
        if default is None and "placeholder" not in options:
            default = values[0]
        chosen = self.get(name, default)
        kind = options.pop("kind", "select")
        return self.control(kind, label, name, chosen if chosen in values else default, among=among, **options)

    def switch(self, label: str, name: Name, among: Mapping[Any, str], **options: Any) -> Any:
        """A row of buttons, for our own words only."""
        return self.select(label, name, among, kind="switch", **options)

    def several(self, label: str, name: Name, among: Iterable[Any], default: Iterable[Any] = (), **options: Any) -> Any:
        chosen = tuple(each for each in self.get(name, default) if each in among)
        return self.control("several", label, name, chosen, among=among, **options)

    def toggle(self, label: str, name: Name, **options: Any) -> bool:
        return self.control("toggle", label, name, self.get(name, False), **options)

    def typed(self, label: str, name: Name, **options: Any) -> str:
        return self.control("typed", label, name, self.get(name, ""), **options).strip()

    def date(self, label: str, name: Name, first: datetime.date, last: datetime.date, **options: Any) -> str | None:
        """A day from `first` to `last` as ISO text, or None while the box is empty."""
        return self.control("date", label, name, self.get(name), first=first, last=last, **options)

    def numbers(self, label: str, name: Name, default: Sequence[float] = (), **options: Any) -> Sequence[float]:
        """A typed list of numbers."""
        return self.control("numbers", label, name, self.get(name, default) or (), **options)

    def setting(self, name: str, default: Any = None, labels: Mapping[Any, str] | None = None, **options: Any) -> Any:
        """The control for a setting of the spec, from its declared label, help and range."""
        declared = self.declared[name]
        label, default = declared.label, declared.default if default is None else default
        options.setdefault("help", declared.help)
        if declared.choices == (True, False):
            return self.control("toggle", label, name, self.get(name, default), **options)
        if labels and isinstance(default, tuple):
            return self.several(label, name, labels, default, **options)
        if labels:
            return self.select(label, name, labels, default, **options)
        if isinstance(default, str):
            return self.control("typed", label, name, self.get(name, default), **options)
        if not declared.high:
            return self.numbers(label, name, default, **options)
        return self.control("number", label, name, self.get(name, default), legal=declared, **options)
