"""Cross-validating a grid of the tree's settings."""

from collections.abc import Sequence

import pandas as pd

from engine import limits
from engine.errors import InputError, blamed_on
from engine.exams.modelling import Choice, Trainer
from engine.exams.records import HANDFUL
from engine.progress import Progress
from engine.tree import TreeSettings
from engine.wording import say


def sweep(
    trainer: Trainer, confidences: Sequence[float], min_leaves: Sequence[float], progress: Progress
) -> pd.DataFrame:
    limits.GRID_CELLS.check(len(confidences) * len(min_leaves))
    for option, name, values in (
        ("confidences", "confidence", confidences),
        ("min_leaves", "min_leaf", min_leaves),
    ):
        with blamed_on(option):
            _check_axis(name, values)
    if trainer.records.students(trainer.rows) < HANDFUL:
        raise InputError(say("There are too few students to compare settings on."))
    choices = [Choice(confidence, min_leaf) for min_leaf in min_leaves for confidence in confidences]
    scores, leaves = trainer.cross_validate(trainer.rows, choices, progress)
    return pd.DataFrame(choices).assign(balanced_accuracy=scores, leaves=leaves)


def _check_axis(name: str, values: Sequence[float]) -> None:
    if not len(values):
        raise InputError(say("A sweep needs at least one confidence and one minimum leaf."))
    for value in values:
        TreeSettings.declared()[name].check(name, value)
