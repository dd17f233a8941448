from itertools import product

import numpy as np
import pandas as pd
import pytest

from engine import InputError, exams
from engine.tables import read_table
from sample_data.generate import ANSWERS, FAILS, PASSES
from tests.support import real, sample

INTEREST, HOMEWORK, HOURS, TEACHING = ANSWERS
# Section 2.5 of the paper.
NINE_RULES = [
    ({INTEREST: "yes", HOMEWORK: "yes", HOURS: ">4"}, "pass"),
    ({INTEREST: "yes", HOMEWORK: "yes", HOURS: "<4"}, "fail"),
    ({INTEREST: "yes", HOMEWORK: "no", HOURS: ">4", TEACHING: "excellent"}, "pass"),
    ({INTEREST: "yes", HOMEWORK: "no", HOURS: ">4", TEACHING: "average"}, "fail"),
    ({INTEREST: "yes", HOMEWORK: "no", HOURS: "<4"}, "fail"),
    ({INTEREST: "no", HOMEWORK: "yes", TEACHING: "excellent", HOURS: ">4"}, "pass"),
    ({INTEREST: "no", HOMEWORK: "yes", TEACHING: "excellent", HOURS: "<4"}, "fail"),
    ({INTEREST: "no", HOMEWORK: "yes", TEACHING: "average"}, "fail"),
    ({INTEREST: "no", HOMEWORK: "no"}, "fail"),
]


def papers_counts():
    cells = pd.DataFrame(
        [(*mix, result) for result in ("pass", "fail") for mix in product(*ANSWERS.values())],
        columns=[*ANSWERS, "result"],
    )
    return exams.analyse(cells.loc[cells.index.repeat(PASSES + FAILS)], method="paper", test_share=0)


def the_sample():
    return exams.analyse(sample("scores"), survey=sample("survey"), method="paper")


@pytest.mark.parametrize("analyse", [papers_counts, the_sample])
def test_the_papers_rules_ranking_and_arithmetic(analyse):
    study = analyse()
    rules = [
        ({name: condition.test for name, condition in leaf.conditions.items()}, leaf.prediction)
        for leaf in study.outline.leaves
    ]
    assert len(rules) == 9
    assert all(rule in rules for rule in NINE_RULES)
    assert study.factors["factor"].tolist()[:4] == list(ANSWERS)
    steps = study.working().iloc[0]["entropy":"gain_ratio"]
    assert steps.tolist() == pytest.approx([0.8960, 0.4689, 0.4271, 0.8305, 0.5143], abs=5e-5)


@pytest.fixture(scope="module")
def course():
    rng = np.random.default_rng(0)
    hours = rng.integers(0, 12, 300)
    score = (35 + 4 * hours + rng.normal(0, 9, 300)).round().clip(0, 100)
    columns = {"student id": [f"{n:04}" for n in range(300)], "hours": hours, "club": rng.choice(list("abc"), 300)}
    return pd.DataFrame({**columns, "score": score})


def test_bands_and_merged_answers_apply_to_new_students_too(course):
    study = exams.analyse(course, bands={"hours": [5]}, merge={"club": {"b": "a"}})
    assert study.table["club"].cat.categories.sort_values().tolist() == ["a", "c"]
    assert study.rules["if"].tolist() == ["“hours” is up to 5", "“hours” is over 5"]
    assert study.predict(pd.DataFrame({"Hours": ["2", "9"]})).tolist() == ["fail", "pass"]


def test_rules_and_risks_are_real_counts_not_weights(course):
    study = exams.analyse(course, pass_mark=45)
    assert study.has_finding
    assert study.rules["students"].sum() == 300
    risks = study.risk(course.drop(columns="score"))
    for rule in study.rules.itertuples():
        students = study.students_of(rule.rule)
        assert (len(students), (students["score"] >= 45).sum()) == (rule.students, rule.passed)
        own = risks[risks["rule"] == rule.rule]
        assert own["student"].tolist() == students.index.tolist()
        assert own["risk"].to_numpy() == pytest.approx(1 - rule.pass_rate)
        assert rule.low <= rule.pass_rate <= rule.high + 1e-12


def test_new_students_with_blanks_and_unseen_answers():
    study = exams.analyse(sample("scores"), survey=sample("survey"))
    new = pd.DataFrame([[" YES", "yes", ">4", "excellent"], ["maybe", None, None, None]], columns=list(ANSWERS))
    risks = study.risk(new)
    assert risks["blank_or_unseen"].tolist() == [0, 4]
    assert risks["risk"][0] < 0.05 < 0.4 < risks["risk"][1] < 0.8
    with pytest.raises(InputError, match=INTEREST):
        study.predict(new.drop(columns=INTEREST))


def test_a_repeated_test_becomes_one_condition():
    hours = np.arange(400) % 20
    study = exams.analyse(
        pd.DataFrame({"hours": hours, "score": np.where((hours > 5) & (hours <= 12), 80, 40) + hours % 3}),
        keep=["hours"],
    )
    assert "“hours” is over 5 and at most 12" in study.rules["if"].tolist()


def test_shuffled_results_give_no_finding(course):
    rng = np.random.default_rng(0)
    table = course.join(pd.DataFrame(rng.integers(0, 5, (300, 12))).add_prefix("q"))
    studies = [exams.analyse(table.assign(score=rng.permutation(table["score"]))) for _ in range(20)]
    empty = [study for study in studies if not study.has_finding]
    assert len(empty) >= 19
    assert all(study.tree.n_leaves_ == 1 and "no better than guessing" in study.finding for study in empty)


def test_the_default_beats_j48_on_a_real_course_with_a_smaller_tree():
    study = exams.analyse(read_table(real("exams/student-por.csv")).drop(columns=["G1", "G2"]), "G3", 10)
    assert study.scores.balanced_accuracy >= 0.74
    assert study.tree.n_leaves_ <= 9
    assert study.factors["factor"][0] == "failures"
