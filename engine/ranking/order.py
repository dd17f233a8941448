"""Which way a log runs, which decides the order of the rows that share a time."""

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.tables import Reading, Table
from engine.tables.columns import numbers
from engine.tables.headers import candidates
from engine.wording import quoted, say

ORDERS = {
    "oldest-first": say("Oldest first"),
    "newest-first": say("Newest first"),
    "mixed": say("Each file its own way"),
}
_SUMMARIES = {"newest-first": say("newest first"), "mixed": say("some files newest first")}
_HANDFUL = 4


def forwards(table: Table, times: np.ndarray, reading: Reading, order: str | None) -> np.ndarray:
    """The row numbers, with each file or sheet turned to run oldest first. It records the decision `order`.

    Where the times do not tell, the events' serial numbers may; a part that tells nothing runs as the others do.
    """
    if order not in (None, *ORDERS):
        raise InputError(say("order must be one of {orders}.", orders=quoted(ORDERS)), culprit=("order",))
    is_timed, parts = "time" in reading.columns, table.parts
    ways = [(_way(times[part]) if is_timed else 0) or _way_of_serials(table, part) for part in parts]
    order = order or ("mixed" if {-1, 1} <= set(ways) else "newest-first" if -1 in ways else "oldest-first")
    reading.decide(Question("order", say("Order of the rows"), ORDERS), order, _SUMMARIES.get(order))
    if order != "mixed":
        ways = [-1 if order == "newest-first" else 1] * len(parts)
    parts = [part[:: way or 1] for part, way in zip(parts, ways, strict=True)]
    if order == "newest-first":
        parts.reverse()
    if is_timed and len(parts) > 1:
        # Pages may be given in any order, and a day may run on from one to the next.
        spans = pd.DataFrame([pd.Series(times[part]).agg(["min", "max"]).tolist() for part in parts])
        parts = [parts[place] for place in spans.sort_values([0, 1], kind="stable").index]
    return np.concatenate(parts)


def _way_of_serials(table: Table, part: np.ndarray) -> int:
    headers = candidates(table, "event_number")
    return _way(numbers(table.cells[headers[0]].iloc[part]).to_numpy()) if headers else 0


def _way(values: np.ndarray) -> int:
    """1 if most steps rise, -1 if most fall, and else 0. One step among a handful of rows is no evidence."""
    rises, falls = np.count_nonzero(values[1:] > values[:-1]), np.count_nonzero(values[1:] < values[:-1])
    if rises + falls == 1 and len(values) <= _HANDFUL:
        return 0
    return int(rises > 2 * falls) - int(falls > 2 * rises)
