"""A judge's log beside the marks: each student's activity up to one day of the term."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from inspect import signature
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from engine import judge
from engine.errors import LAYOUT_OPTIONS, InputError, Question, blamed_on
from engine.judge.clock import Clock
from engine.tables import Reading, Table
from engine.tables.headers import candidates
from engine.tables.kinds import kind_of
from engine.wording import quoted, say, say_count

COUNTS = ("tried", "solved", "unfinished", "attempts", "active_days")
NO_REASONS = ("tried", "unfinished", "level")
"""These would make odd advice: those who do little leave little unfinished, and a level has no unit."""
LABELS = {
    "solved": say("Problems solved"),
    "attempts": say("Submissions"),
    "active_days": say("Days active"),
    "days_since_seen": say("Days since the last submission"),
}
_SIX_WEEKS = 42
_LONGEST_LULL = 10


class LogChoices(NamedTuple):
    """The `day` and the `reading` that the user gave, and the `latest` day to take if they gave none."""

    day: int | None = None
    reading: Mapping[str, Any] | None = None
    latest: int | None = None


@dataclass(frozen=True, eq=False)
class TermLog:
    """`users` has each row's id in the log. Days count from the term's `start`, and the log goes on to day `reach`.

    `headers` gives each measure's column in the roll, which holds it as of `day`.
    """

    submissions: judge.Submissions
    users: pd.Series
    start: float
    reach: int
    day: int
    is_chosen: bool
    headers: Mapping[str, str] = field(default_factory=dict)

    def of_rows(self, kept: np.ndarray) -> Self:
        return replace(self, users=self.users[kept].reset_index(drop=True))

    def activity(self, day: int) -> pd.DataFrame:
        """A row for each of `users`, from what was submitted between the start and the end of that day."""
        attempts = self.submissions.attempts
        days = attempts.clock.days(attempts.times)
        own = attempts.take(days >= self.start)
        [last] = attempts.clock.shown(np.array([self.start + day]))
        table = judge.activity(replace(self.submissions, attempts=own), until=last).set_index("user")
        rows = table[list(LABELS)].reindex(self.users).set_axis(self.users.index)
        return with_zeros(rows, rows["solved"].isna().to_numpy())


def is_log(table: Table) -> bool:
    return kind_of(table) == "log" and any(candidates(table, role) for role in ("time", "verdict"))


def only_log(tables: list[Table], choices: LogChoices) -> Table | None:
    """The log among the further files."""
    logs = list(filter(is_log, tables))
    if len(logs) > 1:
        message = say(
            "{files} are logs of different kinds, and only one can be used. Remove the others.",
            files=quoted(log.file for log in logs),
        )
        raise InputError(message)
    for option, value in {"log_day": choices.day, "log_reading": choices.reading or None}.items():
        if value is not None and not logs:
            message = say("{option} applies only where a judge's log is among the further files.", option=option)
            raise InputError(message, culprit=(option,))
    return logs[0] if logs else None


def is_activity(cells: pd.DataFrame) -> bool:
    """Whether these columns are from `judge.activity`."""
    return "solved" in cells and any(name in cells for name in ("level", "attempts", "active_days"))


def with_zeros(activity: pd.DataFrame, absent: np.ndarray) -> pd.DataFrame:
    """Whoever is not in a log has solved nothing, which is far from unknown."""
    counts = activity[[name for name in COUNTS if name in activity]].dropna(axis="columns", how="all")
    zeros = {str(name): each.mask(absent, "0" if each.dtype == "str" else 0) for name, each in counts.items()}
    return activity.assign(**zeros)


def read_log(table: Table, choices: LogChoices, reading: Reading) -> judge.Submissions:
    """Its questions and decisions become those of the option `log_reading`."""
    options = {name: value for name, value in (choices.reading or {}).items() if name != "start"}
    for name in options.keys() - list(signature(judge.read_submissions).parameters)[1:]:
        raise InputError(say("There is no option {name}.", name=quoted([name])), culprit=("log_reading", name))
    try:
        log = judge.read_submissions(table, **options)
    except InputError as error:
        question = error.question and _of_the_log(error.question, table)
        raise InputError(error.message, question, error.culprit and ("log_reading", *error.culprit)) from error
    for question, value, _ in log.reading.decisions:
        reading.decide(_of_the_log(question, table), value)
    if not log.attempts.clock.has_days:
        message = say(
            "{file} has no dates, so what was solved early cannot be told from what was solved in the exam. "
            "Export it with the time of each submission.",
            file=table.name,
        )
        raise InputError(message)
    return log


def _of_the_log(question: Question, table: Table) -> Question:
    if question.option in LAYOUT_OPTIONS:
        return question
    return replace(question, option="log_reading", within=question.path, file=table.file)


def in_term(log: judge.Submissions, users: pd.Series, file: str, choices: LogChoices, reading: Reading) -> TermLog:
    """Settle when these students' term started, and up to which of its days the log counts."""
    own, clock = log.attempts.of(pd.Index(users.dropna())), log.attempts.clock
    days = pd.Series(clock.days(own.times)).dropna()
    if days.empty:
        raise InputError(say("None of these students has a dated submission in {file}.", file=quoted([file])))
    given = (choices.reading or {}).get("start")
    with blamed_on("log_reading", "start"):
        start = _start(days) if given is None else _given_start(given, clock, days.max())
    written = dict(zip(days.unique(), map(str, clock.shown(days.unique().astype(int))), strict=True))
    reach = int(days.max() - start)
    with blamed_on("log_day"):
        day = _day(choices, reach, int(days[days >= start].min() - start))

    among = {text: text for text in written.values()}
    reading.decide(
        Question("log_reading", say("First day of the term"), among, within=("start",), file=file),
        written.get(start, given),
    )
    summary = say_count("log up to {count} day into the term", "log up to {count} days into the term", day)
    reading.decide(Question("log_day", say("Days into the term"), any_number=True), day, summary)
    return TermLog(log, users, start, reach, day, choices.day is not None)


def _start(days: pd.Series) -> float:
    """The first day, but for a little practice that a lull sets apart from the term."""
    early = np.unique(days[days <= days.quantile(0.02, interpolation="lower")])
    return float(early[np.flatnonzero(np.diff(early, prepend=-np.inf) > _LONGEST_LULL)[-1]])


def _given_start(given: Any, clock: Clock, last: float) -> float:
    with suppress(InputError):
        if (start := clock.day_of(given)) <= last:
            return start
    raise InputError(say("The term must start on a day up to the log's last, not on {start}.", start=quoted([given])))


def _day(choices: LogChoices, reach: int, first: int) -> int:
    """With nothing else to go by, the first half of the log and six weeks at most: an exam comes later."""
    last = reach if choices.latest is None else min(reach, choices.latest)
    if choices.day is None:
        return max(first, min(_SIX_WEEKS, reach // 2) if choices.latest is None else last)
    if choices.day not in range(first, reach + 1):
        message = say(
            "The log runs from day {first} to day {reach} of the term, so choose one of those, not {day}.",
            first=first,
            reach=reach,
            day=choices.day,
        )
        raise InputError(message)
    return int(choices.day)
