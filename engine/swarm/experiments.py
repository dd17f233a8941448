"""The paper's repeated runs, and sweeps of two parameters, on all cores. Both can be stopped and gone on with."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import product
from math import prod
from threading import Event
from typing import NamedTuple, TypeAlias

import pandas as pd

from engine import limits
from engine.errors import InputError
from engine.progress import Progress, silent
from engine.settings import Setting
from engine.swarm.network import SignedNetwork
from engine.swarm.search import METHODS, rounds
from engine.swarm.settings import USUAL, SwarmSettings
from engine.wording import quoted, say

RUNS = Setting(30, say("Runs"), say("Each run has its own seed."), low=1, high=200)
SWEEPABLE = ("inertia", "own_pull", "swarm_pull", "particles", "iterations")


class Run(NamedTuple):
    """The final energy, the processor's seconds, and the best energy after each round."""

    energy: int
    seconds: float
    curve: list[int]


Finished: TypeAlias = dict[SwarmSettings, Run]
"""The runs so far on one network. An experiment adds each run as it ends, and repeats none."""


def repeat(
    network: SignedNetwork,
    methods: Iterable[str] = tuple(METHODS),
    runs: int = RUNS.default,
    progress: Progress = silent,
    *,
    particles: int | None = None,
    iterations: int | None = None,
    inertia: float | None = None,
    own_pull: float | None = None,
    swarm_pull: float | None = None,
    crossover: float | None = None,
    mutation: float | None = None,
    seed: int | None = None,
    settings: SwarmSettings = USUAL,
    finished: Finished | None = None,
) -> pd.DataFrame:
    """A row for each run: method, seed and the fields of `Run`. Options not given are taken from `settings`."""
    RUNS.check("runs", runs)
    if not (methods := list(methods)):
        raise InputError(say("Choose at least one method to run."), culprit=("methods",))
    first = settings.changed(
        methods,
        particles=particles,
        iterations=iterations,
        inertia=inertia,
        own_pull=own_pull,
        swarm_pull=swarm_pull,
        crossover=crossover,
        mutation=mutation,
        seed=seed,
    )
    done = _run_all(network, [replace(first, method=method) for method in methods], runs, finished, progress)
    return runs_table(done, methods)


def runs_table(finished: Finished, methods: Sequence[str] = tuple(METHODS)) -> pd.DataFrame:
    """What `repeat` gives, for the runs so far."""
    runs = sorted(finished.copy().items(), key=lambda pair: pair[0].seed)
    rows = [(method, job.seed, *run) for method in dict.fromkeys(methods) for job, run in runs if job.method == method]
    return pd.DataFrame(rows, columns=["method", "seed", *Run._fields])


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
    *,
    method: str | None = None,
    particles: int | None = None,
    iterations: int | None = None,
    inertia: float | None = None,
    own_pull: float | None = None,
    swarm_pull: float | None = None,
    crossover: float | None = None,
    mutation: float | None = None,
    seed: int | None = None,
    settings: SwarmSettings = USUAL,
    finished: Finished | None = None,
) -> pd.DataFrame:
    """Mean energy and seconds for each pair of values of two parameters, on the same seeds."""
    RUNS.check("runs", runs)
    if len(axes) != 2 or not set(axes) <= set(SWEEPABLE) or not all(map(len, axes.values())):
        message = say("A sweep takes values for two different parameters among {names}.", names=quoted(SWEEPABLE))
        raise InputError(message, culprit=("axes",))
    fixed = dict(zip(SWEEPABLE, (inertia, own_pull, swarm_pull, particles, iterations), strict=True))
    for name in axes:
        if fixed[name] is not None:
            raise InputError(say("{name} is swept, so it cannot be set as well.", name=name), culprit=(name,))
    first = settings.changed((), method=method, crossover=crossover, mutation=mutation, seed=seed, **fixed)
    limits.GRID_CELLS.check(prod(map(len, axes.values())))
    cells = [first.changed((), **dict(zip(axes, values, strict=True))) for values in product(*axes.values())]
    return cells_table(_run_all(network, cells, runs, finished, progress), axes)


def cells_table(finished: Finished, axes: Iterable[str]) -> pd.DataFrame:
    """What `sweep` gives, for the runs so far. `runs` counts those of each cell."""
    names = list(axes)
    rows = [(*(getattr(job, name) for name in names), *run) for job, run in finished.copy().items()]
    by_cell = pd.DataFrame(rows, columns=[*names, *Run._fields]).groupby(names, as_index=False)
    return by_cell.agg(energy=("energy", "mean"), seconds=("seconds", "mean"), runs=("energy", "size"))


def _run_all(
    network: SignedNetwork, rivals: list[SwarmSettings], runs: int, finished: Finished | None, progress: Progress
) -> Finished:
    """Seed by seed, so that the rivals are level wherever the work stops.

    A run starts only after `progress` has returned, so a callback that waits holds the work up.
    """
    finished = {} if finished is None else finished
    jobs = dict.fromkeys(replace(rival, seed=rival.seed + run) for run in range(runs) for rival in rivals)
    waiting = [job for job in reversed(jobs) if job not in finished]
    # Compiling must not be timed as part of a run.
    for method in {job.method for job in waiting}:
        progress(1 - len(waiting) / len(jobs), say("Placing the particles"))
        list(rounds(network, SwarmSettings(method, particles=1, iterations=1)))
    cores, stopped = os.cpu_count() or 1, Event()
    running: set[Future[None]] = set()
    with ThreadPoolExecutor(cores) as pool:
        try:
            while waiting or running:
                done = len(jobs) - len(waiting) - len(running)
                progress(done / len(jobs), say("{done:,} of {all:,} runs", done=done, all=len(jobs)))
                while waiting and len(running) < cores:
                    running.add(pool.submit(_run, network, waiting.pop(), finished, stopped))
                ended, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
                for future in ended:
                    future.result()
        finally:
            stopped.set()
    return {job: finished[job] for job in jobs}


def _run(network: SignedNetwork, job: SwarmSettings, finished: Finished, stopped: Event) -> None:
    start, curve = time.thread_time(), []
    for snapshot in rounds(network, job):
        if stopped.is_set():
            return
        curve.append(snapshot.energy)
    finished[job] = Run(curve[-1], time.thread_time() - start, curve)
