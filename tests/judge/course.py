"""A made-up course whose levels and difficulties are known."""

import numpy as np
import pandas as pd
from scipy.special import expit

from engine.judge import ProblemSpec, ProblemStudy
from engine.spec import Inputs

START = pd.Timestamp("2025-03-03")
DIFFICULTIES = pd.Series(np.linspace(-3, 2, 40), [f"P{number:02}" for number in range(40)])


def course(students=60, seed=0):
    """Submissions over 40 days, with a column of days and no dates. Some students leave early."""
    rng, rows = np.random.default_rng(seed), []
    for student in range(students):
        level, last_day = rng.normal(), rng.choice([15, 39, 39])
        for problem in rng.choice(DIFFICULTIES.index, 18, replace=False):
            is_solved = int(rng.random() < expit(level - DIFFICULTIES[problem]))
            failures = rng.choice(["WA", "TLE", "CE"], rng.geometric(0.35) - is_solved, p=[0.7, 0.2, 0.1])
            verdicts = [*failures, *["AC"] * is_solved]
            days = np.sort(rng.integers(0, last_day + 1, len(verdicts)))
            rows += [(f"s{student:02}", problem, day, verdict) for day, verdict in zip(days, verdicts, strict=True)]
    return pd.DataFrame(rows, columns=["user", "problem", "time", "verdict"]).sort_values("time", kind="stable")


def dated(log):
    return log.assign(time=START + pd.to_timedelta(log["time"], "D") + pd.Timedelta(hours=23))


def study_of(log, *further, **settings):
    tables = {f"table {place}": table for place, table in enumerate([log, *further])}
    spec = ProblemSpec(Inputs([*tables][:1], [*tables][1:]), **settings)
    return ProblemStudy(spec, source_of=lambda file: tables[file.name])
