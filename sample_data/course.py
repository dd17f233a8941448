"""One teacher's three classes on a judge, simulated from students' levels and problems' difficulties."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng
from scipy.special import expit

from sample_data import TERM_START
from sample_data.judge import FAILURES, TRACKS

STUDENTS, NEVER_SEEN, LEAVERS, WEEKS = 120, 2, 12, 10
HOMEWORK_A_WEEK, PRACTICE_A_TRACK = 4, 16
HARD_HOMEWORK = {"P1024": 1.1, "P1028": 0.5, "P1039": 0.2}
QUALITIES = "Balanced Broken Circular Crowded Distant Endless Folded Hidden Lost Lucky Mirrored Nested Odd Silent Twin"
THINGS = "bridges cards coins dominoes fences gardens islands ladders lamps mazes queues robots tiles towers"
DAY = 24 * 60


def problems(rng: Generator) -> pd.DataFrame:
    """Each week's homework is on one track, which also has problems for practice. Both get harder as they go."""
    sets = [
        (True, 1001, HOMEWORK_A_WEEK, (-4.5, -2.0)),
        (False, 2001, PRACTICE_A_TRACK, (-3.5, 0.5)),
    ]
    rows = [
        (f"P{first + size * week + place}", track, is_homework, difficulty + week / 12 + rng.normal(0, 0.3))
        for is_homework, first, size, ends in sets
        for week, track in enumerate(TRACKS)
        for place, difficulty in enumerate(np.linspace(*ends, size))
    ]
    table = pd.DataFrame(rows, columns=["problem", "tags", "is_homework", "difficulty"])
    table["difficulty"] = table["problem"].map(HARD_HOMEWORK).fillna(table["difficulty"])
    titles = rng.permutation([" ".join(words) for words in product(QUALITIES.split(), THINGS.split())])
    ratings = 1_700 + 200 * rng.normal(table["difficulty"], 0.5)
    return table.assign(title=titles[: len(table)], rating=ratings.round(-2).astype(int))


def roster() -> pd.DataFrame:
    numbers = range(1, STUDENTS + 1)
    rows = [(f"2025{number:04}", f"Student {number:03}", f"Class {'ABC'[(number - 1) // 40]}") for number in numbers]
    return pd.DataFrame(rows, columns=["student_id", "name", "class"])


def submissions(catalogue: pd.DataFrame, students: pd.Series, rng: Generator) -> pd.DataFrame:
    """A few students never submit, and a dozen leave before the last weeks."""
    weeks = np.full(len(students), WEEKS)
    weeks[:NEVER_SEEN], weeks[NEVER_SEEN : NEVER_SEEN + LEAVERS] = 0, rng.integers(3, WEEKS - 1, LEAVERS)
    rows = [
        (student, *submission)
        for student, stay in zip(students, rng.permutation(weeks), strict=True)
        for submission in _term(catalogue, stay, rng)
    ]
    log = pd.DataFrame(rows, columns=["student_id", "problem", "submitted", "verdict"])
    log = log[log["submitted"] < WEEKS * 7 * DAY].sort_values("submitted", kind="stable")
    return log.assign(submitted=TERM_START + pd.to_timedelta(log["submitted"], "min"))


def _term(catalogue: pd.DataFrame, weeks: int, rng: Generator) -> Iterator[tuple[str, int, str]]:
    """One student does most of the homework, and practises on favourite tracks among those taught so far."""
    level, tastes = rng.normal(), rng.dirichlet(np.full(len(TRACKS), 0.4)) + 0.001
    keenness, chances = rng.lognormal(0.6 + level / 4, 0.5), expit(level - catalogue["difficulty"].to_numpy())
    ids, homework = catalogue["problem"].tolist(), catalogue["is_homework"].to_numpy()
    practice = np.flatnonzero(~homework).reshape(len(TRACKS), -1).tolist()
    for week, due in enumerate(np.flatnonzero(homework).reshape(WEEKS, -1)[:weeks]):
        track = practice[rng.choice(week + 1, p=tastes[: week + 1] / tastes[: week + 1].sum())]
        extra = [track.pop(0) for _ in range(min(len(track), rng.poisson(keenness)))]
        for sitting in (due[rng.random(len(due)) < 0.93], extra):
            minute = (week * 7 + rng.integers(6)) * DAY + rng.integers(9 * 60, 18 * 60)
            for problem in sitting:
                for count, verdict in enumerate(_verdicts(chances[problem], rng)):
                    minute += rng.integers(3, 25)
                    yield ids[problem], int(minute) + DAY * (count >= 4), verdict


def _verdicts(chance: float, rng: Generator) -> list[str]:
    """Most who fail give up after a few attempts."""
    is_solved = rng.random() < chance
    count = rng.geometric(0.3 + chance / 3) - 1 if is_solved else rng.geometric(0.5)
    failures = rng.choice(FAILURES, count, p=[0.6, 0.15, 0.15, 0.1]).tolist()
    return [*failures, "Accepted"] if is_solved else failures


def samples() -> dict[str, pd.DataFrame]:
    rng = default_rng(1)
    catalogue, students = problems(rng), roster()
    log = submissions(catalogue, students["student_id"], rng)
    return {"course": log, "problems": catalogue[["problem", "title", "tags", "rating"]], "roster": students}
