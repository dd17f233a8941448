"""How well a problem suits a student, beside the problems that they solved last."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from engine.judge.background import Problems
from engine.judge.signals import fading, how_long_ago
from engine.ranking.blend import Trait
from engine.ranking.histories import Histories
from engine.ranking.signals import one_hot, row_shares, unit_rows


def lasting_traits(known: Problems, train: Histories) -> dict[str, Trait]:
    is_solved = train.popularity > 0
    places = np.empty(len(train.items), int)
    places[known.numbering] = np.cumsum(is_solved[known.numbering])
    traits: dict[str, Trait] = {
        "id-distance": partial(_distance, places),
        "popularity-gap": partial(_gap, np.log1p(train.popularity), 0),
        "age-gap": partial(_gap, _log_ages(train), 0),
    }
    if (known.grades >= 0).any():
        kinds = one_hot(known.grades + 1, known.grades.max() + 2)
        traits["same-rating"] = partial(_likeness, kinds)
    if known.has_levels:
        traits |= {"harder": partial(_gap, known.levels, 1), "easier": partial(_gap, known.levels, -1)}
    if known.topics.nnz:
        traits["same-topics"] = partial(_likeness, unit_rows(known.topics))
    return traits


def present_traits(train: Histories) -> dict[str, Trait]:
    weights, first = fading(train, 0.02), train.debuts
    trend = np.log((np.bincount(train.events, weights, len(train.items)) + 0.3) / weights.sum() + 1e-4) / 2
    ages, popularity = _log_ages(train), np.log1p(train.popularity) / 2
    return {
        "trend": lambda queries, rows, problems: trend[problems],
        "age": lambda queries, rows, problems: ages[problems],
        "popularity": lambda queries, rows, problems: popularity[problems],
        "new-since": lambda queries, rows, problems: first[problems] > queries.last_moments[rows],
    }


def _idleness(queries: Histories, train: Histories) -> np.ndarray:
    return (np.log(how_long_ago(queries.last_moments, train) + 0.003) + 3) / 6


def _experience(queries: Histories, train: Histories) -> np.ndarray:
    return (np.log1p(queries.lengths) - 3) / 6


CONTEXTS = {"idleness": _idleness, "experience": _experience}
"""They are small and about 0 for an ordinary student, so that they shift the weights only on good evidence."""


def usual(values: np.ndarray, queries: Histories) -> np.ndarray:
    """Each student's mean of the problems' values over their last solves. NaN if none of those has one."""
    profile = _profile(queries)
    known = profile @ ~np.isnan(values)
    return (profile @ np.nan_to_num(values)) / np.where(known > 0, known, np.nan)


def _profile(queries: Histories) -> csr_array:
    return row_shares(queries.recent(0.85, 20))


def _log_ages(train: Histories) -> np.ndarray:
    return np.log(how_long_ago(train.debuts, train) + 0.003) / 2


def _gap(values: np.ndarray, side: int, queries: Histories, rows: np.ndarray, problems: np.ndarray) -> np.ndarray:
    """How far a problem's value lies from the student's usual: above for side 1, below for -1, either way for 0."""
    gaps = np.nan_to_num(values[problems] - usual(values, queries)[rows])
    return np.maximum(side * gaps, 0) if side else np.abs(gaps)


def _likeness(kinds: csr_array, queries: Histories, rows: np.ndarray, problems: np.ndarray) -> np.ndarray:
    """How much of the student's last solves was of a problem's kinds."""
    tastes, theirs = (_profile(queries) @ kinds).toarray(), kinds[problems].tocoo()
    return np.sqrt(np.bincount(theirs.row, theirs.data * tastes[rows[theirs.row], theirs.col], len(rows)))


def _distance(places: np.ndarray, queries: Histories, rows: np.ndarray, problems: np.ndarray) -> np.ndarray:
    """From the student's last solve, along the numbering."""
    last = np.append(queries.events, 0)[queries.starts[1:] - 1]
    return np.log1p(np.abs(places[problems] - places[last][rows])) / 3
