"""The paper's repeated runs, and sweeps of two parameters, on all cores."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import product
from threading import Event
from typing import Any

import pandas as pd

from engine import limits
from engine.errors import InputError
from engine.progress import Progress, silent
from engine.settings import Setting
from engine.swarm.network import SignedNetwork
from engine.swarm.search import METHODS, rounds
from engine.swarm.settings import SwarmSettings

RUNS = Setting(30, "Runs", "Each run has its own seed.", low=1, high=200)
SWEEPABLE = ("inertia", "own_pull", "swarm_pull", "particles", "iterations")


def repeat(
    network: SignedNetwork,
    methods: Iterable[str] = tuple(METHODS),
    runs: int = RUNS.default,
    progress: Progress = silent,
    **settings: Any,
) -> pd.DataFrame:
    """A row for each run: method, seed, energy, processor seconds, and the best energy after each round."""
    RUNS.check("runs", runs)
    first = SwarmSettings(**settings)
    jobs = [replace(first, method=method, seed=first.seed + run) for method in methods for run in range(runs)]
    return _run_all(network, jobs, ("method", "seed"), progress)


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """The paper's table: each method's best, mean and worst energy, deviation, and mean seconds."""
    measures = {"best": "min", "mean": "mean", "worst": "max", "deviation": "std"}
    columns = {name: ("energy", how) for name, how in measures.items()}
    return runs.groupby("method", sort=False).agg(**columns, seconds=("seconds", "mean")).reset_index()


def sweep(
    network: SignedNetwork,
    axes: Mapping[str, Sequence[float]],
    runs: int = 5,
    progress: Progress = silent,
    **settings: Any,
) -> pd.DataFrame:
    """Mean energy and seconds for each pair of values of two parameters, on the same seeds."""
    RUNS.check("runs", runs)
    if len(axes) != 2 or not set(axes) <= set(SWEEPABLE) or not all(map(len, axes.values())):
        raise InputError(f"A sweep takes values for two different parameters among {', '.join(SWEEPABLE)}.")
    cells = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    limits.GRID_CELLS.check(len(cells))
    first = SwarmSettings(**settings)
    jobs = [replace(first, **cell, seed=first.seed + run) for cell in cells for run in range(runs)]  # type: ignore[arg-type]
    results = _run_all(network, jobs, tuple(axes), progress)
    return results.groupby(list(axes), as_index=False)[["energy", "seconds"]].mean()


def _run_all(
    network: SignedNetwork, jobs: list[SwarmSettings], shown: tuple[str, ...], progress: Progress
) -> pd.DataFrame:
    stopped = Event()

    def run(job: SwarmSettings) -> dict[str, Any]:
        start, curve = time.thread_time(), []
        for snapshot in rounds(network, job):
            curve.append(snapshot.energy)
            if stopped.is_set():
                break
        outcome = {"energy": curve[-1], "seconds": time.thread_time() - start, "curve": curve}
        return {name: getattr(job, name) for name in shown} | outcome

    # Compiling must not be timed as part of a run.
    for method in {job.method for job in jobs}:
        list(rounds(network, SwarmSettings(method, particles=1, iterations=1)))
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        futures = [pool.submit(run, job) for job in jobs]
        while waiting := wait(futures, timeout=0.2).not_done:
            done = len(jobs) - len(waiting)
            progress(done / len(jobs), f"{done} of {len(jobs)} runs")
        return pd.DataFrame([future.result() for future in futures])
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)
