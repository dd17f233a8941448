"""Recommenders from `implicit`, tuned on validation, as methods that `engine.ranking.metrics` can score."""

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
from scipy.sparse import csr_matrix

from engine.progress import Progress, silent
from engine.ranking import metrics
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split
from engine.ranking.signals import Signal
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
    return max(
        candidates, key=lambda fit: metrics.scores(metrics.lists_of(fit, validation, k, silent), validation, 0)["f1"]
    )
