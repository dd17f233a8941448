"""Why a problem is listed: the most telling statement that is true, and that speaks for it.

Every count can be made again from the log. A count of fewer than three students is the last resort.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.judge.background import Background
from engine.judge.catalogue import in_a_sentence
from engine.lazy import cached_property
from engine.ranking.histories import Histories
from engine.ranking.sequences import PairCounts, count_pairs
from engine.ranking.tables import say_each
from engine.ranking.top import Lists
from engine.wording import say

_FEWEST = 3
_MANY = 10
_LARGE_SHARE, _FAIR_SHARE = 0.3, 0.15
_SOURCES = 6
"""A reason may name any of so many of the student's last solves."""
_NEAR = 4
_FIRST_SOLVES = 5
_WEEK = 7
_LAST_SOLVES = 1_000


class _Statement(NamedTuple):
    """For which listed problems it holds, and its words for some of those."""

    holds: np.ndarray
    words: Callable[[np.ndarray], pd.Series | str]


def reasons(solves: Histories, background: Background, queries: Histories, lists: Lists) -> pd.Series:
    """One for each listed problem, in the order of `lists.items[lists.items >= 0]`."""
    rows, ranks = np.nonzero(lists.items >= 0)
    parts, waiting = [pd.Series(dtype="str")], np.ones(len(rows), bool)
    for holds, words in _Listed(solves, background, queries, rows, lists.items[rows, ranks]).statements():
        if len(chosen := np.flatnonzero(holds & waiting)):
            parts.append(pd.Series(words(chosen), range(len(chosen)), "str").set_axis(chosen))
            waiting[chosen] = False
        if not waiting.any():
            break
    return pd.concat(parts).sort_index()


