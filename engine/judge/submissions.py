"""From a judge's export to every attempt, and each student's first solves."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.judge.attempts import Attempts
from engine.judge.clock import Clock, clock_of
from engine.judge.frame import Origin, Solves, had_failures, origins_of, with_every_student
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
    """First solves, every attempt, what is known of problems and students, and the account of how files were read.

    `problems` may have a title, tags, a rating and a link, and `students` a name, a class and an email.
    `roster` has the students whom a further file lists, in its order.
    """

    histories: Histories
    reading: Reading
    problems: pd.DataFrame
    students: pd.DataFrame
    attempts: Attempts
    roster: pd.Index

    @cached_property
    def frame(self) -> Solves:
        """The solves, oldest first."""
        solves = self.histories
        order = np.argsort(solves.moments)
        users, problems = solves.users[solves.owners[order]], solves.items[solves.events[order]]
        frame = Solves({"user": users, "problem": problems, "time": solves.times[order]})
        frame.without_a_solve = tuple(solves.users[solves.lengths == 0])
        frame.had_failures = self.attempts.has_failures or self.attempts.lacks_failures
        frame.origins = (Origin(pd.DataFrame(frame), self.attempts, self.problems, self.students, self.roster),)
        return frame


Log: TypeAlias = Sources | Submissions | Histories


def submissions_of(source: Sources | Submissions) -> Submissions:
    return source if isinstance(source, Submissions) else read_submissions(source)


def solves_of(log: Log) -> Histories:
    return log if isinstance(log, Histories) else submissions_of(log).histories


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
    time_unit: str | None = None,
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
        time_unit=time_unit,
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
    time_unit: str | None = None,
    problem_columns: Collection[str] | None = None,
    details: Sources | None = None,
    detail_kinds: Mapping[str, str] | None = None,
    detail_columns: Mapping[str, Mapping[str, str]] | None = None,
    join_on: JoinOn | None = None,
) -> Submissions:
    """Read a log or a scoreboard. Whatever is not given is recognised; "" says that there is no such column.

    `accepted` lists the verdicts that mean solved, and `problem_columns` a scoreboard's problems. `details` are lists
    of problems and rosters; `detail_kinds` and `detail_columns` correct, by file name, how those are read.
    `time_unit` says whether times that are plain numbers count "days" or give only an "order".
    """
    table, lists = open_events(with_every_student(source), details, "log", is_a_list, join_on)
    if problem_columns is None and problem is None:
        problem_columns = scoreboard.problem_columns(table) or None
    if problem_columns is None:
        named = {"user": user, "problem": problem, "verdict": verdict, "time": time}
        entries = _complete(read_rows(table, named, date_order, order))
        is_solve = verdicts.solved(entries, verdicts.meanings(entries, system_of(table)), accepted)
        is_partial = partial_scores(table, entries, is_solve)
        is_solve &= ~is_partial
        entries = entries._replace(verdicts=verdicts.failures(entries, system_of(table), is_partial))
    else:
        _refuse_for_a_scoreboard({"problem": problem, "time": time, "verdict": verdict, "order": order})
        entries, meanings = scoreboard.read_scoreboard(table, user, problem_columns, date_order)
        entries = _complete(entries)
        is_solve = verdicts.solved(entries, meanings, accepted, scoreboard.CELLS)
        entries = entries._replace(verdicts=None)
    choices = Choices(detail_kinds or {}, detail_columns or {}, join_on)
    known = read_details(table, entries, lists, choices)
    check_files(join_on, entries.reading)
    clock = clock_of(entries.times, entries.reading, time_unit, "time" in entries.reading.columns)
    attempts = _attempts(entries, is_solve, known.students.index, clock)
    histories = _first_solves(attempts, entries.reading)
    _sum_up(histories, entries.reading)
    log = Submissions(histories, entries.reading, known.problems, known.students, attempts, known.roster)
    is_read_as_loaded = (user, problem, time, verdict, time_unit) == (None,) * 5
    if is_read_as_loaded and (origins := origins_of(source)):
        return _with_origins(log, origins)
    return replace(log, attempts=replace(attempts, lacks_failures=had_failures(source)))


def _with_origins(log: Submissions, origins: list[Origin]) -> Submissions:
    """A frame of solves gets back the failed attempts, titles and names that were read with it."""
    problems = reduce(pd.DataFrame.combine_first, [each.problems for each in origins], log.problems)
    students = reduce(pd.DataFrame.combine_first, [each.students for each in origins], log.students)
    attempts = Attempts.together([each.attempts for each in origins], log.histories.users)
    roster = log.roster if len(log.roster) else log.roster.append([each.roster for each in origins]).unique()
    return replace(log, problems=problems, students=students, attempts=attempts, roster=roster)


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


def _attempts(entries: Entries, is_solve: np.ndarray, students: pd.Index, clock: Clock) -> Attempts:
    rows = entries.rows[entries.problems.codes[entries.rows] >= 0]
    entries.reading.count(Reason("no-problem", say("rows that only name a student")), len(entries.rows) - len(rows))
    if entries.verdicts is not None:
        waits = (verdicts.are_unjudged(entries.verdicts) & ~is_solve)[rows]
        entries.reading.count(Reason("unjudged", say("submissions that are not judged yet")), int(waits.sum()))
        rows = rows[~waits]
    rows = rows[oldest_first(entries.times[rows], np.ones(len(rows), bool))]
    is_accepted = is_solve[rows]
    if entries.attempts is not None:
        entries.reading.rows += int(entries.attempts[rows].sum()) - len(rows)
        rows = np.repeat(rows, entries.attempts[rows])
        is_accepted = is_solve[rows] & (np.diff(rows, append=-1) != 0)
    users, unjudged = entries.users[rows].set_categories(students), np.full(len(rows), -1, np.int8)
    judged = pd.Categorical.from_codes(unjudged, []) if entries.verdicts is None else entries.verdicts[rows]
    return Attempts(users, entries.problems[rows], entries.times[rows], judged, is_accepted, clock)


def _first_solves(attempts: Attempts, reading: Reading) -> Histories:
    accepted = int(np.count_nonzero(attempts.accepted))
    if not accepted:
        raise InputError(say("There is no accepted submission in the log. Check its columns and verdicts."))
    histories = attempts.first_solves()
    if len(attempts) > len(histories.events):
        note = say(
            "Failed submissions ({failed:,}) and repeated solves ({again:,}) count as attempts only.",
            failed=len(attempts) - accepted,
            again=accepted - len(histories.events),
        )
        reading.notes.append(note)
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
