"""What one row is: a student, or a student in one course or term."""

import numpy as np
import pandas as pd

from engine.errors import InputError, Question, blamed_on
from engine.exams.gradebook.attempts import by_preference
from engine.exams.gradebook.identity import Identity
from engine.exams.gradebook.marks import sorted_answers
from engine.tables import Reading, Reason
from engine.tables.columns import places_among
from engine.wording import quoted, say, say_count

_MOST_OTHER_COURSES = 100
_OTHER_COURSE = Reason("other-course", say("rows of other courses or terms, which serve as factors"))


def choose_course(cells: pd.DataFrame, identity: Identity, course: str | None, reading: Reading) -> str:
    """The course, task or term whose mark is the result, as the file spells it; "" for all of them."""
    if not identity.occasion:
        if course:
            message = say("No student has rows for several courses or terms, so there is none to choose.")
            raise InputError(message, culprit=("course",))
        return ""
    courses, column = sorted_answers(cells[identity.occasion]).cat.categories, quoted([identity.occasion])
    choices = {"": say("All: each row is a result"), **{each: each for each in courses}}
    question = Question("course", say("Result taken from"), choices)
    if not course:
        reading.decide(question, "", say("every {column}", column=column))
        return ""
    with blamed_on("course"):
        if (place := places_among(pd.Series([course], dtype=object), courses)[0]) < 0:
            message = say(
                "There is no {course} in {column}. It has {courses}.",
                course=quoted([course]),
                column=column,
                courses=quoted(courses),
            )
            raise InputError(message, question)
    reading.decide(question, courses[place], say("in {course}", course=quoted([courses[place]])))
    return str(courses[place])


def _marks_by_course(cells: pd.DataFrame, identity: Identity, column: str) -> pd.DataFrame:
    """Each student's mark in each of the commonest courses, indexed by student. Of several, the highest."""
    assert identity.occasion
    courses = sorted_answers(cells[identity.occasion])
    common = courses.value_counts(sort=False).nlargest(_MOST_OTHER_COURSES).index
    rows = pd.DataFrame({"student": identity.ids(cells), "course": courses, "mark": cells[column]})
    rows = rows.loc[by_preference(cells, column, "best", False)].dropna()
    rows = rows[rows["course"].isin(common)].drop_duplicates(["student", "course"])
    marks = rows.pivot(index="student", columns="course", values="mark")
    return marks.set_axis([f"{name} ({column})" if name in cells else name for name in marks.columns], axis="columns")


def in_one_course(
    cells: pd.DataFrame, identity: Identity, column: str, course: str, reading: Reading
) -> tuple[pd.DataFrame, list[str]]:
    """The rows of one course, with the students' other marks beside them; and the headers of those."""
    assert identity.occasion
    others = _marks_by_course(cells, identity, column).drop(columns=course, errors="ignore")
    chosen = cells[places_among(cells[identity.occasion], pd.Index([course])) == 0]
    reading.count(_OTHER_COURSE, len(cells) - len(chosen))
    return _beside(chosen, others, identity), list(others.columns)


def _beside(cells: pd.DataFrame, marks: pd.DataFrame, identity: Identity) -> pd.DataFrame:
    return cells.join(marks.reindex(identity.ids(cells)).set_axis(cells.index))


def a_row_each(cells: pd.DataFrame, identity: Identity, column: str, course: str, reading: Reading) -> pd.DataFrame:
    """Like `in_one_course`, for students who may not have a row for that course yet."""
    assert identity.occasion
    if (places_among(cells[identity.occasion], pd.Index([course])) == 0).any():
        return in_one_course(cells, identity, column, course, reading)[0]
    ids = identity.ids(cells)
    is_steady = (cells.groupby(ids).nunique() <= 1).all()
    firsts = cells.loc[~ids.duplicated(), is_steady]
    reading.count(_OTHER_COURSE, len(cells) - len(firsts))
    return _beside(firsts, _marks_by_course(cells, identity, column), identity)


def headline(people: np.ndarray, classes: pd.Series | None) -> str:
    """
    >>> headline(np.arange(4), pd.Series(list("aabb"))), headline(np.arange(360) // 3, None)
    ('4 students in 2 classes', '360 results of 120 students')
    """
    students = int(people.max(initial=-1)) + 1
    if len(people) > students:
        return say_count(
            "{results:,} results of {count} student",
            "{results:,} results of {count:,} students",
            students,
            results=len(people),
        )
    if classes is not None and classes.nunique() > 1:
        return say("{students:,} students in {classes:,} classes", students=students, classes=classes.nunique())
    return say_count("{count} student", "{count:,} students", students)
