"""The evidence that a column of ours and a column of theirs are the same key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from engine.lazy import cached_property
from engine.tables.keys import Key
from engine.tables.words import plain, words

_BARE_IDS, _COPY_IDS = words("bare_ids"), words("copy_ids")


class Trust(IntEnum):
    REFUTED = 0
    """Other columns show that it pairs different records, or that their key does not pick out one."""
    CHANCE = 1
    """Only numbers that any table may have are shared."""
    LIKELY = 2
    """Such numbers, under headers that mean the same."""
    SURE = 3


@dataclass(frozen=True, eq=False)
class Pair:
    """`witnesses` are other columns of ids or names that both tables have. `details` are all their columns."""

    ours: Key
    theirs: Key
    witnesses: Sequence[tuple[Key, Key]]
    details: Sequence[Key]

    @cached_property
    def shared(self) -> int:
        return self.ours.shared(self.theirs)

    @cached_property
    def codes(self) -> tuple[np.ndarray, np.ndarray]:
        return self.ours.codes_with(self.theirs)

    def latest(self, order: np.ndarray | None = None) -> np.ndarray:
        """Their last row for each code, or -1; also for the code -1, which is at the end."""
        ours, theirs = self.codes
        order = np.arange(len(theirs)) if order is None else order
        rows = np.full(max(ours.max(initial=0), theirs.max(initial=0)) + 2, -1)
        rows[theirs[order]] = order
        rows[-1] = -1
        return rows

    @cached_property
    def rows(self) -> np.ndarray:
        return self.latest()[self.codes[0]]

    @cached_property
    def likeness(self) -> int:
        """2 for the same header, 1 for headers that may mean the same, and otherwise 0."""
        ours, theirs = plain(self.ours.header), plain(self.theirs.header)
        if self.ours.numbers_rows or self.theirs.numbers_rows or (ours in _COPY_IDS) != (theirs in _COPY_IDS):
            return 0
        if ours == theirs:
            return 2 if self.ours.is_named or not self.ours.is_serial else 0
        is_spelled_out = bool(ours and theirs) and (ours in theirs or theirs in ours)
        is_bare = bool(_BARE_IDS & {ours, theirs})
        both_named = self.ours.is_named and self.theirs.is_named
        return int(bool(self.ours.roles & self.theirs.roles) or (both_named and (is_spelled_out or is_bare)))

    @cached_property
    def agreement(self) -> bool | None:
        """Whether the joined rows agree in the other ids and names; None if there are none to compare."""
        shares = [
            _share_agreeing(*ours.codes_with(theirs), self.rows)
            for ours, theirs in self.witnesses
            if ours.header != self.ours.header and theirs.header != self.theirs.header and self._hears(ours, theirs)
        ]
        known = [share for share in shares if share is not None]
        return max(known) >= 0.5 if known else None

    def _hears(self, ours: Key, theirs: Key) -> bool:
        """A header alone makes no witness, for a reader's "title" is not a book's: the two must share their values.

        But against mere numbers it counts that the students' names are all different, as those of two classes are.
        """
        if self.theirs.is_serial and "student" in ours.roles & self.ours.roles:
            return True
        return ours.shared(theirs) > min(len(ours.values), len(theirs.values)) / 2

    @cached_property
    def trust(self) -> Trust:
        if self.agreement is False or not (self.theirs.uniqueness > 0.5 or self._describes_one_thing()):
            return Trust.REFUTED
        if self.agreement or not self.theirs.is_serial:
            return Trust.SURE
        if self.likeness == 2 and plain(self.ours.header) not in _BARE_IDS:
            return Trust.SURE
        return Trust.LIKELY if self.likeness else Trust.CHANCE

    def _describes_one_thing(self) -> bool:
        """A key may repeat where its rows say the same, as a title's do in a list of copies."""
        codes = self.codes[1]
        distinct = len(np.unique(codes))
        for detail in self.details:
            if detail.header != self.theirs.header and detail.column.nunique() > 1:
                facts = pd.DataFrame({"key": codes, "detail": detail.column.array}).drop_duplicates()
                if len(facts) <= 1.1 * distinct:
                    return self.likeness > 0
        return False

    @cached_property
    def merit(self) -> float:
        """The values shared, less for unlike headers, and less for names, which two people may share."""
        return self.shared * (0.8 + 0.1 * self.likeness) * (0.6 if self.theirs.is_in_words else 1)

    def is_rivalled_by(self, other: "Pair") -> bool:
        """Whether another pair fits about as well, and would join other rows."""
        if other.trust < self.trust or other.likeness < self.likeness or other.merit < 0.8 * self.merit:
            return False
        shares = [_share_agreeing(*self.codes, other.rows), _share_agreeing(*other.codes, self.rows)]
        return all(share is not None and share < 0.8 for share in shares)


def _share_agreeing(ours: np.ndarray, theirs: np.ndarray, rows: np.ndarray) -> float | None:
    joined = np.append(theirs, -1)[rows]
    known = (ours >= 0) & (joined >= 0)
    return float(np.mean(ours[known] == joined[known])) if known.any() else None


def ranked_pairs(
    ours: Mapping[str, Key], theirs: Mapping[str, Key], our_side: Sequence[Key], their_side: Sequence[Key]
) -> list[Pair]:
    """The pairs of keys that share values, best first. Without a given side, any column that identifies is tried."""
    witnesses = _witnesses(ours, theirs)
    details = list(theirs.values())
    pairs = [
        Pair(first, second, witnesses, details)
        for first in our_side or _possible_keys(ours, theirs)
        for second in their_side or _possible_keys(theirs, ours)
    ]
    is_given = bool(our_side and their_side)
    fitting = [pair for pair in pairs if pair.shared and (is_given or pair.likeness or _is_more_than_a_few(pair))]
    # Ids that are shared by a mere handful must not outrank a key that joins everybody.
    most = max((pair.shared for pair in fitting if pair.trust >= Trust.LIKELY), default=0)
    fitting = [pair for pair in fitting if pair.likeness == 2 or pair.shared >= most / 4]
    return sorted(fitting, key=lambda pair: (-pair.trust, -pair.merit))


def _is_more_than_a_few(pair: Pair) -> bool:
    return pair.shared >= min(len(pair.ours.values), len(pair.theirs.values)) / 5


def _possible_keys(keys: Mapping[str, Key], others: Mapping[str, Key]) -> list[Key]:
    """The columns that identify. Row numbers are tried too, and codes under an id's or a shared header."""
    headers = set(map(plain, others))
    return [
        key
        for key in keys.values()
        if key.identifies or key.numbers_rows or (plain(key.header) in headers | _BARE_IDS and _are_distinct_codes(key))
    ]


def _are_distinct_codes(key: Key) -> bool:
    return key.uniqueness == 1 and bool(key.exact.dropna().str.fullmatch(r"\w+").all())


def _witnesses(ours: Mapping[str, Key], theirs: Mapping[str, Key]) -> list[tuple[Key, Key]]:
    by_name = {plain(header): key for header, key in theirs.items()}
    same = [(key, by_name[plain(header)]) for header, key in ours.items() if plain(header) in by_name]
    return [
        (first, second) for first, second in same if first.identifies and second.identifies and not second.is_serial
    ]
