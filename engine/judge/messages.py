"""Lists with a row for each student: written to be sent, and read when they come back."""

import re
from typing import NamedTuple

import pandas as pd

from engine.errors import InputError
from engine.judge.catalogue import problem_ids
from engine.judge.names import Names
from engine.judge.submissions import Submissions
from engine.tables import Reading, Reason, Sources, open_table
from engine.tables.columns import id_text
from engine.tables.headers import candidates
from engine.tables.roles import recognise
from engine.tables.words import plain, words
from engine.wording import say, say_count

MESSAGE = say("Hello {name}, please try these next: {problems}", name="{name}", problems="{problems}")
_PLACES = re.compile(r"\{(name|problems)\}")
_PROMPTS = {"user": say("Student"), "problem": say("Problems")}


def messages(lists: pd.DataFrame, message: str = MESSAGE) -> pd.DataFrame:
    """From the table of `recommend`, a row for each student: user, name, problems, links and a message.

    The message is one line, for a spreadsheet puts quotes round a cell of several when it is copied.
    """
    if "{problems}" not in message:
        raise InputError(say("The message needs {place}, where the problems go.", place="{problems}"))
    lists = lists.reindex(columns=lists.columns.union(["name", "title", "link"], sort=False))
    problems, titles, links = (lists[column].astype("str") for column in ("problem", "title", "link"))
    named = problems + (" " + titles.where(titles != problems)).fillna("")
    entries = "(" + lists["rank"].astype("str") + ") " + named + (" " + links).fillna("")

    table = lists.drop_duplicates("user").filter(["user", "name", "class", "email"]).set_index("user")
    table["problems"] = _joined(problems, lists["user"], "; ")
    table["links"] = _joined(links, lists["user"], " ")
    names = table["name"].astype("str").fillna(table.index.to_series())
    listed = _joined(entries, lists["user"], "  ").reindex(table.index)
    table["message"] = [_filled(message, name=name, problems=own) for name, own in zip(names, listed, strict=True)]
    return table.reset_index()


def _joined(cells: pd.Series, students: pd.Series, separator: str) -> pd.Series:
    return (cells.dropna() + separator).groupby(students).sum().str.removesuffix(separator)


def _filled(message: str, **places: str) -> str:
    return _PLACES.sub(lambda found: places[found[1]], message)


class Sent(NamedTuple):
    """Each user and problem of earlier lists. The user is missing where a problem is everybody's."""

    pairs: pd.DataFrame
    reading: Reading


def read_sent(source: Sources, log: Submissions, *, user: str | None = None, problem: str | None = None) -> Sent:
    """Read lists as they were downloaded, or a table of problems that has no students."""
    table = open_table(source)
    lists = [header for header in table.cells if plain(header) in words("sent_problems")]
    # In a list of problems, "name" is the title.
    users = [header for header in candidates(table, "user") if lists or plain(header) not in words("listed_title")]
    only = list(table.cells) if table.cells.shape[1] == 1 else []
    found = {"user": next(iter(users), ""), "problem": next(iter(lists + only), None)}
    reading = recognise(table, {"user": user, "problem": problem}, ["problem"], prompts=_PROMPTS, found=found)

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
        raise InputError(say("{file} has no problem of this log. Give lists that were made from it.", file=table.name))
    reading.headline = _headline(pairs)
    if len(strangers := pd.Index(pairs["user"].dropna()).difference(log.histories.users)):
        reading.people[Reason("strangers", say("students who are in neither the log nor the roster"))] = tuple(
            strangers
        )
    return Sent(pairs, reading)


def _headline(pairs: pd.DataFrame) -> str:
    if students := pairs["user"].nunique():
        return say_count("Earlier list of {count} student", "Earlier lists of {count:,} students", students)
    return say_count("{count} problem to leave out", "{count:,} problems to leave out", len(pairs))
