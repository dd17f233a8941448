"""The sum of the marks by question: as the result where a sheet has none, and as the scale where it has one."""

from collections.abc import Collection
from dataclasses import replace

from engine.errors import InputError, Question, blamed_on
from engine.exams.gradebook.claims import claim_of
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import is_flag
from engine.exams.gradebook.maxima import maxima_in_row
from engine.exams.gradebook.questions import (
    Questions,
    are_ratings,
    as_named,
    is_labelled,
    is_named,
    marks_of,
    questions_among,
    sum_of,
)
from engine.exams.gradebook.roll import Roll
from engine.exams.gradebook.sums import adds_up
from engine.exams.gradebook.verdicts import reads_as_result, verdicts
from engine.tables import Reading, Table
from engine.tables.columns import numbers
from engine.tables.words import plain
from engine.wording import quoted, say

_TOTAL = "Total"


def with_total(table: Table, target: str | None, chosen: Collection[str] | None, reading: Reading) -> Table:
    """A sheet that has marks by question and no result is given their sum. The user may have `chosen` the questions.

    Ratings and columns that are only numbered may be a survey's, so their sum is only offered.
    """
    if plain(target or _TOTAL) != plain(_TOTAL) or plain(_TOTAL) in map(plain, table.cells):
        return table
    with blamed_on("questions"):
        found = (
            questions_among(table, filter(is_labelled, table.cells))
            if chosen is None
            else as_named(table, list(table.cells), chosen)
        )
    marks = found.marks
    if marks.shape[1] < 2 or (not target and _has_result(table, found)):
        return table
    some = quoted(marks, 4)
    if not (target or chosen or found.maxima or (any(map(is_named, marks)) and not are_ratings(marks))):
        others = {header: header for header in table.cells if not says(header, "student_id", "full_name")}
        choices = {_TOTAL: say("The sum of {some}", some=some), **others}
        message = say("There is no total in {table}. Is the result the sum of {some}?", table=table.name, some=some)
        raise InputError(message, Question("target", say("Result"), choices, likeliest=_TOTAL))
    reading.notes.append(say("There is no total, so the marks by question are added up: {some}.", some=some))
    return replace(table, cells=table.cells.assign(**{_TOTAL: sum_of(marks)}))


def _has_result(table: Table, questions: Questions) -> bool:
    others = table.cells.drop(columns=questions.headers)
    labels = (header for header in others if says(header, "label"))
    return (
        any(claim_of(header) for header in others if not is_labelled(header))
        or any(not says(header, "class") or reads_as_result(others[header]) for header in labels)
        or bool(verdicts(others))
        or any(adds_up(questions.marks, column) for _, column in marks_of(others, others).items())
    )


def stated_total(roll: Roll, column: str) -> float | None:
    """What the result is out of, by a row of maxima or by the maxima of the questions that add up to it.

    Questions that are marked right or wrong are worth 1 each.
    """
    scores = numbers(roll.cells[column])
    if most := maxima_in_row(roll.table).get(column):
        return most if (scores > most).mean() < 0.1 else None
    marks, maxima, _ = questions_among(roll.table, filter(is_labelled, roll.cells.columns.drop(column)))
    if is_flag(marks.stack()):
        maxima = {**dict.fromkeys(marks, 1.0), **maxima}
    is_stated = 1 < len(maxima) == marks.shape[1] and adds_up(marks, scores)
    # Where students choose among questions, the maxima add up to more than anybody can have.
    is_choice = (marks[scores.notna()].isna().mean() > 0.25).any()
    return sum(maxima.values()) if is_stated and not is_choice else None
