"""How well the tree did on students whom it had not seen."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from engine.exams.repeats import design_effect, likeness

_Z95 = 1.96


def wilson(hits: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 95% interval of each share."""
    middle = (hits + _Z95**2 / 2) / (totals + _Z95**2)
    margin = _Z95 * np.sqrt(hits * (totals - hits) / np.maximum(totals, 1e-12) + _Z95**2 / 4) / (totals + _Z95**2)
    return np.clip(middle - margin, 0, 1), np.clip(middle + margin, 0, 1)


@dataclass(frozen=True, eq=False)
class Scores:
    """Rows by actual result (down) and predicted result (across). `design_effect` of them count as one in errors."""

    confusion: pd.DataFrame
    design_effect: float = 1.0

    @classmethod
    def of(cls, labels: pd.Index, actual: np.ndarray, predicted: np.ndarray, people: np.ndarray) -> Self | None:
        """From places among the `labels`, where a row without a prediction has -1. None if no row has one."""
        tested = predicted >= 0
        if not tested.any():
            return None
        actual, predicted, people = actual[tested], predicted[tested], people[tested]
        counts = confusion_matrix(actual, predicted, labels=np.arange(len(labels)))
        effect = design_effect(people, likeness(actual, people) * likeness(predicted, people))
        return cls(pd.DataFrame(counts, labels.rename("actual"), labels.rename("predicted")), effect)

    @property
    def students(self) -> pd.Series:
        counts = self.confusion.sum(axis="columns")
        return counts[counts > 0]

    @property
    def recall(self) -> pd.Series:
        """For each result, the share of its students who were predicted to have it."""
        return pd.Series(np.diag(self.confusion), self.confusion.index)[self.students.index] / self.students

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / self.students.sum())

    @property
    def majority_accuracy(self) -> float:
        """The accuracy of predicting the commonest result for everybody."""
        return float(self.students.max() / self.students.sum())

    @property
    def balanced_accuracy(self) -> float:
        return float(self.recall.mean())

    @property
    def chance(self) -> float:
        """The balanced accuracy of any guess."""
        return 1 / len(self.students)

    @property
    def margin(self) -> float:
        """Half the 95% interval of the balanced accuracy."""
        # As Agresti and Caffo do, or finding 3 of 3 would leave no doubt.
        return _Z95 * self._error((self.recall * self.students + 1) / (self.students + 2))

    def beats_guessing(self, has_clear_factor: bool) -> bool:
        """Folds share their training rows, so chance scores vary more than independent guesses would.

        The bar is therefore high, and higher still when no factor clearly beats chance on its own.
        """
        guessed = self.confusion.sum()[self.students.index] / self.students.sum()
        errors = 2.5 if has_clear_factor else 4.5
        return self.balanced_accuracy - self.chance > errors * self._error(guessed) + 1e-9

    def _error(self, rates: pd.Series) -> float:
        return float(np.sqrt(self.design_effect * (rates * (1 - rates) / self.students).sum()) / len(self.students))
