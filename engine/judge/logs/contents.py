"""Telling a log's columns by what they hold, where the headers do not tell."""

from collections.abc import Collection, Mapping
from itertools import chain

import pandas as pd

from engine.judge.logs.verdicts import meaning
from engine.tables import Table
from engine.tables.columns import id_text, is_numeric, spread_sample
from engine.tables.dates import dates_like, times
from engine.tables.headers import candidates
from engine.tables.words import pattern

_MOST_VERDICTS = 40


def share_like(column: pd.Series, name: str) -> float:
    """The share of the filled cells that match a pattern of the vocabulary."""
    cells = id_text(spread_sample(column)).dropna()
    return sum(pattern(name).fullmatch(cell) is not None for cell in cells) / max(len(cells), 1)


def header_called(table: Table, name: str | None) -> str | None:
    return next((header for header in table.cells if name and header.casefold() == name.casefold()), None)


def spare_columns(table: Table, taken: Collection[str | None]) -> list[str]:
    return [header for header in table.cells if header not in (*taken, table.origin)]


def verdict_column(table: Table) -> str | None:
    """The column that is full of words such as "AC" and "Wrong Answer", whatever its header.

    Failing that, it is the first so headed that varies: a status of "finished" beside a score says nothing.
    """
    ids = [*candidates(table, "user")[:1], *candidates(table, "problem")[:1]]
    named = candidates(table, "verdict")
    worded = (header for header in dict.fromkeys(named + spare_columns(table, ids)) if _holds_verdicts(table, header))
    varied = (header for header in named if spread_sample(table.cells[header]).nunique() > 1)
    return next(chain(worded, varied), None)


def _holds_verdicts(table: Table, header: str) -> bool:
    column = table.cells[header]
    if column.dtype.kind in "Mmiuf":
        return False
    counts = spread_sample(column).value_counts()
    counts = counts[counts > 0]
    if not 0 < len(counts) <= _MOST_VERDICTS or max(len(str(each)) for each in counts.index) > 60:
        return False
    strict, loose = ([meaning(str(each), loosely) for each in counts.index] for loosely in (False, True))
    is_known = [each is not None for each in loose]
    if True in strict:
        return counts[is_known].sum() > counts.sum() / 20
    # Under another header, "Success" beside "Error" may be about compiling.
    return True in loose and strict.count(False) > int(table.has_header)


def columns_by_content(table: Table, given: Mapping[str, str | None]) -> tuple[dict[str, str], dict[str, str]]:
    """The columns that the cells leave no doubt about, and the likeliest for the student and the problem."""
    taken = {role: header for role, header in given.items() if header}
    sure: dict[str, str] = {}
    timed = [header for header in spare_columns(table, taken.values()) if _holds_instants(table.cells[header])]
    if timed and "time" not in taken:
        sure["time"] = timed[0]
    spare = [header for header in spare_columns(table, [*taken.values(), *timed]) if _may_hold_ids(table.cells[header])]
    for role, cells in (("user", "person_cell"), ("problem", "problem_cell")):
        fitting = [header for header in spare if share_like(table.cells[header], cells) > 0.8]
        if role not in taken and len(fitting) == 1:
            sure[role] = fitting[0]
            spare.remove(fitting[0])
    open_roles = [role for role in ("user", "problem") if role not in taken and role not in sure]
    if len(open_roles) == len(spare) == 1:
        sure[open_roles[0]] = spare.pop()
    return sure, _likeliest(table, spare, open_roles)


def _likeliest(table: Table, spare: list[str], roles: list[str]) -> dict[str, str]:
    """Problems have short codes, and students are many."""
    likeliest = {}
    if spare and "problem" in roles:
        likeliest["problem"] = max(
            spare,
            key=lambda header: [share_like(table.cells[header], name) for name in ("problem_number", "problem_like")],
        )
    if others := [header for header in spare if header not in likeliest.values()]:
        likeliest["user"] = max(others, key=lambda header: table.cells[header].nunique())
    return likeliest


def _holds_instants(column: pd.Series) -> bool:
    """Dates, or seconds since 1970. Those seldom repeat, unlike student numbers of the same length."""
    sample = spread_sample(column)
    if dates_like(sample):
        return True
    is_long = is_numeric(sample) and id_text(sample).str.len().min() >= 10
    return is_long and column.nunique() > 0.8 * len(column) and times(sample).dtype.kind == "M"


def _may_hold_ids(column: pd.Series) -> bool:
    """Students and problems come again, unlike the numbers of submissions."""
    is_serial = len(column) > (10 if is_numeric(column) else 100) and column.is_unique
    return bool(column.notna().mean() > 0.9) and not is_serial and share_like(column, "language_cell") < 0.9
