"""The Problems page's heatmap and rules, as a researcher uses them."""

import numpy as np
import pandas as pd
import pytest

from campuslens import saving
from campuslens.figures.rules import rule_matrix, strongest_block
from campuslens.report.paper import Paper
from campuslens.views.problems import research
from engine import judge
from tests.app.driving import Page
from tests.app.test_agreement import first_students
from tests.support import sample


@pytest.fixture
def page():
    return Page("problems").upload(first_students("submissions", "student_id", 40)).open_tab("heatmap")


def heatmaps(page):
    paper = Paper(page.view, page.desk, named=False)
    with paper.part():
        research.heatmap(page.study, paper)
    return [item.figure.data[0] for item in paper.items if item.figure and item.figure.data[0].type == "heatmap"]


def test_a_pinned_heatmap_stands_beside_the_next_on_one_scale(page):
    first = page.study.evaluation().cells["f1"]
    assert len(heatmaps(page.press("Pin this result"))) == 1
    page.set("number_input", "Fire from the last", 1)
    second = page.study.evaluation().cells["f1"]
    assert "“Fire from the last solves only” was not set, and is 1." in page.text
    assert first.max() != second.max()

    content = saving.save_workspace(page.workspace)
    for each in (page, Page("problems").upload(("saved", content), to="Open a workspace")):
        then, now = heatmaps(each)
        assert (np.ravel(then.z).tolist(), np.ravel(now.z).tolist()) == (first.tolist(), second.tolist())
        assert (then.zmin, then.zmax) == (now.zmin, now.zmax) == (min(*first, *second), max(*first, *second))


def test_the_two_counts_of_rules_are_explained(page):
    cells, applied = page.study.evaluation().cells, page.study.applied()
    swept = cells.set_index(["min_support", "min_confidence"])["rules"][applied.min_support, applied.min_confidence]
    whole = len(page.open_tab("rules").study.rules())
    assert f"The whole log gives {whole:,} rules. The heatmap counts {swept:,} for this cell" in page.text


@pytest.mark.parametrize("tab", ["heatmap", "rules", "comparison"])
def test_a_grid_that_cannot_be_used_gives_no_result_and_keeps_its_control(page, tab):
    page.set("text_input", "minSupp values", "0.1, 5").open_tab(tab)
    assert "The grid cannot hold 5" in page.text
    assert not page.app.get("plotly_chart")
    assert page.press("Suggest from the data").app.get("plotly_chart")


def test_each_square_of_the_matrix_is_a_rule_and_none_is_missing():
    rules = judge.rules(sample("submissions"), min_support=0.01)
    labels = {problem: problem for problem in pd.read_csv(sample("submissions"))["problem"]}
    drawn = rule_matrix(strongest_block(rules), "lift", "Lift", labels)
    lift = {(" + ".join(rule.left), rule.right): rule.lift for rule in rules.itertuples()}
    lefts, rights = drawn.layout.yaxis.ticktext, drawn.layout.xaxis.ticktext
    assert len(lefts) == 24
    assert " + ".join(rules["left"][0]) in lefts
    np.testing.assert_array_equal(drawn.data[0].z, [[lift.get((a, b), np.nan) for b in rights] for a in lefts])
