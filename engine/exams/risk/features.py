"""Columns of amounts and answers as a matrix of numbers without blanks."""

import numpy as np
import pandas as pd

from engine.exams.records import HANDFUL
from engine.exams.risk.signals import percentiles

_MOST_ANSWERS = 30
_FARTHEST = 4
"""In standard deviations. Beyond it, a value is likelier a slip of the finger than a greater risk."""


class Features:
    """Learnt from the training rows. An amount gives its size and its percentile, and a common answer a 0 or a 1.

    A blank is filled with what the student's other values suggest, and marked too where past students had blanks.
    """

    def __init__(self, values: pd.DataFrame) -> None:
        fewest = max(3, len(values) / 100)
        amounts, answers = values.select_dtypes("number"), values.select_dtypes("category")
        self._amounts = {name: np.sort(column.dropna().to_numpy(float)) for name, column in amounts.items()}
        counts = {
            name: column.cat.codes[column.notna()].value_counts().sort_index() for name, column in answers.items()
        }
        self._answers = {name: each[each >= fewest].nlargest(_MOST_ANSWERS).index for name, each in counts.items()}
        self.often_blank = values.columns[values.isna().sum() >= max(HANDFUL, fewest)]

        raw = pd.DataFrame(self._raw(values))
        self._means = raw.mean().fillna(0).to_numpy()
        centred = np.nan_to_num(raw.to_numpy() - self._means)
        covariance = centred.T @ centred / len(centred)
        self._precision = np.linalg.inv(covariance + np.diag(0.1 * np.diag(covariance) + 1e-3))

    def of(self, values: pd.DataFrame) -> np.ndarray:
        filled = self._filled(self._raw(values))
        return np.hstack([filled, values[self.often_blank].isna()], dtype=np.float32)

    def for_trees(self, matrix: np.ndarray) -> np.ndarray:
        """Without the sizes, which give the same splits as the percentiles."""
        return matrix[:, len(self._amounts) :]

    def _raw(self, values: pd.DataFrame) -> np.ndarray:
        sizes, places, ticks = [], [], []
        for name, past in self._amounts.items():
            amounts = values[name].to_numpy(float)
            middle, spread = (past.mean(), past.std() or 1) if len(past) else (0, 1)
            # Each has about the spread of a tick, so that one penalty suits all.
            sizes.append(np.clip((amounts - middle) / spread, -_FARTHEST, _FARTHEST) / 2)
            places.append(percentiles(past, amounts) * 3**0.5)
        for name, common in self._answers.items():
            codes = values[name].cat.codes.to_numpy()
            ticks += [np.where(codes < 0, np.nan, codes == code) for code in common]
        return np.column_stack([*sizes, *places, *ticks] or [np.zeros(len(values))])

    def _filled(self, raw: np.ndarray) -> np.ndarray:
        """Blanks take their mean given the rest of the row, as if the columns were jointly normal."""
        blank = np.isnan(raw)
        centred, incomplete = np.nan_to_num(raw - self._means), np.flatnonzero(blank.any(axis=1))
        patterns = pd.Series([row.tobytes() for row in blank[incomplete]], dtype=object)
        for places in patterns.groupby(patterns).indices.values():
            rows = incomplete[places]
            lacking = np.flatnonzero(blank[rows[0]])
            precision = self._precision[lacking]
            centred[np.ix_(rows, lacking)] = -np.linalg.solve(precision[:, lacking], precision @ centred[rows].T).T
        return np.where(blank, centred + self._means, raw)
