"""Which columns hold the exam's marks by question. A survey numbers its questions too, so the marks must agree."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError, Question, blamed_on
from engine.exams.gradebook.claims import Claim, claim_of
from engine.exams.gradebook.headers import says, stated_maximum, unadorned
from engine.exams.gradebook.marks import agreement, amounts
from engine.exams.gradebook.maxima import maxima_of
from engine.exams.gradebook.roll import Roll
from engine.exams.gradebook.sums import Sums, adds_up
from engine.exams.outcome import Outcome
from engine.tables import Reading, Table
from engine.tables.columns import numbers, present
from engine.tables.headers import find_column
from engine.wording import quoted, say

_TOP_RATING, _QUARTERS = 7, 4
_FEWEST_FOR_SUBTOTALS = 10


class Questions(NamedTuple):
    """`marks` are missing where unanswered. `maxima` are those that the file states. `subtotals` sum up some."""

    marks: pd.DataFrame
    maxima: Mapping[str, float]
    subtotals: tuple[str, ...] = ()

    @property
    def headers(self) -> list[str]:
        return [*self.marks, *self.subtotals]


def choose_questions(roll: Roll, outcome: Outcome, chosen: Collection[str] | None, reading: Reading) -> Questions:
    """The columns that the user named, or else those that the evidence points to; there may be none."""
    headers = [header for header in roll.cells if header not in (outcome.column, *roll.identity.personal)]
    with blamed_on("questions"):
        found = _find(roll, headers, outcome) if chosen is None else as_named(roll.table, headers, chosen)
    if found.headers or chosen is not None or claim_of(outcome.column) == Claim.OVERALL:
        choices = {header: header for header in headers if _marks(roll.cells[header]) is not None}
        question = Question("questions", say("Marks by question"), choices | {"": say("None")}, several=True)
        if len(choices) > 1:
            reading.decide(question, list(found.marks) or [""])
    return found


def as_named(table: Table, usable: list[str], chosen: Collection[str]) -> Questions:
    named = {find_column(table, entry) for entry in chosen if entry}
    marks = marks_of(table.cells, [header for header in usable if header in named])
    if unfit := sorted(named - set(marks)):
        raise InputError(say("There are no marks of a question in {columns}. Choose others.", columns=quoted(unfit)))
    return Questions(marks, maxima_of(table, marks))


def _find(roll: Roll, headers: list[str], outcome: Outcome) -> Questions:
    """Those of the gradebook itself come before those of a further file."""
    for is_outside in (False, True):
        pool = [header for header in headers if (header in roll.outside) == is_outside]
        labelled = questions_among(roll.table, filter(is_labelled, pool))
        if labelled.marks.shape[1] < 2:
            continue
        others = marks_of(roll.cells, [header for header in headers if header not in labelled.headers])
        found = _adding_up(labelled, others, outcome) or _by_name(labelled, others, outcome)
        if len(found) > 1:
            marks = marks_of(roll.cells, [header for header in headers if header in found])
            return Questions(marks, maxima_of(roll.table, marks), labelled.subtotals)
    return Questions(roll.cells[[]], {})


def _adding_up(labelled: Questions, others: pd.DataFrame, outcome: Outcome) -> list[str]:
    """The columns whose plain sum is the result, or the exam's mark. A few may go by a name, such as Essay."""
    marks = labelled.marks
    exams = [] if are_ratings(marks) else [header for header in others if claim_of(header) >= Claim.THE_MARK]
    for total in [*([] if outcome.scores is None else [outcome.scores]), *(others[header] for header in exams)]:
        if adds_up(marks, total):
            return list(marks)
        every = marks.join(others.drop(columns=exams))
        parts = Sums(every.assign(**{outcome.column: total})).parts(outcome.column)
        if len(marks.columns.intersection(parts)) > len(parts) / 2 and adds_up(every[parts], total):
            unsolved = [header for header in marks if not marks[header].any()]
            return [*unsolved, *(part for part in parts if part in marks or not says(part, "coursework", "effort"))]
    return []


def _by_name(labelled: Questions, others: pd.DataFrame, outcome: Outcome) -> list[str]:
    """Scaling, weights and missing columns spoil the sum. Then the headers must tell, and the marks go with it."""
    marks = labelled.marks[[header for header in labelled.marks if is_named(header) or header in labelled.maxima]]
    total, scores = sum_of(marks), outcome.scores
    earlier = [header for header in others if says(header, "coursework", "earlier")]
    if any(agreement(total, others[header]) > 0.99 for header in earlier):
        return []
    # Q1 to Q4 on the scale of the result are the quarters of a year.
    are_quarters = scores is not None and marks.shape[1] <= _QUARTERS and marks.mean().min() > 0.6 * scores.mean()
    if not labelled.maxima and (are_quarters or are_ratings(marks)):
        return []
    result = outcome.results.isin(outcome.concerns) if scores is None else scores
    return list(marks) if abs(agreement(total, result)) > (0.5 if labelled.maxima or scores is None else 0.7) else []


def is_named(header: str) -> bool:
    return says(header, "question") and _may_hold_marks(header)


def is_labelled(header: str) -> bool:
    """Named as a question, or only numbered as one may be."""
    is_numbered = says(header, "question_label") and not says(header, "coursework", "effort")
    return is_named(header) or (is_numbered and _may_hold_marks(header))


def _may_hold_marks(header: str) -> bool:
    is_other = says(unadorned(header), "not_a_mark", "rank", "percentage") or says(header, "its_maximum")
    return bool(stated_maximum(header)) or not is_other


def _marks(cells: pd.Series) -> pd.Series | None:
    """A question that nobody answered is all dashes."""
    values = amounts(cells.astype(float) if cells.dtype == bool else cells)
    is_unanswered = values is None and is_named(str(cells.name)) and cells.count() and present(cells).empty
    return numbers(cells) if is_unanswered else values


def marks_of(cells: pd.DataFrame, headers: Iterable[str]) -> pd.DataFrame:
    read = {header: _marks(cells[header]) for header in headers}
    return pd.DataFrame({header: each for header, each in read.items() if each is not None}, cells.index)


def sum_of(marks: pd.DataFrame) -> pd.Series:
    return marks.sum(axis="columns", min_count=1)


def are_ratings(marks: pd.DataFrame) -> bool:
    """On a survey's scale nobody has 0."""
    return bool(marks.min().min() >= 1 and marks.max().max() <= _TOP_RATING)


def questions_among(table: Table, headers: Iterable[str]) -> Questions:
    marks = marks_of(table.cells, headers)
    subtotals: list[str] = []
    while subtotal := _subtotal(marks):
        marks, subtotals = marks.drop(columns=subtotal), [*subtotals, subtotal]
    return Questions(marks, maxima_of(table, marks) if marks.shape[1] else {}, tuple(subtotals))


def _subtotal(marks: pd.DataFrame) -> str | None:
    """A column that is the sum of two or more neighbouring ones, as question 1 is of 1a and 1b."""
    varied = marks.loc[:, marks.nunique() > 1].dropna(how="all").fillna(0)
    if len(varied) < _FEWEST_FOR_SUBTOTALS:
        return None
    cells, sums = varied.to_numpy(), varied.sum().to_numpy()
    running = np.append(0, sums.cumsum())
    runs = np.triu(running - running[:, None], 2)
    for place, header in enumerate(varied):
        # Only a run with the same sum over all students needs a look at each of them.
        for start, stop in np.argwhere(np.isclose(runs, sums[place])):
            if not start <= place < stop and np.allclose(cells[:, start:stop].sum(axis=1), cells[:, place]):
                return str(header)
    return None
