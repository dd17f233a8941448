"""A calibrated risk for each student, learnt from past ones and tested on them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.exams.headline import has_too_few
from engine.exams.records import Records
from engine.exams.risk.backtest import MOST_COLUMNS, Backtest
from engine.exams.risk.ensemble import Ensemble
from engine.exams.risk.signals import Signal, signals_of
from engine.progress import Progress

_MOST_ROWS = 20_000
_TREES = 150
_MOST_LACKING = 0.75


@dataclass(frozen=True, eq=False)
class Evidence:
    """What past students show. There is no `backtest` if they are too few, or there is no column."""

    records: Records
    signals: dict[str, Signal]
    backtest: Backtest | None

    @classmethod
    def of(cls, records: Records, seed: int, progress: Progress) -> Self:
        if has_too_few(records) or not len(records.values.columns):
            return cls(records, {}, None)
        signals = signals_of(records.values, records.concerned)
        return cls(records, signals, Backtest.of(records, _sample(records, seed), seed, progress))

    @property
    def rate(self) -> float:
        """Of results of concern in the whole past class."""
        return float(self.records.concerned.mean())

    @property
    def beats_chance(self) -> bool:
        return self.backtest is not None and self.backtest.beats_chance(bool(self.clear(0.01 / len(self.signals))))

    def clear(self, level: float) -> list[str]:
        """The columns that go with the result more than chance would, at this level."""
        effect = self.records.design_effect(self.records.everyone)
        return [name for name, signal in self.signals.items() if signal.p_value(effect) < level]


def _sample(records: Records, seed: int) -> np.ndarray:
    """All the rows, or those of a part of the students: more would cost time and hardly change a risk."""
    parts = min(-(-len(records.everyone) // _MOST_ROWS), records.students(records.concerned) // 100)
    return next(records.folds(records.everyone, parts, seed))[1] if parts > 1 else records.everyone


class RiskModel:
    """For evidence that beats chance. Students' values must be `aligned` first."""

    def __init__(self, evidence: Evidence, seed: int, progress: Progress) -> None:
        assert evidence.backtest
        self.evidence, self._backtest = evidence, evidence.backtest
        self.columns, records, rows = list(evidence.signals)[:MOST_COLUMNS], evidence.records, evidence.backtest.rows
        past = records.values[self.columns].iloc[rows]
        self._ensemble = Ensemble(past, records.concerned[rows], _TREES, seed, progress)
        self.often_blank = self._ensemble.features.often_blank

    def aligned(self, values: pd.DataFrame) -> pd.DataFrame:
        """The model's columns, with answers coded as the past ones are."""
        answers = self.evidence.records.values[self.columns].select_dtypes("category")
        recoded = {str(name): values[name].cat.set_categories(past.cat.categories) for name, past in answers.items()}
        return values[self.columns].assign(**recoded)

    def risks(self, values: pd.DataFrame, progress: Progress) -> np.ndarray:
        # Rounded, so that students with the same values tie whatever the order of the sums.
        return self._backtest.risks(self._ensemble.chances(values, progress)).round(10)

    def needs(self, values: pd.DataFrame) -> pd.Series:
        """The strongest blank column of each student who lacks most of what tells risk; missing for the others.

        Where past students had blanks too, a blank is something that the model knows about.
        """
        strengths = np.array([self.evidence.signals[name].strength for name in self.columns])
        blank = values.isna().to_numpy()
        lacking = (blank & ~values.columns.isin(self.often_blank)) @ strengths
        strongest = pd.Series(values.columns[blank.argmax(axis=1)], values.index, dtype="str")
        return strongest.where(blank.all(axis=1) | (lacking > _MOST_LACKING * strengths.sum()))
