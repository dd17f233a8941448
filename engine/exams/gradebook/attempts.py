"""Where a student seems to have sat the same thing again: which row counts."""

from contextlib import suppress

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.identity import Identity
from engine.exams.gradebook.marks import amounts, failed_by_word, marks_in, result_words, sorted_answers
from engine.exams.gradebook.scale import runs_downwards
from engine.exams.gradebook.verdicts import stated_gap, verdicts
from engine.tables import Reading, Reason
from engine.tables.columns import numbers
from engine.tables.dates import dates_like, times
from engine.wording import quoted, say

_ATTEMPTS = {
    "best": say("best attempt"),
    "first": say("first attempt"),
    "last": say("last attempt"),
    "all": say("every attempt"),
    "apart": say("namesakes counted apart"),
}
_OTHER_ATTEMPT = Reason("other-attempt", say("other attempts by the same student"))
_COPY = Reason("copy", say("copies of another row"))
_FEWEST_TO_COPY = 4


def one_attempt_each(
    cells: pd.DataFrame, identity: Identity, column: str, attempt: str | None, downwards: bool | None, reading: Reading
) -> tuple[pd.DataFrame, Identity]:
    """The rows that count, and whose they are."""
    if attempt not in (None, *_ATTEMPTS):
        raise InputError(say("The attempt must be one of {kinds}.", kinds=quoted(_ATTEMPTS)), culprit=("attempt",))
    sittings = _sittings(cells, identity)
    again = sittings.notna() & sittings.duplicated(keep=False)
    if not again.any() or _are_copies(cells[again], sittings[again], identity):
        if attempt:
            raise InputError(say("No student has more than one attempt."), culprit=("attempt",))
        copies = again & sittings.duplicated()
        reading.count(_COPY, copies.sum())
        return cells[~copies], identity
    attempt = attempt or _usual_attempt(cells, identity, again.mean())
    reading.decide(Question("attempt", say("Attempt that counts"), _ATTEMPTS), attempt, _ATTEMPTS[attempt])
    if attempt in ("all", "apart"):
        return cells, identity._replace(a_row_each=attempt == "apart")
    order = by_preference(
        cells[again], column, attempt, _is_downwards(cells, column) if downwards is None else downwards
    )
    others = order[sittings[order].duplicated().to_numpy()]
    reading.count(_OTHER_ATTEMPT, len(others))
    return cells.drop(index=others), identity


def _are_copies(repeats: pd.DataFrame, sittings: pd.Series, identity: Identity) -> bool:
    """Two namesakes may well agree in a column or two."""
    could_be_chance = identity.may_have_namesakes and repeats.shape[1] < _FEWEST_TO_COPY
    return not could_be_chance and len(repeats.drop_duplicates()) == sittings.nunique()


def _usual_attempt(cells: pd.DataFrame, identity: Identity, share_repeated: float) -> str:
    """With no column to say so, a few repeats are resits or namesakes; if most recur, it is from term to term."""
    if any(says(header, "attempt") for header in cells):
        return "best"
    if share_repeated >= 0.5:
        return "all"
    return "apart" if identity.may_have_namesakes else "best"


def _is_downwards(cells: pd.DataFrame, column: str) -> bool:
    if (scores := marks_in(cells[column])) is None:
        return False
    return runs_downwards(cells, column, scores, stated_gap(scores, verdicts(cells.drop(columns=column))))


def _sittings(cells: pd.DataFrame, identity: Identity) -> pd.Series:
    """A number for each student in each course and term."""
    keys = [identity.ids(cells)]
    if identity.occasion:
        terms = [header for header in cells if says(header, "term") and header != identity.occasion]
        keys += [sorted_answers(cells[header]).cat.codes for header in (identity.occasion, *terms)]
    return cells.groupby(keys).ngroup()


def by_preference(cells: pd.DataFrame, column: str, attempt: str, downwards: bool) -> pd.Index:
    """The rows, those that should count first. One without a result never displaces one that has."""
    by_word = failed_by_word(result_words(cells[column])).map({0.0: np.inf, 1.0: -np.inf})
    merit = (numbers(cells[column]) * (-1 if downwards else 1)).fillna(by_word)
    keys = {"blank": merit.isna() & result_words(cells[column]).isna()}
    if attempt == "best":
        keys["merit"] = -merit
    if (stamps := when(cells)) is not None:
        keys["when"] = stamps.rank(ascending=attempt == "first")
    # Equally good attempts are told apart by what they hold, so that the order of the file does not matter.
    place = pd.util.hash_pandas_object(cells, index=False) if attempt == "best" else cells.index.to_series()
    keys["place"] = place.rank(ascending=attempt == "first")
    return pd.DataFrame(keys).sort_values(list(keys)).index


def when(cells: pd.DataFrame) -> pd.Series | None:
    """The time or the number of each attempt, if a column gives it."""
    for header, column in cells.items():
        if dates_like(column) and not says(str(header), "birth"):
            # Where day and month cannot be told apart, file order is as good a guide.
            with suppress(InputError):
                return times(column)
        elif says(str(header), "attempt") and (number := amounts(column)) is not None:
            return number
    return None
