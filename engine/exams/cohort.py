"""The paper's preparation: join, decide the result, remove what identifies, and generalise."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError, blamed_on
from engine.exams.coding import Factor
from engine.exams.gradebook.activity import LogChoices, TermLog
from engine.exams.gradebook.attempts import one_attempt_each
from engine.exams.gradebook.people import people_of
from engine.exams.gradebook.questions import choose_questions
from engine.exams.gradebook.roll import Roll, call_roll, logs_apart, open_gradebook, with_further_files
from engine.exams.gradebook.rows import choose_course, headline, in_one_course
from engine.exams.gradebook.survey import Join
from engine.exams.gradebook.target import choose_result, with_overrides
from engine.exams.gradebook.total import stated_total, with_total
from engine.exams.outcome import Grading, Outcome, outcome_of
from engine.exams.overview.sitting import Sitting
from engine.exams.screening import Choices, screen
from engine.lazy import cached_property
from engine.tables import Reading, Reason, Sources
from engine.tables.columns import text
from engine.tables.headers import find_column
from engine.tables.joins import JoinOn
from engine.tables.words import plain
from engine.wording import quoted, say


@dataclass(frozen=True, eq=False)
class Cohort:
    """The students who have a result, in file order. `values` holds their factors, and is indexed by student.

    `parts` holds the marks that the result is made of, and those known only late. They explain nothing, but warn.
    `course` is the one whose mark is the result, where the file has a row for each. The user asked for `kept`.
    `sitting` has the absent too.
    """

    values: pd.DataFrame
    factors: Mapping[str, Factor]
    outcome: Outcome
    reasons: Mapping[str, Reason]
    joins: tuple[Join, ...]
    reading: Reading
    parts: pd.DataFrame
    names: pd.Series | None
    classes: pd.Series | None
    course: str
    sitting: Sitting
    log: TermLog | None = None
    kept: tuple[str, ...] = ()

    @property
    def set_aside(self) -> dict[str, str]:
        """Why each column that is no factor was left out."""
        return {name: reason.text for name, reason in self.reasons.items()}

    @property
    def join(self) -> Join | None:
        """How the first survey was joined."""
        return self.joins[0] if self.joins else None

    @property
    def results(self) -> pd.Series:
        return self.outcome.results

    @cached_property
    def table(self) -> pd.DataFrame:
        """The rows analysed, in file order: their factors, their mark if there is one, and their result."""
        outcome, table = self.outcome, self.values.copy()
        if outcome.scores is not None:
            table[outcome.column] = outcome.scores.to_numpy()
        table["result (analysed)" if "result" in table else "result"] = outcome.results.to_numpy()
        return table

    def listing(self, places: np.ndarray | slice = slice(None)) -> pd.DataFrame:
        """Rows of `table` for people to read, with each student's id and name first."""
        table = self.table.iloc[places].reset_index(allow_duplicates=True)
        if self.names is not None:
            table.insert(1, "name", self.names.to_numpy()[places], allow_duplicates=True)
        return table

    @cached_property
    def known_early(self) -> pd.DataFrame:
        """The factors and the parts: all that may be known of a student who has no result yet."""
        return self.values.assign(**{name: part.array for name, part in self.parts.items()})

    def reader(self, name: str) -> Factor:
        """How a factor or a part was read."""
        values = self.known_early[name]
        return self.factors.get(name) or Factor(name, values.cat.categories if values.dtype == "category" else None)

    def past_amounts(self, name: str) -> pd.Series | None:
        """The numbers of a factor or a part, before any bands; None if it holds answers."""
        factor = self.reader(name)
        if factor.answers is not None:
            return None
        return factor.unbanded if factor.cuts else self.known_early[name]

    @cached_property
    def people(self) -> np.ndarray:
        return people_of(self.values.index)

    @property
    def rows_are_students(self) -> bool:
        """False where a student has several results, as in several courses or terms."""
        return bool(self.people.max() + 1 == len(self.people))

    @property
    def concerned(self) -> np.ndarray:
        """Who has a result to watch for."""
        return self.results.isin(self.outcome.concerns).to_numpy()

    @property
    def is_pass_or_fail(self) -> bool:
        return self.outcome.is_pass_or_fail


