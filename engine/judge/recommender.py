"""Full lists from the default method, for any students and whatever problems are allowed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.judge.background import Background, with_background
from engine.judge.model import fit_model
from engine.judge.names import find_problems
from engine.judge.reasons import reasons
from engine.judge.signals import first_steps
from engine.judge.submissions import Log
from engine.judge.traits import usual
from engine.lazy import cached_property
from engine.progress import Progress, portion, silent
from engine.ranking.blend import Blend, in_blocks
from engine.ranking.histories import Histories
from engine.ranking.tables import LIST_LENGTH, list_table
from engine.ranking.top import Lists, empty_lists, stacked, top_of
from engine.wording import say

Weigh: TypeAlias = Callable[[pd.Index], np.ndarray]
"""Gives some students a factor for each of `Recommender.problems`: a row each, or one for all. 0 rules one out."""

_BLOCK = 500
_CANDIDATE, _RUNNER_UP, _FILLER = 1e-6, 1e-9, 1e-12
"""The least score in each tier. A tier lies wholly below the one before, so a longer list only grows at its end."""


@dataclass(frozen=True, eq=False)
class Recommender:
    """The default method, fitted on one log. A list is short only when no allowed problem is left."""

    solves: Histories
    background: Background
    blend: Blend

    @property
    def problems(self) -> pd.Index:
        """Every problem that can be listed, including those that nobody has solved."""
        return self.solves.items

    def for_everyone(self, k: int = LIST_LENGTH.default, progress: Progress = silent) -> pd.DataFrame:
        return self._table(self.solves, k, None, progress)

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
        """A list for somebody who is not in the log, and has just solved these problems, given by id or title."""
        ids = find_problems(solved, self.problems, self.background.problems.facts.get("title"))
        queries = self.solves.newcomer(self.problems.get_indexer(pd.Index(ids, dtype="str")))
        return self._table(queries, k, weigh, silent).drop(columns="user")

    def _table(self, queries: Histories, k: int, weigh: Weigh | None, progress: Progress) -> pd.DataFrame:
        LIST_LENGTH.check("k", k)
        blocks = in_blocks(queries, portion(progress, 0, 0.9), say("Choosing recommendations"), _BLOCK)
        lists = stacked([empty_lists(0, k), *(self._lists(block, k, weigh) for block in blocks)])
        progress(0.9, say("Counting the evidence for each recommendation"))
        why = reasons(self.solves, self.background, queries, lists)
        return list_table(queries, lists, "user", "problem").assign(reason=why)

    def _lists(self, queries: Histories, k: int, weigh: Weigh | None) -> Lists:
        """Most lists are filled by the blend's candidates. Only the others take a score for every problem."""
        given = np.atleast_2d(weigh(queries.users) if weigh else 1)
        factors = np.broadcast_to(given, (len(queries.users), len(self.problems)))
        candidates = self.blend.chances(queries).tocoo()
        candidates.data = (candidates.data + _CANDIDATE) * factors[candidates.coords]
        lists = top_of(candidates.tocsr(), k)
        open_rows = np.flatnonzero((lists.scores[:, -1] <= _CANDIDATE * given.max(axis=1)) | (queries.lengths == 0))
        if len(open_rows):
            scores = self._every_score(queries.take(open_rows)) * factors[open_rows]
            lists.items[open_rows], lists.scores[open_rows] = top_of(csr_array(scores), k)
        return lists

    def _every_score(self, queries: Histories) -> np.ndarray:
        """The candidates; then all that a signal lists; then the rest, the much solved and like-rated first."""
        scores = _FILLER + _RUNNER_UP / 2 * self._plausibility(queries)
        runners_up, candidates = self.blend.chances(queries, self.blend.recipe.depth), self.blend.chances(queries)
        scores[runners_up.tocoo().coords] = _RUNNER_UP + _CANDIDATE / 2 * runners_up.data
        scores[candidates.tocoo().coords] = _CANDIDATE + candidates.data
        scores[np.ix_(queries.lengths == 0, self._first_steps > 0)] = (
            _CANDIDATE + self._first_steps[self._first_steps > 0]
        )
        scores[queries.owners, queries.events] = 0
        return scores

    def _plausibility(self, queries: Histories) -> np.ndarray:
        """From 0 to 1. A student with no rated solve is taken to stand at the lowest rating."""
        share = (self.solves.popularity + 1) / (len(self.solves.users) + 1)
        if not self.background.problems.has_levels:
            return np.tile(share, (len(queries.users), 1))
        ratings = self.background.problems.levels
        levels = np.nan_to_num(usual(ratings, queries), nan=np.nanmin(ratings))
        return share * np.exp(-2 * np.nan_to_num(np.abs(ratings - levels[:, None]), nan=2))

    @cached_property
    def _first_steps(self) -> np.ndarray:
        return first_steps(self.solves)


def fit(log: Log, progress: Progress = silent) -> Recommender:
    solves, background = with_background(log)
    return Recommender(solves, background, fit_model(solves, background, progress))
