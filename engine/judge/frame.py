"""First solves as a DataFrame that also knows the rest of its log, so that it can stand for the log."""

from typing import Any, ClassVar, NamedTuple, Self

import pandas as pd

from engine.judge.attempts import Attempts
from engine.tables import Sources, each_of


class Origin(NamedTuple):
    """The `solves` as they were loaded, and what else was read with them."""

    solves: pd.DataFrame
    attempts: Attempts
    problems: pd.DataFrame
    students: pd.DataFrame
    roster: pd.Index


class Solves(pd.DataFrame):
    """A row for each solve. The students `without_a_solve` and the `origins` follow it for as long as it is whole.

    Concatenating keeps those of every part. Filtering drops them, for no filter on solves can have chosen them.
    That its log `had_failures` is never dropped, so that what is left cannot pass for a log in which nobody failed.
    """

    _metadata: ClassVar[list[str]] = ["without_a_solve", "origins", "had_failures"]
    without_a_solve: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()
    had_failures: bool = False

    @property
    def _constructor(self) -> type[Self]:
        return type(self)

    def __finalize__(self, other: Any, method: str | None = None, **options: Any) -> Self:
        super().__finalize__(other, method, **options)
        parts = getattr(other, "input_objs", [other])
        ours = [part for part in parts if isinstance(part, Solves)]
        self.had_failures = any(part.had_failures for part in ours)
        if not ours or len(self) != sum(map(len, parts)):
            ours = []
        self.without_a_solve = tuple(dict.fromkeys(each for part in ours for each in part.without_a_solve))
        self.origins = tuple(each for part in ours for each in part.origins)
        return self


def origins_of(source: Sources) -> list[Origin]:
    """The logs that these frames were loaded from; none if a solve has been added, removed or altered since."""
    parts = each_of(source)
    frames = [part for part in parts if isinstance(part, Solves) and part.origins]
    if not frames or len(frames) < len(parts):
        return []
    origins = [origin for frame in frames for origin in frame.origins]
    now, then = pd.concat(map(pd.DataFrame, frames)), pd.concat(origin.solves for origin in origins)
    now = now.filter(then.columns)
    return origins if now.equals(then) or _checksum(now) == _checksum(then) else []


def had_failures(source: Sources) -> bool:
    return any(isinstance(part, Solves) and part.had_failures for part in each_of(source))


def _checksum(solves: pd.DataFrame) -> int:
    """The same in any order of the rows."""
    return int(pd.util.hash_pandas_object(solves, index=False).to_numpy().sum())


def with_every_student(source: Sources) -> Sources:
    """Students without a solve as rows with no problem, which is how a log names them."""
    if isinstance(source, list | tuple):
        return [with_every_student(part) for part in source]
    if not (isinstance(source, Solves) and source.without_a_solve and "user" in source):
        return source
    # With the last row's time, the column keeps its type and its order.
    named = source.filter(["time"]).iloc[[-1] * len(source.without_a_solve)].assign(user=source.without_a_solve)
    return pd.concat([source, named], ignore_index=True)
