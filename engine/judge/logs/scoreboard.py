"""A scoreboard: a row for each student and a column for each problem."""

from collections.abc import Collection
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from engine.errors import InputError, Question, blamed_on
from engine.judge.logs.cells import clock_seconds, kinds_of, scored, stated_attempts
from engine.judge.logs.contents import spare_columns
from engine.judge.logs.entries import PROMPTS, Entries, users_in
from engine.tables import Reading, Table
from engine.tables.columns import ids, numbers, out_of, spread_sample, text
from engine.tables.dates import dates_like, times
from engine.tables.headers import candidates, column_choices, find_column
from engine.tables.kinds import kind_of, refusal
from engine.tables.roles import recognise
from engine.tables.words import names_things, pattern, plain
from engine.wording import say, say_count

CELLS = {
    "solved": say("a time or a tick"),
    "tried": say("failed attempts"),
    "best": say("the top number"),
    "lower": say("a lower number"),
    "zero": say("0"),
    "other": say("anything else"),
}
_MEANINGS = {"solved": True, "tried": False, "zero": False}


def problem_columns(table: Table) -> list[str]:
    """The columns of a table that looks like a scoreboard; none if it does not. It asks if the table may be one."""
    users = candidates(table, "user")
    if not users or candidates(table, "problem") or kind_of(table) not in (None, "marks"):
        return []
    if any(table.cells[users[0]].iloc[part].duplicated().mean() > 0.3 for part in table.parts):
        return []
    headers = [header for header in spare_columns(table, users) if not _is_total(header)]
    kinds = {header: kinds_of(spread_sample(table.cells[header])).dropna() for header in headers}
    fitting = [header for header in headers if (kinds[header] == "other").sum() <= len(kinds[header]) / 10]
    named = [header for header in fitting if _names_a_problem(header)]
    marked = [header for header in fitting if kinds[header].isin(["solved", "tried"]).any()]
    if marked and len(table.cells) > 2 and all(out_of(table.cells[header]) for header in marked):
        return []  # "8 / 10" is a mark, not eight attempts in ten minutes
    if len(named) >= 2 and len(set(marked) - set(named)) <= len(named) / 2:
        # A few columns of bare numbers among many others are more likely a test's marks.
        return named if marked or len(named) > len(headers) / 2 else []
    is_board = len(marked) > max(2, len(headers) / 2)
    if not is_board and len(fitting) > 3 and len(table.cells) > 10 and table.cells[users[0]].is_unique:
        message = say(
            "{table} has a row for each student. If it is a scoreboard, choose its problems.", table=table.name
        )
        raise refusal(table, "log", message, replace(_question(table), likeliest=fitting))
    return [header for header in fitting if header in (*marked, *named)] if is_board else []


def _question(table: Table) -> Question:
    return Question("problem_columns", say("Columns that are problems"), column_choices(table), several=True)


def _is_total(header: str) -> bool:
    return not _names_a_problem(header) and bool(
        pattern("board_total").fullmatch(plain(header)) or names_things(header)
    )


def _problem_name(header: str) -> str:
    return pattern("board_statistics").sub("", header) or header


def _names_a_problem(header: str) -> bool:
    forms = product((header, _problem_name(header)), ("problem_cell", "problem_like"))
    return any(pattern(name).fullmatch(form) for form, name in forms)


