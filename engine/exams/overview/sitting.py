"""Everybody on the roll, with or without a result, and the classes, terms and courses that they are in."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import sorted_answers
from engine.exams.gradebook.people import people_of
from engine.exams.gradebook.questions import Questions
from engine.exams.gradebook.roll import Roll
from engine.exams.outcome import Outcome
from engine.settings import Settings, setting
from engine.tables.columns import places_among, text
from engine.wording import quoted, say

_MOST_TERMS = 40


@dataclass(frozen=True)
class Scope(Settings):
    """Whose exam is described, and on what scale. The tree and the call list learn from everybody regardless."""

    group: str = setting("", say("Class"), say("Describe one class only."), of_files=True)
    term: str = setting("", say("Term"), say("Describe one term only."), of_files=True)
    course: str = setting("", say("Course"), say("Describe one course only."), of_files=True)
    out_of: float | None = setting(
        None,
        say("Marks are out of"),
        say("It sets the bands, and which marks are excellent: nine tenths of it or more."),
        low=0.01,
        high=1e6,
        optional=True,
        of_files=True,
    )


@dataclass(frozen=True, eq=False)
class Sitting:
    """A row for each student, or for each of their courses, in file order.

    `rows` has student, name, person, mark, grade, passed and noted. `passed` is missing for those with no result, and
    `noted` is what stands in its place. `groups` has the columns "group", "term" and "course", as far as the file
    tells them, and `headers` says what it calls each.
    """

    rows: pd.DataFrame
    groups: pd.DataFrame
    headers: Mapping[str, str]
    questions: Questions
    outcome: Outcome

    @classmethod
    def of(cls, roll: Roll, outcome: Outcome, questions: Questions) -> Self:
        students, results = roll.identity.labels(roll.cells), outcome.results
        rows = pd.DataFrame(
            {
                "student": students,
                "name": roll.names,
                "person": people_of(students),
                "mark": np.nan if outcome.scores is None else outcome.scores,
                "grade": results if outcome.grades is None else outcome.grades,
                "passed": (~results.isin(outcome.concerns)).astype(float).where(results.notna()),
                "noted": text(roll.cells.loc[results.isna(), outcome.column]),
            },
            roll.cells.index,
        )
        columns = _grouping_columns(roll, outcome.column)
        groups = pd.DataFrame({kind: _labels(roll.cells[own]) for kind, own in columns.items()}, rows.index)
        marks = questions.marks.reindex(rows.index) if questions.headers else rows[[]]
        headers = {kind: " ".join(own) for kind, own in columns.items()}
        return cls(rows, groups, headers, questions._replace(marks=marks), outcome)

    @property
    def sat(self) -> pd.Series:
        return self.rows["passed"].notna()

    def listing(self, sat: bool) -> pd.DataFrame:
        """Those who have a result, or those who have none, without the columns that are blank for them all."""
        rows = self.rows[["student", "name"]].join([self.groups, self.rows[["mark", "grade", "noted"]]])
        return rows[self.sat == sat].dropna(axis="columns", how="all").reset_index(drop=True)

    def within(self, scope: Scope) -> Self:
        kept = np.ones(len(self.rows), bool)
        for kind in ("group", "term", "course"):
            if wanted := getattr(scope, kind):
                if kind in self.groups:
                    kept &= places_among(self.groups[kind], pd.Index([wanted])) == 0
                if kind not in self.groups or not self.sat[kept].any():
                    message = say("Nobody who is chosen has a result in {name}. Choose another.", name=quoted([wanted]))
                    raise InputError(message, culprit=(kind,))
        if scope.out_of and self.outcome.scores is None:
            raise InputError(say("The result is in words, so it has no maximum."), culprit=("out_of",))
        return replace(
            self,
            rows=self.rows[kept],
            groups=self.groups[kept],
            questions=self.questions._replace(marks=self.questions.marks[kept]),
            outcome=self.outcome._replace(out_of=scope.out_of or self.outcome.out_of),
        )


def _grouping_columns(roll: Roll, result: str) -> dict[str, list[str]]:
    """A term may take two columns, a year and its half. With none, files that are not classes stand for terms."""
    cells, identity, origin = roll.cells, roll.identity, roll.table.origin
    most = min(_MOST_TERMS, len(cells) / 2)

    def named(kind: str) -> list[str]:
        headers = [header for header in cells if header not in (result, *roll.outside) and says(header, kind)]
        return [header for header in headers if 1 < cells[header].nunique() <= most]

    terms = named("term")[:2]
    if not terms and origin and origin != identity.group and 1 < cells[origin].nunique() <= most:
        # Sheets that each hold one class say nothing more than the class does.
        is_class = identity.group and (cells.groupby(origin)[identity.group].nunique() <= 1).all()
        terms = [] if is_class else [origin]
    occasion = [identity.occasion] if identity.occasion and identity.occasion not in terms else []
    columns = {"group": [identity.group] if identity.group else [], "term": terms, "course": occasion}
    return {kind: own for kind, own in columns.items() if own}


def _labels(cells: pd.DataFrame) -> pd.Series:
    first, *others = (sorted_answers(column) for _, column in cells.items())
    if not others:
        return first
    return sorted_answers(first.astype("str").str.cat([each.astype("str") for each in others], sep=" "))
