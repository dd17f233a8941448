"""Every count follows from the table by its own words, and nothing is claimed that chance could give."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from campuslens.figures.tree import boxes, tree_dot, tree_svg
from engine import exams
from engine.exams.repeats import design_effect, likeness
from engine.tables import read_table
from tests.exams import recount
from tests.support import fault, real, sample

RESULTS = ["Distinction", "Pass", "Fail", "Withdrawn"]


def random_course(seed):
    """Blanks, long decimals, short scales, many rare answers, and perhaps four results or several rows a student."""
    rng = np.random.default_rng(seed)
    rows = rng.choice([40, 120, 300])
    thirds, scale, town = rng.integers(-9, 60, rows) / 3, rng.integers(0, 4, rows), rng.integers(0, 12, rows)
    noise, tenths = rng.normal(size=rows), rng.integers(0, 8, rows) * 0.1
    parts = np.array([thirds / 7, scale, rng.normal(0, 1.5, 12)[town], noise, tenths * 4])
    ability = rng.choice([0, 1, 2], 5) @ parts + rng.normal(size=rows)
    towns = np.array(list("abcdefghijkl"))[town]
    table = pd.DataFrame({"hours": thirds, "effort": scale, "town": towns, "sleep": noise, "visits": tenths})
    table = table.mask(rng.random(table.shape) < rng.choice([0, 0.05, 0.25], 5))
    table.insert(0, "student id", [f"s{each}" for each in np.arange(rows) // rng.choice([1, 1, 2])])
    fails = ability < np.quantile(ability, rng.uniform(0.2, 0.75))
    if seed % 2:
        return table.assign(result=np.array(RESULTS)[2 * fails + (rng.random(rows) < 0.5)])
    return table.assign(result=np.where(fails, "fail", "pass"))


def analysed(table, **options):
    return exams.analyse(table, "result", keep=["hours", "effort", "town", "sleep", "visits"], **options)


METHODS = [
    {},
    {"method": "paper"},
    {"confidence": 0.5, "min_leaf": 1},
    {"method": "paper", "missing": "spread", "test_share": 0},
    {"missing": "commonest", "min_leaf": 3},
    {"method": "paper", "missing": "commonest"},
    {"missing": "drop"},
]


@pytest.mark.parametrize("seed", range(28))
def test_every_count_can_be_recounted_from_its_own_words(seed):
    study = analysed(random_course(seed), **METHODS[seed % len(METHODS)])
    recount.check_finding(study.finding, study)
    recount.check_rules(study)
    for outline in (study.outline, study.unpruned):
        recount.check_boxes(boxes(study, outline.everybody), study)
    for factor in study.factors["factor"]:
        recount.check_pass_rates(study, factor)


def test_blanks_are_not_an_answer():
    study = exams.analyse(fault("marks/blanks-in-rule.csv"))
    assert "“chemistry” is at most 49: 23 of those 26 students" in study.finding
    assert "8 of 16 students failed" in study.rules_note
    drawn = boxes(study, study.outline.everybody)
    assert "cannot be judged" in tree_svg(drawn)
    assert "chemistry: (blank)" in tree_dot(drawn).source

    study = exams.analyse(sample("scores"), survey=read_table(sample("survey")).sample(frac=0.6, random_state=0))
    assert "“Homework on time” is no: 160 of those 163 students" in study.finding
    recount.check_finding(study.finding, study)


def test_several_results_are_of_concern_together():
    study = exams.analyse(fault("marks/four-results.csv"), concern=["Fail", "Withdrawn"])
    assert (study.rules["passed"].sum(), study.pass_mark, study.target) == (164, None, "final result")
    assert study.finding.startswith("136 of 300 students had the result “Fail” or “Withdrawn”")
    assert study.rate_name == "Share with a result other than “Fail” or “Withdrawn”"
    recount.check_rules(study)


def test_a_group_that_mostly_failed_but_beat_its_class_is_neither_a_pass_nor_at_risk():
    table = pd.DataFrame({"club": np.repeat(["in", "out"], 100), "result": np.repeat(["pass", "fail"], [40, 160])})
    study = exams.analyse(table)
    assert study.rules["then"].tolist() == ["fail", "fail"]
    assert [sentence.verdict for sentence in study.rule_sentences] == ["at-risk", "better"]


def three_terms(seed, effect=0.0, students=120):
    rng = np.random.default_rng(seed)
    answers = pd.DataFrame(rng.integers(1, 6, (students, 10))).add_prefix("q")
    ability = rng.normal(62, 12, students) + effect * (answers["q0"] - 3)
    answers.insert(0, "student id", [f"s{each:03}" for each in range(students)])
    terms = [answers.assign(term=term, score=(ability + rng.normal(0, 4, students)).round()) for term in "abc"]
    return pd.concat(terms, ignore_index=True)


def test_three_terms_of_the_same_students_are_not_three_times_the_evidence():
    study = exams.analyse(fault("marks/same-students-three-terms.csv"))
    assert (study.students, len(study.table), study.has_finding) == (120, 360, False)
    assert "of 360 results" in study.finding
    assert "120 students" in study.finding
    studies = [exams.analyse(three_terms(seed), pass_mark=60) for seed in range(20)]
    assert sum(study.has_finding for study in studies) <= 1
    assert sum(study.factors["beats_chance"].any() for study in studies) <= 3  # 1 is expected


def test_a_real_effect_is_still_found_in_three_terms():
    study = exams.analyse(three_terms(0, effect=7), pass_mark=60)
    assert "where “q0”" in study.finding
    assert study.factors.loc[0, ["factor", "beats_chance"]].tolist() == ["q0", True]


@pytest.mark.parametrize("method", ["tuned", "paper"])
def test_no_student_is_in_both_training_and_test(method):
    study = exams.analyse(three_terms(1, effect=7), pass_mark=60, method=method)
    ids = study.table.index[study.records.places]
    inner = study.records.folds(study.trainer.rows, 5, seed=0)
    for train, test in [*study.trainer.outer_folds(), *inner]:
        assert len(test)
        assert ids[train].intersection(ids[test]).empty


def test_copies_of_each_row_leave_the_intervals_as_they_were():
    once = three_terms(2, effect=7).head(120).drop(columns="term")
    thrice = pd.concat([once.assign(term=term) for term in "abc"])
    first, second = (exams.analyse(table, pass_mark=60) for table in (once, thrice))
    for bound in ("low", "high"):
        assert second.pass_rates("q0")[bound].tolist() == pytest.approx(first.pass_rates("q0")[bound].tolist())
        assert second.factors[bound][0] == pytest.approx(first.factors[bound][0], abs=0.03)
    assert second.scores.margin == pytest.approx(first.scores.margin, rel=0.25)


def test_the_design_effect_is_what_shuffling_whole_students_gives():
    table, rng = three_terms(3), np.random.default_rng(0)
    answers, fails, people = table["q1"].to_numpy(), (table["score"] < 60).to_numpy(int), np.arange(360) % 120
    shuffles = (fails.reshape(3, 120)[:, rng.permutation(120)].ravel() for _ in range(500))
    tables = (np.bincount(2 * (answers - 1) + each).reshape(5, 2) for each in shuffles)
    inflation = np.mean([chi2_contingency(each).statistic for each in tables]) / 4
    effect = design_effect(people, likeness(answers, people) * likeness(fails, people))
    assert effect == pytest.approx(inflation, rel=0.1)


def test_one_student_is_no_finding():
    study = exams.analyse(fault("marks/one-student.csv"), "result", concern="arts")
    assert not study.has_finding
    assert "too few students" in study.finding


@pytest.mark.parametrize("options", [{}, {"method": "paper"}, {"min_leaf": 1, "confidence": 0.5}])
def test_a_handful_with_many_results_each_is_no_finding(options):
    people = np.repeat(np.arange(60), [12] * 3 + [1] * 57)
    fails = (people < 3) | (people > 55)
    table = pd.DataFrame({"student id": people, "late": np.where(people < 3, "yes", "no"), "score": 80 - 40 * fails})
    study = exams.analyse(table, "score", 60, keep=["late"], **options)
    assert not study.has_finding
    assert all(sentence.verdict != "at-risk" for sentence in study.rule_sentences)


def test_a_high_score_on_few_students_could_be_chance():
    table = pd.DataFrame({"hours": np.arange(24), "score": np.where(np.arange(24) < 12, 40, 80) + np.arange(24) % 3})
    study = exams.analyse(table, keep=["hours"], method="paper", test_share=0.17)
    assert (study.scores.balanced_accuracy, study.has_finding) == (1, False)
    assert "could be chance" in study.finding
    assert "could be chance" in study.evidence
    assert study.scores.margin > 0.3


def test_shuffled_results_give_no_finding():
    rng, table = np.random.default_rng(0), three_terms(0, effect=7, students=300).head(300)
    studies = [exams.analyse(table.assign(score=rng.permutation(table["score"])), pass_mark=60) for _ in range(20)]
    empty = [study for study in studies if not study.has_finding]
    assert len(empty) >= 19
    assert all(study.tree.n_leaves_ == 1 for study in empty)


def assert_same_study(first, second):
    assert (first.finding, first.evidence, first.rule_sentences) == (
        second.finding,
        second.evidence,
        second.rule_sentences,
    )
    pd.testing.assert_frame_equal(first.rules, second.rules)
    pd.testing.assert_frame_equal(first.factors, second.factors)
    pd.testing.assert_frame_equal(first.scores.confusion, second.scores.confusion)
    pd.testing.assert_frame_equal(first.working(), second.working())


@pytest.mark.parametrize("seed", range(8))
def test_any_row_order_gives_the_same_study(seed):
    table, options = random_course(seed + 100), METHODS[seed // 4]
    table = table.drop(columns="student id") if seed % 4 < 2 else table
    shuffled = table.sample(frac=1, random_state=seed).reset_index(drop=True)
    study = analysed(shuffled, **options)
    assert_same_study(study, analysed(table, **options))
    assert study.table["sleep"].tolist() == pytest.approx(shuffled["sleep"].tolist(), nan_ok=True)


def test_sorting_a_real_course_flags_the_same_students():
    table = read_table(real("exams/student-por.csv")).drop(columns=["G1", "G2"])
    first, second = (exams.analyse(each, "G3", 10) for each in (table, table.sort_values("G3")))
    assert_same_study(first, second)
    pd.testing.assert_frame_equal(first.risk(table.drop(columns="G3")), second.risk(table.drop(columns="G3")))
