"""Blending signals by a softmax over each user's candidates, with weights fitted on the log itself."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.compiled import compiled
from engine.progress import Progress, portion, silent, tracked
from engine.ranking.histories import Histories, Runs
from engine.ranking.holdout import Split
from engine.ranking.metrics import hits
from engine.ranking.signals import Signal, one_hot
from engine.ranking.top import Lists, stacked, top_products
from engine.wording import say

_BLOCK = 1_000
_FITTING_USERS = 2_500
_PULL_TO_PRIOR = 1.0
_PATIENCE = 2


class Recipe(NamedTuple):
    """How one study blends.

    Each signal lists `depth` items and nominates the first `nominees`. `priors` are the weights for a
    log too small to learn from. `hold_outs` hides events inside the training data, to fit on.
    """

    build: Callable[[Histories], Iterator[tuple[str, Signal]]]
    priors: Mapping[str, float]
    hold_outs: Callable[[Histories], list[Split]]
    depth: int
    nominees: int

    def signals(self, train: Histories, progress: Progress) -> dict[str, Signal]:
        """They are built one by one, so that the work can be stopped in between."""
        signals = {}
        for name, signal in self.build(train):
            signals[name] = signal
            progress(0, say("Weighing the signals"))
        return signals


class _Candidates(NamedTuple):
    items: Runs
    features: np.ndarray


@dataclass(frozen=True, eq=False)
class Blend:
    """A fitted blend. A user's scores over all their candidates sum to 1."""

    recipe: Recipe
    signals: Mapping[str, Signal]
    weights: np.ndarray

    def __call__(self, queries: Histories, k: int, progress: Progress = silent) -> Lists:
        parts = []
        for block in _blocks(queries, progress, say("Choosing recommendations")):
            rows = len(block.users)
            parts.append(top_products(one_hot(np.arange(rows), rows), self.chances(block, k), k))
        return stacked(parts)

    def chances(self, queries: Histories, k: int) -> csr_array:
        """Users by items: the score of every candidate, with at least `k` nominees from each signal."""
        (starts, items), features = _candidates(self.recipe, self.signals, queries, k)
        chances = np.maximum(_softmax(features @ self.weights, starts), 1e-30)
        return csr_array((chances, items, starts), shape=(len(queries.users), len(queries.items)))


def fit_blend(recipe: Recipe, train: Histories, progress: Progress = silent) -> Blend:
    splits = recipe.hold_outs(train)
    examples: list[tuple[_Candidates, np.ndarray]] = []
    for number, split in enumerate(splits):
        part = portion(progress, number / (len(splits) + 1), (number + 1) / (len(splits) + 1))
        examples.extend(_examples(recipe, split, part))
    signals = recipe.signals(train, portion(progress, len(splits) / (len(splits) + 1), 1))
    prior = np.zeros((_FEATURES, len(signals)))
    prior[0] = [recipe.priors.get(name, 0) for name in signals]
    return Blend(recipe, signals, _fit_weights(examples, prior.ravel()))


def _blocks(queries: Histories, progress: Progress, doing: str) -> Iterator[Histories]:
    for first in tracked(range(0, len(queries.users), _BLOCK), progress, doing):
        yield queries.take(np.arange(first, min(first + _BLOCK, len(queries.users))))


def _examples(recipe: Recipe, split: Split, progress: Progress) -> Iterator[tuple[_Candidates, np.ndarray]]:
    """Candidates for a sample of the scored users, and what each is worth: the sooner it came, the more."""
    if not len(split.scored):
        return
    doing = say("Learning from earlier histories")
    progress(0, doing)
    signals = recipe.signals(split.train, portion(progress, 0, 0, doing))
    sample = np.unique(np.linspace(0, len(split.scored) - 1, _FITTING_USERS).astype(int))
    queries = _blocks(split.train.take(split.scored[sample]), progress, doing)
    for block, hidden in zip(queries, _blocks(split.hidden.take(sample), silent, doing), strict=True):
        candidates = _candidates(recipe, signals, block, 0)
        places = hits(candidates.items, hidden)
        yield candidates, (places > 0) / (places + _PATIENCE)


