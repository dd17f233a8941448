"""Made-up tables in the layouts that schools, universities and public data sets use."""

import numpy as np
import pandas as pd
import pytest

from engine import InputError, exams
from engine.exams.call_list.term import read_term
from tests.support import file

N = 120
RNG = np.random.default_rng(0)
ABILITY = RNG.normal(size=N)


def mark(mean=68, spread=14, top=100):
    return (mean + spread * (0.8 * ABILITY + 0.6 * RNG.normal(size=N))).clip(0, top).round()


def graded(marks, cuts, names):
    return np.array(list(names))[np.searchsorted(cuts, marks, side="right")]


def csv(columns, header=True, name="marks.csv"):
    source = file(pd.DataFrame(columns).to_csv(index=False, header=header))
    source.name = name
    return source


A, B, C, HOURS, LOW = mark(), mark(), mark(), mark(6, 3), mark(52)
IDS = 20230000 + np.arange(N)
NAMES = [family + given + last for family in "王李张刘陈杨" for given in "子文小建雨" for last in "明华涵轩"]
CLASSES = np.repeat(["1班", "2班", "3班"], 40)
COURSES = np.tile(["高数", "英语", "线代", "体育", "编程", "马原"], 20)
WEIGHTED = (0.3 * A + 0.7 * B).round()
TRANSCRIPT = {"学号": np.repeat(IDS[:20], 6), "课程名称": COURSES, "成绩": A}


