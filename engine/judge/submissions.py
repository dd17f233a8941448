"""From a judge's export to each student's first solves."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.lazy import cached_property
from engine.ranking.histories import Histories, oldest_first
from engine.tables import Reading, Reason, Source, Table, open_table
from engine.tables.columns import answers, ids, is_numeric, spread_sample, text
from engine.tables.roles import event_times, matches, real_records, recognise, system_of
from engine.wording import quoted, say

ACCEPTED = (
    *("AC", "Accepted", "Accept", "OK", "Correct", "Correct answer", "Pass", "Passed", "Solved", "Success"),
    *(
        "Yes",
        "True",
        "Accepted (AC)",
        "正确",
        "答案正确",
        "通过",
        "已通过",
        "完全正确",
        "是",
        "正確",
        "答案正確",
        "通過",
    ),
)
_NO_SOLVE = "users_without_a_solve"


@dataclass(frozen=True, eq=False)
class Submissions:
    """First solves, and the account of how the file was read."""

    histories: Histories
    reading: Reading

    @cached_property
    def frame(self) -> pd.DataFrame:
        solves = self.histories
        order = np.argsort(solves.moments)
        users, problems = solves.users[solves.owners[order]], solves.items[solves.events[order]]
        frame = pd.DataFrame({"user": users, "problem": problems, "time": solves.times[order]})
        # These students have no row, yet are owed a recommendation.
        frame.attrs[_NO_SOLVE] = tuple(solves.users[solves.lengths == 0])
        return frame


Log: TypeAlias = Source | Submissions | Histories


def load_submissions(source: Source, **options: Any) -> pd.DataFrame:
    """First solves as user, problem and time, oldest first. The options are those of `read_submissions`."""
    return read_submissions(source, **options).frame


def solves_of(log: Log) -> Histories:
    if isinstance(log, Histories):
        return log
    return (log if isinstance(log, Submissions) else read_submissions(log)).histories


def read_submissions(
    source: Source,
    *,
    user: str | None = None,
    problem: str | None = None,
    time: str | None = None,
    verdict: str | None = None,
    accepted: Collection[object] | None = None,
    date_order: str | None = None,
) -> Submissions:
    """Read a log. Columns are recognised unless named; `accepted` lists the verdicts that mean solved."""
    table = open_table(source)
    named = {"user": user, "problem": problem, "verdict": verdict, "time": time}
    if "problem_part" in system_of(table).get("columns", {}) and problem is None:
        named["problem_part"] = None
    if verdict is None:
        named["verdict"] = _column_of_verdicts(table)
    reading = recognise(table, named, required=("user", "problem"))

    users, problems = ids(table.cells[reading.columns["user"]]), _problems(table, reading)
    kept = real_records(table, reading)
    kept = reading.exclude(
        kept, (users.codes < 0) | (problems.codes < 0), Reason("incomplete", say("rows with no student or no problem"))
    )
    students = np.bincount(users.codes[kept], minlength=len(users.categories)) > 0
    kept = reading.exclude(
        kept, ~_solved(table, reading, accepted), Reason("not-accepted", say("submissions that were not accepted"))
    )
    if not kept.any():
        raise InputError(f"There is no accepted submission in {table.name}. Check the verdict column.")
    times = event_times(table, reading, date_order).to_numpy()
    rows = oldest_first(times, kept)

    users = users[rows]
    waiting = source.attrs.get(_NO_SOLVE, ()) if isinstance(source, pd.DataFrame) else ()
    if waiting or not students.all():
        users = users.set_categories(users.categories[students].union(pd.Index(waiting, dtype="str")))
    histories = Histories.from_log(users, problems[rows], times[rows])
    reading.count(Reason("solved-again", say("later solves of the same problem")), len(rows) - len(histories.events))
    return Submissions(histories, reading)


def _problems(table: Table, reading: Reading) -> pd.Categorical:
    problems = ids(table.cells[reading.columns["problem"]])
    if part := reading.columns.pop("problem_part", None):
        return ids(text(pd.Series(problems)) + text(table.cells[part]))
    return problems


def _column_of_verdicts(table: Table) -> str | None:
    """A column is known by "AC" or "Accepted" in it, whatever its header; else the header decides."""
    if table.cells.shape[1] <= 3 and set(table.cells) <= {"user", "problem", "time"}:
        return None
    for header, column in table.cells.items():
        sample = spread_sample(column)
        if 0 < sample.nunique() <= 20 and matches(sample, ["AC", "Accepted", "答案正确"]).mean() > 0.05:
            spelled = recognise(table, {"user": None, "problem": None}).columns
            if header not in spelled.values():
                return str(header)
    return None


def _solved(table: Table, reading: Reading, accepted: Collection[object] | None) -> np.ndarray:
    if "verdict" not in reading.columns:
        reading.notes.append("There is no verdict column, so every row is taken as a solve.")
        return np.ones(len(table.cells), dtype=bool)
    verdicts = table.cells[reading.columns["verdict"]]
    if accepted is not None:
        return matches(verdicts, [accepted] if isinstance(accepted, str | int) else accepted)
    known = system_of(table).get("accepted", [])
    solved = matches(verdicts, [*ACCEPTED, *known])
    if solved.any() or (known and is_numeric(verdicts)):
        return solved
    counts = answers(verdicts).value_counts().head(30)
    listed = ", ".join(f"{quoted([value])} ({count:,})" for value, count in counts.items())
    raise InputError(
        f"It is not known which value of {quoted([verdicts.name])} means accepted: {listed}. "
        "Say which, with the option accepted.",
        Question(
            "accepted",
            "Which verdicts mean that the problem was solved?",
            {str(value): f"{value} ({count:,} rows)" for value, count in counts.items()},
            several=True,
        ),
    )
