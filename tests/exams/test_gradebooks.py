"""Classes where everybody passes, namesakes, other countries' sheets, and decisions that are passed back."""

import inspect

import numpy as np
import pandas as pd
import pytest

from engine import InputError, exams
from tests.exams.test_evidence import CLASSES, HOURS, IDS, LOW, NAMES, A, B, N, csv, graded

GRADES = np.array([5.0, 4.0, 3.7, 3.3, 3.0, 2.7, 2.3, 2.0, 1.3, 1.0])[np.searchsorted(range(50, 95, 5), A, "right")]
ALL_PASS = [
    {"成绩": (60 + A * 0.4).round()},
    {"成绩": graded(A, [60, 80], ["及格", "良好", "优秀"])},
    {"Grade": graded(A, [60, 80], "CBA")},
    {"Result": graded(A, [60, 99], ["Pass", "Merit", "Distinction"])},
    {"Passed": "yes"},
]


@pytest.mark.parametrize("result", ALL_PASS)
def test_a_class_where_everybody_passes_is_told_so(result):
    past = {"id": IDS, "Hours": HOURS, "Club": CLASSES}
    study = exams.analyse(csv(past | result))
    assert study.finding.startswith("All 120 students passed.")
    assert (study.has_finding, study.evidence, list(study.cohort.factors)) == (False, "", ["Hours", "Club"])
    assert study.rules["passed"].tolist() == [N]
    assert "no past student failed" in study.this_term(csv(past)).finding


def test_a_letter_still_restates_marks_that_all_pass():
    marks = (60 + A * 0.4).round()
    assert not exams.prepare(csv({"Score": marks, "Band": graded(marks, [80, 90], "xyz")})).factors


def test_namesakes_are_different_students_unless_the_user_says_otherwise():
    columns = {"姓名": [*NAMES[:-2], *NAMES[:2]], "Hours": HOURS, "成绩": A}
    study = exams.analyse(csv(columns))
    assert (study.students, len(study.table)) == (N, N)
    assert "of 120 students" in study.this_term(csv(columns)).finding
    assert exams.analyse(csv(columns), attempt="best").students == N - 2


@pytest.mark.parametrize(
    ("columns", "options", "target", "failed"),
    [
        ({"Ortalama": LOW, "Durum": graded(LOW, [50], ["Kaldı", "Geçti"])}, {}, "Ortalama", LOW < 50),
        ({"Punkte": A, "Note": GRADES}, {"pass_mark": 4}, "Note", A < 50),
        (
            {"Paper One": LOW, "Class of degree": graded(LOW, [40, 60], ["Fail", "Third", "First"])},
            {},
            "Paper One",
            LOW < 40,
        ),
        ({"总得分（总:150分）": A * 1.5}, {}, "总得分（总:150分）", A < 60),
        ({"四级成绩": 220 + A * 4}, {}, "四级成绩", 220 + A * 4 < 425),
    ],
)
def test_other_conventions(columns, options, target, failed):
    cohort = exams.prepare(csv({"id": IDS, **columns}), **options)
    assert (cohort.outcome.column, cohort.concerned.tolist(), cohort.factors) == (target, failed.tolist(), {})


def test_a_survey_tools_sum_is_not_taken_for_a_mark():
    with pytest.raises(InputError) as raised:
        exams.prepare(csv({"提交答卷时间": "2025/3/1 9:01:00", "所用时间": "31秒", "总分": A, "1、年级": CLASSES}))
    assert raised.value.question.option == "target"


@pytest.mark.parametrize(
    "columns",
    [
        *ALL_PASS,
        {"id": [*IDS[:100], *IDS[:20]], "Errors": A, "Result": graded(A, [80], ["Pass", "Fail"])},
        {"Marks": A, "Grade": graded(A + B / 20, [60, 80], "FBA")},
    ],
)
def test_passing_back_what_was_decided_changes_nothing(columns):
    columns = {"Hours": HOURS, **columns}
    first = exams.prepare(csv(columns))
    decided = {each.question.option: each.value for each in first.reading.decisions}
    options = decided.keys() & inspect.signature(exams.prepare).parameters.keys()
    again = exams.prepare(csv(columns), **{option: decided[option] for option in options})
    assert again.values.equals(first.values)
    assert again.results.equals(first.results)
    assert (again.reading.notes, again.reasons) == (first.reading.notes, first.reasons)


