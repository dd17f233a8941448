"""Joining a survey to a table of marks, with an account of who did not match."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.ranking.histories import oldest_first
from engine.tables import Reading, Reason, Table
from engine.tables.columns import id_text, is_numeric, numbers
from engine.tables.dates import dates_like, times
from engine.tables.joins import join_keys, overlap
from engine.tables.roles import candidates, find_column
from engine.tables.words import names_things, plain
from engine.wording import quoted, say

_ROW_NUMBERS = {"序号", "序號", "no", "index", "row", "column1"}


class Join(NamedTuple):
    """The two key columns, and the ids that did not join one to one."""

    key: str
    survey_key: str
    matched: int
    unanswered: tuple[str, ...]
    strangers: tuple[str, ...]
    repeated: tuple[str, ...]

    def report(self, reading: Reading) -> None:
        keys = f"{quoted([self.key])} = {quoted([self.survey_key])}"
        reading.notes.append(f"{self.matched:,} students were joined to the survey on {keys}.")
        kinds = {
            Reason("unanswered", say("Did not answer the survey, and stay in with blank answers")): self.unanswered,
            Reason("stranger", say("Answered the survey but match no student")): self.strangers,
            Reason("answered-again", say("Answered more than once, and the later answer counts")): self.repeated,
        }
        reading.people |= {kind: students for kind, students in kinds.items() if students}


def join_survey(
    marks: Table, wanted: np.ndarray, survey: Table, key: str | None, survey_key: str | None
) -> tuple[pd.DataFrame, Join]:
    """The survey's answers, a row for each row of marks. Only the `wanted` students count in the report."""
    key, survey_key = _keys(marks, survey, key, survey_key)
    ours, theirs = join_keys(marks.cells[key], survey.cells[survey_key])
    theirs = theirs.iloc[_answering_order(survey)].dropna()
    latest = theirs.drop_duplicates(keep="last")
    rows = np.append(latest.index, -1)[pd.Index(latest).get_indexer(ours)]
    if (rows[wanted] < 0).all():
        raise _nobody_matches(marks, survey)
    typed_as = id_text(survey.cells[survey_key])
    join = Join(
        key,
        survey_key,
        matched=int(np.count_nonzero(rows[wanted] >= 0)),
        unanswered=tuple(id_text(marks.cells[key])[wanted & (rows < 0)].dropna()),
        strangers=tuple(typed_as[latest.index[~latest.isin(ours)]]),
        repeated=tuple(typed_as[theirs[theirs.duplicated()].drop_duplicates().index]),
    )
    answers = survey.cells.drop(columns=survey_key).reindex(rows).reset_index(drop=True)
    return answers.rename(columns=lambda name: f"{name} (survey)" if name in marks.cells else name), join


def _keys(marks: Table, survey: Table, key: str | None, survey_key: str | None) -> tuple[str, str]:
    """The pair of columns that share most values. Row numbers match by accident, so they come last."""
    ours = [key] if key else [*candidates(marks, "student"), *_distinctive(marks)]
    theirs = (
        [find_column(survey, survey_key)] if survey_key else [*candidates(survey, "student"), *_distinctive(survey)]
    )
    merits = {}
    for first in dict.fromkeys(ours):
        for second in dict.fromkeys(theirs):
            if shared := overlap(marks.cells[first], survey.cells[second]):
                counts_rows = np.array_equal(numbers(survey.cells[second]), np.arange(1, len(survey.cells) + 1))
                merits[first, second] = shared / (3 if counts_rows and plain(first) != plain(second) else 1)
    if not merits:
        raise _nobody_matches(marks, survey)
    return max(merits, key=merits.__getitem__)


def _distinctive(table: Table) -> list[str]:
    """Columns whose values could tell students apart."""
    return [
        str(header)
        for header, cells in table.cells.items()
        if plain(header) not in _ROW_NUMBERS
        and cells.nunique() > len(cells) / 2
        and (names_things(str(header)) or not is_numeric(cells) or (numbers(cells).dropna() >= 100).all())
    ]


def _answering_order(survey: Table) -> np.ndarray:
    everyone = np.ones(len(survey.cells), bool)
    for header, cells in survey.cells.items():
        if dates_like(cells) and not any(word in plain(header) for word in ("birth", "出生")):
            # Where day and month cannot be told apart, file order is as good a guide.
            with suppress(InputError):
                return oldest_first(times(cells).to_numpy(), everyone)
    return np.flatnonzero(everyone)


def _nobody_matches(marks: Table, survey: Table) -> InputError:
    return InputError(
        f"The join matches nobody: no student id in {marks.name} occurs in {survey.name}. "
        "Both files need a column with the same student numbers or email addresses. "
        "If the survey is of other students, remove it."
    )
