"""Apriori's join and prune, on bitsets and depth first.

Items are numbered from the rarest. All itemsets that start with one item are mined on that item's
baskets alone, so the bitsets stay short even when baskets are many.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import ONE, compiled, compiled_lean, count_bits
from engine.ranking.histories import Runs

PARENT, ITEM, COUNT, FIRST_CHILD, CHILDREN = range(5)
"""The columns of a trie. Row 0 is the empty set; a node's children are adjacent and sorted by item."""


class Baskets(NamedTuple):
    """Baskets of sorted items, and for each item the positions at which it stands in them."""

    items: np.ndarray
    ends: np.ndarray
    positions: Runs


@compiled
def count_items(baskets: Runs, width: int) -> np.ndarray:
    """How many baskets hold each item. An item listed twice counts once."""
    counts = np.zeros(width, np.int64)
    last_basket = np.full(width, -1)
    for basket in range(len(baskets.starts) - 1):
        for entry in range(baskets.starts[basket], baskets.starts[basket + 1]):
            item = baskets.values[entry]
            counts[item] += last_basket[item] != basket
            last_basket[item] = basket
    return counts


@compiled
def renumbered(baskets: Runs, numbers: np.ndarray, starts: np.ndarray) -> Baskets:
    """Keep the items that have a number, sorted by it. `starts` are the running totals of their counts."""
    holders = np.empty(starts[-1], np.int32)
    free = starts[:-1].copy()
    cursors = np.zeros(len(baskets.starts), np.int64)
    for basket in range(len(baskets.starts) - 1):
        size = cursors[basket]
        for entry in range(baskets.starts[basket], baskets.starts[basket + 1]):
            item = numbers[baskets.values[entry]]
            if item >= 0 and (free[item] == starts[item] or holders[free[item] - 1] != basket):
                holders[free[item]] = basket
                free[item] += 1
                size += 1
        cursors[basket + 1] = size
    basket_ends = cursors[1:].copy()
    items, ends = np.empty(len(holders), np.int32), np.empty(len(holders), np.int32)
    for item in range(len(starts) - 1):
        for entry in range(starts[item], starts[item + 1]):
            basket = holders[entry]
            items[cursors[basket]] = item
            holders[entry], ends[entry] = cursors[basket], basket_ends[basket]
            cursors[basket] += 1
    return Baskets(items, ends, Runs(starts, holders))


@compiled
def extend(trie: np.ndarray, size: int, baskets: Baskets, item: int, min_count: int, max_length: int) -> int:
    """Add every frequent itemset that starts with `item`. Returns the new size, or -1 if it cannot fit."""
    partners, counts, bits = _pairs(baskets, item, min_count, max_length > 2)
    if size + len(partners) > len(trie):
        return -1
    for place in range(len(partners)):
        size = _add_child(trie, size, item + 1, partners[place], counts[place])
    if max_length <= 2:
        return size
    # Each entry is a node whose children are still to be joined, with their bitsets and length.
    pending = [(item + 1, bits, 2)]
    while pending:
        node, bits, length = pending.pop()
        first, children = trie[node, FIRST_CHILD], trie[node, CHILDREN]
        for left in range(children - 1):
            joined = np.empty((children - left - 1, bits.shape[1]), np.uint64)
            found = 0
            for right in range(left + 1, children):
                count = _join(bits, left, right, joined, found)
                if count >= min_count:
                    if size == len(trie):
                        return -1
                    size = _add_child(trie, size, first + left, trie[first + right, ITEM], count)
                    found += 1
            if found > 1 and length + 1 < max_length:
                pending.append((first + left, joined[:found].copy(), length + 1))
    return size


@compiled
def _pairs(baskets: Baskets, item: int, min_count: int, with_bits: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The later items that are frequent with `item`: their counts, and bitsets over `item`'s baskets."""
    first, last = baskets.positions.starts[item], baskets.positions.starts[item + 1]
    counts = np.zeros(len(baskets.positions.starts) - 1, np.int64)
    items, positions, ends = baskets.items, baskets.positions.values, baskets.ends
    for entry in range(first, last):
        for place in range(np.uint64(positions[entry] + 1), np.uint64(ends[entry])):
            counts[np.uint32(items[place])] += 1
    partners = np.flatnonzero(counts >= min_count)
    if not with_bits or len(partners) < 2:
        return partners, counts[partners], np.zeros((0, 0), np.uint64)
    # Infrequent items all write to one spare row, which saves a branch.
    rows = np.full(len(counts), len(partners), np.uint32)
    for row in range(len(partners)):
        rows[partners[row]] = row
    bits = np.zeros((len(partners) + 1, (last - first + 63) // 64), np.uint64)
    for entry in range(first, last):
        word, bit = np.uint64((entry - first) >> 6), ONE << np.uint64((entry - first) & 63)
        for place in range(np.uint64(positions[entry] + 1), np.uint64(ends[entry])):
            bits[rows[np.uint32(items[place])], word] |= bit
    return partners, counts[partners], bits


@compiled_lean
def _join(bits: np.ndarray, left: int, right: int, joined: np.ndarray, row: int) -> int:
    count = 0
    for word in range(bits.shape[1]):
        both = bits[left, word] & bits[right, word]
        joined[row, word] = both
        count += count_bits(both)
    return count


@compiled_lean
def _add_child(trie: np.ndarray, size: int, parent: int, item: int, count: int) -> int:
    trie[size, PARENT], trie[size, ITEM], trie[size, COUNT] = parent, item, count
    trie[size, FIRST_CHILD], trie[size, CHILDREN] = 0, 0
    trie[parent, FIRST_CHILD] = size - trie[parent, CHILDREN]
    trie[parent, CHILDREN] += 1
    return size + 1