def read_scoreboard(
    table: Table, user: str | None, chosen: Collection[str], date_order: str | None
) -> tuple[Entries, dict[str, bool]]:
    """Each filled cell is an entry, whose verdict is one of `CELLS`; and which of those are known to be solves."""
    reading = recognise(table, {"user": user}, ("user",), prompts=PROMPTS)
    headers = _chosen_headers(table, chosen, reading)
    cells = pd.concat([text(table.cells[header]) for header in headers], ignore_index=True).rename(headers[0])
    columns, rows = np.divmod(np.arange(len(cells)), len(table.cells))
    kinds = scored(cells, kinds_of(cells), columns)
    meanings = _MEANINGS | _by_totals(table, kinds, rows, reading)
    users = users_in(table, reading.columns["user"])
    contests = _contests(table, users)
    names = _problem_ids(table, headers, contests.any())
    stamps = _times(cells.where(kinds.notna()), columns, contests[rows], date_order, reading)

    # A student with no filled cell keeps one entry, so as to get a list.
    is_filled = kinds.notna().to_numpy()
    kept = np.flatnonzero(is_filled | ((columns == 0) & (np.bincount(rows, is_filled) == 0)[rows]))
    kept = kept[np.argsort(users.codes[rows[kept]], kind="stable")]  # so that the board's own order plays no part
    reading.rows += len(kept) - len(table.cells)
    reading.notes.append(say("The file is a scoreboard, so each attempt that a cell states counts as a row."))
    problems = ids(names.where(is_filled).iloc[kept])
    verdicts = pd.Categorical(kinds.iloc[kept])
    attempts = stated_attempts(cells.iloc[kept])
    entries = Entries(users[rows[kept]], problems, stamps[kept], verdicts, np.arange(len(kept)), reading, attempts)
    return entries, meanings


def _chosen_headers(table: Table, chosen: Collection[str], reading: Reading) -> list[str]:
    with blamed_on("problem_columns"):
        headers = list(dict.fromkeys(find_column(table, name) for name in chosen))
        if not headers or reading.columns["user"] in headers:
            raise InputError(say("Choose at least one column of problems, other than that of the students."))
    summary = say_count("scoreboard of {count} problem", "scoreboard of {count} problems", len(headers))
    reading.decide(_question(table), headers, summary)
    return headers


def _problem_ids(table: Table, headers: list[str], by_contest: bool | np.bool_) -> pd.Series:
    """For each cell, its header without the counts that follow it, unless it is those that tell headers apart."""
    short = [_problem_name(header) for header in headers]
    names = pd.Series(np.repeat(short if len(set(short)) == len(short) else headers, len(table.cells)), dtype="str")
    if not by_contest:
        return names
    boards = np.tile(table.cells[table.origin], len(headers))
    return names.mask(names.str.fullmatch(pattern("local_problem").pattern), boards + "/" + names)


def _by_totals(table: Table, kinds: pd.Series, rows: np.ndarray, reading: Reading) -> dict[str, bool]:
    """A column that counts each row's solves tells whether numbers are points or minutes, and checks the reading."""
    header = next((header for header in table.cells if pattern("board_solved").fullmatch(plain(header))), None)
    if header is None:
        return {}
    stated = numbers(table.cells[header])

    def differing(*solved: str) -> int:
        return int((stated.notna() & (stated != np.bincount(rows, kinds.isin(["solved", *solved])))).sum())

    if stated.any() and not differing("best"):
        return {"best": True, "lower": False}
    if stated.any() and not differing("best", "lower"):
        return {"best": True, "lower": True}
    if (kinds == "solved").any() and differing():
        note = say_count(
            "In {count} row the solves that were read differ from the column {column}.",
            "In {count:,} rows the solves that were read differ from the column {column}.",
            differing(),
            column=header,
        )
        reading.notes.append(note)
    return {}


def _contests(table: Table, users: pd.Categorical) -> np.ndarray:
    """Each row's contest. Boards of the same students are different contests, each with a problem A of its own."""
    contests = np.zeros(len(users), int)
    if len(users.categories) < 0.8 * len(users):
        for number, part in enumerate(table.parts):
            contests[part] = number
    return contests


def _times(
    cells: pd.Series, columns: np.ndarray, contests: np.ndarray, date_order: str | None, reading: Reading
) -> np.ndarray:
    if dates_like(cells.where(cells.str.len() > 7)):
        return times(cells.where(cells.str.len() > 7), date_order).to_numpy()
    if date_order is not None:
        raise InputError(say("date_order cannot apply, for the scoreboard has no dates."), culprit=("date_order",))
    minutes = cells.str.extract(pattern("board_minute")).astype(float).max(axis=1)
    seconds = clock_seconds(cells).fillna(60 * minutes)
    if seconds.isna().all():
        reading.notes.append(say("The scoreboard has no times, so solves are taken in the order of its columns."))
        seconds = pd.Series(columns)
    return (seconds.fillna(0) + contests * (seconds.max() + 1)).to_numpy(np.int64)
