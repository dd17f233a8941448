"""The class as one grid of students by problems."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.judge.classroom import Classroom

UNTOUCHED, TRIED, SOLVED = 0, 1, 2
MOST_STUDENTS = 1_500


class Picture(NamedTuple):
    """Students run from most solves to fewest, and problems from most solvers to fewest.

    `share` is the part of all tried pairs of a student and a problem that falls on these problems.
    """

    cells: np.ndarray
    students: pd.Index
    problems: pd.Index
    share: float


def picture(classroom: Classroom, most_problems: int) -> Picture:
    """The most tried problems. Of more than `MOST_STUDENTS`, an even sample from first to last is taken."""
    attempts = classroom.standing.attempts
    shown = classroom.problems.nlargest(most_problems, "tried")
    problems = pd.Index(shown.sort_values(["solved", "tried"], ascending=False, kind="stable")["problem"])
    columns = problems.get_indexer(attempts.problems.categories)[attempts.pairs["problem"]]
    pairs = attempts.pairs.assign(column=columns)[columns >= 0]

    counts = pairs.groupby("user")["solved"].agg(["sum", "size"])
    counts = counts.reindex(attempts.users.categories.get_indexer(classroom.standing.members), fill_value=0)
    codes = counts.sort_values(["sum", "size"], ascending=False, kind="stable").index
    codes = codes[np.linspace(0, len(codes) - 1, min(len(codes), MOST_STUDENTS)).round().astype(int)]
    drawn = pairs.assign(row=codes.get_indexer(pairs["user"])).query("row >= 0")
    cells = np.full((len(codes), len(problems)), UNTOUCHED, np.uint8)
    cells[drawn["row"], drawn["column"]] = np.where(drawn["solved"], SOLVED, TRIED)
    return Picture(cells, attempts.users.categories[codes], problems, len(pairs) / max(len(attempts.pairs), 1))
