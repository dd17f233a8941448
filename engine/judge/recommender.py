"""The default recommender, and a true reason for each recommendation."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias, cast

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.errors import InputError
from engine.judge.signals import RECIPE, first_steps
from engine.judge.submissions import Log, Submissions, read_submissions
from engine.progress import Progress, portion, silent, tracked
from engine.ranking.blend import Blend, fit_blend
from engine.ranking.histories import Histories
from engine.ranking.sequences import count_pairs
from engine.ranking.signals import Linked, one_hot
from engine.ranking.tables import LIST_LENGTH, list_table, say_each
from engine.ranking.top import Lists, empty_lists, top_products
from engine.wording import quoted, say

Weigh: TypeAlias = Callable[[pd.Index], np.ndarray]
"""Gives some students a factor for each of `Recommender.problems`: a row each, or one for all. 0 rules one out."""
_BLOCK = 250


@dataclass(frozen=True, eq=False)
class Recommender:
    """The blend, fitted on one log."""

    solves: Histories
    blend: Blend

    @property
    def problems(self) -> pd.Index:
        """Every problem that can be listed, including those that nobody has solved."""
        return self.solves.items

    def for_everyone(self, k: int = LIST_LENGTH.default, progress: Progress = silent) -> pd.DataFrame:
        return self.for_students(self.solves.users, k, progress=progress)

    def for_students(
        self,
        users: Iterable[str],
        k: int = LIST_LENGTH.default,
        weigh: Weigh | None = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Lists in the order of `users`. Somebody who is not in the log gets what beginners start with."""
        return self._table(self.solves.named(pd.Index(list(users), dtype="str").unique()), k, weigh, progress)

    def for_newcomer(
        self, solved: Iterable[str], k: int = LIST_LENGTH.default, weigh: Weigh | None = None
    ) -> pd.DataFrame:
        """A list for somebody who is not in the log, and has solved these problems in this order."""
        names = pd.Index([str(name) for name in solved], dtype="str").unique()
        problems = self.problems.get_indexer(names)
        if (problems < 0).any():
            unknown = quoted(names[problems < 0])
            raise InputError(say("Nobody in the log has solved {problems}. Check the ids.", problems=unknown))
        return self._table(self.solves.newcomer(problems), k, weigh, silent).drop(columns="user")

    def _table(self, queries: Histories, k: int, weigh: Weigh | None, progress: Progress) -> pd.DataFrame:
        LIST_LENGTH.check("k", k)
        lists, everybody = empty_lists(len(queries.users), k), np.arange(len(queries.users))
        for first in tracked(everybody[::_BLOCK], portion(progress, 0, 0.9), say("Choosing recommendations")):
            rows = everybody[first : first + _BLOCK]
            lists.items[rows], lists.scores[rows] = self._lists(queries.take(rows), k, weigh)
        progress(0.9, say("Counting the evidence for each recommendation"))
        return list_table(queries, lists, "user", "problem").assign(reason=self._reasons(queries, lists))

    def _lists(self, queries: Histories, k: int, weigh: Weigh | None) -> Lists:
        scores, beginners = self.blend.chances(queries, k).toarray(), queries.lengths == 0
        scores[beginners] = first_steps(self.solves)(queries.take(np.flatnonzero(beginners)), k).to_matrix(
            len(self.problems)
        ).toarray() / len(self.solves.users)
        scores += 1e-9 * (self.solves.popularity + 1) / len(self.solves.users)
        scores[queries.owners, queries.events] = 0
        if weigh:
            scores *= weigh(queries.users)
        return top_products(one_hot(np.arange(len(scores)), len(scores)), csr_array(scores), k)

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
    read = log if isinstance(log, Submissions | Histories) else read_submissions(log)
    if isinstance(read, Histories):
        solves = read
    else:
        solves = read.histories
        solves = replace(solves, items=solves.items.append(read.problems.index.difference(solves.items)))
    return Recommender(solves, fit_blend(RECIPE, solves, progress))


def recommend(log: Log, k: int = LIST_LENGTH.default, progress: Progress = silent) -> pd.DataFrame:
    """Each student's `k` next problems: user, rank, problem, score and reason. It needs no settings."""
    LIST_LENGTH.check("k", k)
    return fit(log, portion(progress, 0, 0.4)).for_everyone(k, portion(progress, 0.4, 1))
