"""What a scoreboard's cells say: whether a problem was solved, when, and in how many attempts."""

import numpy as np
import pandas as pd

from engine.judge.logs.verdicts import meaning
from engine.tables.columns import by_value, numbers, text
from engine.tables.words import pattern

_USUAL_TOP = 100
_MOST_ATTEMPTS = 200


def kinds_of(cells: pd.Series) -> pd.Series:
    """Each cell as "solved", "tried", "number" or "other"; missing where nothing was submitted."""
    return by_value(cells, lambda values: text(values).map(_kind, na_action="ignore").astype("str"))


def _kind(cell: str) -> str | None:
    if pattern("board_empty").fullmatch(cell):
        return None
    if pattern("board_failed").fullmatch(cell):
        return "tried"
    if any(pattern(name).search(cell) for name in ("board_clock", "board_minute", "board_mark")):
        return "solved"
    if pattern("board_points").fullmatch(cell):
        return "number"
    return {True: "solved", False: "tried", None: "other"}[meaning(cell)]


def clock_seconds(cells: pd.Series) -> pd.Series:
    """The time that has run in cells such as "2:17:53 (-1)". Two parts are hours and minutes."""
    parts = cells.str.extract(pattern("board_clock")).astype(float)
    seconds = parts.fillna(0) @ np.array([86_400, 3_600, 60, 1])
    return seconds.where(parts["hours"].notna())


def scored(cells: pd.Series, kinds: pd.Series, columns: np.ndarray) -> pd.Series:
    """Sort the numbers by size. Points beside a time count too where they are out of 100, for those may be partial."""
    points = numbers(cells.str.extract(pattern("board_points"))[0])
    is_timed = (kinds == "solved") & cells.str.match(pattern("board_timed_points").pattern)
    is_partial = is_timed & ((points == 0) | ((points < _USUAL_TOP) & (points[is_timed].max() == _USUAL_TOP)))
    kinds = kinds.mask(is_partial, "tried")
    points = points.where(kinds == "number")
    tops = points.groupby(columns).max()
    if (tops == tops.max()).sum() >= tops.count() / 2:
        tops[:] = tops.max()
    return kinds.case_when([(points == 0, "zero"), (points == tops.to_numpy()[columns], "best"), (points > 0, "lower")])


def stated_attempts(cells: pd.Series) -> np.ndarray:
    """One, where a cell states no likely number.

    >>> stated_attempts(pd.Series(["+", "+3", "-5", "0:40:00(-1)", "2/140", "3 tries", "AC"])).tolist()
    [1, 4, 5, 2, 2, 3, 1]
    """
    counts = cells.map({cell: _attempts(cell) for cell in cells.dropna().unique()}).astype(float)
    return counts.where(counts.between(1, _MOST_ATTEMPTS), 1).to_numpy(int)


def _attempts(cell: str) -> int:
    if found := pattern("board_tries").search(cell):
        return min(int(each) for each in found.groups() if each)
    if found := pattern("board_failures").search(cell):
        failures = int(next(filter(None, found.groups()), 0))
        return failures if pattern("board_failed").fullmatch(cell) else failures + 1
    return 1
