"""Which columns add up to another: as a sum, a mean or with weights."""

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from engine.exams.gradebook.headers import says

_MOST_ROWS, _MOST_COLUMNS = 1_000, 200
_SPARE_ROWS = 3
_MOST_EXCEPTIONS = 0.15


class Sums:
    """The arithmetic among a table's columns of numbers."""

    def __init__(self, amounts: pd.DataFrame) -> None:
        # Rows are sampled by what they hold, so their order in the file cannot matter.
        hashes = pd.util.hash_pandas_object(amounts, index=False) if amounts.shape[1] else []
        self._amounts = amounts.iloc[np.argsort(hashes)[:_MOST_ROWS]]
        self._parts: dict[str, list[str]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._amounts

    def parts(self, total: str) -> list[str]:
        """The columns that add up to this one, but for its rounding and a few exceptions; or none."""
        if total not in self._parts:
            rows = self._amounts[self._amounts[total].notna()]
            self._parts[total] = _parts(rows[total].to_numpy(), rows.drop(columns=total))
        return self._parts[total]

    def all_parts(self, total: str) -> list[str]:
        """Its parts, and the parts of those that are subtotals."""
        found = list(self.parts(total))
        for part in found:
            if len(found) < 12 or says(part, "total", "average"):
                found += [each for each in self.parts(part) if each not in (total, *found)]
        return found


def adds_up(parts: pd.DataFrame, total: pd.Series) -> bool:
    """Whether a total is the plain sum of these, in the rows that have any of them."""
    sums = parts.sum(axis="columns", min_count=1)
    both = sums.notna() & total.notna()
    totals = total[both].to_numpy(float)
    return total[both].nunique() > 1 and _fits(totals, sums[both].to_numpy(float), _rounding(totals))


def _parts(total: np.ndarray, others: pd.DataFrame) -> list[str]:
    # Where most have the same value, any steady column would seem to add up to it.
    if len(total) < 2 + _SPARE_ROWS or np.unique(total, return_counts=True)[1].max() > 0.6 * len(total):
        return []
    slack = _rounding(total)
    cells = others.to_numpy()
    usable = _could_be_parts(total, np.nan_to_num(cells))
    names, cells = others.columns[usable], cells[:, usable]
    if len(names) < 2:
        return []
    if _fits(total, np.nansum(cells, axis=1), slack):
        return list(names)
    # A blank may count as nothing, or be excused from a mean.
    complete = ~np.isnan(cells[:, np.isnan(cells).mean(axis=0) < 0.5]).any(axis=1)
    for rows in [np.ones(len(total), bool), *([] if complete.all() else [complete])]:
        if len(names) <= _MOST_COLUMNS and len(used := _weighted(total[rows], np.nan_to_num(cells[rows]), slack)) > 1:
            return list(names[used])
    return []


def _could_be_parts(total: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Not the total's twins, which would explain it alone; nor what falls as it rises, such as ranks."""
    centred, ours = cells - cells.mean(axis=0), total - total.mean()
    likeness = ours @ centred / np.maximum(np.linalg.norm(centred, axis=0) * np.linalg.norm(ours), 1e-12)
    return (likeness < 0.999) & (likeness > -0.5) & (np.abs(cells).max(axis=0, initial=0) < 1e4) & cells.any(axis=0)


def _rounding(total: np.ndarray) -> float:
    """How far a total may be from its parts. They may have been rounded too."""
    step = next((step for step in (1, 0.5, 0.1) if np.allclose(total / step, np.round(total / step), 0, 1e-6)), 0.02)
    return min(0.7 * step, total.std() / 6)


def _fits(total: np.ndarray, fitted: np.ndarray, slack: float) -> bool:
    return bool(np.mean(np.abs(total - fitted) > slack) <= _MOST_EXCEPTIONS)


def _weighted(total: np.ndarray, cells: np.ndarray, slack: float) -> np.ndarray:
    """The places of the columns that have weight in the total."""
    nothing = np.array([], int)
    if len(total) < 2 + _SPARE_ROWS:
        return nothing
    rows = np.arange(len(total))
    # Marks that were raised or capped by hand would pull the weights astray, so the worst rows are left out.
    for _ in range(4):
        weights = nnls(cells[rows], total[rows], maxiter=50 * cells.shape[1])[0]
        errors = np.abs(total - cells @ weights)
        rows = np.flatnonzero(errors <= max(slack, np.quantile(errors, 1 - _MOST_EXCEPTIONS)))
        if len(rows) == len(total):
            break
    used = np.flatnonzero(weights > 0)
    if len(rows) < 1.5 * len(used) + _SPARE_ROWS or not _fits(total, cells @ weights, slack):
        return nothing
    # Rounding lends a little weight to any column. A part has far more than its standard error.
    chosen = cells[np.ix_(rows, used)]
    noise = max(np.sqrt(np.sum(errors[rows] ** 2) / (len(rows) - len(used))), 1e-6)
    return used[weights[used] > 4 * noise * np.linalg.norm(np.linalg.pinv(chosen), axis=1)]
