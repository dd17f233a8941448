"""How many copies of each book the library has, and since when."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.tables.columns import id_text, numbers, text
from engine.tables.dates import times

_YEAR = r"(?:^|\D)(1[5-9]\d\d|20\d\d)(?:\D|$)"


def holdings_of(parts: Sequence[pd.DataFrame], books: pd.Index) -> pd.DataFrame:
    """Those of `copies`, `acquired` (the latest copy) and `published` (the latest year) that any part tells.

    Each part has a file's facts, with each row's `book`, by number, and the `entry` of the catalogue that it is of.
    """
    known: dict[str, pd.Series] = {}
    for part in parts:
        told = {"copies": _copies(part)}
        for role, read in (("acquired", _dates), ("published", _years)):
            told[role] = read(part[role]).groupby(part["book"]).max() if role in part else None
        for role, values in told.items():
            if values is not None and values.notna().any():
                known[role] = known[role].combine_first(values) if role in known else values
    table = pd.DataFrame(known).reindex(np.arange(len(books))).set_axis(books)
    return table.astype({role: "Int64" for role in ("copies", "published") if role in table})


def _copies(part: pd.DataFrame) -> pd.Series | None:
    if "copies" in part and (stated := numbers(part["copies"]).round()).gt(0).any():
        by_entry = stated.where(stated > 0).groupby([part["book"], part["entry"]])
        # An entry's rows either repeat its total, or give each branch's share.
        are_shares = (by_entry.nunique() > 1).any()
        return (by_entry.sum(min_count=1) if are_shares else by_entry.max()).groupby(level=0).sum(min_count=1)
    if "copy" not in part:
        return None
    barcodes = id_text(part["copy"]).set_axis(part["book"]).dropna()
    if barcodes.str.contains("[;,|、]").any():
        barcodes = barcodes.str.split(r"\s*[;,|、]\s*", regex=True).explode().loc[lambda each: each != ""]
    counts = barcodes.groupby(level=0).nunique()
    # One "item" for every title is a list of titles, which says nothing of copies.
    return counts if (counts > 1).any() else None


def _years(cells: pd.Series) -> pd.Series:
    return text(cells).str.extract(_YEAR, expand=False).astype(float)


def _dates(cells: pd.Series) -> pd.Series:
    """Where only the year can be read, its last day: in doubt, a book is new."""
    year_ends = pd.to_datetime(
        _years(cells).astype("Int64").astype("str") + "-12-31", errors="coerce", format="ISO8601"
    )
    with suppress(InputError):
        stamps = times(cells.mask(text(cells).str.fullmatch(r"\d{4}")))
        if stamps.dtype.kind == "M":
            return stamps.dt.normalize().fillna(year_ends)
    return year_ends
