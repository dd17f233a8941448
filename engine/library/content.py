"""What books are about: terms from their subjects, authors, titles and call numbers."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from engine.ranking.histories import Histories
from engine.tables.columns import text
from engine.tables.words import vocabulary

_SHELVES = vocabulary("shelves")
_HAN = "\u3400-\u9fff"


class Terms(NamedTuple):
    """Books by terms, as ones. Each term has a kind and a label to show."""

    matrix: csr_array
    kinds: np.ndarray
    labels: np.ndarray


def terms_among(books: pd.DataFrame, histories: Histories) -> Terms:
    """The terms of the books that are lent in these histories. No other book has any, or counts towards one."""
    return terms_of(books[histories.popularity > 0].reindex(books.index))


def terms_of(books: pd.DataFrame) -> Terms:
    """Only terms that two books share are kept: any other says no more than the book itself."""
    columns = {role: text(column).reset_index(drop=True) for role, column in books.items()}
    found = {}
    if "subject" in columns:
        found["subject"] = _pieces(columns["subject"], r"\s*(?:[;|、]|--|—)\s*").str.strip("[]. ")
    if "author" in columns:
        names = _pieces(columns["author"], r"\s*[;|]\s*")
        found["author"] = names.str.replace(r"[,\s]*\(?\d{4}.*$|\s*(?:主编|编著|著|编|译)$|[.,]$", "", regex=True)
    if "call_number" in columns:
        found["shelf"], found["class"] = _shelves(columns["call_number"].dropna().str.upper())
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


def _shelves(calls: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each call number's main class by name, and the ever finer starts of its class mark."""
    marks = calls.str.replace(r"^([A-Z]{0,3}) ?(\d*\.?\d*).*", r"\1\2", regex=True)
    if calls.str.match(r"\d{3}").mean() > 0.5:
        scheme = "dewey"
    else:
        # Library of Congress numbers go on with a letter ("QA76.73 .P98"), Chinese ones with a slash.
        scheme = "congress" if calls.str.match(r"[A-Z]{1,3} ?\d+(\.\d+)?[ .]+[A-Z]\d").mean() > 0.5 else "chinese"
    names = marks.str[:2].map(_SHELVES[scheme]).fillna(marks.str[:1].map(_SHELVES[scheme]))
    return names.dropna(), pd.concat([marks[marks.str.len() >= length].str[:length] for length in (2, 3, 4, 6)])
