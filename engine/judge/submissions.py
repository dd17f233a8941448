"""From a judge's export to each student's first solves."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.judge.frame import Solves, with_every_student
from engine.judge.logs import scoreboard, verdicts
from engine.judge.logs.details import Choices, is_a_list, read_details
from engine.judge.logs.entries import Entries
from engine.judge.logs.rows import partial_scores, read_rows
from engine.lazy import cached_property
from engine.ranking.histories import Histories, oldest_first
from engine.tables import Reading, Reason, Sources, open_events
from engine.tables.joins import JoinOn, check_files
from engine.tables.systems import system_of
from engine.wording import say, say_count


@dataclass(frozen=True, eq=False)
class Submissions:
    """First solves, what is known of the problems and the students, and the account of how the files were read.

    `problems` may have a title, tags and a rating, and `students` a name and a class.
    """

    histories: Histories
    reading: Reading
    problems: pd.DataFrame
    students: pd.DataFrame

    @cached_property
    def frame(self) -> Solves:
        """The solves, oldest first."""
        solves = self.histories
        order = np.argsort(solves.moments)
        users, problems = solves.users[solves.owners[order]], solves.items[solves.events[order]]
        frame = Solves({"user": users, "problem": problems, "time": solves.times[order]})
        frame.without_a_solve = tuple(solves.users[solves.lengths == 0])
        return frame


Log: TypeAlias = Sources | Submissions | Histories


def solves_of(log: Log) -> Histories:
    if isinstance(log, Histories):
        return log
    return (log if isinstance(log, Submissions) else read_submissions(log)).histories


def load_submissions(
    source: Sources,
    *,
    user: str | None = None,
    problem: str | None = None,
    time: str | None = None,
    verdict: str | None = None,
    accepted: Collection[object] | None = None,
    date_order: str | None = None,
    order: str | None = None,
    problem_columns: Collection[str] | None = None,
    details: Sources | None = None,
    detail_kinds: Mapping[str, str] | None = None,
    detail_columns: Mapping[str, Mapping[str, str]] | None = None,
    join_on: JoinOn | None = None,
) -> pd.DataFrame:
    """The `frame` of `read_submissions`: user, problem and time."""
    return read_submissions(
        source,
        user=user,
        problem=problem,
        time=time,
        verdict=verdict,
        accepted=accepted,
        date_order=date_order,
        order=order,
        problem_columns=problem_columns,
        details=details,
        detail_kinds=detail_kinds,
        detail_columns=detail_columns,
        join_on=join_on,
    ).frame


def read_submissions(
    source: Sources,
    *,
    user: str | None = None,
    problem: str | None = None,
    time: str | None = None,
    verdict: str | None = None,
    accepted: Collection[object] | None = None,
    date_order: str | None = None,
    order: str | None = None,
    problem_columns: Collection[str] | None = None,
    details: Sources | None = None,
    detail_kinds: Mapping[str, str] | None = None,
    detail_columns: Mapping[str, Mapping[str, str]] | None = None,
    join_on: JoinOn | None = None,
) -> Submissions:
    """Read a log or a scoreboard. Whatever is not given is recognised; "" says that there is no such column.

    `accepted` lists the verdicts that mean solved, and `problem_columns` a scoreboard's problems. `details` are lists
    of problems and rosters; `detail_kinds` and `detail_columns` correct, by file name, how those are read.
    """
    table, lists = open_events(with_every_student(source), details, "log", is_a_list, join_on)
    if problem_columns is None and problem is None:
        problem_columns = scoreboard.problem_columns(table) or None
    if problem_columns is None:
        named = {"user": user, "problem": problem, "verdict": verdict, "time": time}
        entries = _complete(read_rows(table, named, date_order, order))
        is_solve = verdicts.solved(entries, verdicts.meanings(entries, system_of(table)), accepted)
        is_solve &= ~partial_scores(table, entries, is_solve)
    else:
        _refuse_for_a_scoreboard({"problem": problem, "time": time, "verdict": verdict, "order": order})
        entries, meanings = scoreboard.read_scoreboard(table, user, problem_columns, date_order)
        entries = _complete(entries)
        is_solve = verdicts.solved(entries, meanings, accepted, scoreboard.CELLS)
    choices = Choices(detail_kinds or {}, detail_columns or {}, join_on)
    known = read_details(table, entries, lists, choices)
    check_files(join_on, entries.reading)
    histories = _first_solves(entries, is_solve, known["students"].index)
    _sum_up(histories, entries.reading)
    return Submissions(histories, entries.reading, known["problems"], known["students"])


def _refuse_for_a_scoreboard(options: Mapping[str, str | None]) -> None:
    for option, value in options.items():
        if value is not None:
            raise InputError(say("{option} does not apply to a scoreboard.", option=option), culprit=(option,))


def _complete(entries: Entries) -> Entries:
    """Without the rows that lack a student, or that judge a problem which they do not name."""
    lacking = entries.users.codes < 0
    if entries.verdicts is not None:
        lacking |= (entries.problems.codes < 0) & (entries.verdicts.codes >= 0)
    rows = entries.rows[~lacking[entries.rows]]
    entries.reading.count(
        Reason("incomplete", say("rows with no student or no problem")), len(entries.rows) - len(rows)
    )
    return entries._replace(rows=rows)


def _first_solves(entries: Entries, is_solve: np.ndarray, students: pd.Index) -> Histories:
    reading, submitted = entries.reading, entries.rows[entries.problems.codes[entries.rows] >= 0]
    reading.count(Reason("no-problem", say("rows that only name a student")), len(entries.rows) - len(submitted))
    rows = submitted[oldest_first(entries.times[submitted], is_solve[submitted])]
    reading.count(Reason("not-accepted", say("submissions that were not accepted")), len(submitted) - len(rows))
    if not len(rows):
        raise InputError(say("There is no accepted submission in the log. Check its columns and verdicts."))
    users = entries.users[rows].set_categories(students)
    histories = Histories.from_log(users, entries.problems[rows], entries.times[rows])
    reading.count(Reason("solved-again", say("later solves of the same problem")), len(rows) - len(histories.events))
    return histories


def _sum_up(solves: Histories, reading: Reading) -> None:
    count, problems, students = len(solves.events), len(solves.items), int(np.count_nonzero(solves.lengths))
    if students == 1:
        reading.headline = say_count(
            "{count} solve of {count} problem by 1 student",
            "{count:,} solves of {count:,} problems by 1 student",
            count,
        )
    else:
        reading.headline = say_count(
            "{solves:,} solves of {count} problem by {students:,} students",
            "{solves:,} solves of {count:,} problems by {students:,} students",
            problems,
            solves=count,
            students=students,
        )
    if students < len(solves.users):
        waiting = Reason("no-solve", say("students with no solve yet, who get a list too"))
        reading.people[waiting] = tuple(solves.users[solves.lengths == 0])
