"""A level for each student and a difficulty for each problem, each allowing for the other."""

from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from engine.errors import InputError
from engine.judge.attempts import Attempts
from engine.progress import Progress, silent
from engine.wording import say

PRIOR_VARIANCE = 2.0
"""Of the penalty, which keeps a problem that two students tried, or that everybody solved, near the usual."""
_USUAL_STEPS = 25


class Rasch(NamedTuple):
    """By code. A student solves a problem that they try with the chance sigmoid(level - difficulty).

    The average student has level 0. Values are NaN for whoever and whatever has no attempt.
    """

    levels: np.ndarray
    difficulties: np.ndarray


def fit_rasch(attempts: Attempts, progress: Progress = silent) -> Rasch:
    """All NaN unless some tried problems were solved and others were not, for then nothing sets any apart."""
    if attempts.lacks_failures:
        message = say(
            "These solves were filtered or changed after loading, which left the failed attempts behind. Give the "
            "file, or filter the log before it is loaded. For an earlier day, use until."
        )
        raise InputError(message)
    pairs = attempts.pairs
    model = Rasch(*(np.full(len(side.categories), np.nan) for side in (attempts.users, attempts.problems)))
    if pairs["solved"].nunique() == 2:
        (students, rows), (problems, columns) = (
            np.unique(pairs[side], return_inverse=True) for side in ("user", "problem")
        )
        model.levels[students], model.difficulties[problems] = _likeliest(
            rows, columns, pairs["solved"].to_numpy(), progress
        )
    return model


def _likeliest(students: np.ndarray, problems: np.ndarray, solved: np.ndarray, progress: Progress) -> Rasch:
    """Levels are drawn to 0, and difficulties to their mean. scikit-learn fits the same, but cannot be stopped."""
    split, signs, steps = students.max() + 1, np.where(solved, 1, -1).astype(np.int8), count()
    # Scaled by its curvature, a problem that thousands tried converges as soon as one that two did.
    tried = np.concatenate([np.bincount(students), np.bincount(problems)])
    scales = (tried * solved.var() + 1 / PRIOR_VARIANCE) ** -0.5

    def loss_and_gradient(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        progress(1 - 0.5 ** (2 * next(steps) / _USUAL_STEPS), say("Weighing the problems' difficulty"))
        levels, difficulties = np.split(scales * scaled, [split])
        margins = signs * (levels[students] - difficulties[problems])
        surprises = signs * expit(-margins)
        offsets = np.concatenate([levels, difficulties - difficulties.mean()])
        pulls = np.concatenate([-np.bincount(students, surprises), np.bincount(problems, surprises)])
        loss = (offsets**2).sum() / (2 * PRIOR_VARIANCE) - log_expit(margins).sum()
        return loss, scales * (pulls + offsets / PRIOR_VARIANCE)

    found = minimize(
        loss_and_gradient, np.zeros(len(tried)), jac=True, method="L-BFGS-B", options={"ftol": 0, "gtol": 1e-3}
    )
    levels, difficulties = np.split(scales * found.x, [split])
    return Rasch(levels - levels.mean(), difficulties - levels.mean())
