"""The records of one or more files, and how they were read."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from engine.tables.account import Decision, Reason
from engine.wording import say

_UNNAMED = say("the table")


@dataclass(frozen=True, eq=False)
class Table:
    """Cells from a file are text, and blanks are missing."""

    cells: pd.DataFrame
    name: str = _UNNAMED
    """What a message calls it."""
    encoding: str | None = None
    sheet: str | None = None
    """The first sheet that is used, of all the workbook's `sheets`."""
    sheets: tuple[str, ...] = ()
    header_row: int | None = None
    """Counted from 1. It is 0 without a header, and None where the format itself names the columns."""
    unused: dict[Reason, int] = field(default_factory=dict)
    summaries: tuple[Mapping[Hashable, str], ...] = ()
    """The filled cells of the first rows that were set aside as totals or notes. One may give each column's maximum."""
    file: str = "table"
    """The plain name by which options and decisions know it."""
    origin: str | None = None
    """The column that says which file or sheet each row came from, if several were stacked."""
    superseded: pd.DataFrame | None = None
    """The rows that stacking dropped, if another file had some of them with other cells."""
    joined: Mapping[str, str] = field(default_factory=dict)
    """For each column that a joined file or sheet brought, the column on which it was joined."""
    decisions: tuple[Decision, ...] = ()
    notes: tuple[str, ...] = ()
    envelope: tuple[Mapping[str, str], ...] = ()
    """What each JSON reply says beside its records, such as whether there are more pages."""
    graph: bool = False
    """Whether the rows are the edges in a file of a graph format."""
    book: "Book | None" = None
    people: tuple[str, ...] = ()
    """The names of its files or sheets, if each holds one person."""

    @property
    def has_header(self) -> bool:
        return self.header_row != 0

    @property
    def parts(self) -> list[np.ndarray]:
        """The row numbers of each file or sheet that was stacked."""
        if self.origin is None:
            return [np.arange(len(self.cells))]
        codes, labels = pd.factorize(self.cells[self.origin], use_na_sentinel=False)
        return [np.flatnonzero(codes == code) for code in range(len(labels))]


@dataclass(frozen=True, eq=False)
class Book:
    """A workbook's sheets before they are put together, so that this can be done again with other keys.

    `chosen` says that the user picked the `tables`, so that each must be used. `notes` tell of the other sheets.
    `doubts` has, for a sheet whose first record may be a header, the number of that row.
    The sheets named in `apart` are read as further files.
    """

    tables: tuple[Table, ...]
    names: tuple[str, ...]
    chosen: bool
    notes: tuple[str, ...]
    doubts: Mapping[str, int]
    apart: tuple[str, ...] = ()
