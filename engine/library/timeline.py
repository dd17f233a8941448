"""Loans over time: all of them, or by subject, group or department."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.errors import InputError
from engine.library.communities import Communities
from engine.library.loading import LoanSource, loans_of
from engine.library.loans import Loans
from engine.ranking.signals import one_hot
from engine.wording import quoted, say

# Each period's frequency in pandas, and the longest log, in days, that it is chosen for.
_PERIODS = {
    "day": ("D", 42),
    "week": ("W", 182),
    "month": ("M", 3 * 366),
    "quarter": ("Q", 12 * 366),
    "year": ("Y", np.inf),
}
_SPLITS = ("subject", "group", "department")


class _Split(NamedTuple):
    """Under which of the `names` each book or reader falls. `of` says which of the two the rows are."""

    of: str
    matrix: csr_array
    names: pd.Index


def dated(loans: Loans, reach: float = 1.0) -> pd.DataFrame:
    """The log, by day, without the loans that have no date or a stray one, such as a system's 1 January 1900.

    A date is stray if it lies outside the middle 98% by more than half a year and by `reach` times their span.
    """
    if not loans.is_dated or loans.log["time"].isna().all():
        raise InputError(
            say("These loans have no dates, so nothing can be said of time. Export them with their dates.")
        )
    days = loans.log["time"].dt.normalize()
    early, late = days.quantile(0.01, interpolation="lower"), days.quantile(0.99, interpolation="higher")
    margin = max((late - early) * reach, pd.Timedelta(days=183))
    return loans.log.assign(time=days)[days.between(early - margin, late + margin)]


def loans_over_time(
    loans: LoanSource, by: str | None = None, *, period: str | None = None, communities: Communities | None = None
) -> pd.DataFrame:
    """The `loans` and `readers` of each `period`, from its `first_day` to its `last_day` in the log.

    Every loan counts, repeats and those of accounts that are set aside too. A period at either end that the log covers
    less than nine tenths of is not `whole`. `period` is "day", "week", "month", "quarter" or "year", or else to suit.

    `by` is "subject", "department" or "group", which needs the `communities`. There is then a row for each subject,
    department or `community` that has loans in a period, with its `share` of those loans of which one is known.
    """
    loans = loans_of(loans)
    split, log = _split(loans, by, communities), dated(loans)
    periods, places = _periods(log["time"], period)
    if split is None:
        counts = log.groupby(places)["reader"].agg(loans="size", readers="nunique")
        return periods.join(counts.reindex(periods.index, fill_value=0))
    table = pd.concat({place: _counted(part, split) for place, part in log.groupby(places)}).droplevel(1)
    return periods.join(table, how="inner").reset_index(drop=True)


def _split(loans: Loans, by: str | None, found: Communities | None) -> _Split | None:
    if by not in (None, *_SPLITS):
        raise InputError(say("by must be one of {choices}.", choices=quoted(_SPLITS)), culprit=("by",))
    if (by == "group") != (found is not None):
        raise InputError(say("by=“group” and communities go together. Give both or neither."), culprit=("communities",))
    if by == "subject":
        loans.subjects.check()
        return _Split("book", loans.subjects.matrix, loans.subjects.names.rename("subject"))
    if by == "department":
        if loans.departments is None:
            raise InputError(say("No reader has a department. Add a list of readers that gives them."))
        codes, names = pd.factorize(loans.departments, sort=True)
        return _Split("reader", one_hot(codes, len(names)), names.rename("department"))
    if found is None:
        return None
    return _Split("reader", one_hot(groups_of(loans, found), found.count), pd.RangeIndex(found.count, name="community"))


def groups_of(loans: Loans, found: Communities) -> np.ndarray:
    """The community of each reader of these loans, or -1."""
    if not found.people.users.equals(loans.histories.users):
        message = say("These communities were found among other readers. Find them in the same loans.")
        raise InputError(message, culprit=("communities",))
    return found.of_readers


def _periods(days: pd.Series, period: str | None) -> tuple[pd.DataFrame, np.ndarray]:
    """Every period from the first day to the last, and which of them each day is in."""
    if period not in (None, *_PERIODS):
        raise InputError(say("period must be one of {choices}.", choices=quoted(_PERIODS)), culprit=("period",))
    first, last = days.min(), days.max()
    period = period or next(name for name, (_, longest) in _PERIODS.items() if (last - first).days < longest)
    spans = pd.period_range(first, last, freq=_PERIODS[period][0])
    starts, ends = spans.start_time.to_series(index=range(len(spans))), pd.Series(spans.end_time.normalize())
    table = pd.DataFrame({"period": starts, "first_day": starts.clip(lower=first), "last_day": ends.clip(upper=last)})
    covered = ((table["last_day"] - table["first_day"]).dt.days + 1) / ((ends - starts).dt.days + 1)
    return table.assign(unit=period, whole=covered >= 0.9), starts.searchsorted(days, side="right") - 1


def _counted(log: pd.DataFrame, split: _Split) -> pd.DataFrame:
    falls_under = split.matrix[log[split.of].cat.codes.to_numpy()]
    readers, distinct = pd.factorize(log["reader"])
    by_reader = csr_array(one_hot(readers, len(distinct)).T @ falls_under)
    places, borrowers = np.unique(by_reader.indices, return_counts=True)
    counts = np.bincount(falls_under.indices, minlength=len(split.names))[places]
    known = np.count_nonzero(np.diff(falls_under.indptr))
    columns = {split.names.name: split.names[places], "loans": counts, "readers": borrowers}
    return pd.DataFrame(columns).assign(share=counts / max(known, 1))
