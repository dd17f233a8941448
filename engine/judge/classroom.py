"""Where a class is stuck: the problems that hold it up, who is stuck, and who has gone quiet."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from engine.judge.standing import Standing

BREAK_DAYS = 7
SLOW_SHARE = 0.2
"""A break is `BREAK_DAYS` or more in a row on which fewer than this share of the usual number of students submitted."""


class Lately(NamedTuple):
    """The latest `days`, counted without breaks, start on the day `since`; None if the log has no day before them.

    A day is slow if fewer than `fewest` students submitted.
    """

    since: float | None
    days: int = 0
    days_skipped: int = 0
    fewest: int = 0


def lately(daily: pd.Series, today: float, days: int) -> Lately:
    """`daily` has the number of students by day. Holidays, and the weeks after a term, make nobody quiet.

    >>> lately(pd.Series(30, [0, 1, 2, 3, 20, 21]), today=21, days=4)
    Lately(since=2.0, days=4, days_skipped=16, fewest=6)
    """
    if daily.empty:
        return Lately(None)
    # Weighted by students, so that a long tail of stragglers does not set what is usual.
    usual = np.quantile(daily, 0.5, weights=daily, method="inverted_cdf")
    fewest = int(np.ceil(round(SLOW_SHARE * usual, 6)))
    busy = daily.index[daily >= fewest].to_numpy(float)
    spans = np.diff(busy, append=today + 1)
    counted = np.cumsum(np.where(spans > BREAK_DAYS, 1, spans)[::-1])[::-1]
    if not len(enough := np.flatnonzero(counted >= days)):
        return Lately(None)
    since = float(busy[enough[-1]] + counted[enough[-1]] - days)
    return Lately(since, days, int(today + 1 - since) - days, fewest) if since > daily.index[0] else Lately(None)


@dataclass(frozen=True, eq=False)
class Classroom:
    """The `standing` of one class, in tables.

    `unfinished` has a row for each student and problem that they tried and have not solved. Its row `is_stuck` if it
    has `stuck_attempts` or more, the last of them lately. A student's `state` is "stuck" if they have such a row,
    "quiet" if they last submitted before the latest days, and "absent" if they never have.
    """

    standing: Standing
    stuck_attempts: int
    daily: pd.Series
    lately: Lately
    problems: pd.DataFrame
    students: pd.DataFrame
    unfinished: pd.DataFrame

    @classmethod
    def of(cls, everybody: Standing, members: pd.Index, stuck_attempts: int, quiet_days: int) -> Self:
        members = members[members.isin(everybody.members)]
        standing = replace(everybody, attempts=everybody.attempts.of(members), members=members)
        daily = _students_by_day(standing)
        latest = lately(daily, standing.today, quiet_days)
        since = -np.inf if latest.since is None else latest.since

        unfinished = _unfinished(standing)
        unfinished["is_stuck"] = (unfinished["attempts"] >= stuck_attempts) & ~(unfinished["day"] < since)
        stuck = unfinished[unfinished["is_stuck"]]
        problems = standing.problems.drop(columns=standing.log.problems.columns)
        problems = problems.assign(
            stuck=problems["problem"].map(stuck["problem"].value_counts()).fillna(0).astype(int),
            chance=expit(-problems["difficulty"]),
        ).sort_values(["unfinished", "attempts"], ascending=False, kind="stable", ignore_index=True)
        students = _with_states(standing, stuck["user"], since)
        return cls(standing, stuck_attempts, daily, latest, problems, students, unfinished)

    def in_state(self, state: str) -> pd.DataFrame:
        return self.students[self.students["state"] == state]

    @property
    def obstacles(self) -> pd.DataFrame:
        """The problems that somebody has tried and not solved, those that hold most students up first."""
        return self.problems[self.problems["unfinished"] > 0]

    @property
    def stuck(self) -> pd.DataFrame:
        """A row for each, with their worst problem. One sitting may be an exam, so those who came back are first."""
        rows = self.unfinished[self.unfinished["is_stuck"]]
        return rows.assign(problems=rows.groupby("user")["problem"].transform("size")).drop_duplicates("user")

    def solves_of(self, student: str) -> pd.DataFrame:
        """A student's first solves, oldest first."""
        solves = self.standing.attempts.of(pd.Index([student])).first_solves()
        return pd.DataFrame({"problem": solves.items[solves.events], "time": solves.times})


def _students_by_day(standing: Standing) -> pd.Series:
    attempts = standing.attempts
    if not attempts.clock.has_days:
        return pd.Series(dtype=int)
    return pd.Series(attempts.users.codes).groupby(attempts.clock.days(attempts.times)).nunique()


def _unfinished(standing: Standing) -> pd.DataFrame:
    attempts, clock = standing.attempts, standing.attempts.clock
    pairs = attempts.pairs[~attempts.pairs["solved"]]
    last = attempts.take(pairs["last"].to_numpy())
    ends = pairs[["first", "last"]].to_numpy().T
    first_days, days = clock.days(attempts.times[ends]) if clock.has_days else np.full(ends.shape, np.nan)
    named = {"user": last.users, "problem": last.problems, "verdict": last.verdicts}
    table = pd.DataFrame(named).astype("str")
    table = table.assign(attempts=pairs["attempts"].to_numpy(), day=days, came_back=first_days < days)
    table = table.assign(first_tried=clock.shown(first_days), last_tried=clock.shown(days))
    return table.sort_values(["came_back", "attempts"], ascending=False, kind="stable", ignore_index=True)


def _with_states(standing: Standing, stuck: pd.Series, since: float) -> pd.DataFrame:
    students = standing.students
    last_days = standing.today - students["days_since_seen"].to_numpy()
    states = {"absent": students["attempts"] == 0, "quiet": last_days < since, "stuck": students["user"].isin(stuck)}
    state = np.select(list(states.values()), list(states), "")
    known = standing.log.students
    return students.assign(last_seen=standing.attempts.clock.shown(last_days), state=state).join(known, on="user")
