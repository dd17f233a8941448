"""Association rules with one item on the right."""

from dataclasses import dataclass

import numpy as np

from engine.compiled import compiled
from engine.rules.apriori import CHILDREN, COUNT, FIRST_CHILD, ITEM, PARENT
from engine.rules.itemsets import PRECISION, Itemsets, parts_of


@dataclass(frozen=True, eq=False)
class Rules:
    """For each rule: its left side as a node of the itemsets' trie, its right item, and its count."""

    itemsets: Itemsets
    left: np.ndarray
    right: np.ndarray
    count: np.ndarray

    def __len__(self) -> int:
        return len(self.left)

    @property
    def consequent(self) -> np.ndarray:
        return self.itemsets.labels[self.right]

    @property
    def left_count(self) -> np.ndarray:
        return self.itemsets.trie[self.left, COUNT]

    @property
    def support(self) -> np.ndarray:
        return self.count / self.itemsets.baskets

    @property
    def confidence(self) -> np.ndarray:
        return self.count / self.left_count

    @property
    def lift(self) -> np.ndarray:
        return self.confidence * self.itemsets.baskets / self.itemsets.trie[self.right + 1, COUNT]

    def degree(self, support_weight: float) -> np.ndarray:
        """RD = ω1·support + ω2·confidence, with ω1 + ω2 = 1. Rounded, so that equal sums tie."""
        return np.round(support_weight * self.support + (1 - support_weight) * self.confidence, 12)

    def ranked(self, support_weight: float) -> "Rules":
        """Highest RD first; ties go to the lower consequent."""
        order = np.lexsort((self.consequent, -self.degree(support_weight)))
        return Rules(self.itemsets, self.left[order], self.right[order], self.count[order])


def association_rules(itemsets: Itemsets, min_confidence: float) -> Rules:
    return Rules(itemsets, *_confident_rules(itemsets.trie, int(parts_of(min_confidence))))


@compiled
def _confident_rules(trie: np.ndarray, min_confidence: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    lengths = np.zeros(len(trie), np.int64)
    for node in range(1, len(trie)):
        lengths[node] = lengths[trie[node, PARENT]] + 1
    rules = np.empty((3, lengths.sum()), np.int32)
    later_items = np.empty(lengths.max(), np.int64)
    found = 0
    for node in range(1, len(trie)):
        if lengths[node] == 1:
            continue
        # Walk up the path. Leaving an item out means going down again from its parent by the later items.
        step = node
        for passed in range(lengths[node]):
            left = trie[step, PARENT]
            for later in range(passed - 1, -1, -1):
                left = _child(trie, left, later_items[later])
            if np.int64(trie[node, COUNT]) * PRECISION >= min_confidence * np.int64(trie[left, COUNT]):
                rules[0, found], rules[1, found], rules[2, found] = left, trie[step, ITEM], trie[node, COUNT]
                found += 1
            later_items[passed] = trie[step, ITEM]
            step = trie[step, PARENT]
    return rules[0, :found].copy(), rules[1, :found].copy(), rules[2, :found].copy()


@compiled
def _child(trie: np.ndarray, node: int, item: int) -> int:
    """The child for an item. It exists, because every subset of a frequent itemset is frequent."""
    low = trie[node, FIRST_CHILD]
    high = low + trie[node, CHILDREN] - 1
    while low < high:
        middle = (low + high) // 2
        if trie[middle, ITEM] < item:
            low = middle + 1
        else:
            high = middle
    return low
