"""The page, its report and the Python that it shows say the same, on every tab."""

import hashlib
import html
import json

import pandas as pd
import pytest

from campuslens.canvas import Canvas
from campuslens.report.paper import Paper
from campuslens.site import sample_bytes, sample_name
from engine import __version__
from tests.app.driving import PAGES, Page
from tests.support import sample

# Far from the defaults, so that anything that is not carried over shows.
CHOICES = {
    "problems": {"learn_weight": True, "recent": 2, "period_length": 5, "min_confidence": 0.5, "periods": True},
    "exams": {"tree.method": "paper", "tree.seed": 3, "confidences": (0.1, 0.3), "sweep": True},
    "readers": {"grouping.groups": "far fewer", "grouping.seed": 2},
    "swarm": {"search.method": "psosb", "search.particles": 9, "search.iterations": 6, "runs": 2, "cell_runs": 2},
}


def first_students(name, column, count):
    table = pd.read_csv(sample(name), dtype=str)
    return f"{name}.csv", table[table[column].isin(table[column].unique()[:count])].to_csv(index=False)


def prepared(name):
    page = Page(name)
    if name == "problems":
        page.upload(first_students("submissions", "student_id", 60))
    if name == "exams":
        page.set("multiselect", "Leave out", ["Homework on time"]).set("number_input", "Pass mark", 55)
    if name == "swarm":
        page.set("selectbox", "Sample", "two-camps").set("selectbox", "Encoding", "cp1252")
    page.desk.choices.update(CHOICES[name])
    page.desk.results.wanted.update(step for step, each in page.view.study.steps.items() if each.on_request)
    return page


class OpenParts(Paper):
    """Of a tab's parts, only the one that the page shows."""

    subtabs = Canvas.subtabs


def said(page, study, tab):
    """Everything that the answer and a tab hold, but for the time that runs took."""
    paper = OpenParts(page.view, page.desk, named=True)
    page.view.answer(study, paper)
    tab.draw(study, paper)
    untimed = lambda rows: [column for column in zip(*rows, strict=True) if "seconds" not in column[0].lower()]  # noqa: E731
    return [(item.text, item.svg, untimed(item.rows), item.figure and item.figure.to_json()) for item in paper.items]


@pytest.mark.parametrize("name", PAGES)
def test_on_every_tab(name, tmp_path, monkeypatch):
    page = prepared(name)
    page.app.run()
    for inputs in page.study.spec.all_inputs().values():
        for file in inputs.all_files:
            (tmp_path / file.name).write_bytes(page.workspace.contents[file.sha256])
    monkeypatch.chdir(tmp_path)
    engine_steps = next(kind for kind in page.view.study.__mro__ if kind.__module__.startswith("engine")).steps
    for tab in page.tabs():
        assert not page.open_tab(tab.id).app.exception
        names = {}
        exec(page.app.code[0].value, names)
        again = page.view.study(names["spec"], names["study"].runner)
        on_the_page = said(page, page.study, tab)
        assert said(page, again, tab) == on_the_page, tab.id
        assert {step for step in again.asked if step in engine_steps} <= set(names), tab.id

        report = html.unescape(page.report(named=True))
        sentences = [text for text, *_ in on_the_page if text.endswith(".") and "The first" not in text]
        assert [text for text in sentences if " ".join(text.split()) not in page.text] == []
        assert [text for text in sentences if text not in report] == [] or tab.id in ("student", "reader")


def test_the_report_holds_what_was_computed_and_how():
    page = Page("exams").set("number_input", "Pass mark", 55).set("number_input", "Seed", 7)
    before = page.report()
    assert all(f"<h2>{title}</h2>" in before for title in ("Tree", "Rules", "Factors", "Accuracy"))
    assert "Why this split" not in before
    page.desk.choices["tree"] = "working"
    report = page.open_tab("tree").report()
    assert "<h3>Why this split</h3>" in report
    assert f"CampusLens {__version__}" in report
    assert "<td>tree.seed</td><td>7</td>" in report
    assert "<td>pass_mark</td><td>55</td>" in report
    for name in ("gradebook", "survey", "next-term"):
        assert f"<td>{sample_name(name)}</td><td>{hashlib.sha256(sample_bytes(name)).hexdigest()}</td>" in report


def test_the_papers_method_has_one_score():
    page = Page("problems").upload(first_students("submissions", "student_id", 60))
    page.desk.choices.update(CHOICES["problems"])
    summary = page.open_tab("heatmap").text
    study = page.open_tab("comparison").study
    score = study.compared_on_last_three().set_index("id")["f1"]["paper"]
    assert f"last 3 solves is {score:.3f}," in summary
    assert study.periods().set_index("period")["f1"]["5"] == score
    leading = study.compared_by_date().set_index("id")["precision"]["default"]
    assert f"in this log, {leading:.1%} of the suggestions" in page.open_tab("recommendations").text


@pytest.mark.parametrize("name", PAGES)
def test_a_spec_round_trips_through_json(name):
    kind = Page(name).view.spec
    spec = kind.from_choices(CHOICES[name])
    assert kind.from_data(json.loads(json.dumps(spec.to_data()))) == spec != kind()
