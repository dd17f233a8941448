"""The default recommender, and a true reason for each recommendation."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.judge.signals import RECIPE, first_steps
from engine.judge.submissions import Log, solves_of
from engine.progress import Progress, portion, silent
from engine.ranking.blend import Blend, fit_blend
from engine.ranking.histories import Histories
from engine.ranking.sequences import count_pairs
from engine.ranking.signals import Linked
from engine.ranking.tables import LIST_LENGTH, as_text, list_table
from engine.ranking.top import Lists
from engine.wording import quoted


@dataclass(frozen=True, eq=False)
class Recommender:
    """The blend, fitted on one log."""

    solves: Histories
    blend: Blend

    def for_everyone(self, k: int = LIST_LENGTH.default, progress: Progress = silent) -> pd.DataFrame:
        return self._table(self.solves, k, progress)

    def for_newcomer(self, solved: Iterable[str], k: int = LIST_LENGTH.default) -> pd.DataFrame:
        """A list for somebody who is not in the log, and has solved these problems in this order."""
        names = pd.Index([str(name) for name in solved], dtype="str").unique()
        problems = self.solves.items.get_indexer(names)
        if (problems < 0).any():
            raise InputError(f"Nobody in the log has solved {quoted(names[problems < 0])}. Check the ids.")
        return self._table(self.solves.newcomer(problems), k, silent).drop(columns="user")

    def _table(self, queries: Histories, k: int, progress: Progress) -> pd.DataFrame:
        LIST_LENGTH.check("k", k)
        lists = self.blend(queries, k, portion(progress, 0, 0.9))
        if len(beginners := np.flatnonzero(queries.lengths == 0)):
            items, scores = first_steps(self.solves)(queries.take(beginners), k)
            lists.items[beginners], lists.scores[beginners] = (
                items,
                scores / scores.sum(axis=1, keepdims=True),
            )
        progress(0.9, "Counting the evidence for each recommendation")
        return list_table(queries, lists, "user", "problem").assign(reason=self._reasons(queries, lists))

    def _reasons(self, queries: Histories, lists: Lists) -> pd.Series:
        """The most telling statement that holds, each overriding the plainer ones before it."""
        solves, listed = self.solves, lists.items >= 0
        problems = lists.items[listed]
        solvers = as_text(solves.popularity[problems])

        def source(*signals: str) -> np.ndarray:
            found = np.full(len(problems), -1)
            for name in signals:
                sources = cast(Linked, self.blend.signals[name]).sources(queries, lists.items)[listed]
                found = np.where(found < 0, sources, found)
            return found

        reasons = "Solved by " + solvers + f" of the {len(solves.users)} students"
        beginner = np.broadcast_to(queries.lengths[:, None] == 0, listed.shape)[listed]
        reasons = reasons.mask(beginner, reasons + ", and often among their first")
        near = source("next id", "previous id")
        reasons = reasons.mask(near >= 0, reasons + ", and numbered close to " + as_text(solves.items[near]))

        before = source("sequence", "skipped", "those who could")
        later, earlier = count_pairs(solves, np.maximum(before, 0), problems)
        of_those = " of the " + as_text(solves.popularity[before]) + " students who solved "
        of_those += as_text(solves.items[before])
        reasons = reasons.mask(before >= 0, as_text(later + earlier) + of_those + " also solved this")
        return reasons.mask((before >= 0) & (later >= earlier / 4), as_text(later) + of_those + " went on to this")


def fit(log: Log, progress: Progress = silent) -> Recommender:
    solves = solves_of(log)
    return Recommender(solves, fit_blend(RECIPE, solves, progress))


def recommend(log: Log, k: int = LIST_LENGTH.default, progress: Progress = silent) -> pd.DataFrame:
    """Each student's `k` next problems: user, rank, problem, score and reason. It needs no settings."""
    LIST_LENGTH.check("k", k)
    return fit(log, portion(progress, 0, 0.4)).for_everyone(k, portion(progress, 0.4, 1))
