"""What one column says of a student's risk by itself."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import chi2

_PRIOR_STUDENTS = 5
"""A rate counts as if so many average students were added, so that a rare answer says little."""


def percentiles(past: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Where values fall among the sorted past ones, from 0 to 1, with ties in the middle. Blanks stay blank."""
    places = np.searchsorted(past, values, "left") + np.searchsorted(past, values, "right")
    return np.where(np.isnan(values), np.nan, places / max(2 * len(past), 1))


@dataclass(frozen=True, eq=False)
class Signal:
    """For answers, each one's past rate of concern. For amounts, a line through the rates by percentile.

    `rates` ends with that of blanks; for amounts, it starts with those at the lowest and the highest value.
    `explained` is the share of the results' variance that it accounts for, with `freedom` degrees of freedom.
    """

    rates: np.ndarray
    past: np.ndarray | None
    explained: float
    freedom: int
    rows: int

    @classmethod
    def of(cls, values: pd.Series, concerned: np.ndarray) -> Self:
        is_amount, overall = values.dtype != "category", concerned.mean()
        groups = values.isna().to_numpy(int) if is_amount else values.cat.codes.to_numpy(int) % _width(values)
        sizes, hits = (np.bincount(each, minlength=_width(values)) for each in (groups, groups[concerned]))
        rates = (hits + _PRIOR_STUDENTS * overall) / (sizes + _PRIOR_STUDENTS)
        between = np.sum((hits - sizes * overall) ** 2 / np.maximum(sizes, 1))
        freedom, past = np.count_nonzero(sizes) - 1, None
        if is_amount:
            known = values.to_numpy(float)[groups == 0]
            past = np.sort(known)
            centred = percentiles(past, known) - 0.5
            slope = centred @ concerned[groups == 0] / max(centred @ centred, 1e-12)
            rates = np.array([rates[0] - slope / 2, rates[0] + slope / 2, rates[1]])
            between, freedom = between + slope**2 * (centred @ centred), freedom + 1
        return cls(rates, past, between / max(len(values) * concerned.var(), 1e-12), int(freedom), len(values))

    @property
    def strength(self) -> float:
        """What is explained, less what chance would explain."""
        return max(self.explained - self.freedom / self.rows, 0.0)

    def p_value(self, design_effect: float) -> float:
        return float(chi2.sf(self.explained * self.rows / design_effect, max(self.freedom, 1)))

    def risks(self, values: pd.Series) -> np.ndarray:
        if self.past is None:
            return self.rates[values.cat.codes]
        lowest, highest, blank = self.rates
        return np.nan_to_num(lowest + (highest - lowest) * percentiles(self.past, values.to_numpy(float)), nan=blank)


def _width(values: pd.Series) -> int:
    return len(values.cat.categories) + 1 if values.dtype == "category" else 2


def signals_of(values: pd.DataFrame, concerned: np.ndarray) -> dict[str, Signal]:
    """The strongest first."""
    signals = {str(name): Signal.of(column, concerned) for name, column in values.items()}
    return dict(sorted(signals.items(), key=lambda entry: (-entry[1].strength, entry[0])))
