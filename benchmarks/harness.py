"""Timing, peak memory, and tables. Memory is read from /proc, so the benchmarks need Linux."""

import os
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("CAMPUSLENS_DATA", ROOT.parent / "shared" / "data"))
Result = TypeVar("Result")
Row = dict[str, str]
Rows = Iterator[Row]


def timed(work: Callable[..., Result], *arguments: Any, repeats: int = 1, **options: Any) -> tuple[float, Result]:
    """The best time of some repeats, and the result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work(*arguments, **options)
        times.append(time.perf_counter() - start)
    return min(times), result


def peak_megabytes(process: int | str = "self") -> float:
    """The most memory that a process has held since this was last asked."""
    peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]
    Path(f"/proc/{process}/clear_refs").write_text("5")
    return int(peak) / 1024


def isolated(work: Callable[..., Result], *arguments: Any) -> Result:
    """Run in a new process, whose peak memory is then that of this work, with Python and the libraries."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_on_one_thread, work, *arguments).result()


def _on_one_thread(work: Callable[..., Result], *arguments: Any) -> Result:
    with threadpool_limits(1):
        return work(*arguments)


def seconds(value: float) -> str:
    return f"{value:.1f} s" if value >= 1 else f"{value * 1000:.{int(value < 0.02)}f} ms"


def times(ratio: float) -> str:
    return f"{ratio:.{0 if ratio >= 10 else 1 if ratio >= 3 else 2}f}×"


def markdown(rows: list[Row]) -> str:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    lines = [columns, ["---"] * len(columns), *([row.get(name, "") for name in columns] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
