import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import pearsonr, rankdata

from engine import InputError, exams
from engine.exams.call_list.protected import flags_by_group, is_protected
from engine.exams.risk.backtest import Backtest
from engine.exams.risk.signals import Signal


def course(students, seed):
    """With each student's true chance of failing, on which sex has a large effect."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "Student ID": [f"{seed}-{number:04}" for number in range(students)],
            "Name": [f"Student {number}" for number in range(students)],
            "Class": rng.choice(["A", "B"], students),
            "Sex": rng.choice(["F", "M"], students),
            "Entrance mark": rng.integers(400, 600, students),
            "Homework": rng.integers(30, 101, students),
            "Keen": rng.choice(["yes", "no"], students),
        }
    )
    odds = (500 - table["Entrance mark"]) / 35 + (55 - table["Homework"]) / 18 + (table["Keen"] == "no") - 1.5
    return table, expit(odds + (table["Sex"] == "M")), rng


@pytest.fixture(scope="module")
def past():
    table, chances, rng = course(500, 1)
    return table.assign(Result=np.where(rng.random(500) < chances, "fail", "pass"))


@pytest.fixture(scope="module")
def study(past):
    return exams.analyse(past)


@pytest.fixture(scope="module")
def term():
    return course(600, 2)[0]


@pytest.fixture(scope="module")
def outlook(study, term):
    return study.this_term(term)


def test_stated_risk_is_the_true_chance_by_fifths(outlook):
    risks, chances = outlook.table["risk"], course(600, 2)[1]
    assert (risks - chances).groupby(pd.qcut(risks, 5)).mean().abs().max() < 0.06
    assert pearsonr(risks, chances).statistic > 0.9


def test_reasons_are_the_students_own_values_beside_those_who_passed(outlook, past, term):
    passed = past[past["Result"] == "pass"]
    keen = f"Keen: no, against yes for {(passed['Keen'] == 'yes').mean():.0%} of those who passed"
    for (_, student), reasons in zip(term.iterrows(), outlook.table["reasons"], strict=True):
        usual = passed[["Homework", "Entrance mark"]].median()
        true = {f"{name} {student[name]}, against {each:g}" for name, each in usual.items() if student[name] < each}
        true |= {keen} if student["Keen"] == "no" else set()
        given = set(filter(None, reasons.split("; ")))
        assert given <= true
        assert len(given) >= min(2, len(true))


def test_the_first_reason_can_be_put_right_and_that_lowers_the_risk(study, outlook, term):
    listed = outlook.top(15).table
    firsts = listed["reasons"].str.extract(r"^Homework \d+, against ([\d.]+)")[0].astype(float)
    assert firsts.notna().all()
    assert (study.risk(term.loc[listed.index].assign(Homework=firsts))["risk"] < listed["risk"].to_numpy()).all()


def test_the_list_is_the_top_and_its_record_holds_for_new_students(outlook):
    calls, chances = outlook.top(60), course(600, 2)[1]
    assert calls.table["student"].tolist() == outlook.table.nlargest(60, "risk")["student"].tolist()
    assert (calls.record.picked, calls.record.among, calls.record.column) == (60, 600, "Entrance mark")
    assert calls.record.hits.model == pytest.approx(chances[calls.table.index].sum(), abs=6)
    assert calls.record.hits.model > calls.record.hits.column > calls.record.hits.random
    assert len(outlook.top(5_000).table) == outlook.top(5_000).record.picked == 600
    with pytest.raises(InputError, match="capacity"):
        outlook.top(0)


def test_hits_are_counted_in_each_fold_and_ties_count_in_part():
    concerned, folds = np.array([1, 0, 1, 0, 1, 1, 0, 0], bool), np.repeat([0, 1], 4)
    scores, tied = np.array([4.0, 3, 2, 1, 9, 8, 7, 6]), np.array([1.0, 1, 1, 0, 1, 1, 1, 0])
    backtest = Backtest(np.arange(8), concerned, folds, scores, tied, "x", np.ones(5), 1.0)
    assert backtest.hits(10, among=20) == pytest.approx((7.5, 20 / 3, 5))


def test_a_columns_signal_is_its_squared_rank_correlation(past):
    failed = (past["Result"] == "fail").to_numpy()
    expected = pearsonr(rankdata(past["Homework"]), failed).statistic ** 2
    assert Signal.of(past["Homework"].astype(float), failed).explained == pytest.approx(expected)


def test_sex_plays_no_part_unless_it_is_brought_in(study, outlook, term):
    swapped = term.assign(Sex=term["Sex"].map({"F": "M", "M": "F"}))
    pd.testing.assert_frame_equal(study.risk(swapped), outlook.table)
    assert not outlook.table["if"].str.contains("Sex").any()
    rise = study.risk(term, bring_in=["sex"])["risk"] - outlook.table["risk"]
    assert rise[term["Sex"] == "M"].mean() > 0.01 > -0.01 > rise[term["Sex"] == "F"].mean()
    with pytest.raises(InputError) as raised:
        study.risk(term, bring_in=["Homework"])
    assert raised.value.culprit == ("bring_in", "Homework")


def test_flags_are_counted_for_each_group(outlook, term):
    recount = outlook.table["flagged"].groupby(term["Sex"]).agg(["size", "sum"])
    counted = outlook.groups.set_index("group").loc[recount.index, ["students", "flagged"]]
    assert counted.to_numpy().tolist() == recount.to_numpy().tolist()


def test_a_tiny_group_can_be_neither_seen_nor_worked_out():
    groups = pd.DataFrame({"country": np.repeat(list("abcd"), [40, 30, 12, 2]), "disabled": np.arange(84) < 2})
    table = flags_by_group(groups, np.arange(84) % 2 == 0, np.arange(84))
    assert table[["group", "students"]].to_numpy().tolist() == [["a", 40], ["b", 30], ["(smaller groups)", 14]]


def test_protected_columns_are_known_by_header_or_answers():
    protected = "sex|Gender|NationalITy|Nacionality|PlaceofBirth|International|Educational special needs|性别|民族"
    protected += "|race/ethnicity|Race|religion|disability|is_disabled|2、您的性别是？|国籍|宗教信仰|native-country"
    others = "Race conditions lab|International law|Religious studies|民族音乐|Sussex|Homework|Sense|Date of birth"
    for headers, expected in ((protected, True), (others, False)):
        assert [name for name in headers.split("|") if is_protected(pd.Series([1, 2], name=name)) != expected] == []
    assert is_protected(pd.Series(["男", "女"], name="Q3"))


def test_repeats_of_a_student_are_no_evidence():
    rng = np.random.default_rng(0)
    once = (
        pd.DataFrame(rng.normal(size=(80, 4)).round(2)).add_prefix("x").assign(result=rng.choice(["pass", "fail"], 80))
    )
    once.insert(0, "student id", [f"s{number}" for number in range(80)])
    rehearsal = exams.analyse(pd.concat(once.assign(term=term) for term in "abcd")).rehearse()
    assert rehearsal.evidence.backtest.auc < 0.65
    assert rehearsal.top() is None
    assert rehearsal.finding.startswith("Nobody is flagged")


def test_a_small_class_flags_nobody_and_says_why(past, term):
    outlook = exams.analyse(past.head(15)).this_term(term)
    assert "too few past students" in outlook.finding
    assert (outlook.table["flagged"].any(), len(outlook.top().table), outlook.top().record) == (False, 0, None)


@pytest.fixture(scope="module")
def gradebook():
    rng = np.random.default_rng(3)
    marks = (rng.normal(66, 11, (200, 1)) + rng.normal(0, 8, (200, 3))).round().clip(0, 100)
    return pd.DataFrame(marks, columns=["Homework", "Midterm", "Final exam"]).assign(Total=marks @ [0.2, 0.3, 0.5])


def test_a_gradebook_of_parts_gets_a_finding_from_the_early_ones(gradebook):
    study = exams.analyse(gradebook, pass_mark=60)
    name, cut, failed, size = re.search(r"“(\w+)” is at most (\d+): (\d+) of those (\d+)", study.finding).groups()
    group = gradebook[gradebook[name] <= int(cut)]
    assert ((group["Total"] < 60).sum(), len(group)) == (int(failed), int(size))
    assert study.finding.endswith("not an explanation. Left out, as known too late to act on: “Final exam”.")


def test_the_final_exam_is_used_only_on_request_or_once_this_term_has_it(gradebook):
    luck = np.random.default_rng(0).normal(0, 5, 200)
    past = gradebook.assign(Total=(gradebook["Final exam"] + luck).round()).rename(columns={"Total": "Outcome"})
    study = exams.analyse(past, "Outcome", 60)
    assert study.has_finding
    assert "Final exam" not in study.cohort.values
    assert "too late to act on: “Final exam”" in study.finding
    assert "Final exam" in exams.analyse(past, "Outcome", 60, keep=["Final exam"]).tested_factors
    outlook = study.this_term(past)
    assert "learnt from “Final exam”" in outlook.basis
    assert outlook.finding.endswith("Is this a past term?")


def test_only_the_first_half_of_a_run_of_quizzes_is_early():
    rng = np.random.default_rng(4)
    marks = (rng.normal(6.5, 1.2, (100, 1)) + rng.normal(0, 1, (100, 10))).round().clip(0, 10)
    quizzes = [f"Quiz {number}" for number in range(1, 11)]
    study = exams.analyse(pd.DataFrame(marks, columns=quizzes).assign(Total=marks.sum(axis=1)), pass_mark=60)
    assert list(study.early_parts) == sorted(study.rehearse().evidence.signals) == quizzes[:5]
    assert "too late to act on: “Quiz 6”" in study.finding


def test_an_answer_that_most_who_passed_gave_only_makes_up_the_number():
    rng = np.random.default_rng(0)
    marks = pd.DataFrame(rng.integers(30, 100, (400, 2)), columns=["Homework", "Attendance"])
    marks["Route"] = rng.choice(["usual", "rare"], 400, p=[0.8, 0.2])
    fails = marks["Homework"] + marks["Attendance"] + 60 * (marks["Route"] == "rare") + rng.normal(0, 10, 400) < 125
    study = exams.analyse(marks.assign(Result=np.where(fails, "fail", "pass")))
    alone = pd.DataFrame({"Name": ["Student 1"], "Homework": [50], "Attendance": [50], "Route": ["usual"]})
    [row] = study.risk(alone).itertuples()
    assert (row.name, sorted(re.findall("Homework|Attendance|Route", row.reasons))) == (
        "Student 1",
        ["Attendance", "Homework"],
    )
