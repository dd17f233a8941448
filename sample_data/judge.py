"""A large simulated log of an online judge, for the paper's method."""

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng

from sample_data import TERM_START

TRACKS = ("arrays", "strings", "sorting", "search", "greedy", "dp", "graphs", "trees", "maths", "geometry")
FAILURES = ("Wrong Answer", "Time Limit Exceeded", "Runtime Error", "Compile Error")


def submissions(rng: Generator) -> pd.DataFrame:
    """Students do most of the weekly homework, and practise along their favourite tracks in between."""
    homework = [[f"hw{week:02}-{letter}" for letter in "ABCD"] for week in range(1, 13)]
    sizes = np.diff(np.linspace(0, 2317 - 48, len(TRACKS) + 1).astype(int))
    tracks = [
        [f"{name}-{number:03}" for number in range(1, size + 1)] for name, size in zip(TRACKS, sizes, strict=True)
    ]
    rows = []
    for student in range(395):
        skill, keenness = rng.beta(4, 3), rng.lognormal(1.15, 0.75)
        tastes = rng.dirichlet(np.full(len(TRACKS), 0.25))
        # Those who come with experience start further along.
        places = (rng.random(len(TRACKS)) * sizes * (rng.random() < 0.5)).astype(int)
        for week in range(min(12, int(rng.integers(5, 17)))):
            todo = []
            track = rng.choice(len(TRACKS), p=tastes)
            for _ in range(rng.poisson(keenness)):
                todo.append(tracks[track][places[track] % sizes[track]])
                places[track] += rng.geometric(0.7)
            due = [problem for problem in homework[week] if rng.random() < 0.9 + skill / 10]
            todo = [*todo, *due] if rng.random() < 0.6 else [*due, *todo]
            moment = week * 7 * 1440 + rng.integers(5) * 1440 + rng.integers(9 * 60, 19 * 60)
            for problem in todo:
                failures = rng.choice(FAILURES, rng.geometric(0.27 + skill / 3) - 1, p=[0.6, 0.15, 0.15, 0.1])
                for verdict in [*failures, "Accepted"] if rng.random() < 0.98 else failures:
                    moment += rng.integers(3, 25)
                    rows.append((f"2025{student + 1:04}", problem, moment, verdict))
    log = pd.DataFrame(rows, columns=["student_id", "problem", "submitted", "verdict"])
    log["submitted"] = TERM_START + pd.to_timedelta(log["submitted"], "min")
    return log.sort_values("submitted", kind="stable")


def samples() -> dict[str, pd.DataFrame]:
    return {"submissions": submissions(default_rng(1))}
