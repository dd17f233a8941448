"""Records that stand in more than one of several like tables.

Equal rows are not enough: a student may have the same mark in two terms. Rows within one table are never compared.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.lazy import cached_property
from engine.tables.columns import by_value, is_numeric, numbers
from engine.tables.dates import dates_like
from engine.tables.headers import candidates
from engine.tables.keys import Key, is_incidental
from engine.tables.kinds import KINDS, kind_of
from engine.tables.table import Table
from engine.tables.words import pattern, plain

_NEARLY_ALL = 0.9
_LEAST_RUN = 3
_CHANCE = 1e-5


class Repeats(NamedTuple):
    """For each table, the rows that another one supplies; and how many of all those differ a little from it."""

    rows: list[np.ndarray]
    revised: int


def find_repeats(stack: Table, parts: Sequence[pd.DataFrame]) -> Repeats:
    """`stack` holds the parts one under another. Of two records, the one with more columns or the first is kept."""
    comparison = _Comparison(stack, parts)
    needed = list(range(len(parts)))
    repeats = [np.ones(len(part), dtype=bool) for part in parts]
    for part in sorted(needed, key=lambda part: (parts[part].shape[1], len(parts[part]), -part)):
        if comparison.found_among(part, [other for other in needed if other != part]).all():
            needed.remove(part)
    needed.sort(key=lambda part: -parts[part].shape[1])
    for place, part in enumerate(needed):
        repeats[part] = comparison.found_among(part, needed[:place])
    revised = sum(comparison.revised(part, repeats[part], needed) for part in range(len(parts)))
    return Repeats(repeats, revised)


class _Comparison:
    """Cells become numbers once, and a row becomes one number for each set of columns that is compared."""

    def __init__(self, stack: Table, parts: Sequence[pd.DataFrame]) -> None:
        self.stack, self.parts = stack, parts
        self.starts = np.cumsum([0, *map(len, parts)])
        is_later = pattern("later_time_header").search
        self.keys = {
            str(header): Key(column)
            for header, column in stack.cells.items()
            if not is_incidental(Key(column)) and not is_later(plain(header))
        }
        self.codes = {header: _codes(key) for header, key in self.keys.items()}
        self.measures = {header for header, key in self.keys.items() if _is_measure(key)}
        self._records: dict[tuple[int, tuple[str, ...]], pd.Index] = {}

    @cached_property
    def times(self) -> set[str]:
        dated = (header for header, key in self.keys.items() if dates_like(key.column))
        return {*candidates(self.stack, "time"), *dated}

    @cached_property
    def are_events(self) -> bool:
        return "repeats" in KINDS.get(kind_of(self.stack) or "", {})

    @cached_property
    def _neighbours(self) -> list[set[int]]:
        """For each part, the others that could have one of its rows. Most often there are none."""
        common = tuple(header for header in self.keys if all(header in part for part in self.parts))
        places = range(len(self.parts))
        if not common:
            return [set(places) - {part} for part in places]
        rows = [pd.unique(self._rows(part, common)) for part in places]
        owners = pd.DataFrame({"row": np.concatenate(rows), "part": np.repeat(places, list(map(len, rows)))})
        owners = owners[owners["row"].duplicated(keep=False)]
        has_row = csr_array(
            (np.ones(len(owners), bool), (owners["part"], pd.factorize(owners["row"])[0])),
            (len(places), len(owners) + 1),
        )
        shares_a_row = (has_row @ has_row.T).toarray()
        return [set(np.flatnonzero(shares_a_row[part]).tolist()) - {part} for part in places]

    def found_among(self, part: int, others: Sequence[int]) -> np.ndarray:
        found = np.zeros(len(self.parts[part]), dtype=bool)
        for other in self._neighbours[part].intersection(others):
            found |= self._found_in(part, other)
        return found

    def revised(self, part: int, repeats: np.ndarray, needed: Sequence[int]) -> int:
        """How many of a part's repeats have no exact copy."""
        for other in self._neighbours[part].intersection(needed):
            shared = self._shared(part, other)
            repeats = repeats & ~np.isin(self._rows(part, shared), self._rows(other, shared))
        return int(repeats.sum())

    def _found_in(self, part: int, other: int) -> np.ndarray:
        shared = self._shared(part, other)
        equal = self._equal(part, other, shared)
        if not equal.any():
            return equal
        times = tuple(header for header in shared if header in self.times)
        if not (times and self.are_events) and (key := self._key(part, other, shared)):
            same_key = self._equal(part, other, key)
            return same_key & (equal.sum() >= _NEARLY_ALL * same_key.sum())
        ours, theirs = self._rows(part, shared), self._rows(other, shared)
        if equal.sum() == min(len(ours), len(theirs)) and _distinct_share(ours[equal]) > 0.5:
            return equal
        # Where times are only days, one thing may happen twice at a time. An overlap then has the whole day twice.
        are_exact = min(_distinct_share(ours), _distinct_share(theirs)) > 0.99
        if times and (are_exact or equal.sum() >= _NEARLY_ALL * self._equal(part, other, times).sum()):
            return equal
        place = np.arange(len(ours))
        return (place < _run(theirs, ours)) | (place >= len(ours) - _run(ours, theirs))

    def _shared(self, part: int, other: int) -> tuple[str, ...]:
        return tuple(header for header in self.keys if header in self.parts[part] and header in self.parts[other])

    def _key(self, part: int, other: int, shared: tuple[str, ...]) -> tuple[str, ...]:
        """What says which record a row is: an id, or else all but the measures, as a student and a course do."""
        named = sorted(
            (each for each in shared if self.keys[each].is_named), key=lambda each: self.keys[each].is_in_words
        )
        options: list[tuple[str, ...]] = [(header,) for header in named]
        if named and self.measures.intersection(shared):
            options.append(tuple(header for header in shared if header not in self.measures))
        for key in options:
            if all(_distinct_share(self._rows(each, key)) >= _NEARLY_ALL for each in (part, other)):
                return key
        return ()

    def _rows(self, part: int, headers: tuple[str, ...]) -> np.ndarray:
        rows = slice(*self.starts[part : part + 2])
        columns = pd.DataFrame({header: self.codes[header][rows] for header in headers})
        return pd.util.hash_pandas_object(columns, index=False).to_numpy()

    def _equal(self, part: int, other: int, headers: tuple[str, ...]) -> np.ndarray:
        """Which rows of a part the other has. A row that it has once stands for only one of ours."""
        if not headers:
            return np.zeros(len(self.parts[part]), dtype=bool)
        return self._numbered(other, headers).get_indexer(self._numbered(part, headers)) >= 0

    def _numbered(self, part: int, headers: tuple[str, ...]) -> pd.Index:
        if (part, headers) not in self._records:
            rows = pd.Series(self._rows(part, headers))
            self._records[part, headers] = pd.Index(rows + rows.groupby(rows, sort=False).cumcount().astype("uint64"))
        return self._records[part, headers]


