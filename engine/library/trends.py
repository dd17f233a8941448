"""Subjects whose share of the loans is rising or falling by more than chance.

Two windows of equal length are cut into twelve stretches, and each stretch is set against its twin in the other
window, as in Mantel and Haenszel's test. Loans are not independent, so the variance is taken reader by reader.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.sparse import csr_array

from engine.errors import InputError
from engine.library.loading import LoanSource, loans_of
from engine.library.timeline import dated
from engine.progress import Progress, silent, tracked
from engine.wording import say

LEAST_TESTED = 15
_FALSE_DISCOVERIES = 0.05
_STRETCHES = 12
_SHORTEST_LOG, _SHORTEST_SEASON = 56, 90
_DAMPING = 0.75
_BLOCK = 250
_DAY = pd.Timedelta(days=1)


class Window(NamedTuple):
    """Both days are in it."""

    first: pd.Timestamp
    last: pd.Timestamp


class Trends(NamedTuple):
    """`subjects` has a row for each that was tested, the clearest change first.

    `like_seasons` tells whether the windows are whole years apart. Otherwise they are the halves of the log.
    """

    subjects: pd.DataFrame
    earlier: Window
    later: Window
    like_seasons: bool

    @property
    def changing(self) -> pd.DataFrame:
        return self.subjects[self.subjects["trend"] != "steady"]


def trends(loans: LoanSource, *, progress: Progress = silent) -> Trends:
    """Each subject's loans and share in two windows, and its `trend`: "rising", "falling" or "steady".

    Shares are of the loans whose subject is known. A subject is tested if `LEAST_TESTED` borrowed it in the windows.
    `q` is the p-value, allowing for the number of subjects as Benjamini and Hochberg do.
    """
    loans = loans_of(loans)
    log, subjects = dated(loans, reach=0.1), loans.subjects
    subjects.check()
    earlier, later, like_seasons = _windows(log["time"].min(), log["time"].max())
    log = _in_windows(log[subjects.is_known[log["book"].cat.codes]], earlier, later)
    books = subjects.matrix.shape[0]
    is_later = log["later"].to_numpy()
    before, after = (
        np.bincount(log["book"][side], minlength=books) @ subjects.matrix for side in (~is_later, is_later)
    )
    table = pd.DataFrame(
        {"subject": subjects.names, "earlier_loans": before.astype(int), "later_loans": after.astype(int)}
    )
    table["earlier_share"], table["later_share"] = before / max((~is_later).sum(), 1), after / max(is_later.sum(), 1)

    common = np.flatnonzero(before + after >= LEAST_TESTED)
    contrast, blocks = _Contrast(log, books), np.array_split(common, len(common) // _BLOCK + 1)
    tests = [contrast.test(subjects.matrix[:, block]) for block in tracked(blocks, progress, say("Looking for trends"))]
    table = table.iloc[common].reset_index(drop=True).join(pd.concat(tests, ignore_index=True))
    return Trends(_judged(table[table["readers"] >= LEAST_TESTED]), earlier, later, like_seasons)


def _windows(first: pd.Timestamp, last: pd.Timestamp) -> tuple[Window, Window, bool]:
    """The latest days against the same days some years before, as long as can be; or else half against half."""
    days = (last - first).days + 1
    if days < _SHORTEST_LOG:
        raise InputError(say("These loans cover less than eight weeks, which is too short to show a trend."))
    if days < 365 + _SHORTEST_SEASON:
        return Window(first, first + (days // 2 - 1) * _DAY), Window(last - (days // 2 - 1) * _DAY, last), False
    # Of two that are nearly as long, the windows that are further apart show more of a slow change.
    years = max(range(1, days // 365 + 1), key=lambda years: min(365 * years, days - 365 * years) + 30 * years)
    lag = pd.DateOffset(years=years)
    start = max(first + lag, last - lag + _DAY)
    return Window(start - lag, last - lag), Window(start, last), True


def _in_windows(log: pd.DataFrame, earlier: Window, later: Window) -> pd.DataFrame:
    """Readers and books by number, with each loan's window and stretch."""
    parts = []
    for window in (earlier, later):
        own = log[log["time"].between(*window)]
        stretch = (own["time"] - window.first).dt.days * _STRETCHES // ((window.last - window.first).days + 1)
        codes = {role: own[role].cat.codes.astype(int) for role in ("reader", "book")}
        parts.append(pd.DataFrame({**codes, "stretch": stretch, "later": window is later}))
    return pd.concat(parts, ignore_index=True)


