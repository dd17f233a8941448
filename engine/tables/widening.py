"""Tables about the same people or things, side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import limits
from engine.tables.account import Reason
from engine.tables.columns import is_numeric
from engine.tables.grouping import agree
from engine.tables.joins import Join
from engine.tables.keys import Key
from engine.tables.layout import unique_names
from engine.tables.stacking import repeat_note
from engine.tables.strings import as_series, trimmed
from engine.tables.table import Table
from engine.tables.words import plain
from engine.wording import say, say_count


class Brought(NamedTuple):
    """A column that a joined table brought, and the column of ours on which that was joined."""

    cells: pd.Series
    label: str
    subject: str | None
    key: str


def widened(
    table: Table, join: Join, label: str, subject: str | None, brought: list[Brought]
) -> tuple[Table, list[Brought]]:
    """Our table with the people that only theirs has, and the new columns, which are not yet part of it.

    `brought` are the columns from earlier joins.
    """
    is_one_each = join.ours in table.cells and Key(table.cells[join.ours]).uniqueness > 0.9
    has_same_rows = is_one_each and len(join.strangers) <= len(table.cells)
    extra = join.strangers if has_same_rows and not len(join.repeated) else join.strangers[:0]
    cells = table.cells.reindex(range(len(table.cells) + len(extra)))
    theirs = replace(join, rows=np.append(join.rows, extra)).cells
    if len(extra):
        keys = join.table.cells[join.theirs].iloc[extra]
        cells[join.ours] = pd.concat([table.cells[join.ours], keys], ignore_index=True)
    ours = {plain(header): header for header in cells}
    new = []
    for header, column in theirs.items():
        same = ours.get(plain(header))
        if same and agree(cells[same], column):
            cells[same] = _filled(cells[same], column)
        elif not Key(join.table.cells[header]).numbers_rows and not _is_copy(column, cells, brought):
            new.append(Brought(column, label, subject, join.ours))
    if not new and not len(extra):
        return replace(table, notes=(*table.notes, repeat_note(join.table))), []
    again = Reason("repeated-key", say("earlier rows of a joined table for the same key"))
    keys = Key(join.table.cells[join.theirs])
    unused = Counter(table.unused) + Counter(join.table.unused)
    unused += Counter({again: int(keys.column.count()) - len(keys.values) if has_same_rows else 0})
    notes = (*table.notes, *join.table.notes, _joined_note(join, len(extra)), *join.notes)
    return replace(table, cells=cells, unused=dict(unused), notes=notes), new


def _filled(ours: pd.Series, theirs: pd.Series) -> pd.Series:
    """A DataFrame's columns may be of any type, and two types meet as text."""
    if ours.dtype != theirs.dtype or ours.dtype == "category":
        ours, theirs = (as_series(trimmed(column), column) for column in (ours, theirs))
    return ours.fillna(theirs)


def _is_copy(column: pd.Series, cells: pd.DataFrame, brought: list[Brought]) -> bool:
    """A sheet of all subjects has each subject's marks under another header."""
    if column.nunique() <= 5 or not is_numeric(column, share=0.5):
        return False
    top = column.dropna().index[:200]
    others = [*(other for _, other in cells.items()), *(each.cells for each in brought)]
    known = (other.reindex(top) for other in others)
    return any(other.notna().all() and agree(other, column[top]) for other in known)


def _joined_note(join: Join, extra: int) -> str:
    matched = int(np.count_nonzero(join.rows >= 0))
    counts = {"table": join.table.name, "matched": matched, "rows": len(join.rows)}
    if not extra:
        return say("Joined: {table}, which has a row for {matched:,} of {rows:,} rows.", **counts)
    return say_count(
        "Joined: {table}, which has a row for {matched:,} of {rows:,} rows, and adds {count} row.",
        "Joined: {table}, which has a row for {matched:,} of {rows:,} rows, and adds {count:,} rows.",
        extra,
        **counts,
    )


def with_keys(table: Table, brought: Sequence[Brought]) -> Table:
    """The table with those of the brought columns on which more could be joined."""
    keys = {
        each.cells.name: each.cells for each in brought if each.cells.name not in table.cells and Key(each.cells).roles
    }
    return replace(table, cells=table.cells.assign(**keys))


def with_columns(table: Table, subject: str | None, brought: Sequence[Brought]) -> Table:
    """Add the columns. Headers that would be the same say which subject, sheet or file they are from."""
    if not brought:
        return table
    limits.CELLS.check(len(table.cells) * (table.cells.shape[1] + len(brought)))
    theirs = Counter(plain(each.cells.name) for each in brought)
    uses = theirs + Counter(map(plain, table.cells))
    ours = [f"{subject} {header}" if subject and theirs[plain(header)] else header for header in table.cells]
    new = [_qualified(each) if uses[plain(each.cells.name)] > 1 else each.cells.name for each in brought]
    names = unique_names([*ours, *new])
    cells = pd.concat([table.cells, *(each.cells for each in brought)], axis="columns").set_axis(names, axis="columns")
    if table.origin:
        cells = cells[[*cells.columns.drop(table.origin), table.origin]]
    joined = {name: each.key for name, each in zip(names[len(ours) :], brought, strict=True)}
    return replace(table, cells=cells, joined={**table.joined, **joined})


def _qualified(column: Brought) -> str:
    header = column.cells.name
    return f"{column.subject} {header}" if column.subject else f"{header} ({column.label})"
