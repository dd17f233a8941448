"""Signals: simple recommenders that serve alone as baselines, and together in a blend."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, diags_array

from engine.ranking.histories import Histories
from engine.ranking.top import Lists, sparse, strongest, top_products

Signal: TypeAlias = Callable[[Histories, int], Lists]
"""Gives each of some users up to k items that are not in their history."""


@dataclass(frozen=True, eq=False)
class Linked:
    """A signal in two steps: a user has a profile over some things, and those link to items."""

    profile: Callable[[Histories], csr_array]
    links: csr_array

    def __call__(self, queries: Histories, k: int) -> Lists:
        return top_products(self.profile(queries), self.links, k, queries.runs)

    def sources(self, queries: Histories, items: np.ndarray) -> np.ndarray:
        """For a list of items a user, which thing in the profile adds most to each; -1 if none does."""
        profile, links = sparse(self.profile(queries)), self.links.sorted_indices()
        users = np.repeat(np.arange(len(items)), np.diff(profile.starts))
        sources = np.full(items.shape, -1)
        if not len(users):
            return sources
        for rank, listed in enumerate(items.T):
            shares = profile.weights * links[profile.columns, np.maximum(listed[users], 0)]
            adding = np.flatnonzero(shares)
            ascending = adding[np.argsort(shares[adding], kind="stable")]
            sources[users[ascending], rank] = profile.columns[ascending]  # the largest is written last
        return sources


def scaled(matrix: csr_array, rows: np.ndarray | None = None, columns: np.ndarray | None = None) -> csr_array:
    """Multiply each row, each column, or both by a factor."""
    matrix = matrix if rows is None else diags_array(rows.astype(np.float32)) @ matrix
    return csr_array(matrix if columns is None else matrix @ diags_array(columns.astype(np.float32)))


def inverse(values: np.ndarray) -> np.ndarray:
    """1 / x, and 0 for 0."""
    return np.divide(1.0, values, out=np.zeros(len(values)), where=values > 0)


def row_shares(matrix: csr_array) -> csr_array:
    return scaled(matrix, rows=inverse(matrix.sum(axis=1)))


def unit_rows(matrix: csr_array) -> csr_array:
    return scaled(matrix, rows=inverse(np.sqrt(matrix.power(2).sum(axis=1))))


def one_hot(groups: np.ndarray, width: int) -> csr_array:
    """A row for each member, marking its group; group -1 is none."""
    members = np.flatnonzero(groups >= 0)
    return csr_array((np.ones(len(members), np.float32), (members, groups[members])), shape=(len(groups), width))


def same_for_all(scores: np.ndarray) -> Signal:
    """One ranking for everybody, less what each has met."""
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]

    def rank(queries: Histories, k: int) -> Lists:
        best = order[: k + queries.lengths.max(initial=0)]
        links = csr_array((scores[best], best, [0, len(best)]), shape=(1, len(scores)))
        return top_products(one_hot(np.zeros(len(queries.users), int), 1), links, k, queries.runs)

    return rank


def most_popular(train: Histories) -> Signal:
    return same_for_all(train.popularity.astype(float))


def at_random(train: Histories, seed: int) -> Signal:
    def rank(queries: Histories, k: int) -> Lists:
        rng = np.random.default_rng(seed)
        known = np.flatnonzero(train.popularity)
        rows, draws = len(queries.users), 20 * k + 20
        picks = rng.choice(known, rows * draws)
        matrix = csr_array((rng.random(len(picks)), picks, np.arange(rows + 1) * draws), shape=(rows, len(train.items)))
        return top_products(one_hot(np.arange(rows), rows), matrix, k, queries.runs)

    return rank


def favourites(train: Histories, groups: np.ndarray, group_of: Callable[[Histories], np.ndarray]) -> Linked:
    """The items met most in a user's group. `groups` puts each training event in one, or in -1."""
    width = groups.max(initial=0) + 1
    grouped = groups >= 0
    counts = csr_array(
        (np.ones(grouped.sum(), np.float32), (groups[grouped], train.events[grouped])),
        shape=(width, len(train.items)),
    )
    return Linked(lambda queries: one_hot(np.minimum(group_of(queries), width - 1), width), strongest(counts, 400))


def neighbours(profile: Callable[[Histories], csr_array], members: csr_array, votes: csr_array, count: int) -> Linked:
    """The `count` users whose rows in `members` best match a profile vote with their rows in `votes`."""
    by_item = strongest(csr_array(members.T), 500)  # so that an item which everybody has costs no all-pairs work
    # A training user's nearest neighbour is that user, whose votes are all for excluded items.
    return Linked(lambda queries: top_products(profile(queries), by_item, count + 1).to_matrix(members.shape[0]), votes)
