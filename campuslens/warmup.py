"""Compiling in the background on first use, so that the first page appears at once."""

import io
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Thread

from campuslens.site import sample_bytes

EXPLANATION = "First use: CampusLens is compiling its methods for this computer. It takes about a minute, once."


@cache
def start() -> None:
    Thread(target=_warm_up, name="warm-up", daemon=True).start()


def is_done() -> bool:
    return _marker().exists()


def _marker() -> Path:
    # Imported late, like everything here: the engine takes a second to load.
    from engine.compiled import cache_folder

    return cache_folder() / "compiled"


def _warm_up() -> None:
    from engine import exams, judge, library, swarm

    if is_done():
        return

    def sample(name: str, rows: int) -> io.BytesIO:
        return io.BytesIO(b"\n".join(sample_bytes(name).splitlines()[:rows]))

    judge.compare(sample("submissions", 6_000))
    exams.analyse(sample("scores", 600), survey=sample("survey", 600)).working()
    network = swarm.SignedNetwork.from_edges(sample("two-camps", 200))
    for method in swarm.METHODS:
        swarm.lower_bound(network, swarm.partition(network, method, particles=2, iterations=5).communities)
    library.recommend(sample("loans", 2_000))
    with suppress(OSError):  # numba has found a place of its own, and this only silences the explanation
        _marker().parent.mkdir(parents=True, exist_ok=True)
        _marker().touch()
