"""The evidence on which book suits a reader, and how it is blended."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array, hstack

from engine.library.content import Terms
from engine.library.network import LEAST_LOANS
from engine.library.periods import contemporaries, periods_traits
from engine.library.protocols import hold_outs
from engine.library.weights import tf_idf
from engine.ranking.blend import Recipe, Trait
from engine.ranking.histories import Histories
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
    unit_rows,
)
from engine.ranking.top import strongest, themselves, top_products

_LINKS = 60
_GAPS = 0.8 ** np.arange(1, 21)
# A loan's weight halves every 15 loans back.
lasting = partial(Histories.recent, decay=0.5 ** (1 / 15), most=100)
_PRIORS = {
    "walks": 1,
    "together": 2,
    "similar": 4,
    "topics": 3,
    "author": 1,
    "sequel": 4,
    "peers": 2,
    "lately": 1,
    "community": 1,
    "popular": 0.3,
}


def _latest(readers: Histories) -> csr_array:
    """Each reader's last visit, and less and less of those before."""
    weights = 0.7**readers.ages * (readers.ages < 12)
    if readers.times.dtype.kind == "M":
        days = (readers.times[readers.starts[1:][readers.owners] - 1] - readers.times) / np.timedelta64(1, "D")
        weights = 0.85**readers.ages * (readers.ages < 20) / (1 + np.nan_to_num(days) / 14) ** 0.7
    return readers.matrix(weights)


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


def community_favourites(train: Histories, groups: np.ndarray) -> Linked:
    """`groups` gives each reader of `train` a community, or -1."""
    return favourites(train, groups[train.owners], lambda queries: groups[train.users.get_indexer(queries.users)])


def term_weights(terms: Terms) -> csr_array:
    """Books by terms. A rare term weighs more, and so does an author."""
    described = np.count_nonzero(np.diff(terms.matrix.indptr))
    rarity = np.log((described + 1) / np.maximum(terms.matrix.sum(axis=0), 1)) ** 1.25
    return scaled(terms.matrix, columns=rarity * np.where(terms.kinds == "author", 1.7, 1))


def _offers(weights: csr_array, appeal: np.ndarray) -> csr_array:
    """Terms by their best books. A cosine would favour the barest records, so length counts by its root only."""
    return strongest(csr_array(scaled(weights, rows=appeal * inverse(weights.power(2).sum(axis=1)) ** 0.25).T), 100)


def _tastes(books: csr_array, readers: Histories) -> csr_array:
    """Readers by the terms that their books have most of."""
    return top_products(lasting(readers), books, 60).to_matrix(books.shape[1])


def by_topics(weights: csr_array, appeal: np.ndarray) -> Linked:
    """Books with the terms of a reader's own. One with no `appeal` is not offered."""
    return Linked(partial(_tastes, unit_rows(weights)), _offers(weights, appeal))


def _peers(train: Histories, weights: csr_array) -> Linked:
    """The readers nearest in books and terms vote, the very nearest far more than the rest."""
    shared = np.flatnonzero(train.popularity > 1)
    rarity = 1.5 * np.log1p(len(train.users) / train.popularity[shared])
    own = scaled(csr_array(one_hot(shared, len(train.items)).T), columns=rarity)
    books = unit_rows(csr_array(hstack([weights, own], "csr")))
    tastes = unit_rows(_tastes(books, train))
    holders = strongest(csr_array(tastes.T), 200)

    def nearest(readers: Histories) -> csr_array:
        rows = train.users.get_indexer(readers.users)
        return top_products(tastes[rows], holders, 60, themselves(rows)).to_matrix(len(train.users)).power(3)

    return Linked(nearest, scaled(train.recent(1, 200), rows=inverse(train.lengths) ** 0.3))


def _voted(known: Histories, peers: Linked, groups: np.ndarray) -> np.ndarray:
    """The group of each reader's peers. Their own has seen the hold-out, and would look better than it is."""
    voted = top_products(peers.profile(known), one_hot(groups, max(groups.max() + 1, 1)), 1).items[:, 0]
    return np.where(known.lengths >= LEAST_LOANS, voted, -1)


def _by_author(train: Histories, terms: Terms) -> Linked:
    written = terms.matrix[:, np.flatnonzero(terms.kinds == "author")]
    offers = scaled(written, rows=train.popularity**0.3, columns=inverse(written.sum(axis=0)) ** 0.5)
    return Linked(lambda readers: csr_array(lasting(readers) @ written), strongest(csr_array(offers.T), 100))


def recipe(train: Histories, terms: Terms, sequels: csr_array, groups: np.ndarray | None) -> Recipe:
    """`groups` are the communities of `train`; None leaves that signal out.

    Only books that are lent are offered, for a hold-out must not show by its catalogue what it hides.
    """
    weights = term_weights(terms)
    similar = _others(strongest(unit_rows(weights), 30), _offers(weights, train.popularity**0.15), _LINKS)
    detail = np.log1p(np.diff(terms.matrix.indptr))

    def signals(known: Histories) -> Iterator[tuple[str, Signal]]:
        is_lent = known.popularity > 0
        yield "walks", Linked(lasting, rp3beta(known))
        yield "together", Linked(lasting, row_shares(nearby_items(known, _GAPS, _GAPS, _LINKS)))
        yield "peers", (peers := _peers(known, weights))
        yield "lately", contemporaries(known)
        yield "popular", most_popular(known)
        if groups is not None:
            yield "community", community_favourites(known, groups if known is train else _voted(known, peers, groups))
        if weights.nnz:
            yield "similar", Linked(_latest, scaled(similar, columns=is_lent))
            yield "topics", by_topics(weights, known.popularity**0.3)
        if "author" in terms.kinds:
            yield "author", _by_author(known, terms)
        if sequels.nnz:
            yield "sequel", Linked(lasting, scaled(sequels, columns=is_lent))

    def traits(known: Histories) -> dict[str, Trait]:
        return {
            "borrowers": lambda readers, rows, books: np.log(known.popularity[books]),
            "detail": lambda readers, rows, books: detail[books],
            **periods_traits(known),
        }

    return Recipe(signals, _PRIORS, hold_outs, depth=100, nominees=20, traits=traits)
