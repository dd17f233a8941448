import numpy as np
import pandas as pd
import pytest

from engine import InputError, exams
from tests.support import FILES, expected, file


@pytest.mark.parametrize(
    ("name", "target", "leak"),
    [
        ("canvas.csv", "Final Score", "Current Score"),
        ("moodle-windows.csv", "Course total (Real)", "ID number"),
        ("chinese-workbook.xlsx", "成绩", "是否通过"),
    ],
)
def test_each_gradebook_with_the_survey(name, target, leak):
    study = exams.analyse(FILES / "grades" / name, survey=FILES / "grades" / "survey.csv")
    table, wanted, join = study.table, expected("grades"), study.cohort.join
    assert [table.index.tolist(), table[target].tolist(), table["result"].tolist()] == [
        wanted["student"].tolist(),
        wanted["score"].astype(float).tolist(),
        wanted["result"].tolist(),
    ]
    assert (join.repeated, join.strangers, join.unanswered) == (("201",), ("299",), ("00205",))
    assert table.loc["00201", "2、是否感兴趣？"] == "是"
    assert leak in study.cohort.set_aside
    assert "too few students" in study.finding


def test_columns_that_would_mislead_are_set_aside_and_can_come_back(course):
    score, noise = course["score"], np.random.default_rng(1).normal(0, 4, 300)
    extras = {
        "row": (np.arange(300), "identifies"),
        "name": ("Student " + course["club"], "name"),
        "seen": (pd.date_range("2024-01-01", periods=300).astype(str), "date"),
        "term": ("spring", "same"),
        "ok": (np.where((score >= 60) ^ (course.index == 0), "y", "n"), "restates"),
        "share": ((score / 1.5).round(), "restates"),
        "letter": (pd.cut(score, [-1, 49, 69, 84, 100], labels=list("DCBA")).astype(str), "restates"),
        "place": (score.rank(ascending=False), "restates"),
    }
    table = course.assign(midterm=score + noise, **{name: cells for name, (cells, _) in extras.items()})
    cohort = exams.prepare(table)
    assert list(cohort.factors) == ["hours", "club", "midterm"]
    assert all(word in cohort.set_aside[name] for name, (_, word) in extras.items())
    assert list(exams.prepare(table, keep=["letter"], drop=["Midterm"]).factors) == ["hours", "club", "letter"]


def test_yes_is_a_pass_only_under_a_header_that_says_so(course):
    flags = np.where(course["score"] < 45, "yes", "no")
    assert exams.prepare(course.assign(dropped=flags), "dropped").outcome.concerns == ("yes",)
    assert (
        exams.prepare(course.assign(passed=flags), "passed").results.tolist()
        == np.where(flags == "yes", "pass", "fail").tolist()
    )


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda table: table.assign(score=70), {}, "same result"),
        (lambda table: table.head(3), {}, "too few rows"),
        (lambda table: table, {"pass_mark": 101}, "nobody passes"),
        (lambda table: table, {"survey": file("id,mood\nx1,good\nx2,bad\n")}, "matches nobody"),
        (lambda table: table, {"target": "mark"}, "no column “mark”"),
    ],
)
def test_what_cannot_be_analysed_names_its_cause(course, change, options, cause):
    with pytest.raises(InputError, match=cause):
        exams.analyse(change(course), **options)
