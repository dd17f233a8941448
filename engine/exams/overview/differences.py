"""Whether a class or a term differs from the others by more than chance."""

import numpy as np
import pandas as pd
from scipy import stats

LEVEL = 0.05
FEWEST = 5
"""A group with fewer students is shown, and not tested."""


def against_the_rest(values: pd.Series, groups: pd.Series, people: pd.Series) -> pd.DataFrame:
    """For each group that can be tested: its mean as `own`, the mean of all the `others`, and the p-value `p`."""
    known = (values.notna() & groups.notna()).to_numpy()
    amounts, codes = values.to_numpy(float)[known], groups.cat.codes.to_numpy()[known]
    person, _ = pd.factorize(people[known])
    rows = {}
    for code in np.unique(codes):
        inside = codes == code
        if min(_students(person[inside]), _students(person[~inside])) >= FEWEST:
            means = amounts[inside].mean(), amounts[~inside].mean()
            rows[groups.cat.categories[code]] = *means, p_value(amounts, inside, person)
    return pd.DataFrame(list(rows.values()), list(rows), ["own", "others", "p"], float)


def p_value(values: np.ndarray, inside: np.ndarray, person: np.ndarray) -> float:
    """The larger p-value of two tests, so that a difference must pass both.

    Welch's allows for a group with a spread of its own, but is fooled by a small one whose marks happen to be alike,
    or who all passed. The other asks how far a group of that size would stray if students were dealt at random.
    """
    sides = inside, ~inside
    difference = abs(values[inside].mean() - values[~inside].mean())
    if difference < 1e-9:
        return 1.0
    students = np.array([_students(person[side]) for side in sides])
    errors = np.array([values[side].var(ddof=1) / side.sum() for side in sides])
    effect = _effect_of_repeats(values, inside, person)
    dealt = values.var(ddof=1) * sum(1 / side.sum() for side in sides)
    by_dealing = 2 * stats.norm.sf(difference / np.sqrt(effect * dealt))
    if not errors.any():
        return float(by_dealing)
    freedom = min(errors.sum() ** 2 / (errors**2 / (students - 1)).sum(), _students(person) - 1)
    return float(max(by_dealing, 2 * stats.t.sf(difference / np.sqrt(effect * errors.sum()), freedom)))


def _effect_of_repeats(values: np.ndarray, inside: np.ndarray, person: np.ndarray) -> float:
    """By how much students' repeats change the variance of the difference: more within a side, less across the two."""
    shares = np.zeros(len(values))
    for sign, side in ((1, inside), (-1, ~inside)):
        shares[side] = sign * (values[side] - values[side].mean()) / side.sum()
    return max(np.square(np.bincount(person, shares)).sum() / np.square(shares).sum(), 1e-9) if shares.any() else 1.0


def _students(person: np.ndarray) -> int:
    return int(np.count_nonzero(np.bincount(person)))


def beyond_chance(p_values: np.ndarray) -> np.ndarray:
    """Holm's method: where no group differs, any is said to in at most one file in twenty.

    >>> beyond_chance(np.array([0.04, 0.001, 0.03])).tolist()
    [False, True, False]
    """
    order = np.argsort(p_values, kind="stable")
    passes = np.logical_and.accumulate(p_values[order] <= LEVEL / np.arange(len(order), 0, -1))
    return passes[np.argsort(order)]
