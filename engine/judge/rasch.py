"""A level for each student and a difficulty for each problem, each allowing for the other."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.judge.attempts import Attempts

_PRIOR_VARIANCE = 1.0
"""The penalty, which keeps a problem that two students tried, or that everybody solved, near the usual."""


class Rasch(NamedTuple):
    """By code. A student solves a problem that they try with the chance sigmoid(level - difficulty).

    The average student has level 0. Values are NaN for whoever and whatever has no attempt.
    """

    levels: np.ndarray
    difficulties: np.ndarray


def fit_rasch(attempts: Attempts) -> Rasch:
    """All NaN unless some tried problems were solved and others were not, for then nothing sets any apart."""
    from sklearn.linear_model import LogisticRegression

    pairs, students = attempts.pairs, len(attempts.users.categories)
    effects = np.full(students + len(attempts.problems.categories), np.nan)
    if pairs["solved"].nunique() < 2:
        return Rasch(effects[:students], effects[students:])
    codes = np.column_stack([pairs["user"].astype(np.int32), pairs["problem"].astype(np.int32) + students]).ravel()
    is_seen = np.bincount(codes, minlength=len(effects)) > 0
    columns = (np.cumsum(is_seen, dtype=np.int32) - 1)[codes]
    design = csr_array((np.ones(len(columns)), columns, np.arange(0, len(columns) + 1, 2, dtype=np.int32)))
    # The tolerance is on the mean gradient, so it shrinks as the log grows.
    model = LogisticRegression(C=_PRIOR_VARIANCE, solver="newton-cg", tol=0.01 / len(pairs))
    model.fit(design, pairs["solved"].to_numpy())
    effects[is_seen] = model.coef_[0]
    return Rasch(effects[:students], -effects[students:] - model.intercept_[0])
