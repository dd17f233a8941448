"""A conditional logit: each user chooses among candidates of their own, by a softmax of weighted features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.ranking.histories import starts_of

_MOST_STEPS = 25
_GAIN_WORTH_A_STEP = 0.05


class Choices(NamedTuple):
    """User `u` has the rows `starts[u]:starts[u + 1]`. `targets` is how much each was chosen."""

    starts: np.ndarray
    features: np.ndarray
    targets: np.ndarray


def softmax(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    lengths = np.diff(starts)
    firsts, lengths = starts[:-1][lengths > 0], lengths[lengths > 0]
    powers = np.exp(values - np.repeat(np.maximum.reduceat(values, firsts), lengths), dtype=float)
    return powers / np.repeat(np.add.reduceat(powers, firsts), lengths)


def informative(choices: Choices) -> Choices:
    """Only the users who chose one of their candidates. Each user's targets sum to 1."""
    lengths = np.diff(choices.starts)
    users = np.repeat(np.arange(len(lengths)), lengths)
    found = np.bincount(users, choices.targets, len(lengths))
    rows = found[users] > 0
    return Choices(starts_of(lengths[found > 0]), choices.features[rows], choices.targets[rows] / found[users[rows]])


def fit_softmax(examples: Sequence[Choices], prior: np.ndarray, pull: float) -> np.ndarray:
    """Maximise the likelihood of `informative` choices by Newton's method, with a pull towards the prior."""
    weights, (value, slope, curvature) = prior, _loss(examples, prior, prior, pull)
    step = np.linalg.solve(curvature, slope)
    for _ in range(_MOST_STEPS):
        if slope @ step < _GAIN_WORTH_A_STEP:
            break
        trial = _loss(examples, weights - step, prior, pull)
        if trial[0] < value:
            weights, (value, slope, curvature) = weights - step, trial
            step = np.linalg.solve(curvature, slope)
        else:
            step /= 2
    return weights


def _loss(
    examples: Sequence[Choices], weights: np.ndarray, prior: np.ndarray, pull: float
) -> tuple[float, np.ndarray, np.ndarray]:
    """Its value, slope and curvature. Products are in single precision, which halves the time, and sums in double."""
    value = pull / 2 * float((weights - prior) @ (weights - prior))
    slope, curvature = pull * (weights - prior), pull * np.eye(len(prior))
    for starts, features, targets in examples:
        chances = np.maximum(softmax(features @ weights.astype(np.float32), starts), 1e-20)
        value -= targets @ np.log(chances)
        slope += (chances - targets).astype(np.float32) @ features
        single = chances.astype(np.float32)
        rooted = features * np.sqrt(single)[:, None]
        means = csr_array((single, np.arange(len(single)), starts)) @ features
        curvature += rooted.T @ rooted - means.T @ means
    return value, slope, curvature
