"""Seeded inputs of any size. They measure time and memory, never quality."""

import numpy as np
import pandas as pd

from sample_data.networks import planted_network


def _names(prefix: str, numbers: np.ndarray) -> pd.Index:
    return (prefix + pd.RangeIndex(numbers.max() + 1).astype("str"))[numbers]


def _dates(rng: np.random.Generator, steps: np.ndarray, owners: np.ndarray) -> np.ndarray:
    joined = rng.integers(0, 30_000_000, owners.max() + 1)[owners]
    return np.datetime64("2024-01-01", "s") + joined + steps * 20_000


def _histories(rng: np.random.Generator, people: int, events: int) -> tuple[np.ndarray, np.ndarray]:
    """Each event's owner and step. A few people are far keener than most."""
    keenness = rng.lognormal(0, 0.7, people)
    lengths = rng.multinomial(events, keenness / keenness.sum())
    owners = np.repeat(np.arange(people), lengths)
    return owners, np.arange(events) - (np.cumsum(lengths) - lengths)[owners]


def submissions(students: int, problems: int, rows: int) -> pd.DataFrame:
    """Students walk along the problems, and now and then jump to a popular place."""
    rng = np.random.default_rng(0)
    owners, steps = _histories(rng, students, rows)
    accepted = rng.random(rows) < 0.6
    runs = np.cumsum((steps == 0) | (rng.random(rows) < 0.08)) - 1
    walked = np.cumsum(np.roll(accepted, 1) * rng.geometric(0.7, rows))
    starts = (problems * rng.random(runs[-1] + 1) ** 2.5).astype(int) - walked[
        np.flatnonzero(np.diff(runs, prepend=-1))
    ]
    log = {"user": _names("u", owners), "problem": _names("p", (starts[runs] + walked) % problems)}
    verdicts = pd.Index(["WA", "AC"])[accepted.astype(int)]
    return pd.DataFrame({**log, "time": _dates(rng, steps, owners), "verdict": verdicts}).sort_values("time")


def loans(readers: int, rows: int, groups: int = 20) -> pd.DataFrame:
    """Seven loans in ten come from the shelves of the reader's department."""
    rng = np.random.default_rng(0)
    owners, steps = _histories(rng, readers, rows)
    shelves = np.where(rng.random(rows) < 0.7, owners % groups, rng.integers(groups, size=rows))
    books = (readers / groups * rng.random(rows) ** 2).astype(int) * groups + shelves
    log = {"reader": _names("r", owners), "book": _names("b", books), "time": _dates(rng, steps, owners)}
    about = {"subject": _names("topic ", books % (groups * 7)), "department": _names("d", owners % groups)}
    return pd.DataFrame(log | about).sort_values("time")


def marks(rows: int) -> pd.DataFrame:
    """Twenty mixed columns: seven of decimals, six of whole numbers, seven of answers, and some blanks."""
    rng = np.random.default_rng(0)
    table: dict[str, np.ndarray] = {f"x{n}": rng.normal(size=rows).round(3) for n in range(7)}
    table |= {f"n{n}": rng.integers(0, 10 * (n + 1), rows) for n in range(6)}
    codes = [rng.integers(0, n + 2, rows) for n in range(7)]
    score = 65 + 8 * table["x0"] + 5 * table["x1"] * table["x2"] + table["n0"] - 6 * codes[0] + 4 * (codes[3] == 2)
    frame = pd.DataFrame(table | {f"a{n}": _names("v", each).astype("category") for n, each in enumerate(codes)})
    frame["x1"] = frame["x1"].mask(rng.random(rows) < 0.02)
    return frame.assign(score=(score + rng.normal(0, 6, rows)).round().clip(0, 100))


def network(edges: int) -> pd.DataFrame:
    return planted_network(np.random.default_rng(0), [edges // 200] * 20, edges, 0.1)
