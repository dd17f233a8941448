"""Finding a book or a subject by a few of its words."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from engine.library.loans import Loans
from engine.library.spelling import folded

_OFFERED = 50


class Finder(NamedTuple):
    """Things by id, the most borrowed first: what to call each, and the words that find it."""

    labels: pd.Series
    words: pd.Series

    @classmethod
    def of_books(cls, loans: Loans) -> Self:
        books = loans.catalogue
        ids = books.index.to_series()
        labels = books.get("title", ids).fillna(ids).str[:90]
        if "author" in books:
            labels = (labels + " / " + books["author"].str[:40]).fillna(labels)
        labels = labels.mask(labels.duplicated(keep=False), labels + " (" + ids + ")")
        words = ids.str.cat([cells for _, cells in books.filter(["title", "author"]).items()] or ids, " ", na_rep="")
        return cls._ranked(labels, words, _readers(loans))

    @classmethod
    def of_subjects(cls, loans: Loans) -> Self:
        names = loans.subjects.names.to_series()
        return cls._ranked(names, names, _readers(loans) @ loans.subjects.matrix)

    @classmethod
    def _ranked(cls, labels: pd.Series, words: pd.Series, use: np.ndarray) -> Self:
        order = np.argsort(-use, kind="stable")
        return cls(labels.iloc[order], folded(words).iloc[order])

    def matches(self, typed: str = "") -> dict[str, str]:
        """The first few that have every typed word, in any case or spelling. A page's list could not hold them all."""
        words = self.words
        for word in folded(pd.Series([typed])).fillna("").iloc[0].split():
            words = words[words.str.contains(word, regex=False)]
        return self.labels[words.index[:_OFFERED]].to_dict()


def _readers(loans: Loans) -> np.ndarray:
    return np.pad(loans.people.popularity, (0, len(loans.never_lent)))
