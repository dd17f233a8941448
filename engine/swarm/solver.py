"""HiGHS in a process of its own, for only killing it stops it promptly: its callbacks can be seconds apart.

The process runs this file as a script. It imports nothing of the engine, so it starts in a moment.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array

_NODES = 200
_SOLVED_AT_ONCE = 300
"""With no more entries than this, a problem takes less time than starting a process."""


class Cover(NamedTuple):
    """How much of each edge is taken, and the least that any cover takes."""

    edges: np.ndarray
    bound: int


class Solver:
    """Call `close` when done. A process is started when it is first needed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._listener = ThreadPoolExecutor(1)

    def cheapest_cover(self, cycles: csr_array, whole: bool, meanwhile: Callable[[], None]) -> Cover:
        """The least weight of edges that meets every cycle. `meanwhile` is called five times a second."""
        if cycles.nnz <= _SOLVED_AT_ONCE:
            return Cover(*_solve(cycles, whole))
        if self._process is None:
            command = [sys.executable, "-P", __file__]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        answer = self._listener.submit(_ask, self._process, (cycles, whole))
        while wait([answer], timeout=0.2).not_done:
            meanwhile()
        return Cover(*answer.result())

    def close(self) -> None:
        if self._process is not None:
            # Leaving closes the pipes, which fails if a question was cut off half way.
            with suppress(BrokenPipeError), self._process:
                self._process.kill()
                self._listener.shutdown()


def _solve(cycles: csr_array, whole: bool) -> tuple[np.ndarray, int]:
    chosen, used = np.zeros(cycles.shape[1]), np.unique(cycles.indices)
    if not len(used):
        return chosen, 0
    solution = milp(
        np.ones(len(used)),
        constraints=LinearConstraint(cycles[:, used], lb=1),
        integrality=np.full(len(used), whole),
        bounds=Bounds(0, 1),
        options={"node_limit": _NODES},
    )
    chosen[used] = 1 if solution.x is None else solution.x
    bound = solution.mip_dual_bound if whole else solution.fun
    return chosen, int(np.ceil((bound or 0) - 1e-4))


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _ask(process: Any, problem: tuple[csr_array, bool]) -> tuple[np.ndarray, int]:
    _send(problem, process.stdin)
    return pickle.load(process.stdout)


def _serve() -> None:
    with os.fdopen(os.dup(1), "wb") as answers, suppress(EOFError, KeyboardInterrupt):
        os.dup2(2, 1)  # so that whatever HiGHS prints cannot garble an answer
        while True:
            _send(_solve(*pickle.load(sys.stdin.buffer)), answers)


if __name__ == "__main__":
    _serve()
