"""How the ranking did on past students whom it had not seen."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from engine.exams.records import Records
from engine.exams.risk.ensemble import MODELS, Ensemble
from engine.exams.risk.signals import signals_of
from engine.lazy import cached_property
from engine.progress import Progress, portion
from engine.wording import say

MOST_COLUMNS = 80
_FOLDS, _TREES = 5, 40
_SHARPNESS = 100
"""A model whose AUC is 0.01 higher than another's weighs e times as much."""
_LEAST_DOUBT = 0.006
"""So that no risk is shown as 0% or 100%."""


class Hits(NamedTuple):
    """How many of a list had a result of concern, by the way that it was picked."""

    model: float
    column: float
    random: float


@dataclass(frozen=True, eq=False)
class Backtest:
    """Each of the records' `rows` was scored in one of the `folds`, by a model that saw no row of that student.

    `by_column` is its risk by the one column that was best in that fold's training rows; most often, `column`.
    `weights` are those of the ensemble's models, by how each did.
    """

    rows: np.ndarray
    concerned: np.ndarray
    folds: np.ndarray
    scores: np.ndarray
    by_column: np.ndarray
    column: str
    weights: np.ndarray
    design_effect: float

    @classmethod
    def of(cls, records: Records, rows: np.ndarray, seed: int, progress: Progress) -> Self:
        (folds, by_column), chances = np.zeros((2, len(records.places))), np.zeros((len(records.places), MODELS))
        splits, chosen = list(records.folds(rows, _FOLDS, seed)), Counter[str]()
        doing = say("Testing the ranking on students it has not seen")
        for fold, (train, test) in enumerate(splits):
            past, concerned, unseen = records.values.iloc[train], records.concerned[train], records.values.iloc[test]
            signals = signals_of(past, concerned)
            columns = list(signals)[:MOST_COLUMNS]
            folds[test], by_column[test] = fold, signals[columns[0]].risks(unseen[columns[0]])
            chosen[columns[0]] += 1
            if concerned.any() and not concerned.all():
                share = portion(progress, fold / len(splits), (fold + 1) / len(splits), doing)
                chances[test] = Ensemble(past[columns], concerned, _TREES, seed, share).chances(unseen)

        scores = np.zeros(len(chances))
        for train, test in splits:
            scores[test] = _blended(chances[test], _weights(chances[train], records.concerned[train]))
        held_out = records.concerned[rows], folds[rows], scores[rows], by_column[rows]
        weights = _weights(chances[rows], records.concerned[rows])
        return cls(rows, *held_out, chosen.most_common(1)[0][0], weights, records.design_effect(rows))

    @cached_property
    def auc(self) -> float:
        """How often a student of concern was ranked above another."""
        return float(roc_auc_score(self.concerned, self.scores))

    def beats_chance(self, has_clear_column: bool) -> bool:
        """Mann and Whitney's test. Folds share training rows, so the bar is high; higher without a clear column."""
        hits, others = self.concerned.sum(), (~self.concerned).sum()
        error = np.sqrt(self.design_effect * (hits + others + 1) / (12 * hits * others))
        return bool(self.auc - 0.5 > (2 if has_clear_column else 3.5) * error and self._calibration[0] > 0)

    def risks(self, chances: np.ndarray) -> np.ndarray:
        """From what each of the ensemble's models says of new students."""
        return self._calibrated(_blended(chances, self.weights))

    @cached_property
    def own_risks(self) -> np.ndarray:
        return self._calibrated(self.scores)

    def _calibrated(self, scores: np.ndarray) -> np.ndarray:
        """The share of unseen students with such scores who had a result of concern (Platt's method)."""
        slope, intercept = self._calibration
        doubt = max(0.5 / len(self.rows), _LEAST_DOUBT)
        return doubt + (1 - 2 * doubt) * expit(slope * scores + intercept)

    @cached_property
    def _calibration(self) -> tuple[float, float]:
        line = LogisticRegression(C=5 / self.design_effect, tol=1e-8).fit(self.scores[:, None], self.concerned)
        return line.coef_[0, 0], line.intercept_[0]

    @cached_property
    def fifths(self) -> pd.DataFrame:
        """From the highest risk down: the rows, their mean `risk`, and the share to whom it `happened`."""
        risks = self.own_risks
        fifth = 5 * np.argsort(np.argsort(-risks, kind="stable")) // len(risks) + 1
        table = pd.DataFrame({"fifth": fifth, "risk": risks, "happened": self.concerned}).groupby("fifth")
        return table.mean().assign(students=table.size()).reset_index()

    def hits(self, picked: int, among: int) -> Hits:
        """For the top `picked` of a class of `among`: from the same top share of each fold."""
        model, column = (picked * self._top_rate(scores, picked / among) for scores in (self.scores, self.by_column))
        return Hits(model, column, picked * float(self.concerned.mean()))

    def _top_rate(self, scores: np.ndarray, share: float) -> float:
        """Students who tie at the edge of the top each count in part."""
        weights = np.zeros(len(scores))
        for rows in pd.Series(scores).groupby(self.folds).indices.values():
            above, through = rankdata(-scores[rows], "min") - 1, rankdata(-scores[rows], "max")
            weights[rows] = np.clip((share * len(rows) - above) / (through - above), 0, 1)
        return float(np.average(self.concerned, weights=weights))


def _weights(chances: np.ndarray, concerned: np.ndarray) -> np.ndarray:
    if concerned.all() or not concerned.any():
        return np.full(MODELS, 1 / MODELS)
    return softmax([_SHARPNESS * roc_auc_score(concerned, each) for each in chances.T])


def _blended(chances: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return logit((chances @ weights).clip(1e-6, 1 - 1e-6))
