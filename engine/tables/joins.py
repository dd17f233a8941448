"""Matching the ids of two files, one of which may have been through a spreadsheet."""

import pandas as pd

from engine.tables.columns import id_text, ids


def join_keys(ours: pd.Series, theirs: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Both columns as keys. Leading zeros and case are ignored, unless that would merge two ids of a file."""
    exact = [pd.Series(ids(column), index=column.index).astype("str") for column in (ours, theirs)]
    loose = [_loosened(keys) for keys in exact]
    # A student may type an id in two ways, so only our own ids need stay distinct.
    keys = loose if loose[0].nunique() == exact[0].nunique() else exact
    return keys[0], keys[1]


def _loosened(keys: pd.Series) -> pd.Series:
    return keys.str.lower().str.replace(r"^0+(\d+)$", r"\1", regex=True)


def overlap(ours: pd.Series, theirs: pd.Series) -> int:
    """How many distinct values two columns share."""
    first, second = (
        pd.Index(_loosened(id_text(column.drop_duplicates())).dropna().unique()) for column in (ours, theirs)
    )
    return int(first.isin(second).sum())


def best_key(cells: pd.DataFrame, ours: pd.Series) -> str | None:
    """The column that shares most values with ours, if any shares some."""
    shared = {str(header): overlap(ours, column) for header, column in cells.items()}
    best = max(shared, key=shared.__getitem__)
    return best if shared[best] else None
