"""What the recommender knows beside the solves: the problems' titles, ratings and topics, and failed attempts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.judge.attempts import Attempts
from engine.judge.catalogue import problem_ids
from engine.judge.clock import Clock
from engine.judge.submissions import Log, submissions_of
from engine.judge.topics import topics_of
from engine.lazy import cached_property
from engine.ranking.histories import Histories
from engine.ranking.signals import scaled
from engine.ranking.top import top_of

_MOST_GRADES = 40
_DIGITS = 20


@dataclass(frozen=True, eq=False)
class Problems:
    """The problems' facts by id, and as arrays in that order."""

    facts: pd.DataFrame

    @cached_property
    def numbering(self) -> np.ndarray:
        """The problems in order of their ids, with numbers in ids compared as numbers."""
        padded = self.facts.index.str.replace(r"(\d+)", "0" * _DIGITS + r"\1", regex=True)
        return padded.str.replace(rf"0*(\d{{{_DIGITS}}})", r"\1", regex=True).argsort(kind="stable")

    @cached_property
    def ratings(self) -> pd.Series:
        """Numbers, or words such as Easy."""
        return self.facts["rating"] if "rating" in self.facts else pd.Series(np.nan, self.facts.index)

    @cached_property
    def levels(self) -> np.ndarray:
        """Ratings that are numbers, or NaN. The unit, half a standard deviation, means much the same on any judge."""
        if not pd.api.types.is_numeric_dtype(self.ratings):
            return np.full(len(self.facts), np.nan)
        return 2 * self.ratings.to_numpy(float) / (self.ratings.std(ddof=0) or 1)

    @property
    def has_levels(self) -> bool:
        return not np.isnan(self.levels).all()

    @cached_property
    def grades(self) -> np.ndarray:
        """A code for each rating, or for each band where ratings are fine; -1 for none."""
        is_fine = self.has_levels and self.ratings.nunique() > _MOST_GRADES
        return pd.factorize(pd.qcut(self.levels, _MOST_GRADES, duplicates="drop") if is_fine else self.ratings)[0]

    @cached_property
    def topic_names(self) -> pd.Index:
        return pd.Index(topics_of(self.facts), dtype="str").unique().sort_values()

    @cached_property
    def topics(self) -> csr_array:
        """Problems by `topic_names`."""
        topics = topics_of(self.facts)
        places = self.facts.index.get_indexer(topics.index), self.topic_names.get_indexer(pd.Index(topics))
        return csr_array((np.ones(len(topics), np.float32), places), (len(self.facts), len(self.topic_names))).sign()

    def shared_topics(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """For each pair of problems, the rarest topic that both have; or -1."""
        shared = csr_array(self.topics[first].multiply(self.topics[second]))
        return top_of(scaled(shared, columns=1 / self.topics.sum(axis=0)), 1).items[:, 0]


@dataclass(frozen=True, eq=False)
class Background:
    """`stumbles` has each student's first attempts that failed, each at the moment of the next solve in the log."""

    problems: Problems
    stumbles: Histories
    clock: Clock
    last_day: float

    def as_of(self, train: Histories) -> Self:
        """Without the attempts that came after the end of `train`."""
        last = np.argmax(train.moments)
        is_earlier = (self.stumbles.moments <= train.moments[last]) | (self.stumbles.times == train.times[last])
        return replace(
            self, stumbles=self.stumbles.where(is_earlier), last_day=_last_day(self.clock, train.times[[last]])
        )

    def without_attempts(self) -> Self:
        return replace(self, stumbles=_emptied(self.stumbles))


def with_background(log: Log) -> tuple[Histories, Background]:
    """The solves, with every problem that the log or a list of problems names among their items; and the rest."""
    if isinstance(log, Histories):
        clock = Clock("dates" if log.times.dtype.kind == "M" else "order")
        return log, Background(
            Problems(pd.DataFrame(index=log.items)), _emptied(log), clock, _last_day(clock, log.times)
        )
    read = submissions_of(log)
    attempts, ids = read.attempts, problem_ids(read).rename(None)
    stumbles = _stumbles(attempts) if attempts.has_failures else _emptied(read.histories)
    last_day = _last_day(attempts.clock, attempts.times[-1:])
    background = Background(Problems(read.problems.reindex(ids)), stumbles.among(ids), attempts.clock, last_day)
    return read.histories.among(ids), background


def _last_day(clock: Clock, times: np.ndarray) -> float:
    return float(np.fmax.reduce(clock.days(times)))


def _emptied(histories: Histories) -> Histories:
    return histories.where(np.zeros(len(histories.events), bool))


def _stumbles(attempts: Attempts) -> Histories:
    pairs = pd.Index(
        attempts.users.codes.astype(np.int64) * len(attempts.problems.categories) + attempts.problems.codes
    )
    first_solves = np.flatnonzero(attempts.accepted)[~pairs[attempts.accepted].duplicated()]
    rows = np.flatnonzero(~pairs.duplicated() & ~attempts.accepted)
    failed = Histories.from_log(attempts.users[rows], attempts.problems[rows], attempts.times[rows])
    return replace(failed, moments=np.searchsorted(first_solves, rows[failed.moments]))
