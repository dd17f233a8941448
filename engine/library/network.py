"""From loans to a sparse signed network of readers. The paper does not say how; this is our way."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import svds
from sklearn.neighbors import NearestNeighbors

from engine.errors import InputError
from engine.library.content import Terms
from engine.library.weights import weighted
from engine.progress import Progress, portion, tracked
from engine.ranking.histories import Histories
from engine.ranking.signals import row_shares, unit_rows
from engine.ranking.top import stacked, strongest, themselves, top_products
from engine.swarm import SignedNetwork
from engine.wording import say, say_count

LEAST_LOANS = 3
_LEAST_READERS = 12
_NEIGHBOURS = 15
_SMOOTHINGS = 3
_BLOCK = 2_500
_READERS_A_TERM = 400


class Grain(NamedTuple):
    """Enemies have a cosine below `apart`, in a space of `detail` times the usual dimensions."""

    apart: float
    detail: float


class ReaderNetwork(NamedTuple):
    """The readers who can be placed (by number), their network, and their places in the space of tastes."""

    readers: np.ndarray
    network: SignedNetwork
    tastes: np.ndarray


def placeable(people: Histories, terms: Terms) -> tuple[np.ndarray, csr_array]:
    """The readers with enough loans and something in common with another, and their tf-idf profiles."""
    readers = np.flatnonzero(people.lengths >= LEAST_LOANS)
    if len(readers) < _LEAST_READERS:
        raise InputError(
            say_count(
                "No groups can be found: only {count} reader has borrowed {books} or more books, and it takes "
                "{readers}. Export a longer period, or check the reader column.",
                "No groups can be found: only {count} readers have borrowed {books} or more books, and it takes "
                "{readers}. Export a longer period, or check the reader column.",
                len(readers),
                books=LEAST_LOANS,
                readers=_LEAST_READERS,
            )
        )
    books = people.take(readers).matrix()
    profiles = unit_rows(hstack([weighted(books), weighted(books @ terms.matrix)], "csr"))
    holders = np.bincount(profiles.indices, minlength=profiles.shape[1])
    # What everybody has borrowed is no more in common than what nobody else has.
    profiles = profiles[:, np.flatnonzero((holders >= 2) & (holders < len(readers)))]
    linked = np.flatnonzero(np.diff(profiles.indptr))
    if len(linked) < _LEAST_READERS:
        raise InputError(
            say(
                "No groups can be found: readers hardly ever borrow the same book, unless everybody does. "
                "Check that the book column names titles and not copies, or export a longer period."
            )
        )
    return readers[linked], unit_rows(profiles[linked])


def reader_network(people: Histories, terms: Terms, grain: Grain, seed: int, progress: Progress) -> ReaderNetwork:
    """Friends are the nearest in taste. Enemies are far apart and share no book."""
    progress(0, say("Describing each reader"))
    readers, profiles = placeable(people, terms)
    count = min(_NEIGHBOURS, max(2, len(readers) // 8))
    tastes = _tastes(profiles, count, grain.detail, seed, portion(progress, 0.05, 0.6))
    index = NearestNeighbors(n_neighbors=count + 1, algorithm="brute").fit(tastes)
    blocks = tracked(range(0, len(tastes), _BLOCK), portion(progress, 0.6, 0.95), say("Linking readers of like taste"))
    nearest = np.vstack([index.kneighbors(tastes[first : first + _BLOCK], return_distance=False) for first in blocks])
    friends = _pairs(np.repeat(np.arange(len(readers)), count + 1), nearest.ravel(), len(readers))
    enemies = _enemies(friends, tastes, people.take(readers).matrix(), grain.apart, seed)
    sources, targets = np.divmod(np.concatenate([friends, enemies]), len(readers))
    signs = np.repeat(np.array([1, -1], np.int8), [len(friends), len(enemies)])
    return ReaderNetwork(readers, SignedNetwork(people.users[readers], sources, targets, signs), tastes)


def _tastes(profiles: csr_array, count: int, detail: float, seed: int, progress: Progress) -> np.ndarray:
    """A few dimensions by SVD, in which each reader is then averaged with those who borrow alike."""
    size = profiles.shape[0]
    by_term, telling = strongest(csr_array(profiles.T), _READERS_A_TERM), strongest(profiles, 200)
    parts = []
    for first in tracked(range(0, size, _BLOCK), portion(progress, 0, 0.7), say("Finding readers who borrow alike")):
        rows = np.arange(first, min(first + _BLOCK, size), dtype=np.int32)
        parts.append(top_products(telling[rows], by_term, count, themselves(rows)))
    alike = stacked(parts).to_matrix(size)
    alike = row_shares(csr_array(alike.maximum(alike.T)))

    progress(0.7, say("Mapping tastes"))
    dimensions = min(round(detail * (16 if size < 10_000 else 32)), size // 4)
    if profiles.shape[1] <= dimensions:
        tastes = profiles.toarray()
    else:
        left, strengths, _ = svds(profiles, dimensions, tol=1e-2, rng=seed)
        # Every reader is like themselves, which adds 1 to each squared strength and means nothing.
        tastes = _unit(left * np.sqrt(np.maximum(strengths**2 - 1, 1e-3)))
    tastes = _unit(tastes - tastes.mean(axis=0))
    for _ in range(_SMOOTHINGS):
        tastes = _unit(tastes + alike @ tastes)
    return tastes.astype(np.float32)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def _pairs(first: np.ndarray, second: np.ndarray, size: int) -> np.ndarray:
    """Distinct unordered pairs, each as one number."""
    return np.unique((np.minimum(first, second) * size + np.maximum(first, second))[first != second])


def _enemies(friends: np.ndarray, tastes: np.ndarray, books: csr_array, apart: float, seed: int) -> np.ndarray:
    """Up to twice as many pairs as there are friends, drawn in proportion to degree."""
    size, rng = len(tastes), np.random.default_rng(seed)
    ends = np.concatenate(np.divmod(friends, size))
    first, second = rng.choice(ends, (2, 3 * len(friends)))
    drawn = np.setdiff1d(_pairs(first, second, size), friends, assume_unique=True)
    # A set text is shared by almost any two readers, and says nothing of either.
    books = books[:, np.flatnonzero(books.sum(axis=0) <= max(size / 5, 2))]
    kept = []
    for pairs in np.array_split(drawn, len(drawn) // 50_000 + 1):
        first, second = np.divmod(pairs, size)
        unlike = np.einsum("ij,ij->i", tastes[first], tastes[second]) < apart
        kept.append(pairs[unlike & (np.diff(books[first].multiply(books[second]).indptr) == 0)])
    return np.sort(rng.permutation(np.concatenate(kept))[: 2 * len(friends)])
