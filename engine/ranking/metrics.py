"""Scoring lists against hidden events. A user who got no list scores 0."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.compiled import compiled
from engine.progress import Progress, portion
from engine.ranking.histories import Histories, Runs
from engine.ranking.holdout import Split
from engine.ranking.signals import Signal
from engine.wording import say


class Method(NamedTuple):
    """Code goes by the id, and users read the label."""

    id: str
    label: str


Fit = Callable[[Histories, Progress], Signal]
"""Fits a recommender on training events."""
Methods = Mapping[Method, Fit]

DEFAULT, POPULAR = Method("default", say("CampusLens default")), Method("popular", say("Most popular"))
MEASURES = ("precision", "recall", "f1", "hit_rate")
_RESAMPLES = 1_000


def hits(listed: Runs, hidden: Histories) -> np.ndarray:
    """For each of a user's listed items, its place among their hidden ones, from 1; or 0."""
    return _hits(listed, hidden.runs, len(hidden.items))


@compiled
def _hits(listed: Runs, hidden: Runs, width: int) -> np.ndarray:
    found = np.zeros(len(listed.values), np.int32)
    hidden_at = np.full(width + 1, -1)  # the spare place answers for item -1
    for user in range(len(listed.starts) - 1):
        for entry in range(hidden.starts[user], hidden.starts[user + 1]):
            hidden_at[hidden.values[entry]] = entry
        for entry in range(listed.starts[user], listed.starts[user + 1]):
            found[entry] = max(hidden_at[listed.values[entry]] - hidden.starts[user] + 1, 0)
    return found


def tallies(items: np.ndarray, hidden: Histories, by_item: bool = False) -> np.ndarray:
    """What each list, of some shaped (users, ..., k), earns and what it could earn: shaped (2, 3, users, ...).

    The three are precision (hits / listed), recall (hits / hidden) and any hit. Every list weighs the same, but
    `by_item` makes precision the share of all listed items that were hits.
    """
    flat = Runs(np.arange(len(items) + 1) * (items.size // len(items)), items.ravel())
    ones = np.ones(items.shape[-1], np.float32)
    found, listed = (hits(flat, hidden) > 0).reshape(items.shape) @ ones, (items >= 0) @ ones
    earned, possible = tally = np.ones((2, 3, *found.shape))
    earned[0], possible[0] = (found, listed) if by_item else (found / np.maximum(listed, 1).astype(float), 1)
    earned[1], earned[2] = found / hidden.lengths.reshape(-1, *[1] * (items.ndim - 2)), found > 0
    return tally


def measures(totals: np.ndarray) -> dict[str, np.ndarray]:
    """The measures, from `tallies` summed over users. F1 is the harmonic mean of the precision and the recall."""
    precision, recall, hit_rate = totals[0] / np.maximum(totals[1], 1e-12)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return dict(zip(MEASURES, (precision, recall, f1, hit_rate), strict=True))


def lists_of(fit: Fit, splits: Sequence[Split], k: int, progress: Progress) -> list[np.ndarray]:
    """For each split, the scored users' lists from a method that has seen its training events only."""
    lists = []
    for number, split in enumerate(splits):
        part = portion(progress, number / len(splits), (number + 1) / len(splits))
        part(0, say("Hiding some events from training"))
        lists.append(fit(split.train, part)(split.train.take(split.scored), k).items)
    return lists


def compare(
    methods: Methods, splits: Sequence[Split], k: int, seed: int, progress: Progress, by_item: bool = False
) -> pd.DataFrame:
    """A row of `scores` for each method, which no other method affects."""
    rows = []
    for number, (method, fit) in enumerate(methods.items()):
        doing = say("Scoring: {method}", method=method.label)
        lists = lists_of(fit, splits, k, portion(progress, number / len(methods), (number + 1) / len(methods), doing))
        rows.append({"method": method.label, **scores(lists, splits, seed, by_item), "id": method.id})
    return pd.DataFrame(rows)


def tallies_by_user(lists: Sequence[np.ndarray], splits: Sequence[Split], by_item: bool) -> np.ndarray:
    """`tallies` summed over the splits, for each user who is scored in any."""
    by_user = np.zeros((2, 3, len(splits[0].train.users)))
    for items, split in zip(lists, splits, strict=True):
        by_user[..., split.scored] += tallies(items, split.hidden, by_item)
    return by_user[..., by_user.any(axis=(0, 1))]


def scores(lists: Sequence[np.ndarray], splits: Sequence[Split], seed: int, by_item: bool = False) -> dict[str, Any]:
    """The measures over all lists of all splits, with 95% intervals.

    `users_served` is the share of lists that are not empty; `items_covered`, the share of the training items that
    were recommended to anyone; `users`, how many were scored; `hits`, how many of the `suggestions` were right.
    """
    by_user = tallies_by_user(lists, splits, by_item)
    right = int(tallies_by_user(lists, splits, by_item=True)[0, 0].sum())
    items = np.vstack(lists)
    known = np.count_nonzero(sum(split.train.popularity for split in splits))
    return {
        **{measure: float(value) for measure, value in measures(by_user.sum(axis=-1)).items()},
        **_intervals(by_user, seed),
        "users_served": np.mean(items[:, 0] >= 0),
        "items_covered": len(np.unique(items[items >= 0])) / known,
        "users": by_user.shape[-1],
        "suggestions": np.count_nonzero(items >= 0),
        "hits": right,
    }


def _intervals(by_user: np.ndarray, seed: int) -> dict[str, float]:
    """A Bayesian bootstrap over users, so that one user's lists in several splits stay together.

    Each end adds one user who is always wrong, or always right. For a proportion that is Clopper and Pearson's
    interval: it stays wide where users are few, even if all of them score alike.
    """
    rng = np.random.default_rng(seed)
    distinct, counts = np.unique(by_user, axis=-1, return_counts=True)
    totals = distinct @ rng.gamma(counts[:, None], size=(len(counts), _RESAMPLES))
    added = by_user[1].mean(axis=-1, keepdims=True) * rng.exponential(size=_RESAMPLES)
    low, high = measures(totals + np.stack([0 * added, added])), measures(totals + added)
    ends = {}
    for measure in MEASURES:
        ends[f"{measure}_low"] = float(np.quantile(low[measure], 0.025))
        ends[f"{measure}_high"] = float(np.quantile(high[measure], 0.975))
    return ends
