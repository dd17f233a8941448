"""The paper's preparation: join, decide the result, remove what identifies, and generalise."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.exams.outcome import FAIL, PASS, Outcome, outcome_of
from engine.exams.screening import Factor, factor_for, reason_to_set_aside
from engine.exams.survey import Join, join_survey
from engine.lazy import cached_property
from engine.tables import Reading, Reason, Source, Table, open_table
from engine.tables.columns import id_text, present
from engine.tables.roles import find_column, real_records, recognise
from engine.wording import counted, quoted, say

_LEAST_STUDENTS = 5


@dataclass(frozen=True, eq=False)
class Cohort:
    """The students who have a result. `values` holds their factors, and is indexed by student."""

    values: pd.DataFrame
    factors: Mapping[str, Factor]
    outcome: Outcome
    set_aside: Mapping[str, str]
    join: Join | None
    reading: Reading
    parts: pd.DataFrame
    names: pd.Series | None = None
    classes: pd.Series | None = None

    @property
    def rows_are_students(self) -> bool:
        """False where a student has several results, as in several courses or terms."""
        return bool(self.people.max() + 1 == len(self.people))

    @property
    def results(self) -> pd.Series:
        return self.outcome.results

    @cached_property
    def people(self) -> np.ndarray:
        """Each row's student, numbered from 0. A row without an id is a student of its own."""
        codes, known = pd.factorize(self.values.index, sort=True)
        return np.where(codes < 0, len(known) - 1 + np.cumsum(codes < 0), codes)

    @property
    def concerned(self) -> np.ndarray:
        """Who has the result to watch for."""
        return self.results.isin(self.outcome.concerns).to_numpy()

    @property
    def is_pass_or_fail(self) -> bool:
        return list(self.results.cat.categories) == [PASS, FAIL] and self.outcome.concerns == (FAIL,)

    @property
    def verb(self) -> str:
        """How to say that students have the result to watch for."""
        return "failed" if self.is_pass_or_fail else f"had the result {quoted([self.outcome.concern])}"


def prepare(
    source: Source,
    target: str | None = None,
    pass_mark: float | None = None,
    survey: Source | None = None,
    *,
    student: str | None = None,
    survey_key: str | None = None,
    join_on: Mapping[str, Mapping[str, str]] | None = None,
    course: str | None = None,
    attempt: str | None = None,
    lower_is_better: bool | None = None,
    concern: str | Collection[str] | None = None,
    keep: Collection[str] = (),
    drop: Collection[str] = (),
    categories: Mapping[str, bool] | None = None,
    bands: Mapping[str, Sequence[float]] | None = None,
    merge: Mapping[str, Mapping[str, str]] | None = None,
) -> Cohort:
    """Read the marks and an optional survey.

    `keep` brings back columns that would be set aside, and `drop` leaves others out. `categories` says
    whether a column's numbers are codes. `bands` gives cut points, and `merge` renames answers.
    """
    table = open_table(source)
    reading = recognise(table, {"student": student})
    kept = real_records(table, reading)
    table = replace(table, cells=table.cells[kept].reset_index(drop=True))
    outcome = outcome_of(table, target, pass_mark, concern)
    reading.columns["target"] = outcome.column
    kept = reading.exclude(
        np.ones(len(table.cells), bool),
        outcome.results.isna(),
        Reason("no-result", say("students with no mark or result")),
    )
    if kept.sum() < _LEAST_STUDENTS:
        raise InputError(
            f"There are too few rows in {table.name}: {kept.sum()} students have a result. Add more students."
        )

    table, join = with_survey(table, kept, survey, reading.columns["student"] if student else None, survey_key)
    if join:
        join.report(reading)
    cells = table.cells[kept].reset_index(drop=True)
    outcome = outcome._replace(
        results=outcome.results[kept].reset_index(drop=True),
        scores=None if outcome.scores is None else outcome.scores[kept].reset_index(drop=True),
    )

    def by_column(option: Mapping | None) -> dict:
        return {find_column(table, name): value for name, value in (option or {}).items()}

    wanted = by_column({**dict.fromkeys(keep, True), **dict.fromkeys(drop, False)})
    as_category, cuts, merged = by_column(categories), by_column(bands), by_column(merge)
    factors, values, set_aside = {}, {}, {}
    for name in cells.columns.drop(outcome.column):
        factor = factor_for(name, cells[name], as_category.get(name))
        column = factor.read(cells[name])
        if name in wanted:
            reason = None if wanted[name] else "it was left out on request"
        else:
            reason = reason_to_set_aside(name, cells[name], column, outcome)
        if reason:
            set_aside[name] = reason
            continue
        if factor.answers is None and column.hasnans and len(words := present(cells[name][column.isna()])):
            reading.notes.append(
                f"In {quoted([name])}, {counted(len(words), 'word')} such as {quoted(words[:1])} counted as blank."
            )
        factors[name] = factor.banded(cuts[name]) if name in cuts else factor.merging(merged.get(name, {}))
        values[name] = factors[name].read(cells[name]) if name in cuts or name in merged else column
    students = student_ids(table, reading.columns.get("student"))[kept]
    if repeats := int(students.dropna().duplicated().sum()):
        reading.notes.append(f"{repeats:,} rows repeat an earlier student id. Each counts as a student.")
    known = pd.DataFrame(values, cells.index).set_axis(students)
    return Cohort(known, factors, outcome, set_aside, join, reading, known[[]])


def with_survey(
    table: Table, wanted: np.ndarray, survey: Source | None, key: str | None, survey_key: str | None
) -> tuple[Table, Join | None]:
    if survey is None:
        return table, None
    answers, join = join_survey(table, wanted, open_table(survey), key, survey_key)
    return replace(table, cells=table.cells.join(answers)), join


def student_ids(table: Table, column: str | None) -> pd.Index:
    """What to call each student: their id, or else their place among the records."""
    if column:
        return pd.Index(id_text(table.cells[column]), name="student")
    return pd.RangeIndex(1, len(table.cells) + 1, name="record")
