"""Earlier lists and files of problems, read so that they can be left out."""

from typing import NamedTuple

import pandas as pd

from engine.errors import InputError
from engine.judge.catalogue import problem_ids
from engine.judge.names import Names
from engine.judge.submissions import Submissions
from engine.tables import Reading, Reason, Sources, Table, open_each
from engine.tables.columns import id_text
from engine.tables.headers import candidates
from engine.tables.roles import recognise
from engine.tables.words import plain, words
from engine.wording import say, say_count, together

_PROMPTS = {"user": say("Student"), "problem": say("Problems")}


class Sent(NamedTuple):
    """Each user and problem of earlier lists. The user is missing where a problem is everybody's."""

    pairs: pd.DataFrame
    reading: Reading


def read_sent(source: Sources, log: Submissions, *, user: str | None = None, problem: str | None = None) -> Sent:
    """Read lists as they were downloaded, in either form, and tables of problems that have no students.

    `user` and `problem` name the columns in those files that have them.
    """
    tables = open_each(source)
    named = {"user": user, "problem": problem}
    parts = [_read(table, log, _own_names(named, table, tables)) for table in tables]
    pairs, reading = pd.concat(part.pairs for part in parts).drop_duplicates(), parts[-1].reading
    for part in parts[:-1]:
        reading.rows += part.reading.rows
        reading.unused += part.reading.unused
    reading.headline = _headline(pairs)
    if len(strangers := pd.Index(pairs["user"].dropna()).difference(log.histories.users)):
        reason = Reason("strangers", say("students who are in neither the log nor the roster"))
        reading.people[reason] = tuple(strangers)
    return Sent(pairs, reading)


def _own_names(named: dict[str, str | None], table: Table, tables: list[Table]) -> dict[str, str | None]:
    """Without the columns that only another file has."""
    elsewhere = {header for each in tables for header in each.cells} - set(table.cells)
    return {role: None if header in elsewhere else header for role, header in named.items()}


def _read(table: Table, log: Submissions, named: dict[str, str | None]) -> Sent:
    lists = [header for header in table.cells if plain(header) in words("sent_problems")]
    # In a list of problems, "name" is the title.
    users = [header for header in candidates(table, "user") if lists or plain(header) not in words("listed_title")]
    only = list(table.cells) if table.cells.shape[1] == 1 else []
    found = {"user": next(iter(users), ""), "problem": next(iter(lists + only), None)}
    reading = recognise(table, named, ["problem"], prompts=_PROMPTS, found=found)

    problems, students = Names(problem_ids(log), log.problems.get("title")), Names(log.histories.users)
    rows = pd.DataFrame({role: id_text(table.cells[header]) for role, header in reading.columns.items()})
    reading.count(Reason("incomplete", say("rows with no student or no problem")), len(rows) - len(rows.dropna()))
    rows = rows.dropna()
    rows["problem"] = [
        [each for name in problems.split(cell) for each in problems.candidates(name)] for cell in rows["problem"]
    ]
    reading.count(Reason("unknown", say("rows with no problem of this log")), (rows["problem"].map(len) == 0).sum())
    rows["user"] = rows["user"].map(students.id_or_itself) if "user" in rows else None
    pairs = rows.explode("problem").dropna(subset="problem")[["user", "problem"]].astype("str").drop_duplicates()
    if pairs.empty:
        raise InputError(
            say("{file} has no problem of this log. Remove it from the problems to leave out.", file=table.name)
        )
    return Sent(pairs, reading)


def _headline(pairs: pd.DataFrame) -> str:
    students, for_all = pairs["user"].nunique(), int(pairs["user"].isna().sum())
    lists = say_count("Earlier list of {count} student", "Earlier lists of {count:,} students", students)
    problems = say_count("{count} problem to leave out", "{count:,} problems to leave out", for_all)
    return together([lists if students else None, problems if for_all else None], " · ")
