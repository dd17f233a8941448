"""A true reason for each suggested book, which tells nobody what another reader borrowed."""

from typing import cast

import numpy as np
import pandas as pd

from engine.library.content import Terms
from engine.library.loans import Loans
from engine.library.privacy import FEWEST_READERS, can_be_told
from engine.library.weights import tf_idf
from engine.ranking.blend import Blend
from engine.ranking.histories import Histories
from engine.ranking.sequences import count_pairs
from engine.ranking.signals import Linked, one_hot, scaled
from engine.ranking.tables import say_each
from engine.ranking.top import Lists, top_products
from engine.tables.words import words
from engine.wording import say

_TITLE_LENGTH = 60
_BLOCK = 100_000


def reasons(loans: Loans, usable: Histories, blend: Blend, groups: np.ndarray, lists: Lists) -> pd.Series:
    """For each listed book, the most telling statement that holds and is safe to make."""
    people, listed = loans.people, lists.items >= 0
    books = lists.items[listed]
    names = loans.titles.where(loans.titles.str.len() <= _TITLE_LENGTH, loans.titles.str[: _TITLE_LENGTH - 1] + "…")

    def source(signal: str) -> np.ndarray:
        return cast(Linked, blend.signals[signal]).sources(usable, lists.items)[listed]

    nearby = source("together")
    own, group = np.where(nearby >= 0, nearby, source("walks")), groups[np.nonzero(listed)[0]]
    borrowers, members = _in_group(people, groups, group, books)
    statements = [
        _borrowed_with(people, names, own, books),
        _shares_a_term(loans.terms, names, source("similar"), books),
        _borrowed_in_group(borrowers, members),
        _borrowed_by_many(people, books),
        _suggested_by_borrowers(people, names, own),
        _suggested_by_group(borrowers, members),
    ]
    told = pd.concat(statements)
    return told[~told.index.duplicated()].reindex(
        range(len(books)), fill_value=say("Suggested by the library's loans as a whole")
    )


def _borrowed_with(people: Histories, names: pd.Index, own: np.ndarray, books: np.ndarray) -> pd.Series:
    """`own` is the reader's book that led to each suggestion, or -1."""
    rows = np.flatnonzero(own >= 0)
    both, borrowers = np.add(*count_pairs(people, own[rows], books[rows])), people.popularity[own[rows]]
    return say_each(
        "{both} of the {borrowers} readers who borrowed “{title}” also borrowed this",
        both=both,
        borrowers=borrowers,
        title=names[own[rows]],
    ).set_axis(rows)[can_be_told(both, borrowers)]


def _in_group(
    people: Histories, groups: np.ndarray, group: np.ndarray, books: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each suggestion, how many of its reader's `group` borrowed it, and of how many. Both are 0 for no group."""
    borrowers, sizes = np.zeros((2, len(books)), int)
    if len(rows := np.flatnonzero(group >= 0)):
        members = one_hot(groups, groups.max() + 1)
        borrowers[rows] = (members.T @ people.matrix()).tocsr()[group[rows], books[rows]]
        sizes[rows] = members.sum(axis=0)[group[rows]]
    return borrowers, sizes


def _borrowed_in_group(borrowers: np.ndarray, members: np.ndarray) -> pd.Series:
    told = say_each(
        "Borrowed by {borrowers} of the {members} readers in this reader's group", borrowers=borrowers, members=members
    )
    return told[can_be_told(borrowers, members)]


def _suggested_by_borrowers(people: Histories, names: pd.Index, own: np.ndarray) -> pd.Series:
    """This says among whom the book was borrowed, and not by how few."""
    others = people.popularity[own] - 1
    told = say_each(
        "Suggested by the loans of the {others} other readers who borrowed “{title}”", others=others, title=names[own]
    )
    return told[(own >= 0) & (others >= FEWEST_READERS)]


def _suggested_by_group(borrowers: np.ndarray, members: np.ndarray) -> pd.Series:
    told = say_each("Borrowed within this reader's group of {members} readers", members=members)
    return told[(borrowers > 0) & (members > FEWEST_READERS)]


def _borrowed_by_many(people: Histories, books: np.ndarray) -> pd.Series:
    borrowers, readers = people.popularity[books], np.full(len(books), np.count_nonzero(people.lengths))
    told = say_each("Borrowed by {borrowers} of the {readers} readers", borrowers=borrowers, readers=readers)
    return told[can_be_told(borrowers, readers)]


def _shares_a_term(terms: Terms, names: pd.Index, own: np.ndarray, books: np.ndarray) -> pd.Series:
    """This speaks only of the catalogue and of the reader's own loan."""
    rows = np.flatnonzero(own >= 0)
    if not len(rows):
        return pd.Series(dtype="str")
    labels = pd.Index(terms.labels, dtype="str")
    is_telling = ~labels.str.lower().isin(words("small_words"))
    shared = _most_telling(terms, is_telling, own[rows], books[rows])
    parts = []
    for kind in np.unique(terms.kinds):
        chosen = (is_telling & (terms.kinds == kind))[shared]
        term, title = labels[shared[chosen]], names[own[rows[chosen]]]
        parts.append(_sharing(kind, term, title).set_axis(rows[chosen]))
    return pd.concat(parts)


def _sharing(kind: str, term: pd.Index, title: pd.Index) -> pd.Series:
    match kind:
        case "subject":
            return say_each("Shares the subject “{term}” with “{title}”", term=term, title=title)
        case "author":
            return say_each("Shares the author “{term}” with “{title}”", term=term, title=title)
        case "shelf":
            return say_each("Shares the shelf “{term}” with “{title}”", term=term, title=title)
        case "class":
            return say_each("Shares the class mark “{term}” with “{title}”", term=term, title=title)
        case _:
            return say_each("Shares the word “{term}” with “{title}”", term=term, title=title)


def _most_telling(terms: Terms, is_telling: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each pair of books, the rarest term that both have. A mere word or mark counts for less, "the" for least."""
    rarity = tf_idf(terms.matrix[np.flatnonzero(np.diff(terms.matrix.indptr))]).idf_
    worth = np.select([~is_telling, np.isin(terms.kinds, ["word", "class"])], [1e-6, 1], 5)
    weighted = scaled(terms.matrix, columns=rarity * worth)
    best = []
    for rows in np.array_split(np.arange(len(first)), len(first) // _BLOCK + 1):
        shared = weighted[first[rows]].multiply(terms.matrix[second[rows]])
        best.append(top_products(one_hot(np.arange(len(rows)), len(rows)), shared, 1).items[:, 0])
    return np.concatenate(best)
