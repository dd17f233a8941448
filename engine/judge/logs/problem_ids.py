"""A problem's id, which may take a second column: every contest has a problem A."""

import pandas as pd

from engine.judge.logs.contents import header_called, share_like
from engine.tables import Reading, Table
from engine.tables.columns import id_text, ids, is_numeric, spread_sample
from engine.tables.headers import candidates
from engine.tables.systems import system_of
from engine.tables.words import plain
from engine.wording import quoted, say


def problems_in(table: Table, reading: Reading) -> pd.Categorical:
    """A problem's id is as written, unless it takes a second column to tell problems apart."""
    system, header = system_of(table), reading.columns["problem"]
    column, prefix = table.cells[header], None
    if plain(header) == plain(system.get("columns", {}).get("problem", "")):
        prefix = header_called(table, system.get("prefix"))
        if suffix := header_called(table, system.get("suffix")):
            column = id_text(column) + id_text(table.cells[suffix])
    prefix = prefix or _numbered_within(table, column, reading)
    if prefix and table.cells[prefix].nunique() > 1:
        column = id_text(table.cells[prefix]).fillna("") + "/" + id_text(column)
        reading.notes.append(say("Problems are told apart by {columns} together.", columns=quoted([prefix, header])))
    return ids(column.rename(header))


def _numbered_within(table: Table, problems: pd.Series, reading: Reading) -> str | None:
    """The column of judges or contests, if several of them have a problem 1000, or a problem A."""
    scopes = candidates(table, "problem_judge", reading.columns.values())[:1]
    sample = spread_sample(problems)
    is_a_key = is_numeric(sample) and plain(problems.name).endswith("id")
    if not is_a_key and share_like(sample, "local_problem") > 0.9:
        scopes += candidates(table, "problem_set", reading.columns.values())[:1]
        if table.origin and not is_numeric(sample) and _parts_start_anew(table, problems, reading.columns["user"]):
            scopes.append(table.origin)
    return next((scope for scope in scopes if table.cells[scope].groupby(problems).nunique().max() > 1), None)


def _parts_start_anew(table: Table, problems: pd.Series, user: str) -> bool:
    """Students meet problem A again in each contest's file, and seldom on each page of one contest."""
    parts = table.cells[table.origin].groupby([table.cells[user], problems]).nunique()
    return bool((parts > 1).mean() > 0.4)
