"""Columns as keys: whether one tells records apart, and what its sharing values with another can prove."""

import numpy as np
import pandas as pd

from engine.lazy import cached_property
from engine.tables.columns import id_text, is_numeric, numbers, spread_sample, text
from engine.tables.dates import dates_like
from engine.tables.headers import role_rank
from engine.tables.table import Table
from engine.tables.words import KEY_ROLES, NO_ID, names_things, pattern, plain, words

_ROW_NUMBERS = words("row_numbers")


class Key:
    """A column that might be a join key. Each distinct value is worked on once."""

    def __init__(self, column: pd.Series) -> None:
        self.column, self.header = column, str(column.name)

    @cached_property
    def _coded(self) -> tuple[np.ndarray, pd.Series]:
        codes, values = pd.factorize(self.column)
        written = id_text(pd.Series(values))
        return codes, written.mask(written.isin(NO_ID))

    @property
    def exact(self) -> pd.Series:
        return self._coded[1]

    @cached_property
    def loose(self) -> pd.Series:
        """The distinct values without what typing or a spreadsheet changes: case, width, spacing and leading zeros."""
        keys = text(self.exact).str.lower().str.replace(" ", "")
        return keys.str.replace(r"^0+(\d+)$|^(\d{1,3})\.(\d{3})\.(\d{3})$", r"\1\2\3\4", regex=True)

    @property
    def loose_codes(self) -> np.ndarray:
        """A number for each row, the same where the loose values are."""
        return np.append(pd.factorize(self.loose)[0], -1)[self._coded[0]]

    @cached_property
    def values(self) -> pd.Index:
        return pd.Index(self.loose.dropna().unique())

    @cached_property
    def uniqueness(self) -> float:
        """1 if no value is in two rows."""
        return self.exact.nunique() / max(1, self.column.count())

    @cached_property
    def roles(self) -> frozenset[str]:
        return frozenset(role for role in KEY_ROLES if role_rank(self.header, role))

    @cached_property
    def numbers_rows(self) -> bool:
        is_unnamed = self.header in ("#", "column 1")
        return (plain(self.header) in _ROW_NUMBERS and self.is_serial) or (is_unnamed and self._counts_up())

    def _counts_up(self) -> bool:
        return bool((np.diff(numbers(self.column)) == 1).all()) and self.is_serial

    @cached_property
    def is_serial(self) -> bool:
        """Whether the values are numbers that any table may have: small, or a run from near 1."""
        if not is_numeric(self.column, share=0.9):
            return False
        values = numbers(self.exact)
        return bool(values.max() < 1000 or (values.min() <= 1001 and values.max() < 1000 + 20 * len(values)))

    @cached_property
    def is_named(self) -> bool:
        """Whether the header says that it holds ids or names."""
        says_so = self.roles or names_things(self.header) or pattern("run_on_id_header").search(self.header)
        return bool(says_so) and not self.numbers_rows

    @cached_property
    def is_in_words(self) -> bool:
        """Names and titles, which two people or books may share."""
        return bool(text(spread_sample(self.column)).str.contains(r"[\d@]").mean() < 0.5)

    @cached_property
    def identifies(self) -> bool:
        """Whether it holds ids or names, by its header or by the look of its cells."""
        if self.is_named:
            return bool(self.column.notna().any())
        sample = spread_sample(self.column)
        if self.numbers_rows or sample.nunique() <= len(sample) / 2 or dates_like(sample):
            return False
        return not is_numeric(sample, share=0.8) or bool(text(sample).str.fullmatch(r"\d{4,}|0\d+").mean() > 0.9)

    def shared(self, other: "Key") -> int:
        return int(np.count_nonzero(other.values.get_indexer(self.values) >= 0))

    def codes_with(self, theirs: "Key") -> tuple[np.ndarray, np.ndarray]:
        """Both columns as numbers that are equal where the keys are, and -1 for blanks.

        Keys are compared loosely unless that would merge two of ours: one person may type an id in two ways.
        """
        is_safe = len(self.values) == self.exact.nunique()
        first, second = (self.loose, theirs.loose) if is_safe else (self.exact, theirs.exact)
        codes = pd.factorize(pd.concat([first, second]))[0]
        return np.append(codes[: len(first)], -1)[self._coded[0]], np.append(codes[len(first) :], -1)[theirs._coded[0]]


def keys_of(table: Table) -> dict[str, Key]:
    """Every column but the one that says where a row came from."""
    return {str(header): Key(column) for header, column in table.cells.items() if header != table.origin}


def is_incidental(key: Key) -> bool:
    """Row numbers and ranks depend on which other rows are in the table, and say nothing of the record."""
    return key.numbers_rows or bool(pattern("place_header").search(plain(key.header)))
