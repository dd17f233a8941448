"""The Exams page: its Overview, and the tree's tabs where there is little to find."""

import numpy as np
import pandas as pd
import pytest

from campuslens.report.paper import Paper
from campuslens.results import Unfinished
from campuslens.views.exams import findings
from campuslens.views.exams.view import VIEW
from campuslens.workspace import Desk
from engine.exams import ExamSettings, ExamSpec, ExamStudy
from engine.spec import Inputs
from engine.study import InPlace
from tests.app.driving import Page
from tests.support import sample

RNG = np.random.default_rng(0)
NOISE = pd.DataFrame(RNG.integers(30, 100, (120, 2)), columns=["essay", "score"])
NOISE[["x", "y"]] = RNG.choice(["red", "green", "blue"], (120, 2))
NOISE.insert(0, "student id", range(1000, 1120))
NOISE.insert(1, "name", [f"Student {number:03}" for number in range(120)])


class Sheet(Paper):
    """What a page would draw, with its downloads, and without Streamlit."""

    printed = False

    def __init__(self, study, tab, **choices):
        super().__init__(VIEW, Desk("exams", None, choices=choices), named=True)
        self.downloads = {}
        next(each for each in VIEW.tabs(study) if each.id == tab).draw(study, self)
        self.text = " ".join(item.text for item in self.items)

    def table_download(self, label, stem, build):
        self.downloads[stem] = build()


class WithoutTheTree(InPlace):
    def result(self, work):
        if work.step == "analysis":
            raise Unfinished(work)
        return super().result(work)


def on_noise(**settings):
    return ExamStudy(ExamSpec(Inputs(["noise"]), tree=ExamSettings(**settings)), source_of=lambda file: NOISE)


@pytest.fixture(scope="module")
def page():
    return Page("exams")


def test_the_report_has_the_whole_analysis_and_names_nobody(page):
    page.set("text_input", "Course and exam", "Databases, final").set("text_input", "Your remarks", "Q4 goes.")
    report = page.report()
    for said in ("Databases, final", "9 were absent", "“Class E” differs", "alpha is 0.83", "Q4 goes."):
        assert said in report
    assert "Student 005" not in report
    assert "Student 005" in page.report(named=True)


def test_the_overview_does_not_wait_for_the_tree():
    study = ExamStudy(ExamSpec(Inputs([sample("gradebook")])), WithoutTheTree())
    assert [tab.id for tab in VIEW.tabs(study)] == ["overview", "term", "tree", "rules", "factors", "accuracy"]
    downloads = Sheet(study, "overview").downloads
    assert [len(downloads[each]) for each in ("marks", "absent", "questions", "students")] == [7, 9, 10, 541]


def test_three_students_and_a_maximum_that_is_set(page):
    page.upload(("few.csv", "name,Q1,Q2,score\nAnn,20,35,55\nBo,40,30,70\nCy,45,47,92\nDi,,,absent\n"))
    assert "3 of 4 students sat, and 1 was absent. 2 passed (66.7%). The mean was 72.3 out of 100." in page.text
    assert [tab.id for tab in page.tabs()] == ["overview", "term", "factors"]
    assert all(page.open_tab(tab).finding.startswith("1 of 3 students failed") for tab in ("term", "factors"))
    page.desk.choices["overview"] = "questions"
    assert "no maximum for “Q1”, “Q2”" in page.open_tab("overview").text
    assert "at least its best mark, 45" in page.set("number_input", "Out of", 30).text
    assert "no maximum for “Q2”" in page.set("number_input", "Out of", 50).text
    assert page.study.paper().questions["difficulty"][0] == pytest.approx(35 / 50)


def test_the_factors_panel_and_leave_out_outlast_picks_and_other_results(page):
    page.upload(("few.csv", NOISE.head(15).to_csv(index=False)))
    page.desk.open_folds["factors"] = True
    page.set("multiselect", "Leave out", ["essay", "x"])
    for result in ("essay", "score"):
        page.set("selectbox", "Result", result)
        assert page.study.cohort().outcome.column == result
        assert page.control("multiselect", "Leave out").value == ["essay", "x"]
    assert list(page.study.cohort().factors) == ["y"]
    assert next(each for each in page.app.sidebar.expander if each.label == "Factors").proto.expanded


def test_rules_from_noise_carry_a_warning_and_their_students_can_be_downloaded():
    study = on_noise(method="paper", min_leaf=5, confidence=0.5)
    sheet, rules = Sheet(study, "rules", rule=2), study.analysis().rules
    assert findings.MAY_BE_NOISE in sheet.text
    students = sheet.downloads["rule-2-students"]
    assert (len(students), (students["score"] >= 60).sum()) == (rules["students"][1], rules["passed"][1])
    assert students["name"].tolist() == NOISE["name"][students["student"].astype(int) - 1000].tolist()


def test_both_trees_stay_viewable_when_pruning_leaves_one_leaf():
    study = on_noise(method="paper", min_leaf=5, confidence=0.001)
    sheet, grown = Sheet(study, "tree"), study.analysis().unpruned
    assert f"Pruned: 1 rule  Unpruned: {len(grown.leaves)} rules" in sheet.text
    pruned, unpruned = (item.svg.count("<rect x") for item in sheet.items if item.svg)
    assert pruned == 1 < unpruned
    assert "No tree is drawn" in Sheet(on_noise(), "tree").text