def _distinct_share(rows: np.ndarray) -> float:
    return len(pd.unique(rows)) / len(rows)


def _is_measure(key: Key) -> bool:
    return not key.identifies and is_numeric(key.column, share=0.5)


def _codes(key: Key) -> np.ndarray:
    """72.50 in one file is 72.5 in another, and the id 007 is 7."""
    if key.is_named:
        return key.loose_codes
    if not _is_measure(key):
        return pd.factorize(key.column)[0]
    return pd.factorize(by_value(key.column, lambda cells: numbers(cells).astype(object).fillna(cells)))[0]


def _run(first: np.ndarray, second: np.ndarray) -> int:
    """How many rows both end the first table and start the second, if that is more than chance."""
    if np.array_equal(first, second):
        return len(first)
    starts = np.arange(max(0, len(first) - len(second)), len(first) - _LEAST_RUN + 1)
    for step in range(min(_LEAST_RUN, len(second))):
        starts = starts[first[starts + step] == second[step]]
    lengths = (len(first) - start for start in starts[:100] if (first[start:] == second[: len(first) - start]).all())
    length = next(lengths, 0)
    rows = pd.Series(np.concatenate([first, second[length:]]))
    # A row that is seen once is rarer than its share suggests.
    chances = (rows.value_counts() - 0.8) / len(rows)
    return length if chances[second[:length]].prod() < _CHANCE else 0
