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
from engine.ranking.tables import LIST_LENGTH, list_table, say_each
from engine.ranking.top import Lists
from engine.wording import quoted, say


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
            unknown = quoted(names[problems < 0])
            raise InputError(say("Nobody in the log has solved {problems}. Check the ids.", problems=unknown))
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
        progress(0.9, say("Counting the evidence for each recommendation"))
        return list_table(queries, lists, "user", "problem").assign(reason=self._reasons(queries, lists))

    def _reasons(self, queries: Histories, lists: Lists) -> pd.Series:
        """The most telling statement that holds."""
        solves, listed = self.solves, lists.items >= 0
        problems = lists.items[listed]
        beginner = np.broadcast_to(queries.lengths[:, None] == 0, listed.shape)[listed]
        near = self._sources(queries, lists, "next-id", "previous-id")
        before = self._sources(queries, lists, "sequence", "skipped", "eligible")
        later, earlier = count_pairs(solves, np.maximum(before, 0), problems)

        known = {"some": solves.popularity[problems], "all": np.full(len(problems), len(solves.users))}
        linked = {"all": solves.popularity[before], "source": solves.items[before]}
        went_on = say_each("{some} of the {all} students who solved {source} went on to this", some=later, **linked)
        also = say_each(
            "{some} of the {all} students who solved {source} also solved this", some=later + earlier, **linked
        )
        close = say_each(
            "Solved by {some} of the {all} students, and numbered close to {near}", near=solves.items[near], **known
        )
        first = say_each("Solved by {some} of the {all} students, and often among their first", **known)
        return say_each("Solved by {some} of the {all} students", **known).case_when(
            [
                ((before >= 0) & (later >= earlier / 4), went_on),
                (before >= 0, also),
                (near >= 0, close),
                (beginner, first),
            ]
        )

    def _sources(self, queries: Histories, lists: Lists, *signals: str) -> np.ndarray:
        """For each listed problem, the student's solve that leads to it in the first signal that has one; or -1."""
        listed = lists.items >= 0
        found = np.full(np.count_nonzero(listed), -1)
        for name in signals:
            sources = cast(Linked, self.blend.signals[name]).sources(queries, lists.items)[listed]
            found = np.where(found < 0, sources, found)
        return found


def fit(log: Log, progress: Progress = silent) -> Recommender:
    solves = solves_of(log)
    return Recommender(solves, fit_blend(RECIPE, solves, progress))


def recommend(log: Log, k: int = LIST_LENGTH.default, progress: Progress = silent) -> pd.DataFrame:
    """Each student's `k` next problems: user, rank, problem, score and reason. It needs no settings."""
    LIST_LENGTH.check("k", k)
    return fit(log, portion(progress, 0, 0.4)).for_everyone(k, portion(progress, 0.4, 1))
