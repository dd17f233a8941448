"""Other recommenders, tuned on validation, as methods that `engine.ranking.metrics` can score."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from implicit.cpu.bpr import BayesianPersonalizedRanking
from implicit.nearest_neighbours import BM25Recommender, CosineRecommender
from implicit.utils import ParameterWarning
from scipy.sparse import csr_array, csr_matrix
from sklearn.preprocessing import normalize

from engine.judge.signals import fading, sequential_rules
from engine.progress import Progress, silent
from engine.ranking import metrics
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split
from engine.ranking.signals import Signal, same_for_all
from engine.ranking.top import Lists

Scorer = Callable[[Histories], np.ndarray]
"""Gives some users a score for every item."""


def best_unmet(train: Histories, score: Scorer) -> Signal:
    """List the best items that occur in training and are not in a user's own history."""

    def rank(queries: Histories, k: int) -> Lists:
        scores = np.array(score(queries), np.float32)
        scores[queries.owners, queries.events] = scores[:, train.popularity == 0] = -np.inf
        best = np.argpartition(-scores, k)[:, :k].astype(np.int32)
        return Lists(best, np.take_along_axis(scores, best, axis=1))

    return rank


def _profile(queries: Histories, decay: float) -> csr_matrix:
    """A decay of 1 weighs a whole history alike, and a lower one favours its end."""
    return csr_matrix(queries.matrix() if decay == 1 else queries.recent(decay, 50), dtype=np.float64)


def _item_knn(model: Any, neighbours: int, decay: float, train: Histories, progress: Progress) -> Signal:
    fitted = model(K=neighbours, num_threads=1)
    with warnings.catch_warnings(action="ignore", category=ParameterWarning):  # about a matrix of its own making
        fitted.fit(_profile(train, 1), show_progress=False)
    return best_unmet(train, lambda queries: (_profile(queries, decay) @ fitted.similarity).toarray())


def _als(factors: int, penalty: float, alpha: float, decay: float, train: Histories, progress: Progress) -> Signal:
    model = AlternatingLeastSquares(factors, penalty, alpha, iterations=10, num_threads=1, random_state=0)
    return _factorised(model, decay, train)


def _bpr(factors: int, rate: float, penalty: float, train: Histories, progress: Progress) -> Signal:
    return _factorised(BayesianPersonalizedRanking(factors, rate, penalty, num_threads=1, random_state=0), 1, train)


def _factorised(model: Any, decay: float, train: Histories) -> Signal:
    model.fit(_profile(train, decay).astype(np.float32), show_progress=False)
    return best_unmet(
        train, lambda queries: model.user_factors[train.users.get_indexer(queries.users)] @ model.item_factors.T
    )


def _ease(decay: float, penalty: float, train: Histories, progress: Progress) -> Signal:
    """EASE, queried with recency weights. The inverse is taken over students or problems, whichever are fewer."""
    solved = train.matrix()
    if solved.shape[0] < solved.shape[1]:
        left = solved.T @ _inverse(solved @ solved.T, penalty)
        scales = 1 - solved.T.multiply(left).sum(axis=1)
        return best_unmet(train, lambda queries: queries.recent(decay, 50) @ left @ solved / scales)
    inverse = _inverse(solved.T @ solved, penalty)
    return best_unmet(train, lambda queries: queries.recent(decay, 50) @ inverse / -inverse.diagonal())


def _inverse(gram: csr_array, penalty: float) -> np.ndarray:
    return np.linalg.inv(gram.toarray() + penalty * np.eye(gram.shape[0], dtype=np.float32))


def _session_knn(decay: float, count: int, train: Histories, progress: Progress) -> Signal:
    """Like students vote for their solves, the more the nearer to the last solve that the two share."""
    places = train.matrix(train.lengths[train.owners] - train.ages)
    place_of = places.toarray()

    def score(queries: Histories) -> np.ndarray:
        likeness = (queries.recent(decay, 10) @ normalize(train.matrix()).T).toarray()
        likeness[np.arange(len(likeness)), train.users.get_indexer(queries.users)] = 0
        scores = np.zeros((len(likeness), len(train.items)))
        for user, likes in enumerate(likeness):
            others = np.argsort(-likes)[:count]
            shared = place_of[np.ix_(others, queries.events[queries.of(user)][::-1][:10])]
            anchors = shared[np.arange(len(others)), np.argmax(shared > 0, axis=1)]
            theirs = places[others].tocoo()
            votes = likes[others][theirs.row] * 0.7 ** np.abs(theirs.data - anchors[theirs.row] - 1)
            scores[user] = np.bincount(theirs.col, votes, len(train.items))
        return scores

    return best_unmet(train, score)


def _sequential(reach: int, decay: float, train: Histories, progress: Progress) -> Signal:
    return sequential_rules(train, reach, decay)


def _popular_lately(half_life: float, train: Histories, progress: Progress) -> Signal:
    return same_for_all(np.bincount(train.events, fading(train, half_life), len(train.items)))


EASE: list[metrics.Fit] = [partial(_ease, *each) for each in product([0.3, 0.6, 0.9], [10, 100, 500])]
SESSION_KNN: list[metrics.Fit] = [partial(_session_knn, *each) for each in product([0.3, 0.6, 0.9], [30, 100])]
SEQUENTIAL: list[metrics.Fit] = [partial(_sequential, *each) for each in product([5, 15, 30], [0.3, 0.5, 0.9])]
POPULAR_LATELY: list[metrics.Fit] = [partial(_popular_lately, each) for each in (0.003, 0.02, 0.1, 0.3)]


def item_knn(
    neighbours: Sequence[int] = (20, 100, 400),
    decays: Sequence[float] = (1, 0.6),
    models: Sequence[Any] = (CosineRecommender, BM25Recommender),
) -> list[metrics.Fit]:
    """The candidates to tune among."""
    return [partial(_item_knn, *each) for each in product(models, neighbours, decays)]


def als(
    factors: Sequence[int] = (32, 128),
    penalties: Sequence[float] = (1, 30),
    alphas: Sequence[float] = (3, 20),
    decays: Sequence[float] = (1,),
) -> list[metrics.Fit]:
    """The candidates to tune among."""
    return [partial(_als, *each) for each in product(factors, penalties, alphas, decays)]


def bpr(factors: Sequence[int], rates: Sequence[float], penalties: Sequence[float]) -> list[metrics.Fit]:
    """The candidates to tune among."""
    return [partial(_bpr, *each) for each in product(factors, rates, penalties)]


def tuned(candidates: Sequence[metrics.Fit], validation: Sequence[Split], k: int) -> metrics.Fit:
    """The candidate with the best F1 on validation."""
    if len(candidates) == 1:
        return candidates[0]
    return max(
        candidates, key=lambda fit: metrics.scores(metrics.lists_of(fit, validation, k, silent), validation, 0)["f1"]
    )
