"""Ranking factors apart from the tree, which names only a few."""

import numpy as np
import pandas as pd
from scipy.special import gammaincc, xlogy
from scipy.stats import false_discovery_control, random_table

from engine.exams.cohort import Cohort
from engine.exams.scores import wilson
from engine.exams.screening import band_names, number_text

_DRAWS = 999
_BANDS = 5
_BLANK = "(blank)"


def grouped(values: pd.Series) -> pd.Categorical:
    """A factor's answers, its few numbers, or bands of about equal size; with blanks as a group."""
    if values.dtype == "category":
        groups = values.array
    elif values.nunique() <= _BANDS + 1:
        codes, distinct = pd.factorize(values, sort=True)
        groups = _named(codes, [number_text(each) for each in distinct])
    else:
        cuts = np.unique(np.nanquantile(values, np.arange(1, _BANDS) / _BANDS, method="lower"))
        cuts = cuts[cuts < values.max()] if cuts[0] < values.max() else np.array([values[values < values.max()].max()])
        groups = _named(np.where(values.isna(), -1, np.searchsorted(cuts, values)), band_names(cuts.tolist()))
    return _named(np.where(groups.codes < 0, len(groups.categories), groups.codes), [*groups.categories, _BLANK])


def _named(codes: np.ndarray, names: list[str]) -> pd.Categorical:
    """Values that are written alike become one."""
    merged, categories = pd.factorize(pd.Index(names, dtype="str"))
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], categories)


def _counts(groups: pd.Categorical, outcomes: np.ndarray, width: int) -> np.ndarray:
    cells = groups.codes.astype(np.int64) * width + outcomes
    return np.bincount(cells, minlength=len(groups.categories) * width).reshape(-1, width)


def _explained(tables: np.ndarray) -> np.ndarray:
    """Information gain as a share of the result's entropy, for tables of groups by results."""

    def information(counts: np.ndarray) -> np.ndarray:
        return xlogy(counts.sum(axis=-1), counts.sum(axis=-1)) - xlogy(counts, counts).sum(axis=-1)

    before = information(tables.sum(axis=-2))
    return (before - information(tables).sum(axis=-1)) / np.maximum(before, 1e-12)


def _p_value(observed: float, shuffled: np.ndarray) -> float:
    """Beyond every shuffle, a gamma curve gives the tail: among many factors, 1 in 1,000 would not be enough."""
    if as_strong := np.count_nonzero(shuffled >= observed - 1e-12):
        return (1 + as_strong) / (1 + len(shuffled))
    scale = max(shuffled.var(), 1e-24) / max(shuffled.mean(), 1e-12)
    return min(1 / (1 + len(shuffled)), gammaincc(max(shuffled.mean(), 1e-12) / scale, observed / scale))


def rank_factors(cohort: Cohort, rows: np.ndarray, seed: int) -> pd.DataFrame:
    """Strongest first: the share of the uncertainty about the result that each factor removes.

    What shuffled results would give is taken off, so many-valued factors gain nothing. `low` and `high`
    are a 95% bootstrap interval. `beats_chance` holds false discoveries to 5% over all the factors.
    """
    rng = np.random.default_rng(seed)
    outcomes = cohort.results.cat.codes.to_numpy()[rows]
    ranked = []
    for name, values in cohort.values.iloc[rows].items():
        table = _counts(grouped(values), outcomes, len(cohort.results.cat.categories))
        table = table[table.any(axis=1)][:, table.any(axis=0)]
        strength, low, high, p_value = 0.0, 0.0, 0.0, 1.0
        if min(table.shape) > 1:
            shuffled = _explained(random_table(table.sum(axis=1), table.sum(axis=0)).rvs(_DRAWS, random_state=rng))
            resamples = rng.multinomial(table.sum(), table.ravel() / table.sum(), _DRAWS // 2)
            resampled = _explained(resamples.reshape(-1, *table.shape))
            strength = _explained(table) - shuffled.mean()
            low, high = np.quantile(resampled - resampled.mean() + strength, [0.025, 0.975])
            p_value = _p_value(float(_explained(table)), shuffled)
        ranked.append((name, *np.clip([strength, low, high], 0, 1), p_value))
    factors = pd.DataFrame(ranked, columns=["factor", "strength", "low", "high", "p_value"])
    factors["beats_chance"] = false_discovery_control(factors["p_value"]) <= 0.05
    return factors.sort_values("strength", ascending=False, kind="stable", ignore_index=True)


def pass_rates(cohort: Cohort, factor: str) -> pd.DataFrame:
    """For each of a factor's values: students, how many passed, and that rate with its 95% interval."""
    groups = grouped(cohort.values[factor])
    passed, concerned = _counts(groups, cohort.concerned, 2).T
    rates = rate_columns(passed + concerned, passed).assign(value=groups.categories)
    return rates[rates["students"] > 0].reset_index(drop=True)


def rate_columns(students: np.ndarray, passed: np.ndarray) -> pd.DataFrame:
    low, high = wilson(passed, students)
    rate = passed / np.maximum(students, 1)
    return pd.DataFrame({"students": students, "passed": passed, "pass_rate": rate, "low": low, "high": high})
