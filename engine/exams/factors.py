"""Ranking factors apart from the tree, which names only a few."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import gammaincc, xlogy
from scipy.stats import false_discovery_control, random_table

from engine.exams.coding import band_names, number_text
from engine.exams.conditions import readable_cut
from engine.exams.records import Records
from engine.exams.repeats import design_effect, likeness
from engine.exams.scores import wilson
from engine.progress import Progress, tracked
from engine.wording import say

_DRAWS = 999
_BANDS = 5
_BLANK = say("(blank)")


def grouped(values: pd.Series) -> pd.Categorical:
    """A factor's answers, its few numbers, or bands of about equal size; with blanks as a group."""
    if values.dtype == "category":
        groups = values.array
    elif values.nunique() <= _BANDS + 1:
        codes, distinct = pd.factorize(values, sort=True)
        groups = _named(codes, [number_text(each) for each in distinct])
    else:
        cuts = _band_cuts(values.dropna().to_numpy())
        groups = _named(np.where(values.isna(), -1, np.searchsorted(cuts, values)), band_names(cuts))
    return _named(np.where(groups.codes < 0, len(groups.categories), groups.codes), [*groups.categories, _BLANK])


def _band_cuts(values: np.ndarray) -> list[float]:
    distinct = np.unique(values)
    places = np.unique(np.searchsorted(distinct, np.quantile(values, np.arange(1, _BANDS) / _BANDS, method="lower")))
    inner = places[places < len(distinct) - 1].tolist() or [len(distinct) - 2]
    return [readable_cut(*distinct[place : place + 2].tolist()) for place in inner]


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


def _measured(table: np.ndarray, effect: float, rng: np.random.Generator) -> tuple[float, float, float, float]:
    """A factor's strength, its interval and its p-value, from its table of groups by results.

    Shuffling and resampling whole students would spread the draws wider than rows do, by the design effect
    (Rao and Scott). Scaling by it lets the draws be made on the small table, however many rows there are.
    """
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return 0.0, 0.0, 0.0, 1.0
    observed = float(_explained(table))
    shuffled = effect * _explained(random_table(table.sum(axis=1), table.sum(axis=0)).rvs(_DRAWS, random_state=rng))
    resamples = rng.multinomial(table.sum(), table.ravel() / table.sum(), _DRAWS // 2)
    resampled = _explained(resamples.reshape(-1, *table.shape))
    strength = observed - shuffled.mean()
    low, high = strength + np.sqrt(effect) * np.quantile(resampled - resampled.mean(), [0.025, 0.975])
    strength, low, high = np.clip([strength, low, high], 0, 1)
    return strength, low, high, _p_value(observed, shuffled)


def rank_factors(records: Records, rows: np.ndarray, seed: int, progress: Progress) -> pd.DataFrame:
    """Strongest first: the share of the uncertainty about the result that each factor removes.

    What shuffled results would give is taken off, so many-valued factors gain nothing. `low` and `high`
    are a 95% bootstrap interval. `beats_chance` holds false discoveries to 5% over all the factors.
    """
    rng, names = np.random.default_rng(seed), records.values.columns
    outcomes, people = records.results.codes[rows], records.people[rows]
    results_alike = likeness(outcomes, people)
    measures = np.zeros((len(names), 4))
    for place, name in enumerate(tracked(names, progress, say("Ranking the factors"))):
        groups = grouped(records.values[name].iloc[rows])
        effect = design_effect(people, results_alike and results_alike * likeness(groups.codes, people))
        measures[place] = _measured(_counts(groups, outcomes, len(records.concerns)), effect, rng)
    factors = pd.DataFrame(measures, names.rename("factor"), ["strength", "low", "high", "p_value"]).reset_index()
    factors["beats_chance"] = false_discovery_control(factors["p_value"]) <= 0.05
    return factors.sort_values("strength", ascending=False, kind="stable", ignore_index=True)


def has_clear_factor(factors: pd.DataFrame) -> bool:
    """Whether one beats chance by a wide margin. A lucky factor also flatters the tree, so 5% would be too lax."""
    return bool((false_discovery_control(factors["p_value"]) < 0.01).any())


def pass_rates(records: Records, factor: str) -> pd.DataFrame:
    groups = grouped(records.values[factor])
    members = pd.Series(records.everyone).groupby(groups).indices
    values = [value for value in groups.categories if value in members]
    return rates_of(records, [members[value] for value in values]).assign(value=values)


def rates_of(records: Records, groups: Iterable[np.ndarray]) -> pd.DataFrame:
    """For each group of rows: how many they are, how many passed, and that rate with its 95% interval."""
    tallies = [(len(rows), np.count_nonzero(~records.concerned[rows]), records.design_effect(rows)) for rows in groups]
    rates = pd.DataFrame(tallies, columns=["students", "passed", "effect"])
    effect = rates.pop("effect")
    low, high = wilson(rates["passed"] / effect, rates["students"] / effect)
    return rates.assign(pass_rate=rates["passed"] / rates["students"], low=low, high=high)
