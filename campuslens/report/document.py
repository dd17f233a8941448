"""The report: every section that has been computed, and all that is needed to compute it again."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from campuslens.canvas import Canvas, Tab, View
from campuslens.figures.style import templates
from campuslens.report.account import account, answer_in_words, in_words, line, rows_used
from campuslens.report.paper import Item, Paper, as_text
from campuslens.snippets import script
from campuslens.workspace import Desk, Pin
from engine import __version__
from engine.spec import File, Inputs, Spec
from engine.study import Study
from engine.tables import Reading
from engine.wording import quoted, say


class Section(NamedTuple):
    title: str
    items: list[Item]


class Report:
    """`study` must start no work. People are named only if `named`."""

    def __init__(self, view: View, study: Study[Any], desk: Desk, named: bool) -> None:
        self._view, self._study, self._desk, self._named = view, study, desk, named
        self._names_in_files = named and view.intake.shows_people(desk)

    def html(self) -> bytes:
        view, study = self._view, self._study
        answer = self._drawn(view.answer)
        papers = [(tab.label, self._drawn(tab.draw)) for tab in view.tabs(study)]
        readings = [getattr(study, view.intake.step)().reading]
        readings += [reading for _, paper in papers for reading in paper.readings]
        computed = [step for step, is_there in study.asked.items() if is_there]
        spec = study.spec
        if not self._names_in_files and any(map(_names_its_files, readings)):
            spec = replace(spec, **{name: _unnamed(inputs) for name, inputs in spec.all_inputs().items()})
        sections = [
            *(Section(label, paper.items) for label, paper in papers if paper.has_results),
            *(Section(say("Pinned: {name}", name=pin.name), _pinned(pin)) for pin in self._desk.pins),
        ]
        appendix = [
            Section(say("Method"), [Item(view.method(study), "text")]),
            Section(say("What was read and set aside"), [item for each in readings for item in self._read(each)]),
            Section(say("Settings"), _settings(spec)),
            Section(say("To compute it again"), [_checksums(spec), Item(script(type(study), spec, computed), "code")]),
        ]
        page = templates(__package__).get_template("report.html")
        return page.render(
            title=view.card.question,
            origin=[_origin(spec), line(readings[0])],
            answer=answer.items,
            sections=sections,
            appendix=appendix,
            plotly=Markup(get_plotlyjs()),
            chart=_chart,
            drawing=Markup,
        ).encode()

    def pin(self, name: str, tab: Tab) -> Pin:
        paper = self._drawn(tab.draw)
        items = self._drawn(self._view.answer).items + paper.items
        sentences = tuple(str(item.text) for item in items if item.style in ("lead", "text", "warning"))
        tables = [item.rows for item in items if item.rows]
        tables += [as_text(pd.DataFrame(grid), None) for grid in paper.grids.values()]
        return Pin(name, tab.id, self._study.spec.to_data(), sentences, tuple(tables), paper.grids)

    def _drawn(self, draw: Callable[[Any, Canvas], None]) -> Paper:
        paper = Paper(self._view, self._desk, self._named)
        with paper.part():
            draw(self._study, paper)
        return paper

    def _read(self, reading: Reading) -> list[Item]:
        decided = [
            (each.question.prompt, answer_in_words(each.question, each.value), each.question.file or "")
            for each in reading.decisions
            if self._names_in_files or not each.question.is_private
        ]
        points = [Item(text, "point") for text in (rows_used(reading), *account(reading, self._names_in_files))]
        return [*points, Item(rows=((say("Decision"), say("Taken"), say("File")), *decided))]


def _names_its_files(reading: Reading) -> bool:
    """Whether its files or sheets are called after people."""
    return any(each.question.is_private and each.question.file for each in reading.decisions)


def _unnamed(inputs: Inputs) -> Inputs:
    """Where files or sheets are called after people, only their checksums are given."""
    numbers = count(1)
    files, further = (
        [File(say("file {number}", number=next(numbers)), sha256=file.sha256) for file in part]
        for part in (inputs.files, inputs.further)
    )
    by_file = [
        name
        for name, value in inputs.options.items()
        if isinstance(value, dict) and value.keys() & {file.name for file in inputs.all_files}
    ]
    return Inputs(files, further, {name: value for name, value in inputs.options.items() if name not in by_file})


def _origin(spec: Spec) -> str:
    files = spec.inputs.all_files
    facts = {"version": __version__, "files": quoted(file.name for file in files)}
    if all(file.simulated for file in files):
        return say("CampusLens {version} report on {files}: simulated data, about nobody real", **facts)
    return say("CampusLens {version} report on {files}", **facts)


def _settings(spec: Spec) -> list[Item]:
    rows = [(declared.label, name, in_words(value)) for name, declared, value in spec.settings()]
    for inputs in spec.all_inputs().values():
        rows += [(say("Your answer"), name, in_words(value)) for name, value in inputs.options.items()]
    return [Item(rows=((say("Setting"), say("In Python"), say("Value")), *rows))]


def _checksums(spec: Spec) -> Item:
    files = [file for inputs in spec.all_inputs().values() for file in inputs.all_files]
    return Item(rows=((say("File"), say("SHA-256")), *((file.name, file.sha256) for file in files)))


def _pinned(pin: Pin) -> list[Item]:
    return [*(Item(sentence, "text") for sentence in pin.sentences), *(Item(rows=rows) for rows in pin.tables)]


def _chart(figure: go.Figure) -> Markup:
    """Plotly writes the figure as JSON in which `<` and `>` are escaped."""
    printed = go.Figure(figure).update_layout(template="plotly_white", width=760)
    return Markup(
        printed.to_html(include_plotlyjs=False, full_html=False, auto_play=False, config={"displayModeBar": False})
    )