def test_this_terms_banded_factor_must_be_on_the_past_scale():
    study = exams.analyse(pd.DataFrame({"Hours": HOURS, "Score": A}), bands={"Hours": [4, 8]})
    assert study.risk(pd.DataFrame({"Hours": HOURS}))["risk"].notna().all()
    minutes = study.this_term(pd.DataFrame({"Hours": HOURS * 60}))
    assert minutes.table["risk"].isna().all()
    assert any("another scale" in note for note in minutes.reading.notes)


def test_this_term_matches_a_part_whose_weight_has_changed():
    study = exams.analyse(csv({"平时(30%)": A, "期末(70%)": B, "总评": (0.3 * A + 0.7 * B).round()}))
    assert list(study.this_term(csv({"学号": IDS, "平时(40%)": A})).study.cohort.values) == ["平时(30%)"]


def test_canvas_posting_policy_is_no_student():
    study = exams.analyse(csv({"Quiz (123)": A, "Final Score": B}))
    term = {"Student": ["", *NAMES], "SIS User ID": ["", *IDS], "Quiz (456)": ["Manual Posting", *A]}
    assert len(study.risk(csv(term))) == N


@pytest.mark.parametrize(
    "written",
    [
        [f"{each:g}(补考)" if each % 7 == 0 else f"{each:g}*" if each % 5 == 0 else each for each in A],
        [f"{each * 0.8:.2f} ({each:.2f} %)" for each in A],
    ],
)
def test_a_remark_beside_a_mark_does_not_hide_it(written):
    assert exams.prepare(csv({"Hours": HOURS, "Course total": written})).concerned.tolist() == (A < 60).tolist()


def test_minus_one_is_no_mark():
    assert len(exams.prepare(csv({"Score": [-1, -1, *A[2:]]})).results) == N - 2


def test_a_row_of_weights_is_no_student():
    columns = {"Name": ["Weight", *NAMES], "Lab": [0.5, *A], "Exam": [0.5, *B], "Total": [1, *(A + B) / 2]}
    assert len(exams.prepare(csv(columns)).results) == N


def test_unknown_grades_that_start_below_the_usual_pass_mark_offer_their_own():
    with pytest.raises(InputError) as raised:
        exams.prepare(csv({"Mark": LOW, "Grade": graded(LOW, [50, 65], ["N", "P", "HD"])}))
    assert (raised.value.question.option, raised.value.question.likeliest) == ("pass_mark", 50)
    assert exams.prepare(csv({"Mark": A, "Prize": graded(A, [80], ["no", "yes"])})).outcome.pass_mark == 60


def test_the_answers_to_a_quiz_do_not_explain_its_total():
    right = {"One": A > 65, "Two": B > 60, "Three": LOW > 50}
    points = {f"Points - {question}": is_right * (2 + len(question)) for question, is_right in right.items()}
    answers = {question: np.where(is_right, "this", "that") for question, is_right in right.items()}
    points["Points - Three"] += (HOURS > 6) * 1
    assert not exams.prepare(csv({"Total points": sum(points.values()), **answers, **points}), pass_mark=9).factors


def test_ids_without_a_header_are_found_wherever_they_stand():
    columns = {"a": CLASSES, "b": HOURS, "Score": A, "c": [f"Zq{each}" for each in IDS]}
    assert exams.prepare(csv(columns)).values.index[0] == "Zq20230000"


def test_a_name_beside_a_given_name_is_the_surname():
    columns = {"Name": list("KLMNOP") * 20, "Vorname": np.repeat(list("abcdefghijklmnopqrst"), 6), "Score": A}
    assert exams.prepare(csv(columns)).rows_are_students
