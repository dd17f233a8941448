from inspect import signature
from itertools import product

import numpy as np
import pandas as pd
import pytest

from engine import InputError, exams
from engine.tables import read_table
from sample_data.exams import ANSWERS, FAILS, PASSES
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
        assert own["risk"].mean() == pytest.approx(1 - rule.pass_rate, abs=0.1)
        assert rule.low <= rule.pass_rate <= rule.high + 1e-12


def test_predict_guesses_for_blanks_but_needs_the_columns():
    study = exams.analyse(sample("scores"), survey=sample("survey"))
    new = pd.DataFrame([[" YES", "yes", ">4", "excellent"], ["no", "no", None, None]], [7, 3], list(ANSWERS))
    assert study.predict(new).to_dict() == {7: "pass", 3: "fail"}
    assert study.predict(new.tail(1)).tolist() == ["fail"]
    with pytest.raises(InputError, match=INTEREST):
        study.predict(new.drop(columns=INTEREST))


def test_a_repeated_test_becomes_one_condition():
    hours = np.arange(400) % 20
    study = exams.analyse(
        pd.DataFrame({"hours": hours, "score": np.where((hours > 5) & (hours <= 12), 80, 40) + hours % 3}),
        keep=["hours"],
    )
    assert "“hours” is over 5 and at most 12" in study.rules["if"].tolist()


def test_without_factors_it_counts_and_says_why_there_is_no_more(course):
    study = exams.analyse(course[["student id", "score"]], pass_mark=60)
    assert study.finding.startswith(f"{(course['score'] < 60).sum()} of 300 students failed")
    assert "No column is left" in study.finding
    assert (study.has_finding, study.evidence, study.scores, len(study.factors)) == (False, "", None, 0)
    assert study.rules["if"].tolist() == ["everybody"]


def test_analyse_takes_every_option_of_prepare_and_of_the_settings():
    options = [*signature(exams.prepare).parameters, *exams.ExamSettings.declared(), "progress"]
    assert set(signature(exams.analyse).parameters) == set(options)


def test_an_option_that_cannot_apply_is_an_error(course):
    cohort = exams.prepare(course, pass_mark=60)
    for option in list(signature(exams.prepare).parameters)[1:]:
        if option != "progress":
            with pytest.raises(InputError, match=option) as raised:
                exams.analyse(cohort, **{option: 40})
            assert raised.value.culprit == (option,)
    with pytest.raises(TypeError, match="nonsense"):
        exams.analyse(cohort, nonsense=1)
    with pytest.raises(InputError, match="test_share"):
        exams.analyse(cohort, test_share=0.2)


@pytest.mark.parametrize(
    ("call", "culprit"),
    [
        (lambda study: study.students_of(0), "rule"),
        (lambda study: study.pass_rates("height"), "factor"),
        (lambda study: study.working(999), "node"),
        (lambda study: study.sweep([], [2]), "confidences"),
        (lambda study: study.sweep([0.25], [-1]), "min_leaves"),
    ],
)
def test_asking_for_what_is_not_there_is_an_error(course, call, culprit):
    with pytest.raises(InputError) as raised:
        call(exams.analyse(course.head(15), pass_mark=60))
    assert raised.value.culprit == (culprit,)


def test_a_sweep_has_a_row_for_each_setting_and_can_be_stopped(course):
    study, reports = exams.analyse(course, pass_mark=60), []
    cells = study.sweep([0.05, 0.25], [2, 200], lambda done, doing: reports.append(done))
    assert cells[["confidence", "min_leaf"]].to_numpy().tolist() == [[0.05, 2], [0.25, 2], [0.05, 200], [0.25, 200]]
    assert cells["leaves"].tolist()[2:] == pytest.approx([1, 1])
    assert cells["balanced_accuracy"][0] > 0.75 > cells["balanced_accuracy"][2]
    assert reports == sorted(reports)
    assert len(reports) >= len(cells)


def test_the_default_beats_j48_on_a_real_course_with_a_smaller_tree():
    study = exams.analyse(read_table(real("exams/student-por.csv")).drop(columns=["G1", "G2"]), "G3", 10)
    assert study.scores.balanced_accuracy >= 0.74
    assert study.tree.n_leaves_ <= 9
    assert study.factors["factor"][0] == "failures"
