"""The evidence on which book suits a reader, and how it is blended."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from engine.library.content import Terms
from engine.library.weights import tf_idf, weighted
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
    one_hot,
    row_shares,
    scaled,
)
from engine.ranking.top import strongest, themselves, top_products

LEAST_SCORED = 5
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
    weights = tf_idf(train.matrix())

    def profile(readers: Histories) -> csr_array:
        return csr_array(weights.transform(readers.matrix()))

    return neighbours(profile, profile(train), train.matrix(), 100)


def _similar_books(train: Histories, terms: Terms) -> csr_array:
    """Cosine on the tf-idf of terms, among the books that are lent in `train`."""
    lent = np.flatnonzero(train.popularity)
    books = csr_array(one_hot(lent, len(train.items)).T @ weighted(terms.matrix[lent]))
    # Among equals the more borrowed book wins, and a very common term offers only its best books.
    by_term = strongest(csr_array(scaled(books, rows=1 + np.log1p(train.popularity) / 20).T), 300)
    return _others(books, by_term, _LINKS)


def community_favourites(train: Histories, groups: np.ndarray) -> Linked:
    """`groups` gives each reader of `train` a community, or -1."""
    return favourites(train, groups[train.owners], lambda queries: groups[train.users.get_indexer(queries.users)])


def _signals(
    similar: csr_array, groups_in: Callable[[Histories], np.ndarray] | None, train: Histories
) -> Iterator[tuple[str, Signal]]:
    yield "walks", Linked(_LASTING, rp3beta(train))
    together = row_shares(nearby_items(train, _GAPS, _GAPS, _LINKS))
    yield "together", Linked(_LASTING, together)
    yield "together-lately", Linked(_LATEST, together)
    similar = scaled(similar, columns=train.popularity > 0)
    yield "similar", Linked(_LASTING, similar)
    yield "similar-lately", Linked(_LATEST, similar)
    yield "popular", most_popular(train)
    if groups_in:
        yield "community", community_favourites(train, groups_in(train))


def last_fifth(histories: Histories, least: int = LEAST_SCORED) -> Split:
    return hide_last(histories, np.where(histories.lengths >= least, np.maximum(histories.lengths // 5, 1), 0))


def recipe(train: Histories, terms: Terms, groups_in: Callable[[Histories], np.ndarray] | None) -> Recipe:
    priors = {"walks": 4, "together": 3, "similar": 5, "community": 1, "popular": 0.3}
    signals = partial(_signals, _similar_books(train, terms), groups_in)
    return Recipe(signals, priors, lambda histories: [last_fifth(histories, least=3)], 200, 25)
