"""How each problem and each student stood on one day."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.judge.attempts import Attempts
from engine.judge.clock import Until
from engine.judge.rasch import Rasch, fit_rasch
from engine.judge.submissions import Submissions, submissions_of
from engine.lazy import cached_property
from engine.progress import Progress, silent
from engine.tables import Sources
from engine.wording import say

_VERDICTS_SHOWN = 3


@dataclass(frozen=True, eq=False)
class Standing:
    """The `attempts` of some `members` up to the day `today`. The `model` is fitted on everybody's attempts by then."""

    log: Submissions
    attempts: Attempts
    members: pd.Index
    model: Rasch
    today: float

    @classmethod
    def of(cls, log: Submissions, until: Until = None, progress: Progress = silent) -> Self:
        """Of those who had submitted by then, or are on a roster. Nothing that came later plays any part."""
        attempts, clock = log.attempts.until(until), log.attempts.clock
        if not len(attempts):
            message = say("The log has no submission up to {until}. Choose a later day.", until=until)
            raise InputError(message, culprit=("until",))
        students = attempts.users.categories
        is_seen, is_ever_seen = (each.users.value_counts().to_numpy() > 0 for each in (attempts, log.attempts))
        members = students[is_seen | ~is_ever_seen | students.isin(log.roster)]
        today = clock.days(attempts.times[-1:])[0] if until is None else clock.day_of(until)
        return cls(log, attempts, members, fit_rasch(attempts, progress), today)

    @property
    def limits(self) -> list[str]:
        """What this log cannot show."""
        attempts = self.log.attempts
        no_failures = say(
            "The log has only accepted submissions, so it cannot show who is stuck, how difficult a problem is, or a "
            "student's level. Export the failed ones too."
        )
        all_solved = say("Whatever was tried was solved in the end, so there is no difficulty or level to show.")
        no_repeats = say("The log has one row at most for a student and a problem, so it cannot show who is stuck.")
        no_days = say("The log's times give only an order, so it cannot show who has gone quiet.")
        holds = {
            no_failures: not attempts.has_failures,
            all_solved: attempts.has_failures and bool(attempts.pairs["solved"].all()),
            no_repeats: attempts.has_failures and not attempts.has_repeats,
            no_days: not attempts.clock.has_days,
        }
        return [limit for limit, is_so in holds.items() if is_so]

    @cached_property
    def problems(self) -> pd.DataFrame:
        attempts = self.attempts
        table = self._counts("problem", attempts.problems.categories)
        table["difficulty"] = self.model.difficulties
        table["verdicts"] = _commonest_failures(attempts)
        return table[table["tried"] > 0].join(self.log.problems).reset_index()

    @cached_property
    def students(self) -> pd.DataFrame:
        attempts, clock = self.attempts, self.attempts.clock
        table = self._counts("user", attempts.users.categories)
        table["level"] = self.model.levels
        days = pd.Series(clock.days(attempts.times) if clock.has_days else np.nan, range(len(attempts)))
        by_student = days.groupby(pd.CategoricalIndex(attempts.users), observed=False)
        table["active_days"] = by_student.nunique().to_numpy() if clock.has_days else np.nan
        table["days_since_seen"] = self.today - by_student.max().to_numpy()
        return table.loc[self.members].rename_axis("user").reset_index()

    def _counts(self, side: str, ids: pd.Index) -> pd.DataFrame:
        pairs = self.attempts.pairs
        weights = {
            "tried": None,
            "solved": pairs["solved"],
            "unfinished": ~pairs["solved"],
            "attempts": pairs["attempts"],
        }
        counts = {name: np.bincount(pairs[side], each, len(ids)).astype(int) for name, each in weights.items()}
        return pd.DataFrame(counts, ids.rename(side))


def _commonest_failures(attempts: Attempts) -> pd.Series:
    """By problem, such as "WA 120, TLE 31, CE 4"."""
    failed = pd.DataFrame({"problem": attempts.problems, "verdict": attempts.verdicts})[~attempts.accepted]
    counts = failed.groupby(["problem", "verdict"]).size().sort_values(ascending=False, kind="stable")
    top = counts.groupby("problem").head(_VERDICTS_SHOWN).reset_index(name="rows").astype("str")
    return (top["verdict"] + " " + top["rows"]).groupby(top["problem"]).agg(", ".join).astype("str")


def difficulty(source: Sources | Submissions, until: Until = None, progress: Progress = silent) -> pd.DataFrame:
    """For each problem: the students who tried it, solved it and left it unfinished, their attempts, its difficulty,
    and its commonest failing verdicts. `difficulty` is missing if the log has only accepted rows.
    """
    standing = Standing.of(submissions_of(source), until, progress)
    return _with_limits(standing.problems, standing)


def activity(source: Sources | Submissions, until: Until = None, progress: Progress = silent) -> pd.DataFrame:
    """For each student: the problems tried, solved and unfinished, attempts, level, active days and days since seen.

    `level` is missing if the log has only accepted rows, and the days are if its times are only an order.
    """
    standing = Standing.of(submissions_of(source), until, progress)
    return _with_limits(standing.students, standing)


def _with_limits(table: pd.DataFrame, standing: Standing) -> pd.DataFrame:
    table.attrs["limits"] = [str(limit) for limit in standing.limits]
    return table
