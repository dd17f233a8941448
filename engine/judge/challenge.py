"""Easier and harder, measured from what a student would usually be given."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit

from engine.errors import InputError
from engine.judge.rasch import fit_rasch
from engine.judge.submissions import Submissions
from engine.progress import Progress
from engine.tables.columns import text
from engine.tables.words import vocabulary
from engine.wording import say

CHALLENGES = {"easier": say("Easier"), "usual": say("Usual"), "harder": say("Harder")}
_STEP_IN_ODDS = 2
_STEP_IN_DEVIATIONS = 0.25


@dataclass(frozen=True, eq=False)
class Hardness:
    """How hard the problems are, by id, and the `step` that makes one clearly harder than another.

    It rests on failures where there are `levels`, and else on ratings, which order problems but give no chance.
    """

    values: pd.Series
    step: float
    levels: pd.Series | None

    @classmethod
    def of(cls, log: Submissions, progress: Progress) -> Self:
        attempts, model = log.attempts, fit_rasch(log.attempts, progress)
        if len(difficulties := pd.Series(model.difficulties, attempts.problems.categories).dropna()):
            return cls(difficulties, np.log(_STEP_IN_ODDS), pd.Series(model.levels, attempts.users.categories))
        ratings = _as_numbers(log.problems["rating"].dropna()) if "rating" in log.problems else pd.Series()
        if ratings.nunique() < 2:
            message = say(
                "Nothing tells which problems are easier or harder: the log shows none that was left unsolved, and "
                "there are no ratings. Export the failed submissions too, or add a list of problems with ratings."
            )
            raise InputError(message, culprit=("challenge",))
        return cls(ratings, _STEP_IN_DEVIATIONS * ratings.std(), None)

    def meaning(self, challenge: str) -> str:
        if self.levels is None:
            return say("Easier and harder go by ratings, for the log shows no problem that was left unsolved.")
        if challenge == "easier":
            return say(
                "Where the choice allows, each has twice the odds of being solved that the usual list has, or more."
            )
        return say("Where the choice allows, each has half the odds of being solved that the usual list has, or less.")

    def with_chances(self, lists: pd.DataFrame) -> pd.DataFrame:
        """Of solving each listed problem, if they are known. Somebody who has tried nothing counts as average."""
        if self.levels is None:
            return lists
        levels = self.levels.reindex(lists["user"]).fillna(0)
        return lists.assign(chance=expit(levels.to_numpy() - self.values.reindex(lists["problem"]).to_numpy()))

    def usual(self, lists: pd.DataFrame, students: pd.Index) -> pd.Series:
        """The mean on each student's usual list."""
        values = self.values.reindex(lists["problem"])
        return values.groupby(lists["user"].to_numpy()).mean().reindex(students).fillna(self.values.median())

    def band(self, challenge: str, usual: np.ndarray, problems: pd.Index, is_open: np.ndarray, k: int) -> np.ndarray:
        """For each student, the problems a step beyond their `usual`; if too few, the `k` that come nearest."""
        sign = 1 if challenge == "harder" else -1
        beyond = sign * (self.values.reindex(problems).to_numpy() - usual[:, None])
        beyond[~is_open | np.isnan(beyond)] = -np.inf
        place = max(len(problems) - k, 0)
        kth_furthest = np.partition(beyond, place, axis=1)[:, [place]]
        return (beyond >= np.minimum(self.step, kth_furthest)) & np.isfinite(beyond)


def _as_numbers(ratings: pd.Series) -> pd.Series:
    """Words such as "Easy" take their place on the scale that knows most of them."""
    if ratings.dtype.kind in "if":
        return ratings
    scales = [{word: place for place, word in enumerate(scale)} for scale in vocabulary("scales")["ratings"]]
    words = text(ratings).str.casefold().str.replace("−", "-")
    return max((words.map(scale).dropna() for scale in scales), key=len)
