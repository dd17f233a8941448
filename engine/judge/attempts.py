"""Every submission of a log, failed ones too, as compact arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from engine.judge.clock import Clock, Until
from engine.lazy import cached_property
from engine.ranking.histories import Histories, oldest_first


@dataclass(frozen=True, eq=False)
class Attempts:
    """An entry for each submission, oldest first. The categories of `users` include those who submitted nothing.

    It `lacks_failures` if it was made from solves that were parted from their log's failed attempts.
    """

    users: pd.Categorical
    problems: pd.Categorical
    times: np.ndarray
    verdicts: pd.Categorical
    accepted: np.ndarray
    clock: Clock
    lacks_failures: bool = False

    def __len__(self) -> int:
        return len(self.times)

    @classmethod
    def together(cls, parts: Sequence[Self], students: pd.Index) -> Self:
        """Several logs as one, in which a submission that they share comes once."""
        if len(parts) == 1:
            return replace(parts[0], users=parts[0].users.set_categories(students))
        tables = [pd.DataFrame({name: getattr(part, name) for name in _ARRAYS}) for part in parts]
        numbered = [table.assign(repeat=table.groupby(_ARRAYS, dropna=False).cumcount()) for table in tables]
        rows = pd.concat(numbered).drop_duplicates()
        users = pd.Categorical(rows["users"].astype("str"), students)
        problems, verdicts = (pd.Categorical(rows[name].astype("str")) for name in ("problems", "verdicts"))
        whole = cls(users, problems, rows["times"].to_numpy(), verdicts, rows["accepted"].to_numpy(), parts[0].clock)
        whole = replace(whole, lacks_failures=any(part.lacks_failures for part in parts))
        return whole.take(oldest_first(whole.times, np.ones(len(whole), bool)))

    def take(self, rows: np.ndarray | slice) -> Self:
        return replace(self, **{name: getattr(self, name)[rows] for name in _ARRAYS})

    def until(self, until: Until) -> Self:
        """The log as it stood at the end of that day. Rows with no time count as the oldest."""
        if until is None:
            return self
        return self.take(slice(len(self) - np.count_nonzero(self.clock.is_later(self.times, until))))

    def of(self, students: pd.Index) -> Self:
        is_theirs = self.users.categories.isin(students)[self.users.codes]
        return self if is_theirs.all() else self.take(is_theirs)

    def first_solves(self) -> Histories:
        return Histories.from_log(self.users[self.accepted], self.problems[self.accepted], self.times[self.accepted])

    @property
    def span(self) -> np.ndarray:
        """The first day and the last."""
        days = self.clock.days(self.times)
        return np.array([np.nanmin(days), np.nanmax(days)])

    @property
    def has_failures(self) -> bool:
        return not self.accepted.all()

    @property
    def has_repeats(self) -> bool:
        return len(self.pairs) < len(self)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row for each student and problem that they tried, in order of their codes `user` and `problem`.

        It has the number of `attempts`, whether it was `solved`, and the entries that came `first` and `last`.
        """
        keys = self.users.codes.astype(np.int64) * len(self.problems.categories) + self.problems.codes
        order = np.argsort(keys, kind="stable").astype(np.int32)
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        sizes = np.diff(starts, append=len(self))
        first = order[starts]
        columns = {
            "user": self.users.codes[first],
            "problem": self.problems.codes[first],
            "attempts": sizes.astype(np.int32),
            "solved": np.logical_or.reduceat(self.accepted[order], starts),
            "first": first,
            "last": order[starts + sizes - 1],
        }
        return pd.DataFrame(columns, copy=False)


_ARRAYS = ["users", "problems", "times", "verdicts", "accepted"]