class _Contrast:
    """The later window against the earlier.

    A visit is a reader's loans in one stretch. Sixteen of them weigh as two, so a binge or a shared account neither
    makes a trend nor hides one.
    """

    def __init__(self, log: pd.DataFrame, books: int) -> None:
        self._reader, self._book, self._stretch = (log[name].to_numpy() for name in ("reader", "book", "stretch"))
        self._books, is_later = books, log["later"].to_numpy()
        self._visit = log.groupby(["reader", "later", "stretch"]).ngroup().to_numpy()
        self._weight = np.bincount(self._visit)[self._visit] ** -_DAMPING
        self._total = np.maximum(np.bincount(self._stretch, self._weight, _STRETCHES), 1e-12)
        later = np.bincount(self._stretch, self._weight * is_later, _STRETCHES) / self._total
        self._signed = self._weight * (is_later - later[self._stretch])
        self._balance = np.maximum(later * (1 - later), 0)

    def test(self, subjects: csr_array) -> pd.DataFrame:
        """For each column, its `readers`, the change `z` in standard errors, and whether it `lasts`."""
        shares = self._sums(self._stretch, self._weight, subjects, _STRETCHES).toarray() / self._total[:, None]
        gains = self._sums(self._stretch, self._signed, subjects, _STRETCHES).toarray()
        # The first is what readers show. With few of them it may be small by luck, so the second is what it would be
        # if each visit had fallen in either window by chance.
        seen = self._squares(self._reader, self._signed, subjects, shares)
        by_chance = self._squares(self._visit, self._weight * np.sqrt(self._balance[self._stretch]), subjects, shares)
        z = _without_peaks(gains) / np.sqrt(np.maximum(np.maximum(seen, by_chance), 1e-9))
        readers = (self._sums(self._reader, self._weight, subjects) > 0).sum(axis=0)
        return pd.DataFrame({"readers": readers, "z": z, "lasts": self._lasts(gains)})

    def _sums(self, rows: np.ndarray, values: np.ndarray, subjects: csr_array, height: int = 0) -> csr_array:
        """The loans' `values`, summed by row and subject."""
        shape = height or rows.max(initial=0) + 1, self._books
        return csr_array((values, (rows, self._book)), shape=shape) @ subjects

    def _squares(self, rows: np.ndarray, values: np.ndarray, subjects: csr_array, shares: np.ndarray) -> np.ndarray:
        """The sum over rows of (observed - expected)², multiplied out so that no dense table of readers is made."""
        observed = self._sums(rows, values, subjects)
        exposure = csr_array((values, (rows, self._stretch)), shape=(observed.shape[0], _STRETCHES))
        across = (exposure.T @ exposure) @ shares - 2 * (exposure.T @ observed).toarray()
        return observed.power(2).sum(axis=0) + (shares * across).sum(axis=0)

    def _lasts(self, gains: np.ndarray) -> np.ndarray:
        """Whether the stretches agree, by Student's t."""
        sizes = self._total * self._balance
        if (count := np.count_nonzero(sizes > 1e-9)) < 2:
            return np.zeros(gains.shape[1], bool)
        whole = gains.sum(axis=0)
        scatter = ((gains - np.outer(sizes / sizes.sum(), whole)) ** 2).sum(axis=0) * count / (count - 1)
        return np.abs(whole) > stats.t.ppf(0.975, count - 1) * np.sqrt(scatter)


def _without_peaks(gains: np.ndarray) -> np.ndarray:
    """Each column's sum, with its two best stretches cut down to the third best.

    One week's assignment brings many readers, but is no trend, and nor are two.
    """
    direction = np.sign(gains.sum(axis=0))
    ordered = np.sort(gains * direction, axis=0)
    return direction * np.maximum(ordered[:-2].sum(axis=0) + 2 * ordered[-3], 0)


def _judged(table: pd.DataFrame) -> pd.DataFrame:
    """A change counts only if the plain shares, which users can recount, show it too."""
    agrees = np.sign(table["later_share"] - table["earlier_share"]) == np.sign(table["z"])
    p = np.where(table["lasts"] & agrees, 2 * stats.norm.sf(table["z"].abs()), 1.0)
    q = stats.false_discovery_control(p) if len(p) else p
    trend = np.select([q > _FALSE_DISCOVERIES, table["z"] > 0], ["steady", "rising"], "falling")
    table = table.assign(trend=trend, q=q, clarity=-table["z"].abs().round(9)).sort_values(["q", "clarity", "subject"])
    return table.drop(columns=["lasts", "clarity"]).reset_index(drop=True)
