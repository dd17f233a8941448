"""How often a subject is said to rise or fall when none does, and whether one that does is found."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks.harness import DATA, Rows
from engine import library

_NOISY_LOGS, _PLANTED_LOGS = 60, 20
START = pd.Timestamp("2022-01-01")


def simulated(
    rng: Generator,
    days: int = 730,
    readers: int = 1_500,
    subjects: int = 300,
    growth: float = 1,
    clustered: bool = True,
) -> pd.DataFrame:
    """Readers who come and go, in a library that gets busier. "S010" alone grows, by a factor of `growth`.

    `clustered` adds binges, ten assignments that send a class to one shelf for a week, and subjects with a season.
    """
    appeal = 1 / (5 + np.arange(subjects))
    joined = days * rng.random(readers) ** 0.7
    reader = np.repeat(np.arange(readers), 1 + rng.lognormal(1.5, 0.9, readers).astype(int))
    day = (joined[reader] + rng.normal(0, 60, len(reader))) % days
    tastes = (rng.gamma(0.3, size=(readers, subjects)) * appeal).astype(np.float32)[reader]
    tastes[:, 10] *= growth ** (day / days - 0.5)
    if clustered and days >= 730:
        tastes[:, 20:40] *= np.exp(np.cos(2 * np.pi * day / 365.25))[:, None]
    running = tastes.cumsum(axis=1)
    chosen = (running < rng.random((len(reader), 1), np.float32) * running[:, -1:]).sum(axis=1)
    visits = pd.DataFrame({"reader": reader, "day": day, "subject": chosen})
    if clustered:
        binges = np.minimum(rng.zipf(2.0, len(visits)), 200)
        classes = [
            pd.DataFrame({"reader": rng.choice(readers, 40), "day": rng.uniform(0, days - 7), "subject": subject})
            for subject in rng.choice(subjects, 10)
        ]
        visits = pd.concat([visits.loc[visits.index.repeat(binges)], *classes])
    times = START + pd.to_timedelta((visits["day"] + rng.uniform(0, 7, len(visits))) % days, "D")
    subject = "S" + visits["subject"].astype("str").str.zfill(3)
    book = subject + "-" + rng.integers(20, size=len(visits)).astype(str)
    return pd.DataFrame(
        {"reader": "R" + visits["reader"].astype("str"), "book": book, "time": times, "subject": subject}
    )


def shuffled(loans: library.Loans, rng: Generator, whole_readers: bool) -> library.Loans:
    """Dates dealt out at random; or each reader's loans moved together by a random time, which keeps their binges."""
    log = loans.log.dropna()
    if not whole_readers:
        return replace(loans, log=log.assign(time=rng.permutation(log["time"])))
    first, last = log["time"].quantile([0.01, 0.99])
    span = (last - first).days
    days = (log["time"] - first).dt.days + rng.integers(span, size=len(loans.readers))[log["reader"].cat.codes]
    return replace(loans, log=log.assign(time=first + pd.to_timedelta(days % span, "D")))


def _found(draw: Callable[[Generator], library.Loans | pd.DataFrame], runs: int) -> list[pd.DataFrame]:
    return [library.trends(draw(np.random.default_rng(1_000 + seed))).changing for seed in range(runs)]


def accuracy() -> Rows:
    noise: dict[str, Callable[[Generator], library.Loans | pd.DataFrame]] = {}
    for label, name in (("Swiss", "swiss-university"), ("Paris", "shakespeare-and-company")):
        loans = library.read_loans(DATA / "loans" / f"{name}.csv.gz")
        noise[f"{label}, dates shuffled"] = partial(shuffled, loans, whole_readers=False)
        noise[f"{label}, each reader moved in time"] = partial(shuffled, loans, whole_readers=True)
    noise["Simulated, 10 months with binges and assignments"] = partial(simulated, days=300)
    noise["Simulated, 2 years with those and seasons"] = simulated
    noise["The same, with the ten assignments on only 40 subjects"] = partial(simulated, readers=600, subjects=40)
    for label, draw in noise.items():
        alarms = sum(len(each) > 0 for each in _found(draw, _NOISY_LOGS))
        yield {"Log": label, "Any trend is reported": f"{alarms} of {_NOISY_LOGS}"}
    for clustered, label in ((False, "Simulated"), (True, "Simulated with binges")):
        for growth in (4, 9):
            runs = _found(partial(simulated, growth=growth, clustered=clustered), _PLANTED_LOGS)
            found = sum("S010" in set(each.query("trend == 'rising'")["subject"]) for each in runs)
            row = f"{label}: a subject's share is about {growth**0.5:.0f} times as large in the second year"
            yield {"Log": row, "The planted trend is found": f"{found} of {_PLANTED_LOGS}"}
