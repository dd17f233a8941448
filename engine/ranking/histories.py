"""Who met which item, in order."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.lazy import cached_property


class Runs(NamedTuple):
    """Ragged rows for compiled loops: row `r` is `values[starts[r]:starts[r + 1]]`."""

    starts: np.ndarray
    values: np.ndarray


def starts_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def oldest_first(times: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The kept rows in order of time. Equal times keep file order, and unknown times come first."""
    rows = np.flatnonzero(kept)
    # As an integer, NaT is the smallest there is.
    key = times.view(np.int64) if times.dtype.kind == "M" else np.nan_to_num(times, nan=-np.inf)
    return rows[np.argsort(key[rows], kind="stable")]


@dataclass(frozen=True, eq=False)
class Histories:
    """Each user's first meeting with each item, oldest first.

    Events are stored user by user. `moments` gives each event's place in the whole log.
    """

    users: pd.Index
    items: pd.Index
    starts: np.ndarray
    events: np.ndarray
    times: np.ndarray
    moments: np.ndarray

    @classmethod
    def from_log(cls, users: pd.Categorical, items: pd.Categorical, times: np.ndarray) -> Self:
        """From a log that is already oldest first. A user with no event gets an empty history."""
        pairs = users.codes.astype(np.int64) * len(items.categories) + items.codes
        first = np.flatnonzero(~pd.Index(pairs).duplicated())
        moments = np.argsort(users.codes[first], kind="stable")
        rows = first[moments]
        lengths = np.bincount(users.codes[first], minlength=len(users.categories))
        used = np.bincount(items.codes, minlength=len(items.categories)) > 0
        events = (np.cumsum(used, dtype=np.int32) - 1)[items.codes[rows]]
        return cls(users.categories, items.categories[used], starts_of(lengths), events, times[rows], moments)

    @property
    def runs(self) -> Runs:
        return Runs(self.starts, self.events)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @cached_property
    def owners(self) -> np.ndarray:
        """The user of each event."""
        return np.repeat(np.arange(len(self.users), dtype=np.int32), self.lengths)

    @property
    def ages(self) -> np.ndarray:
        """For each event, how many later ones its user has."""
        return self.starts[1:][self.owners] - 1 - np.arange(len(self.events))

    @cached_property
    def popularity(self) -> np.ndarray:
        """How many users met each item."""
        return np.bincount(self.events, minlength=len(self.items))

    @cached_property
    def occurrences(self) -> Runs:
        """For each item, the positions of its events, oldest first."""
        by_moment = np.argsort(self.moments)
        narrow = self.events[by_moment].astype(np.min_scalar_type(len(self.items)))  # sorts by radix
        return Runs(starts_of(self.popularity), by_moment[np.argsort(narrow, kind="stable")].astype(np.int32))

    @property
    def debuts(self) -> np.ndarray:
        """Each item's first moment; the last of the log for one that nobody met."""
        starts, positions = self.occurrences
        first = self.moments[positions[np.minimum(starts[:-1], len(positions) - 1)]]
        return np.where(self.popularity > 0, first, self.moments.max())

    @property
    def last_moments(self) -> np.ndarray:
        """Each user's latest moment; -1 for one with no history."""
        return np.where(self.lengths > 0, np.append(self.moments, -1)[self.starts[1:] - 1], -1)

    def of(self, user: int | np.integer) -> slice:
        return slice(self.starts[user], self.starts[user + 1])

    def where(self, kept: np.ndarray) -> Self:
        """Only the events in a mask."""
        return self._part(self.users, np.diff(starts_of(kept)[self.starts]), kept)

    def take(self, users: np.ndarray) -> Self:
        """Only these users."""
        lengths = self.lengths[users]
        offsets = np.repeat(self.starts[users] - starts_of(lengths)[:-1], lengths)
        return self._part(self.users[users], lengths, offsets + np.arange(len(offsets)))

    def named(self, users: pd.Index) -> Self:
        """These users, in this order. One who is not here has no history."""
        places = self.users.get_indexer(users)
        known = self.take(places[places >= 0])
        return replace(known, users=users, starts=starts_of(np.append(self.lengths, 0)[places]))

    def among(self, items: pd.Index) -> Self:
        """The same events, numbered within a longer list of items."""
        return replace(self, items=items, events=items.get_indexer(self.items).astype(np.int32)[self.events])

    def newcomer(self, items: np.ndarray) -> Self:
        """The history of somebody who has just met these items."""
        now = np.full(len(items), self.moments.max(initial=0))
        return type(self)(pd.Index([""]), self.items, np.array([0, len(items)]), items.astype(np.int32), now, now)

    def matrix(self, weights: np.ndarray | None = None) -> csr_array:
        """Users by items, with a weight for each event. Events of weight 0 are left out."""
        data = np.ones(len(self.events), np.float32) if weights is None else weights.astype(np.float32)
        kept = data > 0
        shape = len(self.users), len(self.items)
        return csr_array((data[kept], self.events[kept], starts_of(kept)[self.starts]), shape=shape)

    def recent(self, decay: float, most: int) -> csr_array:
        """Each user's latest events, the last weighing 1 and each earlier one `decay` times the next."""
        return self.matrix(np.append(decay ** np.arange(most), 0)[np.minimum(self.ages, most)])

    def _part(self, users: pd.Index, lengths: np.ndarray, rows: np.ndarray) -> Self:
        events, times, moments = self.events[rows], self.times[rows], self.moments[rows]
        return replace(self, users=users, starts=starts_of(lengths), events=events, times=times, moments=moments)