_FEATURES = 3


def _candidates(recipe: Recipe, signals: Mapping[str, Signal], queries: Histories, k: int) -> _Candidates:
    lists = [signal(queries, max(recipe.depth, k)) for signal in signals.values()]
    items, scores = np.stack([each.items for each in lists]), np.stack([each.scores for each in lists])
    candidates, shares, of_best = _gather(items, scores, max(recipe.nominees, k), len(queries.items))
    return _Candidates(candidates, np.hstack([np.sqrt(shares), np.log1p(300 * shares) / 5, of_best]))


@compiled
def _gather(items: np.ndarray, scores: np.ndarray, nominees: int, width: int) -> tuple[Runs, np.ndarray, np.ndarray]:
    """Pool each user's nominees, and give each its score in every signal as a share of sum and of best."""
    signals, users, depth = items.shape
    starts = np.zeros(users + 1, np.int64)
    pooled = np.empty(users * signals * nominees, np.int32)
    shares = np.zeros((len(pooled), signals), np.float32)
    of_best = np.zeros((len(pooled), signals), np.float32)
    places = np.full(width, -1)
    for user in range(users):
        end = starts[user]
        for signal in range(signals):
            for item in items[signal, user, :nominees]:
                if item >= 0 and places[item] < starts[user]:
                    places[item], pooled[end] = end, item
                    end += 1
        starts[user + 1] = end
        for signal in range(signals):
            total = 0.0
            for rank in range(depth):
                total += np.float64(scores[signal, user, rank])
            for rank in range(depth):
                item, score = items[signal, user, rank], np.float64(scores[signal, user, rank])
                if item >= 0 and places[item] >= starts[user]:
                    shares[places[item], signal] = score / total
                    of_best[places[item], signal] = score / scores[signal, user, 0]
    return Runs(starts, pooled[: starts[users]]), shares[: starts[users]], of_best[: starts[users]]


def _softmax(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    lengths = np.diff(starts)
    firsts, lengths = starts[:-1][lengths > 0], lengths[lengths > 0]
    powers = np.exp(values - np.repeat(np.maximum.reduceat(values, firsts), lengths))
    return powers / np.repeat(np.add.reduceat(powers, firsts), lengths)


def _fit_weights(examples: list[tuple[_Candidates, np.ndarray]], prior: np.ndarray) -> np.ndarray:
    """Maximise the likelihood of the hidden items by Newton's method, with a pull towards the prior."""
    blocks = [_informative(candidates, hidden) for candidates, hidden in examples if hidden.any()]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        value = _PULL_TO_PRIOR / 2 * float((weights - prior) @ (weights - prior))
        slope, curvature = _PULL_TO_PRIOR * (weights - prior), _PULL_TO_PRIOR * np.eye(len(prior))
        for starts, features, targets in blocks:
            chances = _softmax(features @ weights, starts)
            value -= targets @ np.log(np.maximum(chances, 1e-300))
            slope += (chances - targets) @ features
            weighted = features * chances[:, None]
            means = np.add.reduceat(weighted, starts[:-1])
            curvature += weighted.T @ features - means.T @ means
        return value, slope, curvature

    weights, (value, slope, curvature) = prior, loss(prior)
    step = np.linalg.solve(curvature, slope)
    for _ in range(25):
        if slope @ step < 0.05:
            break
        trial = loss(weights - step)
        if trial[0] < value:
            weights, (value, slope, curvature) = weights - step, trial
            step = np.linalg.solve(curvature, slope)
        else:
            step /= 2
    return weights


def _informative(candidates: _Candidates, hidden: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Only the users with a hidden item among their candidates. Each user's targets sum to 1."""
    lengths = np.diff(candidates.items.starts)
    users = np.repeat(np.arange(len(lengths)), lengths)
    found = np.bincount(users, hidden, len(lengths))
    rows = found[users] > 0
    starts = np.concatenate([[0], np.cumsum(lengths[found > 0])])
    return starts, candidates.features[rows].astype(np.float64), hidden[rows] / found[users[rows]]
