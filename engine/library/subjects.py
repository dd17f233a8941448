"""The subjects by which a collection is counted."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.errors import InputError
from engine.library.content import headings
from engine.library.shelves import shelved
from engine.library.spelling import folded
from engine.tables.columns import text
from engine.wording import say


class Subjects(NamedTuple):
    """Books by subjects, as ones. Subjects are in the order of their `names`."""

    matrix: csr_array
    names: pd.Index

    @property
    def is_known(self) -> np.ndarray:
        """Which books have a subject."""
        return np.diff(self.matrix.indptr) > 0

    def books_of(self, name: str) -> np.ndarray:
        """Which books have this subject, in any case or spelling."""
        same = folded(self.names.to_series()).isin(folded(pd.Series([name])).dropna())
        return self.matrix @ same.to_numpy(np.float32) > 0

    def check(self) -> None:
        if self.names.empty:
            raise InputError(say("No book's subject is known. Add a catalogue with subjects or call numbers."))


def subjects_of(books: pd.DataFrame, scheme: str | None) -> Subjects:
    """A book has each of its subject headings, or failing those the name of its shelf.

    Spellings that differ in case, accents or punctuation are one subject, under the commonest.
    """
    books = books.reset_index(drop=True)
    found = headings(text(books["subject"])) if "subject" in books else pd.Series(dtype="str")
    if scheme and "call_number" in books:
        found = pd.concat([found, shelved(books["call_number"].drop(found.index.unique()), scheme)[0].astype("str")])
    codes, spellings = pd.factorize(found, sort=True)
    by_use = pd.Series(spellings, dtype="str").iloc[np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")]
    subject, names = pd.factorize(by_use.groupby(folded(by_use)).transform("first").sort_index(), sort=True)
    columns = np.append(subject, -1)[codes]
    rows, columns = found.index.to_numpy(int)[columns >= 0], columns[columns >= 0]
    matrix = csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(len(books), len(names)))
    matrix.data[:] = 1
    return Subjects(matrix, pd.Index(names, dtype="str"))
