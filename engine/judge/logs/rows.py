"""A log with a row for each submission, and what each known judge adds to it."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError, blamed_on
from engine.judge.logs.cells import clock_seconds
from engine.judge.logs.contents import columns_by_content, header_called, share_like, spare_columns, verdict_column
from engine.judge.logs.entries import PROMPTS, Entries, users_in
from engine.judge.logs.problem_ids import problems_in
from engine.judge.logs.verdicts import change_between_attempts, some_end_attempts, verdicts_in
from engine.ranking.order import forwards
from engine.tables import Reading, Table
from engine.tables.columns import id_text, numbers, spread_sample
from engine.tables.headers import candidates, find_column
from engine.tables.roles import event_times, recognise
from engine.tables.systems import real_records, system_of
from engine.tables.words import pattern, plain, stock_message, words
from engine.wording import quoted, say, say_count

_MOST_CODES = 15
_SUMMARIES = {
    "user": lambda header: say("students in {column}", column=quoted([header])),
    "problem": lambda header: say("problems in {column}", column=quoted([header])),
}


def read_rows(table: Table, named: Mapping[str, str | None], date_order: str | None, order: str | None) -> Entries:
    """`named` has the header that the user gave for each role: None to recognise it, and "" if there is none."""
    system = system_of(table)
    reading = _recognised(table, named, system)
    users, problems = users_in(table, reading.columns["user"]), problems_in(table, reading)
    kept = real_records(table, reading)
    times = _times(table, reading, date_order)
    rows = forwards(table, times, reading, order)
    if "time" not in reading.columns:
        times = np.argsort(rows)
    entries = Entries(users, problems, times, None, rows[kept[rows]], reading)
    reading.notes += _missing_pages(table)
    if "verdict" in reading.columns:
        return entries._replace(verdicts=verdicts_in(table.cells[reading.columns["verdict"]]))
    question = next(each.question for each in reading.decisions if each.question.option == "verdict")
    if named["verdict"] is None:
        if "without_verdict" in system:
            raise InputError(stock_message(system["without_verdict"]))
        if header := _hidden_verdicts(table, entries):
            message = say("No header names the verdicts, but one column may hold them. Choose their column, or none.")
            raise InputError(message, replace(question, likeliest=header))
    reading.decide(question, "", say("every row is a solve"))
    reading.notes.append(say("There is no verdict column, so every row is taken as a solve."))
    return entries


def _recognised(table: Table, named: Mapping[str, str | None], system: Mapping[str, Any]) -> Reading:
    given = {}
    for role, name in named.items():
        with blamed_on(role):
            given[role] = name and find_column(table, name)
    found = {}
    if given["verdict"] is None and "verdict" not in system.get("columns", {}):
        found["verdict"] = verdict_column(table)
    if (header := header_called(table, system.get("time_in"))) and _holds_object_ids(table.cells[header]):
        found["time"] = header
    likeliest: dict[str, str] = {}
    by_header = {role: next(iter(candidates(table, role)), None) for role in ("user", "problem")}
    if not all(given[role] or header for role, header in by_header.items()):
        known = {role: given[role] or found.get(role) or by_header.get(role) for role in named}
        sure, likeliest = columns_by_content(table, known)
        # Headers that name neither students nor problems may head any kind of table, so there it asks.
        found, likeliest = (found, likeliest | sure) if table.has_header else (found | sure, likeliest)
    if table.people and table.origin:
        likeliest["user"] = table.origin
    summaries = {} if table.has_header else _SUMMARIES
    required = ("user", "problem")
    return recognise(table, named, required, prompts=PROMPTS, summaries=summaries, likeliest=likeliest, found=found)


def partial_scores(table: Table, entries: Entries, is_accepted: np.ndarray) -> np.ndarray:
    """The rows that a judge calls accepted although they passed only some of the tests."""
    if not (names := system_of(table).get("full_score")):
        return np.zeros(len(is_accepted), bool)
    earned, possible = (numbers(table.cells[find_column(table, name)]).to_numpy() for name in names)
    is_partial = is_accepted & (earned < possible)
    if count := int(np.count_nonzero(is_partial[entries.rows])):
        entries.reading.notes.append(
            say_count(
                "{count} accepted submission has only part of the score, and is no solve.",
                "{count:,} accepted submissions have only part of the score, and are no solves.",
                count,
            )
        )
    return is_partial


def _holds_object_ids(column: pd.Series) -> bool:
    return column.dtype == "str" and share_like(column, "object_id") == 1


def _times(table: Table, reading: Reading, date_order: str | None) -> np.ndarray:
    if "time" in reading.columns and date_order is None:
        column = table.cells[reading.columns["time"]]
        if _holds_object_ids(column):
            # MongoDB's ids start with the second at which they were made, and a rejudge does not move that.
            digits = id_text(column).str.extract(pattern("object_id"))[0]
            seconds = digits.map(lambda each: int(each, 16), na_action="ignore")
            return pd.to_datetime(seconds, unit="s").to_numpy("datetime64[us]")
        if column.dtype == "str" and share_like(column, "board_clock") > 0.95:
            return clock_seconds(id_text(column)).to_numpy()
    return event_times(table, reading, date_order).to_numpy()


def _hidden_verdicts(table: Table, entries: Entries) -> str | None:
    """A column of a few codes that behave like verdicts, or else one whose header hints at them."""
    spare = spare_columns(table, entries.reading.columns.values())
    codes = {header: spread_sample(table.cells[header]).nunique() for header in spare}
    coded = {
        header: entries._replace(verdicts=verdicts_in(table.cells[header]))
        for header in spare
        if 1 < codes[header] <= _MOST_CODES and share_like(table.cells[header], "language_cell") < 0.5
    }
    suspects = chain(
        (header for header in coded if some_end_attempts(coded[header])),
        (header for header in spare if codes[header] > 1 and pattern("verdict_hint").search(plain(header))),
        (header for header in coded if change_between_attempts(coded[header])),
    )
    return next(suspects, None)


def _missing_pages(table: Table) -> list[str]:
    """What the judge's replies say of submissions that are not in them."""

    def told(name: str) -> list[str]:
        return [value.lower() for reply in table.envelope for key, value in reply.items() if plain(key) in words(name)]

    pages, totals = ({int(each) for each in told(name) if each.isdecimal()} for name in ("reply_page", "reply_total"))
    has_no_end = set(told("reply_has_more")) == {"true"}
    rows = len(table.cells) + sum(table.unused.values())
    if has_no_end or len(pages) < max(pages, default=0) or rows < min(totals, default=0):
        return [say("The judge says that more pages of submissions exist. Add them, or some solves will be missing.")]
    return []