def prepare(
    source: Sources,
    target: str | None = None,
    pass_mark: float | None = None,
    survey: Sources | None = None,
    *,
    student: str | None = None,
    survey_key: str | None = None,
    join_on: JoinOn | None = None,
    course: str | None = None,
    attempt: str | None = None,
    lower_is_better: bool | None = None,
    concern: str | Collection[str] | None = None,
    keep: Collection[str] = (),
    drop: Collection[str] = (),
    categories: Mapping[str, bool] | None = None,
    bands: Mapping[str, Sequence[float]] | None = None,
    merge: Mapping[str, Mapping[str, str]] | None = None,
    log_day: int | None = None,
    log_reading: Mapping[str, Any] | None = None,
    questions: Collection[str] | None = None,
) -> Cohort:
    """Read the marks, and any surveys and rosters.

    Where students have several rows, `course` picks the course or term that is the result, and `attempt` the
    attempt that counts. `keep` brings back columns that would be set aside, and `drop` leaves others out.
    `categories` says whether a column's numbers are codes. `bands` gives cut points, and `merge` renames answers.
    A judge's log counts up to `log_day` days into the term. `log_reading` has the term's "start", and any options of
    `judge.read_submissions`.
    `questions` names the columns of marks by question, where they are not found as they should be.
    """
    choices = Choices(_listed(keep), _listed(drop), categories or {}, bands or {}, merge or {})
    questions = None if questions is None else _listed(questions)
    source, survey = logs_apart(source, survey)
    table, reading = open_gradebook(source, join_on)
    table = with_total(table, target, questions, reading)
    with blamed_on("target"):
        target = find_column(table, target) if target else None
    # What is left out may be tried as the result, and is still left out afterwards.
    choices = choices._replace(drop=[entry for entry in choices.drop if entry != target])
    roll = call_roll(table, student, target, reading)
    column = choose_result(roll, target, pass_mark is not None, reading)
    roll = roll.having(with_overrides(roll.cells, column, choices.drop, reading))
    roll = _without_unmarked_files(roll, column, reading)
    course = choose_course(roll.cells, roll.identity, course, reading)
    roll = _rows_that_count(roll, column, course, attempt, lower_is_better, reading)

    are_codes = {plain(name): is_category for name, is_category in choices.categories.items()}.get(plain(column))
    own = roll.cells.drop(columns=list(roll.outside))
    grading = Grading(pass_mark, lower_is_better, concern, are_codes, stated_total(roll, column))
    outcome = outcome_of(own, column, grading, reading)
    kept = _with_results(roll, outcome, reading)
    roll = with_further_files(roll, survey, kept, survey_key, join_on, LogChoices(log_day, log_reading), reading)
    by_question = choose_questions(roll, outcome, questions, reading)
    sitting = Sitting.of(roll, outcome, by_question)
    students = roll.identity.labels(roll.cells)[kept]
    roll, outcome, people = roll.having(roll.cells[kept]), outcome.of_rows(kept), people_of(students)

    factors, values, parts, reasons = screen(roll, outcome, people, by_question.headers, choices, reading)
    names, classes = roll.names, roll.classes
    reading.headline = headline(people, classes)
    values, parts = values.set_axis(students), parts.set_axis(students)
    log, wanted = roll.log and roll.log.of_rows(kept), tuple(choices.keep)
    return Cohort(
        values, factors, outcome, reasons, roll.joins, reading, parts, names, classes, course, sitting, log, wanted
    )


def _listed(names: Collection[str]) -> Collection[str]:
    return [names] if isinstance(names, str) else names


def _without_unmarked_files(roll: Roll, column: str, reading: Reading) -> Roll:
    """The students of a file or sheet that has no result at all were not absent. They have not sat yet."""
    if roll.table.origin not in roll.cells:
        return roll
    files, has_result = roll.cells[roll.table.origin], text(roll.cells[column]).notna()
    is_marked = files.isin(files[has_result])
    if is_marked.all() or not is_marked.any():
        return roll
    reading.count(Reason("unmarked", say("students of a file with no results")), int((~is_marked).sum()))
    reading.notes.append(
        say(
            "Left out, for having no {column}: {files}. This term's students go under Call list.",
            column=quoted([column]),
            files=quoted(files[~is_marked].unique()),
        )
    )
    return roll.having(roll.cells[is_marked])


def _rows_that_count(
    roll: Roll, column: str, course: str, attempt: str | None, downwards: bool | None, reading: Reading
) -> Roll:
    cells, identity = one_attempt_each(roll.cells, roll.identity, column, attempt, downwards, reading)
    cells, others = in_one_course(cells, identity, column, course, reading) if course else (cells, [])
    return replace(roll.having(cells), identity=identity, outside=frozenset(others))


def _with_results(roll: Roll, outcome: Outcome, reading: Reading) -> np.ndarray:
    kept = outcome.results.notna().to_numpy()
    reading.count(Reason("no-result", say("students with no mark or result")), np.count_nonzero(~kept))
    if not kept.any():
        raise InputError(say("No student has a result in {column}. Choose another.", column=quoted([outcome.column])))
    return kept
