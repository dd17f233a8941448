"""What books are about: terms from their subjects, authors, titles and call numbers."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from engine.library.shelves import scheme_of, shelved
from engine.library.spelling import HAN, folded, pieces
from engine.library.titles import authors, name_keys
from engine.ranking.histories import starts_of
from engine.tables.columns import text
from engine.tables.words import vocabulary

# A book's first subjects say what it is about. Hundreds more would only make each reader's profile huge.
_MOST_SUBJECTS = 40
_MOST_WORDS = 60
_BLOCK = 5_000


class Terms(NamedTuple):
    """Books by terms, as ones. Each term has a kind and a label to show."""

    matrix: csr_array
    kinds: np.ndarray
    labels: np.ndarray


class _Uses(NamedTuple):
    """Books by the terms of one kind, as counts."""

    matrix: csr_array
    labels: pd.Series


def terms_of(books: pd.DataFrame, scheme: str | None = None) -> Terms:
    """Only terms that two books share are kept: any other says no more than the book itself.

    `scheme` is that of the call numbers; by default they tell.
    """
    columns = {role: column.reset_index(drop=True) for role, column in books.items()}
    found, size = {}, len(books)
    if "subject" in columns:
        found["subject"] = _uses(_in_blocks(columns["subject"], _first_headings), size)
    if "author" in columns:
        found["author"] = _uses(authors(columns["author"]), size, name_keys)
    if "call_number" in columns:
        calls = text(columns["call_number"])
        found["shelf"], found["class"] = (_uses(each, size) for each in shelved(calls, scheme or scheme_of(calls)))
    if "title" in columns or "subject" in columns:
        found["word"] = _word_uses(columns.get("title", pd.Series(index=range(size))), found.get("subject"))
    if not found:
        return Terms(csr_array((size, 0), dtype=np.float32), np.array([], str), np.array([], object))

    matrix = csr_array(hstack([uses.matrix for uses in found.values()], "csr"))
    matrix.data[:] = 1
    shared = np.flatnonzero(matrix.sum(axis=0) >= 2)
    kinds = np.repeat(list(found), [len(uses.labels) for uses in found.values()])
    labels = pd.concat([uses.labels for uses in found.values()])
    return Terms(matrix[:, shared], kinds[shared], labels.iloc[shared].to_numpy(object))


def headings(cells: pd.Series) -> pd.Series:
    """A row for each subject heading or subdivision, in order, and indexed like its cell.

    >>> headings(pd.Series(["Art--History; [Guides]", "数学-教材"])).tolist()
    ['Art', 'History', 'Guides', '数学', '教材']
    """
    return _in_blocks(cells, _headings)


def _uses(labels: pd.Series, size: int, key: Callable[[pd.Series], pd.Series] = folded) -> _Uses:
    """From a row for each use, indexed by its book. A term is shown in the first of its spellings."""
    spelling_of_use, spellings = pd.factorize(labels.astype("str"))
    term_of_spelling, terms = pd.factorize(key(pd.Series(spellings)))
    codes = term_of_spelling[spelling_of_use]
    books, codes = labels.index.to_numpy(np.int32)[codes >= 0], codes[codes >= 0].astype(np.int32)
    matrix = csr_array((np.ones(len(codes), np.float32), (books, codes)), shape=(size, len(terms)))
    return _Uses(matrix, pd.Series(spellings[(term_of_spelling >= 0) & ~pd.Index(term_of_spelling).duplicated()]))


def _in_blocks(cells: pd.Series, split: Callable[[pd.Series], pd.Series]) -> pd.Series:
    return pd.concat([split(text(cells.iloc[first : first + _BLOCK])) for first in range(0, len(cells) + 1, _BLOCK)])


def _first_headings(cells: pd.Series) -> pd.Series:
    found = _headings(cells)
    return found[found.groupby(level=0).cumcount().to_numpy() < _MOST_SUBJECTS]


def _headings(cells: pd.Series) -> pd.Series:
    subdivided = cells.str.replace(f"([{HAN}]) ?-", r"\1--", regex=True)
    found = pieces(subdivided, r"[;|、—]|--+").str.strip("[]*. \t\n")
    return found[found != ""]


def _word_uses(titles: pd.Series, subjects: _Uses | None) -> _Uses:
    """The words of titles and of subjects. Each subject is split once, however many books have it."""
    size = len(titles)
    texts = titles if subjects is None else pd.concat([titles.astype("str"), subjects.labels], ignore_index=True)
    matrix, labels = _uses(_in_blocks(texts, _words), len(texts), _unless_stop_word)
    if subjects is None:
        return _Uses(matrix, labels)
    # A title's words come first in the numbering, and so outlast those that only subjects have.
    both = csr_array(matrix[:size] + subjects.matrix @ matrix[size:]).sorted_indices()
    places = np.arange(both.nnz) - np.repeat(both.indptr[:-1], np.diff(both.indptr))
    kept, starts = places < _MOST_WORDS, starts_of(np.minimum(np.diff(both.indptr), _MOST_WORDS))
    return _Uses(csr_array((both.data[kept], both.indices[kept], starts), shape=both.shape), labels)


def _words(cells: pd.Series) -> pd.Series:
    """Words of three letters or more. Chinese has no spaces, so every two characters in a row count."""
    runs = pieces(cells.str.replace(f"([{HAN}]+)", r" \1 ", regex=True), r"[^\pL\pM\pN+#]+")
    chinese = runs.str.match(f"[{HAN}]")
    pairs = [(book, run[at : at + 2]) for book, run in runs[chinese].items() for at in range(len(run) - 1)]
    bigrams = pd.Series([pair for _, pair in pairs], index=np.array([book for book, _ in pairs], int), dtype="str")
    return pd.concat([runs[~chinese & (runs.str.len() >= 3)], bigrams])


def _unless_stop_word(found: pd.Series) -> pd.Series:
    return folded(found.mask(is_stop_word(found)))


def is_stop_word(found: pd.Series) -> pd.Series:
    return folded(found).isin(_stop_words())


@cache
def _stop_words() -> list[str]:
    return folded(pd.Series([*ENGLISH_STOP_WORDS, *vocabulary("words")["stop_words"]])).tolist()
