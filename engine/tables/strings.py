"""Cells as Arrow strings. Its kernels are what pandas calls too, at a tenth of the cost a call."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_NULL = pa.scalar(None, pa.large_string())


def cell_text(cell: object) -> str:
    """A typed cell as a spreadsheet shows it, to 15 digits. Longer whole numbers keep the look of being rounded.

    >>> cell_text(59.99999999999999), cell_text(72.5)
    ('60', '72.5')
    """
    if isinstance(cell, float):
        return f"{cell + 0:.15g}" if abs(cell) < 1e15 else f"{cell:.14E}"
    return str(cell)


def trimmed(column: pd.Series | pd.Index) -> pa.Array:
    """Cells as text without spaces around it, and null for blanks."""
    if column.dtype != "str":
        is_typed = column.dtype.kind == "f" or column.dtype == object
        column = (column.map(cell_text, na_action="ignore") if is_typed else column).astype("str")
    cells = pc.utf8_trim_whitespace(pa.array(column.array, pa.large_string()))
    is_blank = pc.equal(pc.binary_length(cells), 0)
    return without(cells, is_blank) if any_of(is_blank) else cells


def normalised(column: pd.Series | pd.Index) -> pa.Array:
    """`trimmed`, in one spelling of each character: full-width digits and no-break spaces become plain."""
    cells = trimmed(column)
    if all_of(pc.string_is_ascii(cells)):
        return cells
    # Arrow's own normaliser leaves accents apart from their letters, so pandas composes them.
    return trimmed(as_series(cells).str.normalize("NFKC").str.replace("[\u200b\ufeff]", "", regex=True))


def as_written(column: pd.Series | pd.Index) -> pa.Array:
    """`trimmed`, for ids. Only what cannot be seen is made uniform, and the width of a code's letters and digits."""
    cells = trimmed(column)
    if all_of(pc.string_is_ascii(cells)):
        return cells
    composed = as_series(cells).str.normalize("NFC").str.replace("[\u200b\ufeff]", "", regex=True)
    cells = trimmed(composed.str.replace("\xa0", " "))
    return pc.if_else(whole(cells, "[0-9A-Za-z０-９Ａ-Ｚａ-ｚ]+"), pc.utf8_normalize(cells, "NFKC"), cells)


def as_series(cells: pa.Array, like: pd.Series | None = None) -> pd.Series:
    index, name = (None, None) if like is None else (like.index, like.name)
    return pd.Series(pd.arrays.ArrowStringArray(cells, dtype=_TEXT), index=index, name=name, copy=False)


_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


def whole(cells: pa.Array, pattern: str) -> pa.Array:
    """Which cells match a pattern from end to end."""
    return pc.match_substring_regex(cells, f"^(?:{pattern})$")


def among(cells: pa.Array, words: Collection[str]) -> pa.Array:
    return pc.is_in(cells, pa.array(list(words), pa.large_string()))


def without(cells: pa.Array, unwanted: pa.Array) -> pa.Array:
    return pc.if_else(unwanted, _NULL, cells)


def any_of(mask: pa.Array) -> bool:
    return bool(pc.any(mask).as_py())


def all_of(mask: pa.Array) -> bool:
    """Nulls are passed over."""
    return pc.all(mask, min_count=0).as_py()