@pytest.mark.parametrize(
    ("columns", "target", "pass_mark", "factors", "parts"),
    [
        ({"Previous_Scores": A, "Exam_Score": B, "Hours": HOURS}, "Exam_Score", 60, ["Previous_Scores", "Hours"], []),
        ({"Grade": 9 + np.arange(N) % 4, "Math Score": A}, "Math Score", 60, ["Grade"], []),
        (
            {"Midterm": A, "Final Score": B, "Total": WEIGHTED, "Job": C},
            "Total",
            60,
            ["Job"],
            ["Midterm", "Final Score"],
        ),
        ({"x": A, "y": B, "z": HOURS, "Gesamt": WEIGHTED}, "Gesamt", 60, ["z"], ["x", "y"]),
        ({"平时": A, "期末": B, "总评": np.where(WEIGHTED // 3 == 19, 60, WEIGHTED)}, "总评", 60, [], ["平时", "期末"]),
        ({"缺勤次数": HOURS, "期末成绩": B, "总评": WEIGHTED}, "总评", 60, ["缺勤次数"], ["期末成绩"]),
        ({"Art": A, "Law": B, "Total": A + B, "Percentage": (A + B) / 2}, "Percentage", 60, [], ["Art", "Law"]),
        ({"Hours": HOURS, "Mark": LOW, "Grade": graded(LOW, [40, 55, 70], "FCBA")}, "Mark", 40, ["Hours"], []),
        ({"Marks Obtained": LOW / 2, "Total Marks": 50, "Hours": HOURS}, "Marks Obtained", 30, ["Hours"], []),
        ({"Hours": HOURS, "Score": [f"{each / 4:g} / 25" for each in A]}, "Score", 15, ["Hours"], []),
        ({"成绩": A, "补考成绩": np.where((A < 60) & (HOURS > 1), B, np.nan)}, "成绩", 60, [], []),
        ({"成绩": A, "绩点": np.where(A < 60, 0, A / 10 - 5), "获得学分": (A >= 60) * 3}, "成绩", 60, [], []),
        (
            {"Hours": HOURS, "Marks": A, "Result": graded(A * (HOURS > 3), [50], ["FAIL", "PASS"])},
            "Result",
            None,
            ["Hours"],
            [],
        ),
        ({"Science": A, "English": B, "Result": (A + B > 120) * 1}, "Result", None, [], ["Science", "English"]),
        (
            {"Hours": HOURS, "成绩": graded(A, [60, 70, 85], ["不及格", "及格", "良好", "优秀"])},
            "成绩",
            None,
            ["Hours"],
            [],
        ),
    ],
)
def test_the_result_is_found_by_evidence(columns, target, pass_mark, factors, parts):
    cohort = exams.prepare(csv({"id": IDS, **columns}))
    found = cohort.outcome.column, cohort.outcome.pass_mark, list(cohort.factors), list(cohort.parts)
    assert found == (target, pass_mark, factors, parts)
    assert cohort.is_pass_or_fail


@pytest.mark.parametrize(
    ("columns", "asked"),
    [
        ({"math score": A, "reading score": B}, ["target"]),
        ({"Quiz": A, "Lab": B, "Total": (A + B) / 2, "Exam": C}, ["target"]),
        ({"作文": A, "地理": B}, ["target"]),
        ({"stress_score": A, "sleep": HOURS, "mood": CLASSES}, ["target"]),
        ({"语文": A, "数学": B, "英语": C, "总分": A + B + C}, ["pass_mark"]),
        ({"One": A * 0.4, "Two": B * 0.4, "Total": (A + B) * 0.4}, ["pass_mark"]),
        ({"Hours": HOURS, "Score": 7 + A // 30}, ["pass_mark"]),
        ({"Hours": HOURS, "Result": ["merit"] * 2 + ["standard"] * (N - 2)}, ["concern"]),
        ({"Grade": 6 + np.arange(N) % 5, "Club": CLASSES, "Hours": HOURS}, ["target", "pass_mark"]),
        ({"Club": CLASSES, "I enjoy maths": 1 + A // 25}, ["target", "pass_mark"]),
        ({"Total Score": A, "Final Score": B, "Grade": list("ABCDF") * 24}, ["target"]),
        ({"Hours": HOURS, "Grade": graded(A, [60, 70, 80], "DCBA")}, ["concern"]),
        ({"Club": CLASSES, "Note": 6 - A // 20}, ["lower_is_better", "pass_mark"]),
    ],
)
def test_what_cannot_be_known_is_asked_and_each_answer_makes_progress(columns, asked):
    answers = {}
    for option in asked:
        with pytest.raises(InputError) as raised:
            exams.prepare(csv(columns), **answers)
        assert raised.value.question.option == option
        answers[option] = raised.value.question.likeliest
    decided = {each.question.option: each.value for each in exams.prepare(csv(columns), **answers).reading.decisions}
    assert answers.items() <= decided.items()


def test_a_stored_59_99999999999999_passes_from_a_dataframe():
    cohort = exams.prepare(pd.DataFrame({"score": [59.99999999999999, 59.9, 60, 70, 80, 90]}))
    assert cohort.concerned.tolist() == [False, True, False, False, False, False]
    assert cohort.factors == {}


def test_letters_can_be_of_concern_together():
    letters = graded(A, [60, 70, 80], "FDCB")
    cohort = exams.prepare(csv({"Hours": HOURS, "Grade": letters}), concern=["f", "D"])
    assert (cohort.outcome.concerns, cohort.concerned.tolist()) == (("D", "F"), list(A < 70))


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("people", [IDS[:20], NAMES[:20], [f"{a}{b}ling" for a in "pqrs" for b in "aeiou"]])
def test_people_are_recognised_under_any_header_however_often_they_recur(people, header):
    cohort = exams.prepare(csv({"Wer": np.repeat(people, 6), "Fach": COURSES, "Punkte": A}, header))
    assert (cohort.reading.headline, len(cohort.factors)) == ("120 results of 20 students", 1)
    told = repr([cohort.reading.notes, cohort.reading.decisions, cohort.set_aside, cohort.factors])
    assert not any(str(person) in told for person in people)


def test_names_are_neither_factors_nor_quoted():
    helpers = np.where(np.arange(N) == 7, "ask Ann Lee", HOURS.astype(str))
    cohort = exams.prepare(csv({"学号": IDS, "同桌": np.tile(NAMES[:8], 15), "hours": helpers, "成绩": A}))
    assert (list(cohort.factors), cohort.reasons["同桌"].id) == (["hours"], "name")
    assert cohort.reading.notes == ["In “hours”, 1 cell is not a number, and counts as blank."]


def test_each_class_may_number_its_students_from_one():
    cohort = exams.prepare(csv({"班级": CLASSES, "学号": np.tile(np.arange(1, 41), 3), "姓名": NAMES, "成绩": A}))
    assert (cohort.reading.headline, cohort.names.tolist()) == ("120 students in 3 classes", NAMES)


def test_one_course_is_the_result_and_the_others_are_factors():
    cohort = exams.prepare(csv(TRANSCRIPT), course="高数")
    assert (cohort.reading.headline, cohort.outcome.scores.tolist()) == ("20 students", list(A[::6]))
    assert cohort.values["英语"].tolist() == list(A[1::6])
    term = read_term(cohort, csv(pd.DataFrame(TRANSCRIPT)[COURSES != "高数"]))
    assert term.values.to_numpy().tolist() == cohort.values.to_numpy().tolist()


@pytest.mark.parametrize(
    ("attempt", "wanted"), [(None, np.maximum(A, B)), ("first", A), ("last", B), ("all", [*B, *A])]
)
def test_the_attempt_that_counts(attempt, wanted):
    columns = {"student id": np.tile(IDS, 2), "Attempt": np.repeat([2, 1], N), "score": [*B, *A]}
    cohort = exams.prepare(csv(columns), attempt=attempt)
    scores = cohort.outcome.scores.set_axis(cohort.values.index)
    assert (scores if attempt == "all" else scores.sort_index()).tolist() == list(wanted)


@pytest.mark.parametrize("separator", ["┋", ", ", ";"])
def test_a_question_with_several_answers_is_a_factor_for_each_choice(separator):
    ticks = pd.DataFrame(np.random.default_rng(1).random((N, 3)) < 0.5, columns=["AI", "Books (old, new)", "Videos"])
    columns = {"Uses": [separator.join(ticks.columns[row]) for row in ticks.to_numpy()], "score": A}
    cohort = exams.prepare(csv(columns | {"Often": np.tile(["Yes, often", "Yes, rarely", "No"], 40)}))
    assert list(cohort.factors) == [*(f"Uses: {choice}" for choice in ticks), "Often"]
    assert (cohort.values["Uses: Videos"] == "yes").tolist() == ticks["Videos"].tolist()
    assert cohort.values["Uses: AI"].isna().tolist() == (~ticks.any(axis="columns")).tolist()
    assert read_term(cohort, pd.DataFrame({"uses": ["Videos"]})).values.iloc[0].tolist() == ["no", "no", "yes"]


def test_a_survey_and_a_roster_together():
    survey = csv({"Email": [f"{n}@x.org" for n in IDS[5:]], "Hours": HOURS[5:]}, name="survey.csv")
    roster = csv({"学号": IDS[::-1], "姓名": NAMES[::-1], "班级": CLASSES[::-1]}, name="roster.csv")
    marks = csv({"学号": IDS, "email": [f"{n}@x.org" for n in IDS], "成绩": A})
    cohort = exams.prepare(marks, survey=[survey, roster])
    assert [(join.key, join.matched) for join in cohort.joins] == [("email", 115), ("学号", 120)]
    assert (cohort.reading.headline, cohort.names.tolist()) == ("120 students in 3 classes", NAMES)
    assert cohort.values["Hours"].tolist()[5:] == list(HOURS[5:])
    assert sum(each.question.option == "join_on" for each in cohort.reading.decisions) == 4


def test_any_row_order_gives_the_same_factors():
    answers = np.tile(["week 10", "Week 2", "week 2", "b", "A", "a"], 20)
    table = pd.DataFrame({"id": IDS, "when": answers, "x": A, "y": B, "hours": HOURS, "total": WEIGHTED})
    first, second = (exams.prepare(csv(table.sample(frac=1, random_state=seed))) for seed in (1, 4))
    pd.testing.assert_frame_equal(first.values.sort_index(), second.values.sort_index())
    assert (first.reasons, first.values["when"].cat.categories[-1]) == (second.reasons, "week 10")


@pytest.mark.parametrize(
    ("options", "culprit"),
    [
        ({"target": "nothing"}, ("target",)),
        ({"target": "姓名"}, ("target",)),
        ({"student": "nothing"}, ("student",)),
        ({"pass_mark": 400}, ("pass_mark",)),
        ({"pass_mark": "sixty"}, ("pass_mark",)),
        ({"concern": "fail"}, ("concern",)),
        ({"target": "club", "pass_mark": 60}, ("pass_mark",)),
        ({"target": "club", "concern": "9班"}, ("concern",)),
        ({"course": "高数"}, ("course",)),
        ({"attempt": "best"}, ("attempt",)),
        ({"survey_key": "学号"}, ("survey_key",)),
        ({"join_on": {"gone.csv": {"ours": "学号"}}}, ("join_on", "gone.csv")),
        ({"keep": ["学号"]}, ("keep", "学号")),
        ({"keep": ["hours"], "drop": ["hours"]}, ("keep", "hours")),
        ({"drop": ["成绩"]}, ("drop", "成绩")),
        ({"bands": {"club": [1]}}, ("bands", "club")),
        ({"bands": {"hours": [500]}}, ("bands", "hours")),
        ({"bands": {"hours": 4}}, ("bands", "hours")),
        ({"bands": {"hours": [4]}, "drop": ["hours"]}, ("bands", "hours")),
        ({"merge": {"hours": {"1": "2"}}}, ("merge", "hours")),
        ({"merge": {"club": {"9班": "1班"}}}, ("merge", "club")),
        ({"categories": {"club": False}}, ("categories", "club")),
        ({"categories": {"姓名": True}}, ("categories", "姓名")),
    ],
)
def test_an_option_that_does_not_apply_is_blamed(options, culprit):
    with pytest.raises(InputError) as raised:
        exams.prepare(csv({"学号": IDS, "姓名": NAMES, "hours": HOURS, "club": CLASSES, "成绩": A}), **options)
    assert raised.value.culprit == culprit


def test_this_terms_columns_are_checked_and_can_be_matched_by_hand():
    cohort = exams.prepare(
        csv({"login": NAMES, "prep": B, "club": CLASSES, "hours": HOURS, "score": A}), student="login"
    )
    now = {"id": IDS, "login": NAMES, "prep": B / 10, "club": COURSES, "Study time": HOURS}
    term = read_term(cohort, csv(now))
    assert (term.absent, list(term.students), len(term.reading.notes)) == (("prep", "club", "hours"), NAMES, 2)
    assert "Study time" in term.spare
    matched = read_term(cohort, csv(now), columns={"hours": "study time", "prep": "prep", "club": ""})
    assert (list(matched.values), matched.reading.notes) == (["prep", "hours"], [])
    assert {each.question.path: each.value for each in matched.reading.decisions}["columns", "hours"] == "Study time"
    with pytest.raises(InputError) as raised:
        read_term(cohort, csv(now), columns={"hours": "nothing"})
    assert raised.value.culprit == ("columns", "hours")


def test_a_pass_mark_does_not_turn_another_column_into_the_result():
    with pytest.raises(InputError) as raised:
        exams.prepare(csv({"result": graded(A, [50, 60], ["Withdrawn", "Fail", "Pass"]), "credits": B}), pass_mark=60)
    assert raised.value.culprit == ("pass_mark",)


def test_grades_and_absences_among_numbers():
    cohort = exams.prepare(csv({"成绩": [*A[:20], "优秀", "不及格", "AB", "缺考", "W"]}))
    assert cohort.results.tolist()[20:] == ["pass", "fail"]
    assert cohort.reading.set_aside == {"students with no mark or result": 3}


def test_files_of_terms_are_results_and_files_of_classes_are_classes():
    terms = [csv({"学号": IDS, "成绩": marks}, name=f"{year}.csv") for year, marks in ((2023, A), (2024, B))]
    assert exams.prepare(terms).reading.headline == "240 results of 120 students"
    assert exams.prepare(terms, course="2024.csv").values["2023.csv"].tolist() == list(A)
    seats = np.arange(1, N + 1)
    classes = [csv({"学号": seats, "成绩": marks}, name=f"{n}班.csv") for n, marks in ((1, A), (2, B))]
    assert exams.prepare(classes).reading.headline == "240 students in 2 classes"


def test_each_school_may_number_its_students_from_one():
    columns = {"school": np.repeat([7, 8, 9], 40), "student": np.tile(np.arange(40), 3), "sex": A % 2, "score": B}
    assert exams.prepare(csv(columns)).reading.headline == "120 students"


@pytest.mark.parametrize(
    "people", [IDS[:12], [f"{a} {b}" for a in ("Ann", "Bo", "Cy") for b in ("Li", "Ng", "Roe", "Sun")]]
)
def test_people_who_recur_with_no_course_beside_them_are_still_no_factor(people):
    cohort = exams.prepare(csv({"Wer": np.repeat(people, 10), "hours": HOURS, "score": A}))
    assert (cohort.reading.headline, list(cohort.factors)) == ("120 results of 12 students", ["hours"])


def test_naming_the_result_changes_nothing_else():
    columns = {"Class": np.repeat([1, 2, 3], 40), "Score": A}
    assert {exams.prepare(csv(columns), target).reading.headline for target in (None, "Score")} == {
        "120 students in 3 classes"
    }
