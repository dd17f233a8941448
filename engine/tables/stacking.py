"""Like tables, one under another."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from engine import limits
from engine.tables.account import Reason
from engine.tables.headers import role_rank
from engine.tables.layout import unique_names
from engine.tables.overlaps import find_repeats
from engine.tables.table import Table
from engine.tables.words import ROLE_HEADERS, plain
from engine.wording import Message, quoted, say, say_count


def own_headers(table: Table) -> list[str]:
    return [header for header in table.cells if header != table.origin]


def same_columns(model: Sequence[str], table: Table) -> dict[str, str]:
    """For each header of a table that has one, the header in the model that means the same."""
    headers = own_headers(table)
    if not table.has_header:
        return dict(zip(headers, model, strict=True)) if len(headers) == len(model) else {}
    same: dict[str, str] = {}
    for form in (str, _spelling, _without_number):
        free = {form(header): header for header in model if header not in same.values()}
        for header in headers:
            if header not in same and form(header) in free:
                same[header] = free.pop(form(header))
    for header, other in zip(headers, model, strict=False):
        if header not in same and other not in same.values() and _are_synonyms(header, other):
            same[header] = other
    return same


def _spelling(header: str) -> str:
    return plain(header) + "%" * ("%" in header)


def _without_number(header: str) -> str:
    """Canvas gives an assignment a new number in each course."""
    return _spelling(re.sub(r"\(\d{3,}\)$", "", header))


def _are_synonyms(first: str, second: str) -> bool:
    """Two marks in one place may be of different tests, so there one header must hold the other."""
    shorter, longer = sorted([first, second], key=len)
    if _spelling(shorter) == _spelling(re.sub(r"[(（].*[)）]$", "", longer)):
        return True
    roles = {role for role in ROLE_HEADERS if role_rank(first, role) and role_rank(second, role)}
    return bool(roles) and ("score" not in roles or plain(first) in plain(second) or plain(second) in plain(first))


def stacked(tables: Sequence[Table], labels: Sequence[str], origin: str) -> tuple[Table, list[Table]]:
    """The tables as one, in which no record counts twice; and those of them that are needed.

    A new column, called `origin`, has the label of each row's table.
    """
    if len(tables) == 1:
        return tables[0], [tables[0]]
    parts, notes = _aligned(tables)
    cells = _concatenated(parts)
    repeats = find_repeats(Table(cells), parts)
    used = [place for place, rows in enumerate(repeats.rows) if not rows.all()]
    needed = [tables[place] for place in used]
    notes += [repeat_note(table) for table in tables if table not in needed]
    if repeats.revised:
        notes.append(_revised_note(repeats.revised))
    superseded = cells[np.concatenate(repeats.rows)] if repeats.revised else None
    if len(needed) == 1:
        return replace(needed[0], notes=(*needed[0].notes, *notes), superseded=superseded), needed

    unused = sum((Counter(table.unused) for table in needed), Counter[Reason]())
    again = Reason("repeated-record", say("records that another file or sheet also has"))
    unused += Counter({again: sum(int(repeats.rows[place].sum()) for place in used)})
    origin = unique_names([*cells.columns, origin])[-1]
    origins = pd.concat([_origins(table, label) for table, label in zip(tables, labels, strict=True)])
    cells = cells[[header for header in cells if any(header in parts[place] for place in used)]]
    cells = cells.assign(**{origin: origins.array})[~np.concatenate(repeats.rows)].reset_index(drop=True)
    names = quoted([labels[place] for place in used], most=50)
    notes.insert(0, say("These are read as one table: {names}.", names=names))
    if partial := [header for header in cells.columns[:-1] if any(header not in parts[place] for place in used)]:
        notes.append(say("Only some of them have {columns}. The others are blank there.", columns=quoted(partial)))
    whole = replace(
        next((table for table in needed if table.has_header), needed[0]),
        cells=cells,
        origin=origin,
        superseded=superseded,
        unused=dict(unused),
        joined={header: key for table in needed for header, key in table.joined.items()},
        notes=(*(note for table in needed for note in table.notes), *notes),
        envelope=tuple(reply for table in needed for reply in table.envelope),
    )
    return whole, needed


def repeat_note(table: Table) -> Message:
    return say("Left out, as it only repeats what the others hold: {table}.", table=table.name)


def _revised_note(count: int) -> Message:
    return say_count(
        "{count} record that is given twice differs between its copies. Only one copy counts.",
        "{count:,} records that are given twice differ between their copies. Only one copy of each counts.",
        count,
    )


def _aligned(tables: Sequence[Table]) -> tuple[list[pd.DataFrame], list[Message]]:
    """Each table's cells under the first spelling of each header, and notes on headers that differ in their words."""
    model = own_headers(next((table for table in tables if table.has_header), tables[0]))
    parts, notes = [], []
    for table in tables:
        headers, same = own_headers(table), same_columns(model, table)
        parts.append(table.cells[headers].set_axis([same.get(header, header) for header in headers], axis="columns"))
        model += [header for header in headers if header not in same]
        notes += [
            say(
                "{header} in {table} is taken as {other}.",
                header=quoted([header]),
                table=table.name,
                other=quoted([other]),
            )
            for header, other in same.items()
            if table.has_header and _without_number(header) != _without_number(other)
        ]
    return parts, notes


def _concatenated(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    rows, columns = sum(map(len, parts)), len({header for part in parts for header in part})
    limits.ROWS.check(rows)
    limits.CELLS.check(rows * columns)
    return pd.concat(parts, ignore_index=True)


def _origins(table: Table, label: str) -> pd.Series:
    if table.origin:
        return f"{label}: " + table.cells[table.origin]
    return pd.Series(label, index=table.cells.index, dtype="str")
