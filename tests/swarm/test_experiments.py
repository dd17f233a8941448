import os
import time

import numpy as np
import pytest

from engine import InputError, swarm
from engine.swarm import partition

SMALL = {"particles": 2, "iterations": 2}


def test_a_sweep_holds_the_mean_of_each_cells_runs(rugged):
    cells = swarm.sweep(rugged, {"own_pull": [0.0, 1.51], "particles": [1, 2]}, runs=2, iterations=2)
    for own_pull, particles, mean in cells.iloc[:, :3].itertuples(index=False):
        runs = [partition(rugged, own_pull=own_pull, particles=particles, iterations=2, seed=seed) for seed in (0, 1)]
        assert mean == np.mean([run.energy for run in runs])


def test_repeated_runs_are_the_runs_of_their_seeds(rugged):
    runs = swarm.repeat(rugged, ["swarm", "memesb"], 3, particles=4, iterations=3, seed=5)
    for run in runs.itertuples():
        assert (
            run.curve == partition(rugged, run.method, particles=4, iterations=3, seed=run.seed).curve["best"].tolist()
        )
    assert swarm.summarise(runs)["best"].tolist() == [runs["energy"][:3].min(), runs["energy"][3:].min()]


def stop_at(share):
    def progress(done, doing):
        if done >= share:
            raise KeyboardInterrupt

    return progress


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


def test_stopped_runs_are_level_and_are_gone_on_with(rugged, two_cores):
    finished = {}
    assert swarm.summarise(swarm.runs_table(finished)).empty
    with pytest.raises(KeyboardInterrupt):
        swarm.repeat(rugged, runs=10, progress=stop_at(0.4), finished=finished, **SMALL)
    so_far, kept = swarm.runs_table(finished)["method"].value_counts(), dict(finished)
    assert 12 <= so_far.sum() < 16
    assert len(so_far) == 3
    runs = swarm.repeat(rugged, runs=10, finished=finished, **SMALL)
    assert all(finished[job] is run for job, run in kept.items())
    assert runs.equals(swarm.runs_table(finished))
    assert runs.drop(columns="seconds").equals(swarm.repeat(rugged, runs=10, **SMALL).drop(columns="seconds"))


def test_a_stopped_sweep_is_gone_on_with(rugged, two_cores):
    axes, finished = {"particles": [1, 2], "iterations": [1, 2]}, {}
    assert swarm.cells_table(finished, axes).empty
    with pytest.raises(KeyboardInterrupt):
        swarm.sweep(rugged, axes, 6, stop_at(0.5), finished=finished)
    assert len(swarm.cells_table(finished, axes)) == 4
    cells = swarm.sweep(rugged, axes, 6, finished=finished)
    assert cells["runs"].tolist() == [6] * 4
    assert cells["energy"].equals(swarm.sweep(rugged, axes, 6)["energy"])


def test_a_callback_that_waits_holds_the_runs_up(rugged, two_cores):
    finished = {}

    def wait_and_stop(done, doing):
        if done:
            time.sleep(0.3)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        swarm.repeat(rugged, runs=200, progress=wait_and_stop, finished=finished, **SMALL)
    assert len(finished) == 2


def test_a_run_that_is_cut_short_is_not_kept(rugged):
    finished, calls = {}, []

    def stop_soon(done, doing):
        calls.append(time.monotonic())
        if len(calls) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        swarm.repeat(rugged, ["swarm"], progress=stop_soon, iterations=2_000, finished=finished)
    assert time.monotonic() - calls[-1] < 1
    assert not finished


def test_options_that_cannot_apply_are_refused(rugged):
    assert len(swarm.repeat(rugged, ["swarm", "memesb"], 1, crossover=0.5, **SMALL)) == 2
    with pytest.raises(InputError, match="crossover"):
        swarm.repeat(rugged, ["swarm", "psosb"], crossover=0.5)
    with pytest.raises(InputError, match="inertia does not apply"):
        swarm.sweep(rugged, {"inertia": [0.5], "particles": [1]}, method="memesb")
    with pytest.raises(InputError, match="particles is swept"):
        swarm.sweep(rugged, {"inertia": [0.5], "particles": [1]}, particles=3)
    with pytest.raises(InputError, match="takes values"):
        swarm.sweep(rugged, {"inertia": [], "particles": [1]})
    with pytest.raises(InputError, match="one method"):
        swarm.repeat(rugged, [])
