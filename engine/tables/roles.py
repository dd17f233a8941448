"""Which column plays which role."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from types import MappingProxyType

import numpy as np
import pandas as pd

from engine.errors import InputError, Question, blamed_on
from engine.tables.account import Reading
from engine.tables.columns import is_numeric, spread_sample, text
from engine.tables.dates import dates_like, order_question, order_used, times
from engine.tables.headers import candidates, column_choices, find_column
from engine.tables.kinds import KINDS, refusal
from engine.tables.systems import system_of
from engine.tables.table import Table
from engine.tables.words import pattern, plain
from engine.wording import quoted, say, say_count

_NOTHING: Mapping = MappingProxyType({})


def recognise(
    table: Table,
    named: Mapping[str, str | None],
    required: Collection[str] = (),
    *,
    prompts: Mapping[str, str] = _NOTHING,
    summaries: Mapping[str, Callable[[str], str]] = _NOTHING,
    likeliest: Mapping[str, str | None] = _NOTHING,
    found: Mapping[str, str | None] = _NOTHING,
    option: tuple[str, ...] = (),
) -> Reading:
    """Give each role a column. In `named`, None asks for recognition and "" says that there is none.

    A role with a prompt is recorded as a decision, under an option of its own name or nested in `option`.
    `found` holds what the caller has recognised itself. `likeliest` is offered if a required role is missing.
    """
    questions = {role: _question(table, role, prompts.get(role, role), role in required, option) for role in named}
    columns = {}
    for role, name in named.items():
        if name:
            with blamed_on(*questions[role].path):
                columns[role] = find_column(table, name)
    open_roles = [role for role, name in named.items() if name is None]
    columns |= {role: header for role in open_roles if (header := found.get(role)) and header not in columns.values()}
    system = system_of(table)
    for role in open_roles:
        if role not in columns and found.get(role) != "" and (header := _column_for(table, role, system, columns)):
            columns[role] = header
    _check_required(table, columns, {role: questions[role] for role in required}, likeliest)

    reading = Reading(len(table.cells) + sum(table.unused.values()), columns, system.get("name"))
    reading.unused = Counter(table.unused)
    reading.include(table)
    for role in (role for role in named if role in prompts):
        header = columns.get(role, "")
        reading.decide(questions[role], header, summaries[role](header) if header and role in summaries else None)
    return reading


def _question(table: Table, role: str, prompt: str, is_required: bool, option: tuple[str, ...]) -> Question:
    choices = column_choices(table) | ({} if is_required else {"": say("None")})
    keyword, *within = *option, role
    return Question(keyword, prompt, choices, within=tuple(within), file=table.file if option else None)


def _column_for(table: Table, role: str, system: Mapping, columns: Mapping[str, str]) -> str | None:
    # Where no id is given, the title is both the book and its label.
    taken = [header for other, header in columns.items() if {role, other} != {"book", "title"}]
    usual = plain(system.get("columns", {}).get(role, ""))
    headers = [header for header in table.cells if usual and plain(header) == usual and header not in taken]
    headers = headers or (_time_columns(table, taken) if role == "time" else candidates(table, role, taken))
    return headers[0] if headers else None


def _check_required(
    table: Table, columns: Mapping[str, str], questions: Mapping[str, Question], likeliest: Mapping[str, str | None]
) -> None:
    prompts: dict[str, str] = {}
    for role, question in questions.items():
        if role not in columns:
            spare = [header for header in table.cells if header not in (*columns.values(), table.origin)]
            question = replace(question, likeliest=likeliest.get(role) or next(iter(spare), table.origin))
            expected = next((kind for kind, entry in KINDS.items() if entry["roles"][0] in questions), None)
            raise refusal(table, expected, _missing(table, question), question)
        if columns[role] in prompts:
            both = quoted([prompts[columns[role]], question.prompt])
            message = say("One column cannot be both of these: {both}. Choose another.", both=both)
            raise InputError(message, question, question.path)
        prompts[columns[role]] = question.prompt


def _missing(table: Table, question: Question) -> str:
    prompt = quoted([question.prompt])
    if not table.has_header:
        return say("There is no header in {table}. Choose the column for {prompt}.", table=table.name, prompt=prompt)
    return say(
        "No column for {prompt} was found in {table}, which has {headers}. Choose one, or use another file.",
        prompt=prompt,
        table=table.name,
        headers=quoted(table.cells.columns),
    )


def _time_columns(table: Table, taken: Collection[str]) -> list[str]:
    """Dates win over numbers, for a column called "time" is often the run time."""
    named = candidates(table, "time", taken)
    if len(named) + len(taken) == table.cells.shape[1] and len(named) <= 1:
        return named
    if dated := [name for name in named if _holds_instants(table.cells[name])]:
        return dated
    is_other = pattern("other_time_header").search
    others = [name for name in table.cells if name not in (*named, *taken, table.origin) and not is_other(plain(name))]
    if dated := [name for name in others if dates_like(table.cells[name])]:
        # Every event has its own time, but only some have a renewal or a return.
        return sorted(dated, key=lambda name: -round(table.cells[name].notna().mean(), 2))
    measures_run = any(pattern("memory_header").search(plain(name)) for name in table.cells)
    return [name for name in named if not (measures_run and pattern("run_time_header").search(plain(name)))]


def _holds_instants(column: pd.Series) -> bool:
    sample = spread_sample(column)
    return dates_like(sample) or (is_numeric(sample, share=0.8) and times(sample).dtype.kind == "M")


def event_times(table: Table, reading: Reading, date_order: str | None) -> pd.Series:
    """When each row happened; the row's number if the file does not say."""
    if "time" not in reading.columns:
        _decide_order(reading, None, date_order)
        reading.notes.append(say("There is no time column, so the rows are taken in file order."))
        return pd.Series(np.arange(len(table.cells)))
    column = table.cells[reading.columns["time"]]
    stamps = times(column, date_order)
    _decide_order(reading, order_used(column, date_order), date_order)
    clocks = candidates(table, "clock", reading.columns.values()) if stamps.dtype.kind == "M" else []
    for header in clocks:
        is_clock = text(spread_sample(table.cells[header])).str.fullmatch(r"(?i)\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?")
        if is_clock.mean() > 0.9 and stamps.dt.normalize().equals(stamps):
            midnight = pd.Timestamp("2000-01-01")
            clock = times(f"{midnight.date()} " + text(table.cells[header])) - midnight
            stamps += clock.fillna(pd.Timedelta(0))
            break
    if undated := stamps.isna().sum():
        reading.notes.append(
            say_count(
                "{count} row has no readable time, and is taken as the oldest.",
                "{count:,} rows have no readable time, and are taken as the oldest.",
                int(undated),
            )
        )
    return stamps


def _decide_order(reading: Reading, used: str | None, given: str | None) -> None:
    if used:
        reading.decide(order_question(), used)
    elif given:
        message = say("date_order does not apply, for no date is written like 03/04/2024. Leave it out.")
        raise InputError(message, culprit=("date_order",))