@dataclass(frozen=True, eq=False)
class _Listed:
    """Each of `problems` is listed for the student in that of the `rows` of `queries`."""

    solves: Histories
    background: Background
    queries: Histories
    rows: np.ndarray
    problems: np.ndarray

    def statements(self) -> Iterator[_Statement]:
        """The most telling first. The last always holds."""
        yield self._unfinished()
        yield self._first_step()
        yield self._went_on(_LARGE_SHARE)
        yield self._lately(_MANY)
        yield self._also_solved()
        yield self._went_on(_FAIR_SHARE)
        yield from self._like_a_solve()
        yield self._lately(_FEWEST)
        yield from self._by_itself()

    def _unfinished(self) -> _Statement:
        tried, width = self.background.stumbles.named(self.queries.users), len(self.solves.items)
        holds = np.isin(self.rows * width + self.problems, tried.owners.astype(np.int64) * width + tried.events)
        return _Statement(holds, lambda _: say("Already tried, and not yet solved"))

    def _first_step(self) -> _Statement:
        is_early = self.solves.lengths[self.solves.owners] - self.solves.ages <= _FIRST_SOLVES
        some = self._solvers(is_early)
        return _Statement(
            (self.queries.lengths[self.rows] == 0) & (some >= _FEWEST),
            lambda at: say_each("Among the first five solves of {some} students", some=some[at]),
        )

    def _went_on(self, share: float) -> _Statement:
        holds, facts = self._best_source(self._pairs.later, share)
        return _Statement(
            holds, lambda at: say_each("{some} of the {all} students who solved {source} went on to this", **facts(at))
        )

    def _also_solved(self) -> _Statement:
        holds, facts = self._best_source(self._pairs.later + self._pairs.earlier, _LARGE_SHARE)
        return _Statement(
            holds, lambda at: say_each("{some} of the {all} students who solved {source} also solved this", **facts(at))
        )

    def _best_source(self, counts: np.ndarray, share: float) -> tuple[np.ndarray, Callable[[np.ndarray], dict]]:
        """Of the sources with enough students and that share, the best; a share of few counts for less."""
        solvers = self.solves.popularity[self._sources]
        is_enough = (counts >= _FEWEST) & (counts >= share * solvers)
        best = np.arange(len(counts)), np.argmax(is_enough * counts / (solvers + _MANY), axis=1)
        some, of, source = counts[best], solvers[best], self._sources[best]
        return is_enough[best], lambda at: {"some": some[at], "all": of[at], "source": self._names(source[at])}

    def _lately(self, fewest: int) -> _Statement:
        solves, clock = self.solves, self.background.clock
        if clock.has_days:
            some = self._solvers(clock.days(solves.times) > self.background.last_day - _WEEK)
            return _Statement(
                some >= fewest, lambda at: say_each("Solved by {some} students in the log's last 7 days", some=some[at])
            )
        count = min(_LAST_SOLVES, len(solves.events) // 5)
        is_last = solves.moments > solves.moments.max() - count
        # Where most of them share a time, as on a scoreboard without any, none came last.
        some = self._solvers(is_last & (len(np.unique(solves.times[is_last])) > count / 2))
        return _Statement(
            some >= fewest,
            lambda at: say_each(
                "Solved by {some} students in the log's last {count} solves",
                some=some[at],
                count=np.full(len(at), count),
            ),
        )

    def _like_a_solve(self) -> Iterator[_Statement]:
        """What the problem has in common with one of the student's last solves."""
        known, problems, sources = self.background.problems, self.problems[:, None], self._sources
        steps, places = known.levels[problems] - known.levels[sources], np.argsort(known.numbering)
        ratings = pd.factorize(known.ratings)[0]
        is_level = (ratings[problems] == ratings[sources]) & (ratings[problems] >= 0)
        ahead = places[problems] - places[sources]
        is_akin, is_near = self._topics >= 0, np.abs(ahead) <= _NEAR
        yield self._like(
            is_akin & (steps > 0) & (steps <= 1),
            lambda facts: say_each(
                "Same topic as {source} ({topic}), and a step up from {theirs} to {rating}", **facts
            ),
        )
        yield self._like(
            is_akin & is_level,
            lambda facts: say_each("Same topic ({topic}) and rating ({rating}) as {source}", **facts),
        )
        yield self._like(is_near & (ahead > 0), lambda facts: say_each("Numbered just after {source}", **facts))
        yield self._like(is_level, lambda facts: say_each("Same rating as {source} ({rating})", **facts))
        yield self._like(is_akin, lambda facts: say_each("Same topic as {source} ({topic})", **facts))
        yield self._like(is_near, lambda facts: say_each("Numbered just before {source}", **facts))

    def _like(self, holds: np.ndarray, words: Callable[[dict], pd.Series]) -> _Statement:
        """It names the latest source for which it holds."""
        known, holds = self.background.problems, holds & (self._sources >= 0)
        ratings = known.ratings.astype("str").str.removesuffix(".0").to_numpy()

        def facts(at: np.ndarray) -> dict:
            latest = at, np.argmax(holds[at], axis=1)
            source, topics = self._sources[latest], np.append(known.topic_names, "")[self._topics[latest]]
            rated = {"rating": ratings[self.problems[at]], "theirs": ratings[source]}
            return {"source": self._names(source), "topic": topics, **rated}

        return _Statement(holds.any(axis=1), lambda at: words(facts(at)))

    def _by_itself(self) -> Iterator[_Statement]:
        known = self.background.problems
        some, topics = self.solves.popularity[self.problems], known.shared_topics(self.problems, self.problems)
        yield _Statement(some >= _FEWEST, lambda at: say_each("Solved by {some} students so far", some=some[at]))
        yield _Statement(topics >= 0, lambda at: say_each("Practice in {topic}", topic=known.topic_names[topics[at]]))
        yield _Statement(some == 2, lambda _: say("Solved by 2 students so far"))
        yield _Statement(some == 1, lambda _: say("Solved by 1 student so far"))
        yield _Statement(some == 0, lambda _: say("Nobody in the log has solved this yet"))

    def _names(self, problems: np.ndarray) -> pd.Index:
        distinct, places = np.unique(problems, return_inverse=True)
        facts = self.background.problems.facts
        return pd.Index([in_a_sentence(facts, each) for each in facts.index[distinct]], dtype="str")[places]

    def _solvers(self, counted: np.ndarray) -> np.ndarray:
        """How many of the solves in a mask are of each listed problem."""
        return np.bincount(self.solves.events[counted], minlength=len(self.solves.items))[self.problems]

    @cached_property
    def _sources(self) -> np.ndarray:
        """For each listed problem, its student's last solves, latest first; -1 where there are no more."""
        places = self.queries.starts[1:, None] - 1 - np.arange(_SOURCES)
        return np.append(self.queries.events, -1)[np.where(places >= self.queries.starts[:-1, None], places, -1)][
            self.rows
        ]

    @cached_property
    def _pairs(self) -> PairCounts:
        rows, columns = np.nonzero(self._sources >= 0)
        counts = np.zeros((2, *self._sources.shape), int)
        counts[:, rows, columns] = count_pairs(self.solves, self._sources[rows, columns], self.problems[rows])
        return PairCounts(*counts)

    @cached_property
    def _topics(self) -> np.ndarray:
        return np.column_stack(
            [self.background.problems.shared_topics(self.problems, each) for each in self._sources.T]
        )
