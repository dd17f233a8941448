"""Which column plays which role, and the account of what was understood and set aside."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.tables.account import Reading, Reason
from engine.tables.columns import by_value, id_text, is_numeric, spread_sample, text
from engine.tables.dates import dates_like, times
from engine.tables.reading import Table
from engine.tables.words import ROLE_HEADERS, SYSTEMS, plain
from engine.wording import quoted

_KINDS = {
    "problems": ("a submission log", ("user", "problem")),
    "readers": ("a list of loans", ("reader", "book")),
    "swarm": ("a signed network", ("source", "target")),
    "exams": ("a table of marks", ("score",)),
}
_OTHER_TIMES = re.compile("due|return|renew|birth|publi|expir|run|exec|还|還|出版|出生|运行|耗时")


def system_of(table: Table) -> dict[str, Any]:
    """The known system whose headers the table has; empty if there is none."""
    headers = {plain(header) for header in table.cells}
    return next((system for system in SYSTEMS if headers >= set(map(plain, system["headers"]))), {})


def find_column(table: Table, name: str) -> str:
    """The header that a user means, in any case or spacing."""
    headers = list(table.cells.columns)
    matches = [name] if name in headers else [header for header in headers if plain(header) == plain(name)]
    if not matches:
        raise InputError(f"There is no column {quoted([name])} in {table.name}. It has {quoted(headers)}.")
    return matches[0]


def candidates(table: Table, role: str, taken: Collection[str] = ()) -> list[str]:
    """The columns that a role's headers point to, likeliest first, without empty ones."""
    words = ROLE_HEADERS[role]
    ranked = []
    for header in table.cells:
        # "User (id)", "2、学号" and "submission.user" all name a role.
        unadorned = re.sub(r"^\d+\s*[、.]|[(（\[].*", "", header)
        forms = [
            plain(header),
            plain(unadorned),
            plain(header.rpartition(".")[2]),
            plain(header.partition(".")[0]),
        ]
        ranks = [(loose > 0, words.index(form), loose) for loose, form in enumerate(forms) if form in words]
        if ranks and header not in taken and table.cells[header].notna().any():
            ranked.append((min(ranks), header))
    return [header for _, header in sorted(ranked, key=lambda pair: pair[0])]


def recognise(table: Table, named: Mapping[str, str | None], required: Collection[str] = ()) -> Reading:
    """Give each role a column. In `named`, None asks for recognition and "" says there is none."""
    system = system_of(table)
    columns = {role: find_column(table, name) for role, name in named.items() if name}
    for role in (role for role, name in named.items() if name is None):
        # Where no id is given, the title is both the book and its label.
        taken = [header for other, header in columns.items() if {role, other} != {"book", "title"}]
        if role in system.get("columns", {}):
            found = [find_column(table, system["columns"][role])]
        else:
            found = _time_columns(table, taken) if role == "time" else candidates(table, role, taken)
        if found:
            columns[role] = found[0]
    if missing := [role for role in required if role not in columns]:
        raise _missing_role(table, missing[0], required)
    if len({columns[role] for role in required}) < len(required):
        raise InputError(f"One column cannot be both the {' and the '.join(required)}. Choose another.")
    rows = len(table.cells) + sum(table.unused.values())
    return Reading(rows, columns, system.get("name"), unused=Counter(table.unused))


def _time_columns(table: Table, taken: Collection[str]) -> list[str]:
    """Dates win over numbers, for a column called "time" is often the run time."""
    named = candidates(table, "time", taken)
    if len(named) + len(taken) == table.cells.shape[1] and len(named) <= 1:
        return named
    others = [name for name in table.cells if name not in (*named, *taken) and not _OTHER_TIMES.search(plain(name))]
    dated = [name for name in named if _holds_instants(table.cells[name])]
    dated = dated or [name for name in others if dates_like(table.cells[name])]
    measures_run = any(plain(name).startswith(("memory", "内存")) for name in table.cells)
    return dated or [name for name in named if not (measures_run and plain(name) in ("time", "时间"))]


def _holds_instants(column: pd.Series) -> bool:
    sample = spread_sample(column)
    return dates_like(sample) or (is_numeric(sample, share=0.8) and times(sample).dtype.kind == "M")


def looks_like(table: Table, among: Collection[str]) -> str:
    """A sentence that names the page on which a file belongs, if its headers tell."""
    for page, (kind, roles) in _KINDS.items():
        if page in among and all(candidates(table, role) for role in roles):
            return f" It looks like {kind}, for the {page.title()} page."
    return ""


def _missing_role(table: Table, role: str, required: Collection[str]) -> InputError:
    here = [page for page, (_, roles) in _KINDS.items() if roles[0] in required]
    elsewhere = [] if looks_like(table, here) else list(_KINDS)
    return InputError(
        f"No {role} column was found in {table.name}, which has {quoted(table.cells.columns)}."
        f"{looks_like(table, elsewhere)} Choose the {role} column, or use another file."
    )


def real_records(table: Table, reading: Reading) -> np.ndarray:
    """A mask without the rows that the table's system is known to add: test runs, returns and such."""
    system = system_of(table)
    headers = {plain(header): header for header in table.cells}
    kept = np.ones(len(table.cells), dtype=bool)
    for action in ("keep", "drop"):
        for rule in system.get(action, []):
            if header := headers.get(plain(rule["column"])):
                listed = matches(table.cells[header], rule["values"])
                kept = reading.exclude(
                    kept, listed if action == "drop" else ~listed, Reason(rule["column"], rule["reason"])
                )
    return kept


def matches(column: pd.Series, words: Collection[object]) -> np.ndarray:
    """Which cells are one of the words, in any case or spacing."""
    wanted = {code_word(word) for word in words}
    return by_value(column, lambda values: id_text(values).map(code_word)).isin(wanted).to_numpy()


def code_word(value: object) -> str:
    """Like `plain`, but a number keeps its sign and point: verdict -1 is not verdict 1."""
    written = str(value).strip()
    return written if re.fullmatch(r"-?[\d.]+", written) else plain(written) or written


def event_times(table: Table, reading: Reading, date_order: str | None) -> pd.Series:
    """When each row happened; the row's number if the file does not say."""
    if "time" not in reading.columns:
        reading.notes.append("There is no time column, so the rows are taken in file order.")
        return pd.Series(np.arange(len(table.cells)))
    stamps = times(table.cells[reading.columns["time"]], date_order)
    clocks = candidates(table, "clock", reading.columns.values()) if stamps.dtype.kind == "M" else []
    for header in clocks:
        is_clock = text(spread_sample(table.cells[header])).str.fullmatch(r"(?i)\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?")
        if is_clock.mean() > 0.9 and stamps.dt.normalize().equals(stamps):
            midnight = pd.Timestamp("2000-01-01")
            clock = times(f"{midnight.date()} " + text(table.cells[header])) - midnight
            stamps += clock.fillna(pd.Timedelta(0))
            break
    if undated := stamps.isna().sum():
        reading.notes.append(f"{undated:,} rows have no readable time, and are taken as the oldest.")
    return stamps
