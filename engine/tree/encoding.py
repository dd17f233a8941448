"""From a DataFrame to the numbers that a tree is grown on."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_bool_dtype, is_numeric_dtype

from engine import limits
from engine.errors import InputError
from engine.wording import quoted, say


def in_order(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Codes and values: as a categorical declares them, else by first appearance. Missing is -1."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, column.array.categories
    return pd.factorize(column)


def _is_numeric(column: pd.Series) -> bool:
    if column.dtype == object:
        return infer_dtype(column) in ("integer", "floating", "mixed-integer-float", "decimal")
    return is_numeric_dtype(column) and not is_bool_dtype(column)


@dataclass(frozen=True, eq=False)
class Attributes:
    """The columns of a table. `levels` holds a nominal column's values, and None for a numeric one."""

    names: list[str]
    levels: list[pd.Index | None]

    @classmethod
    def learn(cls, frame: pd.DataFrame) -> tuple[Self, np.ndarray]:
        """Describe a table, and encode it as attributes by rows, with NaN for missing."""
        values = np.empty(frame.shape[::-1])
        levels: list[pd.Index | None] = []
        for place, (_, column) in enumerate(frame.items()):
            if _is_numeric(column):
                values[place] = _floats(column)
                levels.append(None)
            else:
                codes, known = in_order(column)
                values[place] = np.where(codes < 0, np.nan, codes)
                levels.append(known)
        return cls([str(name) for name in frame.columns], levels), values

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        """Encode a table with the same columns. A value that was never seen is missing."""
        values = np.empty(frame.shape[::-1])
        for place, ((_, column), known) in enumerate(zip(frame.items(), self.levels, strict=True)):
            if known is None:
                values[place] = _floats(column)
            else:
                codes, found = in_order(column)
                codes = np.append(known.get_indexer(found), -1)[codes]
                values[place] = np.where(codes < 0, np.nan, codes)
        return values


def _floats(column: pd.Series) -> np.ndarray:
    try:
        values = column.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(
            say("{column} held numbers in training, and now holds text.", column=quoted([column.name]))
        ) from error
    if np.isinf(values).any():
        raise InputError(
            say("{column} holds an infinite number. Leave such cells empty.", column=quoted([column.name]))
        )
    return values


class Sample(NamedTuple):
    """Training rows for compiled loops.

    `ranks` numbers each attribute's values from 1, ascending, with 0 for missing. The value of rank `r`
    of attribute `a` is `distinct[starts[a] + r - 1]`.
    """

    values: np.ndarray
    ranks: np.ndarray
    distinct: np.ndarray
    starts: np.ndarray
    nominal: np.ndarray
    has_gaps: np.ndarray
    classes: np.ndarray
    class_count: int


def sample_of(attributes: Attributes, values: np.ndarray, classes: np.ndarray, class_count: int) -> Sample:
    ranks = np.empty(values.shape, np.int32)
    distinct = [np.zeros(0)]
    for place, levels in enumerate(attributes.levels):
        if levels is None:
            codes, found = pd.factorize(values[place], size_hint=1024)
            order = np.argsort(found)
            rank_of = np.zeros(len(found) + 1, np.int32)
            rank_of[order] = np.arange(1, len(found) + 1)
            ranks[place] = rank_of[codes]
            distinct.append(found[order])
        else:
            ranks[place] = np.fmax(values[place] + 1, 0)
            distinct.append(np.arange(len(levels), dtype=float))
        limits.TALLY_CELLS.check(len(distinct[-1]) * class_count)
    return Sample(
        np.ascontiguousarray(values),
        ranks,
        np.concatenate(distinct),
        np.cumsum([len(each) for each in distinct]),
        np.array([levels is not None for levels in attributes.levels], dtype=bool),
        ranks.min(axis=1, initial=1) == 0,
        classes.astype(np.int32),
        class_count,
    )
