"""Five models side by side, since no one of them does best on every course."""

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from threadpoolctl import ThreadpoolController

from engine.exams.risk.features import Features
from engine.progress import Progress, silent, tracked
from engine.wording import say

MODELS = 5
_CLEAR_ERRORS = 4
_LANDMARKS = 250
_ROWS_A_TREE = 4_000
_ROWS_AT_ONCE = 10_000
# Boosting would otherwise spin on every core, which other visitors' jobs need.
_THREADS = ThreadpoolController().select(user_api="openmp")


class Ensemble:
    """Logistic regression, the same on a Gaussian kernel, boosted trees, and two forests of so many `trees`.

    One forest is free, and the other may not go against a clear trend.
    """

    def __init__(
        self, values: pd.DataFrame, concerned: np.ndarray, trees: int, seed: int, progress: Progress = silent
    ) -> None:
        self.features = Features(values)
        matrix, rows = self.features.of(values), len(values)
        width = 0.5 / max(float(matrix.var(axis=0).sum()), 1e-6)
        kernel = Nystroem(gamma=width, n_components=min(_LANDMARKS, rows), random_state=seed)
        self._smooth = [
            LogisticRegression(C=0.2, max_iter=500),
            make_pipeline(kernel, LogisticRegression(C=4, max_iter=500)),
        ]
        boosted = HistGradientBoostingClassifier(
            max_iter=int(np.clip(2 * rows**0.5, 30, 200)) + 20,
            max_depth=5,
            min_samples_leaf=5,
            max_features=0.15,
            l2_regularization=5,
            max_bins=63,
            early_stopping=False,
            random_state=seed,
        )
        forest = RandomForestClassifier(
            trees,
            criterion="entropy",
            min_samples_leaf=2,
            max_samples=_ROWS_A_TREE if rows > _ROWS_A_TREE else None,
            random_state=seed,
        )
        trends = _directions(self.features.for_trees(matrix), concerned)
        self._trees = [boosted, forest, clone(forest).set_params(monotonic_cst=trends)]
        with _THREADS.limit(limits=1):
            for model, inputs in tracked(self._with_inputs(matrix), progress, say("Learning who is at risk")):
                model.fit(inputs, concerned)

    def chances(self, values: pd.DataFrame, progress: Progress = silent) -> np.ndarray:
        """A row for each student and a column for each model."""
        chances = np.zeros((len(values), MODELS))
        with _THREADS.limit(limits=1):
            for start in tracked(range(0, len(values), _ROWS_AT_ONCE), progress, say("Ranking the students")):
                rows = slice(start, start + _ROWS_AT_ONCE)
                pairs = self._with_inputs(self.features.of(values.iloc[rows]))
                chances[rows] = np.column_stack([model.predict_proba(inputs)[:, 1] for model, inputs in pairs])
        return chances

    def _with_inputs(self, matrix: np.ndarray) -> list[tuple]:
        # In single precision, a student's risk would depend on their place in the block.
        precise, split_on = matrix.astype(float), self.features.for_trees(matrix)
        return [*((model, precise) for model in self._smooth), *((model, split_on) for model in self._trees)]


def _directions(matrix: np.ndarray, concerned: np.ndarray) -> np.ndarray:
    """1 or -1 for a column with which risk clearly rises or falls; else 0."""
    centred = matrix - matrix.mean(axis=0)
    errors = np.linalg.norm(centred, axis=0) * concerned.std()
    trends = concerned @ centred
    return np.sign(trends).astype(int) * (np.abs(trends) > _CLEAR_ERRORS * errors + 1e-6)
