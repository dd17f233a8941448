"""The evidence on which book suits a reader, and how it is blended."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from engine.library.loans import Loans
from engine.library.network import rarity
from engine.ranking.blend import Recipe
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split, hide_last
from engine.ranking.sequences import nearby_items
from engine.ranking.signals import (
    Linked,
    Signal,
    favourites,
    inverse,
    most_popular,
    neighbours,
    row_shares,
    scaled,
    unit_rows,
)
from engine.ranking.top import strongest, themselves, top_products

_LINKS = 60
_GAPS = 0.8 ** np.arange(1, 21)
# A loan's weight halves every 15 loans back.
_LASTING = partial(Histories.recent, decay=0.5 ** (1 / 15), most=100)
_LATEST = partial(Histories.recent, decay=0.6, most=8)


def _others(left: csr_array, right: csr_array, k: int) -> csr_array:
    """The strongest links of each book to other books."""
    size = left.shape[0]
    return top_products(left, right, k, themselves(np.arange(size))).to_matrix(size)


def rp3beta(train: Histories, k: int = _LINKS) -> csr_array:
    """Walks from a book to a reader to a book (α 0.6), with popular books held back (β 0.3)."""
    loans, popularity = train.matrix(), inverse(train.popularity)
    to_readers = scaled(csr_array(loans.T), rows=popularity**0.6)
    to_books = scaled(train.recent(1, 500), rows=inverse(train.lengths) ** 0.6, columns=popularity**0.3)
    return _others(to_readers, to_books, k)


def user_neighbours(train: Histories) -> Linked:
    """User-kNN: the 100 readers nearest by cosine on idf-weighted loans vote for their books."""
    weights = rarity(train.matrix())

    def profile(readers: Histories) -> csr_array:
        return unit_rows(scaled(readers.matrix(), columns=weights))

    return neighbours(profile, profile(train), train.matrix(), 100)


def _similar_books(loans: Loans, train: Histories) -> csr_array:
    """Cosine on terms. Terms are weighed, and books are offered, from the training loans only."""
    terms = scaled(loans.terms.matrix, rows=train.popularity > 0)
    terms.eliminate_zeros()
    holders = np.bincount(terms.indices, minlength=terms.shape[1])
    weights = np.log((1 + np.count_nonzero(train.popularity)) / (1 + holders)) * (holders >= 2)
    books = unit_rows(scaled(terms, columns=weights))
    # Among equals the more borrowed book wins, and a very common term offers only its best books.
    by_term = strongest(csr_array(scaled(books, rows=1 + np.log1p(train.popularity) / 20).T), 300)
    return _others(books, by_term, _LINKS)


def community_favourites(loans: Loans, train: Histories, groups: np.ndarray) -> Linked:
    """`groups` gives each of the library's readers a community, or -1."""
    readers = loans.histories.users
    return favourites(train, groups[train.owners], lambda queries: groups[readers.get_indexer(queries.users)])


def _signals(
    loans: Loans, similar: csr_array, groups_in: Callable[[Histories], np.ndarray] | None, train: Histories
) -> dict[str, Signal]:
    walks, together = rp3beta(train), row_shares(nearby_items(train, _GAPS, _GAPS, _LINKS))
    similar = scaled(similar, columns=train.popularity > 0)
    signals: dict[str, Signal] = {
        "walks": Linked(_LASTING, walks),
        "together": Linked(_LASTING, together),
        "together lately": Linked(_LATEST, together),
        "similar": Linked(_LASTING, similar),
        "similar lately": Linked(_LATEST, similar),
        "popular": most_popular(train),
    }
    if groups_in:
        signals["community"] = community_favourites(loans, train, groups_in(train))
    return signals


def last_fifth(histories: Histories, least: int = 5) -> Split:
    return hide_last(histories, np.where(histories.lengths >= least, np.maximum(histories.lengths // 5, 1), 0))


def recipe(loans: Loans, train: Histories, groups_in: Callable[[Histories], np.ndarray] | None) -> Recipe:
    priors = {"walks": 4, "together": 3, "similar": 5, "community": 1, "popular": 0.3}
    signals = partial(_signals, loans, _similar_books(loans, train), groups_in)
    return Recipe(signals, priors, lambda histories: [last_fifth(histories, least=3)], 200, 25)
