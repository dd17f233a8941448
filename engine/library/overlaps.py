"""What a suggested book has in common with one of its reader's own: a term, or a borrower."""

import numpy as np
import pandas as pd

from engine.compiled import compiled
from engine.library.content import Terms, is_stop_word
from engine.library.privacy import FEWEST_READERS
from engine.library.spelling import HAN
from engine.ranking.histories import Histories, Runs
from engine.tables.words import pattern

_WORTH = {"author": 8, "subject": 4, "shelf": 2, "class": 1, "word": 1}
_LATEST_LOANS, _LATEST_BORROWERS = 100, 30
# A word that is in so many titles is a stop word, whatever the language.
_COMMON_SHARE, _COMMON_COUNT = 0.03, 30


def shared_terms(terms: Terms, readers: Histories, items: np.ndarray) -> pd.DataFrame:
    """For each listed book that has one: the reader's `own` that is most like it, and their most telling `term`.

    With its `kind`, and whether it `is_rare`. Rows are numbered like `items[items >= 0]`.
    """
    holders, described = terms.matrix.sum(axis=0), np.count_nonzero(np.diff(terms.matrix.indptr))
    labels, is_word = pd.Series(terms.labels, dtype="str"), terms.kinds == "word"
    is_rare = holders <= max(_COMMON_SHARE * described, _COMMON_COUNT)
    is_empty = ~labels.str.match(r"\pL") | labels.str.contains(pattern("particle").pattern) | ~is_rare
    is_silent = (is_word & is_empty) | (np.isin(terms.kinds, ["word", "subject"]) & is_stop_word(labels))
    worth = pd.Series(terms.kinds).map(_WORTH).to_numpy(float) * np.log1p(described / np.maximum(holders, 1))
    books = Runs(terms.matrix.indptr.astype(np.int64), terms.matrix.indices.astype(np.int32))
    own, term = _likest(books, worth * ~is_silent.to_numpy(), readers.runs, items)[:, items >= 0]
    rows = np.flatnonzero(own >= 0)
    own, term = own[rows], term[rows]
    facts = {"term": labels.array.take(term), "kind": pd.Categorical(terms.kinds).take(term), "is_rare": is_rare[term]}
    return pd.DataFrame({"own": own, **facts}, index=rows)


@compiled
def _likest(books: Runs, worth: np.ndarray, readers: Runs, items: np.ndarray) -> np.ndarray:
    """For each listed book, the reader's own whose shared terms are worth most, and the best of those; or -1."""
    found = np.full((2, *items.shape), -1, np.int32)
    offered = np.zeros(len(worth))
    for reader, rank in np.argwhere(items >= 0):
        terms = books.values[books.starts[items[reader, rank]] : books.starts[items[reader, rank] + 1]]
        offered[terms] = worth[terms]
        most, end = 0.0, readers.starts[reader + 1]
        for own in readers.values[max(readers.starts[reader], end - _LATEST_LOANS) : end]:
            total, best, best_worth = 0.0, -1, 0.0
            for entry in range(books.starts[own], books.starts[own + 1]):
                term = books.values[entry]
                total += offered[term]
                if offered[term] > best_worth:
                    best, best_worth = term, offered[term]
            if best >= 0 and total >= most:
                most, found[0, reader, rank], found[1, reader, rank] = total, own, best
        offered[terms] = 0
    return found


def shared_borrowers(people: Histories, usable: Histories, readers: np.ndarray, books: np.ndarray) -> np.ndarray:
    """For each pair, the reader's own book that most often has a borrower in common with the other; or -1.

    It has borrowers enough to hide any one of them.
    """
    nameable = usable.where(people.popularity[usable.events] > FEWEST_READERS)
    starts, positions = usable.occurrences
    return _most_met(nameable.runs, Runs(starts, usable.owners[positions]), readers, books, people.popularity)


@compiled
def _most_met(
    loans: Runs, borrowers: Runs, readers: np.ndarray, books: np.ndarray, popularity: np.ndarray
) -> np.ndarray:
    """Meetings count as a share of a book's borrowers. Only each book's latest borrowers are asked."""
    found = np.full(len(books), -1)
    met = np.zeros(len(popularity))
    for pair, book in enumerate(books):
        own = loans.values[loans.starts[readers[pair]] : loans.starts[readers[pair] + 1]]
        met[own] = 0
        end = borrowers.starts[book + 1]
        for other in borrowers.values[max(borrowers.starts[book], end - _LATEST_BORROWERS) : end]:
            for entry in range(loans.starts[other], loans.starts[other + 1]):
                met[loans.values[entry]] += 1
        most = 0.0
        for each in own:
            if met[each] / popularity[each] > most:
                found[pair], most = each, met[each] / popularity[each]
    return found


def whole_phrases(words: pd.Series, titles: pd.Index, others: pd.Index) -> pd.Series:
    """Two Chinese characters may be half of a word, so they grow into all that both titles have around them.

    >>> whole_phrases(pd.Series(["等数"]), pd.Index(["高等数学的方法"]), pd.Index(["高等数学的习题"])).tolist()
    ['高等数学']
    """
    chinese = np.flatnonzero(words.str.match(f"[{HAN}]"))
    grown = words.copy()
    grown.iloc[chinese] = list(
        map(_grown, words.iloc[chinese].tolist(), titles[chinese].tolist(), others[chinese].tolist())
    )
    return grown


def _grown(word: str, title: str, other: str) -> str:
    if word not in title:
        return word
    start = title.index(word)
    end = start + len(word)

    def fits(first: int, last: int) -> bool:
        phrase = title[first:last]
        return phrase in other and phrase.isalpha() and not pattern("particle").search(phrase)

    while start > 0 and fits(start - 1, end):
        start -= 1
    while end < len(title) and fits(start, end + 1):
        end += 1
    return title[start:end]
