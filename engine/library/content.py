"""What books are about: terms from their subjects, authors, titles and call numbers."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from engine.library.shelves import scheme_of, shelved
from engine.tables.columns import text
from engine.tables.words import vocabulary

_PATTERNS = vocabulary("patterns")
_HAN = "\u3400-\u9fff"


class Terms(NamedTuple):
    """Books by terms, as ones. Each term has a kind and a label to show."""

    matrix: csr_array
    kinds: np.ndarray
    labels: np.ndarray


def terms_of(books: pd.DataFrame, scheme: str | None = None) -> Terms:
    """Only terms that two books share are kept: any other says no more than the book itself.

    `scheme` is that of the call numbers; by default they tell.
    """
    columns = {role: text(column).reset_index(drop=True) for role, column in books.items()}
    found = {}
    if "subject" in columns:
        found["subject"] = _pieces(columns["subject"], r"\s*(?:[;|、]|--|—)\s*").str.strip("[]. ")
    if "author" in columns:
        found["author"] = authors(columns["author"])
    if "call_number" in columns:
        calls = columns["call_number"]
        found["shelf"], found["class"] = shelved(calls, scheme or scheme_of(calls))
    if worded := [columns[role] for role in ("title", "subject") if role in columns]:
        found["word"] = _words(pd.concat(worded))
    if not found:
        return Terms(csr_array((len(books), 0), dtype=np.float32), np.array([], str), np.array([], object))

    parts = [pd.DataFrame({"book": terms.index, "kind": kind, "label": terms.array}) for kind, terms in found.items()]
    uses = pd.concat(parts, ignore_index=True).astype({"label": "str"})
    uses = uses[uses["label"].str.len() > 0]
    codes, keys = pd.factorize(uses["kind"] + ":" + uses["label"].str.lower())
    matrix = csr_array((np.ones(len(codes), np.float32), (uses["book"], codes)), shape=(len(books), len(keys)))
    matrix.data[:] = 1
    shared = np.flatnonzero(matrix.sum(axis=0) >= 2)
    firsts = uses.iloc[np.unique(codes, return_index=True)[1][shared]]
    return Terms(matrix[:, shared], firsts["kind"].to_numpy(str), firsts["label"].to_numpy(object))


def authors(cells: pd.Series) -> pd.Series:
    """A row for each author who is somebody, without dates or words such as "editor"."""
    names = _pieces(cells, r"\s*[;|]\s*").str.replace(_PATTERNS["after_author"], "", regex=True)
    return names[~names.str.fullmatch(_PATTERNS["no_author"])]


def _pieces(cells: pd.Series, separator: str) -> pd.Series:
    """A row for each piece of a cell, indexed like the cell."""
    cells = cells.dropna()
    pieces = pc.split_pattern_regex(pa.array(cells, pa.large_string()), separator)
    owners = cells.index[pc.list_parent_indices(pieces).to_numpy()]
    return pd.Series(pd.array(pc.list_flatten(pieces), dtype="str"), index=owners)


def _words(cells: pd.Series) -> pd.Series:
    """Words of three letters or more. Chinese has no spaces, so every two characters in a row count."""
    runs = _pieces(cells.str.replace(f"([{_HAN}]+)", r" \1 ", regex=True), r"[^\pL\pN+#]+")
    chinese = runs.str.match(f"[{_HAN}]")
    pairs = [(book, run[at : at + 2]) for book, run in runs[chinese].items() for at in range(len(run) - 1)]
    bigrams = pd.Series([pair for _, pair in pairs], index=np.array([book for book, _ in pairs], int), dtype="str")
    return pd.concat([runs[~chinese & (runs.str.len() >= 3)], bigrams])
