"""Each made-up file of a kind that is easy to misread gives its right result."""

import pytest

from engine import InputError, exams
from engine.exams.call_list.term import read_term
from tests.support import fault, real


def marks(name):
    return fault(f"marks/{name}")


def line(cohort):
    reading = cohort.reading
    return [reading.headline, *(each.summary for each in reading.decisions if each.summary)]


def question(source, **options):
    with pytest.raises(InputError) as raised:
        exams.prepare(source, **options)
    return raised.value.question


@pytest.mark.parametrize(
    ("name", "headline", "target", "failed"),
    [
        ("four-results.csv", "300 students", "final result", 136),
        ("weighted-total.xlsx", "18 students", "总评", 2),
        ("four-classes.xlsx", "160 students in 4 classes", "总评成绩", 48),
        ("row-per-course.csv", "60 results of 10 students", "总成绩", 17),
        ("moodle-80-points.csv", "60 students", "Course total (Percentage)", 17),
        ("own-verdict.csv", "60 students", "Exam_Score", 30),
        ("lower-is-better.csv", "60 students", "GPA", 27),
        ("canvas-override.csv", "60 students in 2 classes", "Final Score", 5),
    ],
)
def test_who_failed(name, headline, target, failed):
    study = exams.analyse(marks(name))
    assert (study.cohort.reading.headline, study.target, study.cohort.concerned.sum()) == (headline, target, failed)


@pytest.mark.parametrize(
    ("name", "target", "students", "factors"),
    [
        ("same-students-three-terms.csv", "score", 120, [*(f"q{n}" for n in range(1, 11)), "term"]),
        ("class-merged-down.xlsx", "成绩", 30, ["班级", "平时"]),
        ("row-per-course.csv", "总成绩", 10, ["课程名称", "学分"]),
        ("score-slips.csv", "总分", 15, ["班级"]),
        ("moodle-quiz.csv", "Grade/8.00", 59, []),
        ("moodle-letters.csv", "Course total (Letter)", 60, []),
        ("gradescope.csv", "Essay", 30, []),
        ("category-last.csv", "百分成绩", 40, ["学分", "课程类别"]),
        ("forms-quiz-sheet.csv", "Score", 60, ["Hours of practice", "Did you attend?"]),
        ("average-of-result.csv", "average.score", 60, ["tutor"]),
        ("canvas-split-names.csv", "Final Score", 60, ["Section"]),
        ("blanks-in-rule.csv", "score", 60, ["chemistry"]),
    ],
)
def test_result_students_and_factors(name, target, students, factors):
    cohort = exams.prepare(marks(name))
    study = exams.analyse(cohort)
    assert (study.target, study.students, list(cohort.factors)) == (target, students, factors)


def test_the_line_above_the_answer():
    cohort = exams.prepare(marks("four-classes.xlsx"))
    assert {"160 students in 4 classes", "result 总评成绩", "pass at 60"} <= set(line(cohort))


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("four-classes.xlsx", ["作业", "测验", "期末成绩"]),
        ("canvas-default.csv", ["Lab 1 (501)", "Lab 2 (502)", "Midterm (503)", "Exam (504)"]),
        ("moodle-80-points.csv", ["Quiz: One (Real)", "Assignment: Two (Real)"]),
        ("moodle-letters.csv", ["Quiz: One (Letter)", "Assignment: Two (Letter)"]),
    ],
)
def test_parts_are_kept_apart_from_factors(name, parts):
    cohort = exams.prepare(marks(name))
    assert list(cohort.parts) == parts
    assert {cohort.reasons[part].id for part in parts} == {"part"}
    assert parts[0] in exams.prepare(marks(name), keep=parts[:1]).values


def test_letters_fractions_and_unknown_results():
    letters = exams.prepare(marks("moodle-letters.csv"))
    failed = marks("moodle-letters.csv").read_text().count(",F,1740000000")
    assert letters.results.value_counts().to_dict() == {"pass": 60 - failed, "fail": failed}
    quiz = exams.prepare(marks("forms-quiz-sheet.csv"), pass_mark=12)
    assert (quiz.outcome.scores[0], quiz.outcome.out_of, quiz.concerned.sum()) == (17, 20, 16)
    assert not exams.analyse(marks("one-student.csv")).has_finding


def test_totals_and_ranks_are_set_aside():
    assert question(marks("two-tier-subjects.csv")).option == "pass_mark"
    tiers = exams.prepare(marks("two-tier-subjects.csv"), pass_mark=200)
    assert [name for name, reason in tiers.reasons.items() if reason.id == "rank"] == [
        "总分 班名",
        "语文 班名",
        "数学 班名",
    ]
    assert list(exams.prepare(marks("twin-total.csv"), "赋分总分", 450).factors) == ["自习时长"]
    assert (
        exams.prepare(marks("average-of-result.csv"), "algebra.score").reasons["average.score"].id == "includes-result"
    )
    assert len(exams.prepare(marks("slash-is-blank.csv"), "地理").results) == 24


def test_a_band_chosen_as_the_result_takes_its_direction_from_the_marks():
    cohort = exams.prepare(marks("lower-is-better.csv"), "GradeBand", 3)
    assert (cohort.outcome.lower_is_better, cohort.concerned.sum()) == (True, 27)


def test_further_files():
    tasks = exams.prepare(marks("tasks.csv"), survey=marks("tasks-students.csv"))
    assert (tasks.reading.headline, tasks.join.key, tasks.join.matched) == (
        "60 results of 20 students",
        "id_student",
        20,
    )
    assert tasks.values["campus"].notna().all()
    survey = exams.prepare(marks("wjx-marks.csv"), survey=marks("wjx-by-number.csv"))
    assert list(survey.factors) == ["2、每周自习几小时", "3、是否参加辅导", "4、辅导满意度"]
    assert survey.values.min().min() > 0


def test_this_term():
    week = read_term(exams.prepare(marks("four-classes.xlsx")), marks("four-classes-week-6.csv"))
    assert (list(week.parts), week.parts.count().tolist(), week.names[0]) == (["作业", "测验"], [38, 38], "虚构0")
    assert "期末成绩" in week.absent
    canvas = read_term(exams.prepare(marks("canvas-default.csv")), marks("canvas-next-term.csv"))
    assert (canvas.parts.shape, canvas.students[0], canvas.absent, list(canvas.spare)) == ((60, 4), "S0000", (), [])


def test_public_courses():
    assert line(exams.prepare(real("exams/student-por.csv"))) == ["649 students", "result G3", "pass at 10 of 20"]
    dropout = exams.prepare(real("exams/dropout.csv"))
    assert (dropout.results.nunique(), dropout.outcome.concerns, dropout.set_aside) == (3, ("Dropout",), {})
    coded = {name for name, factor in dropout.factors.items() if factor.answers is not None}
    assert {"Application mode", "Nacionality", "Mother's qualification"} <= coded
    assert not any(name.startswith(("Curricular", "Age")) for name in coded)
    assert set(question(real("exams/xapi.csv")).choices) == {"H", "L", "M"}
    assert question(real("exams/accoding-exam.csv")).option == "pass_mark"
