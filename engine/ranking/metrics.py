"""Scoring lists against hidden events. A user who got no list scores 0."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from engine.compiled import compiled
from engine.progress import Progress, portion
from engine.ranking.histories import Histories, Runs
from engine.ranking.holdout import Split
from engine.ranking.signals import Signal

MEASURES = ("precision", "recall", "f1", "hit_rate")
DEFAULT, POPULAR = "CampusLens default", "Most popular"
_RESAMPLES = 500

Methods = Mapping[str, Callable[[Histories, Progress], Signal]]
"""Ways to fit a recommender on training events, by name."""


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


def user_scores(items: np.ndarray, hidden: Histories) -> np.ndarray:
    """Precision (hits / listed), recall (hits / hidden) and any hit, for lists shaped (users, ..., k)."""
    flat = Runs(np.arange(len(items) + 1) * (items.size // len(items)), items.ravel())
    ones = np.ones(items.shape[-1], np.float32)
    found = (hits(flat, hidden) > 0).reshape(items.shape) @ ones
    wanted = hidden.lengths.reshape(-1, *[1] * (items.ndim - 2))
    return np.stack([found / np.maximum((items >= 0) @ ones, 1).astype(float), found / wanted, found > 0])


def with_f1(means: np.ndarray) -> dict[str, np.ndarray]:
    """Name the means of `user_scores`, and add F1: the harmonic mean of mean precision and mean recall."""
    precision, recall, hit_rate = means
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return dict(zip(MEASURES, (precision, recall, f1, hit_rate), strict=True))


def compare(methods: Methods, split: Split, k: int, seed: int, progress: Progress) -> pd.DataFrame:
    """Fit each method on the training events and score it, with 95% bootstrap intervals over users.

    `users_served` is the share of users who got a list; `items_covered`, the share of the training
    items that were recommended to anyone.
    """
    queries = split.train.take(split.scored)
    rows = []
    for number, (name, fit) in enumerate(methods.items()):
        part = portion(progress, number / len(methods), (number + 1) / len(methods))
        part(0, f"Scoring: {name}")
        items = fit(split.train, part)(queries, k).items
        scores = user_scores(items, split.hidden)
        row = {
            "method": name,
            **{measure: float(value) for measure, value in with_f1(scores.mean(axis=1)).items()},
        }
        for measure, values in with_f1(_resampled_means(scores, seed)).items():
            row[f"{measure}_low"], row[f"{measure}_high"] = np.quantile(values, [0.025, 0.975])
        row["users_served"] = np.mean(items[:, 0] >= 0)
        row["items_covered"] = len(np.unique(items[items >= 0])) / np.count_nonzero(split.train.popularity)
        rows.append(row)
    return pd.DataFrame(rows)


def _resampled_means(scores: np.ndarray, seed: int) -> np.ndarray:
    """Users have few distinct scores, so a resample is a draw of how often each one occurs."""
    distinct, counts = np.unique(scores, axis=1, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(counts.sum(), counts / counts.sum(), _RESAMPLES)
    return distinct @ draws.T / counts.sum()
