"""First solves as a DataFrame that also knows who has none, for they too are owed a list."""

from typing import Any, ClassVar, Self

import pandas as pd

from engine.tables import Sources


class Solves(pd.DataFrame):
    """A row for each solve. The students `without_a_solve` follow the table for as long as it is whole.

    Concatenating keeps those of every part. Filtering drops them, for no filter on solves can have chosen them.
    """

    _metadata: ClassVar[list[str]] = ["without_a_solve"]
    without_a_solve: tuple[str, ...] = ()

    @property
    def _constructor(self) -> type[Self]:
        return type(self)

    def __finalize__(self, other: Any, method: str | None = None, **options: Any) -> Self:
        super().__finalize__(other, method, **options)
        parts = getattr(other, "input_objs", [other])
        students = dict.fromkeys(each for part in parts if isinstance(part, Solves) for each in part.without_a_solve)
        self.without_a_solve = tuple(students) if students and len(self) == sum(map(len, parts)) else ()
        return self


def with_every_student(source: Sources) -> Sources:
    """Students without a solve as rows with no problem, which is how a log names them."""
    if isinstance(source, list | tuple):
        return [with_every_student(part) for part in source]
    if not (isinstance(source, Solves) and source.without_a_solve and "user" in source):
        return source
    # With the last row's time, the column keeps its type and its order.
    named = source.filter(["time"]).iloc[[-1] * len(source.without_a_solve)].assign(user=source.without_a_solve)
    return pd.concat([source, named], ignore_index=True)
