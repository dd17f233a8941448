"""Frequent itemsets, from baskets of anything."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from engine import limits
from engine.errors import InputError
from engine.lazy import cached_property
from engine.ranking.histories import Runs, starts_of
from engine.rules.apriori import CHILDREN, COUNT, ITEM, PARENT, count_items, extend, renumbered
from engine.wording import say

PRECISION = 10**9


def parts_of(shares: float | np.ndarray) -> np.ndarray:
    """Thresholds as whole parts of `PRECISION`, so that counts are compared as integers."""
    return np.round(np.multiply(shares, PRECISION)).astype(np.int64)


def least_count(min_support: float | np.ndarray, baskets: int) -> np.ndarray:
    """The fewest baskets that make up a share.

    >>> int(least_count(0.28, 25))  # 0.28 * 25 is above 7 in floating point
    7
    """
    return np.maximum(1, -(-parts_of(min_support) * baskets // PRECISION))


@dataclass(frozen=True, eq=False)
class Itemsets(Mapping[frozenset[Hashable], int]):
    """A mapping from each frequent itemset to the number of baskets that hold it.

    It is stored as a trie (see `apriori`), whose item `i` is `labels[i]`.
    """

    trie: np.ndarray
    labels: np.ndarray
    baskets: int

    def __len__(self) -> int:
        return len(self.trie) - 1

    def __iter__(self) -> Iterator[frozenset[Hashable]]:
        return iter(self._counts)

    def __getitem__(self, itemset: Iterable[Hashable]) -> int:
        return self._counts[frozenset(itemset)]

    @cached_property
    def _counts(self) -> dict[frozenset[Hashable], int]:
        singles = [frozenset([label]) for label in self.labels.tolist()]
        sets: list[frozenset[Hashable]] = [frozenset()]
        for parent, item in zip(self.trie[1:, PARENT].tolist(), self.trie[1:, ITEM].tolist(), strict=True):
            sets.append(sets[parent] | singles[item])
        return dict(zip(sets[1:], self.trie[1:, COUNT].tolist(), strict=True))

    def members(self, nodes: np.ndarray) -> np.ndarray:
        """The labels in each node's itemset, a row a node, padded with -1. Labels must be integers."""
        columns: list[np.ndarray] = []
        while nodes.any() or not columns:
            columns.append(np.append(self.labels, -1)[self.trie[nodes, ITEM]])
            nodes = self.trie[nodes, PARENT]
        return np.column_stack(columns)


def frequent_itemsets(
    baskets: Iterable[Collection[Hashable]], min_support: float, max_length: int | None = None
) -> Itemsets:
    """The itemsets found in at least a share `min_support` of the baskets.

    >>> found = frequent_itemsets(["123456", "23458", "23489", "1579"], 0.5)
    >>> found["234"], found["235"], "6" in found
    (3, 2, False)
    """
    baskets = list(baskets)
    starts = starts_of(np.fromiter(map(len, baskets), np.int64, len(baskets)))
    flat = np.fromiter(chain.from_iterable(baskets), object, starts[-1])
    codes, labels = pd.factorize(flat, size_hint=1024)
    if codes.min(initial=0) < 0:
        raise InputError(say("A basket holds a missing value. Remove None and NaN from the baskets."))
    found = mine(Runs(starts, codes.astype(np.int32)), len(labels), min_support, max_length)
    return Itemsets(found.trie, labels[found.labels], found.baskets)


def mine(baskets: Runs, width: int, min_support: float, max_length: int | None = None) -> Itemsets:
    """`frequent_itemsets` for baskets of integers below `width`."""
    if not 0 < min_support <= 1:
        raise InputError(say("min_support must be above 0 and at most 1, not {value}.", value=min_support))
    basket_count = len(baskets.starts) - 1
    min_count = int(least_count(min_support, basket_count))
    counts = count_items(baskets, width)
    frequent = np.flatnonzero(counts >= min_count)
    frequent = frequent[np.argsort(counts[frequent], kind="stable")]
    limits.ITEMSETS.check(len(frequent))
    numbers = np.full(width, -1, np.int32)
    numbers[frequent] = np.arange(len(frequent))
    kept = renumbered(baskets, numbers, starts_of(counts[frequent]))

    size = len(frequent) + 1
    trie = np.zeros((size + 10_000, 5), np.int32)
    trie[0] = 0, -1, basket_count, 1, len(frequent)
    trie[1:size, ITEM], trie[1:size, COUNT] = np.arange(len(frequent)), counts[frequent]
    if max_length == 1:
        return Itemsets(trie[:size].copy(), frequent, basket_count)
    for item in range(len(frequent)):
        while (grown := extend(trie, size, kept, item, min_count, max_length or width)) < 0:
            limits.ITEMSETS.check(len(trie))
            trie[item + 1, CHILDREN] = 0
            trie = np.pad(trie[:size], [(0, min(8 * len(trie), limits.ITEMSETS.most + 1) - size), (0, 0)])
        size = grown
    return Itemsets(trie[:size].copy(), frequent, basket_count)
