"""Firing ranked rules for users, in every cell of a support × confidence grid at once."""

from typing import NamedTuple

import numpy as np

from engine.compiled import ONE, compiled, compiled_lean, lowest_bit, set_bit
from engine.ranking.histories import Runs, starts_of
from engine.rules.apriori import CHILDREN, FIRST_CHILD, ITEM
from engine.rules.association import Rules
from engine.rules.itemsets import PRECISION, least_count, parts_of


class Grid(NamedTuple):
    """Ranked rules placed on a grid: each passes so many of the ascending supports and confidences."""

    trie: np.ndarray
    numbers: np.ndarray
    by_left: Runs
    right: np.ndarray
    supports_passed: np.ndarray
    confidences_passed: np.ndarray
    supports: int
    confidences: int

    def rule_counts(self) -> np.ndarray:
        """How many rules each cell has."""
        counts = np.zeros((self.supports + 1, self.confidences + 1), np.int64)
        np.add.at(counts, (self.supports_passed, self.confidences_passed), 1)
        return counts[::-1, ::-1].cumsum(axis=0).cumsum(axis=1)[::-1, ::-1][1:, 1:]


def place(rules: Rules, width: int, supports: np.ndarray, confidences: np.ndarray) -> Grid:
    itemsets = rules.itemsets
    numbers = np.full(width, len(itemsets.labels))  # one spare number for all infrequent items
    numbers[itemsets.labels] = np.arange(len(itemsets.labels))
    by_left = Runs(starts_of(np.bincount(rules.left, minlength=len(itemsets.trie))), np.argsort(rules.left))
    confidence = rules.count.astype(np.int64) * PRECISION // rules.left_count
    return Grid(
        itemsets.trie,
        numbers,
        by_left,
        rules.right,
        np.searchsorted(least_count(supports, itemsets.baskets), rules.count, side="right"),
        np.searchsorted(parts_of(confidences), confidence, side="right"),
        len(supports),
        len(confidences),
    )


@compiled
def fire(grid: Grid, histories: Runs, recent: int, k: int) -> np.ndarray:
    """The best rules with distinct right sides, shaped (users, supports, confidences, k); -1 pads.

    A rule fires when its left side is among a user's `recent` last items and its right side is not
    anywhere in their history.
    """
    users = len(histories.starts) - 1
    picks = np.full((users, grid.supports, grid.confidences, k), -1, np.int32)
    marks = np.zeros(grid.trie[0, CHILDREN] + 1, np.int8)
    fired = np.zeros(len(grid.right) // 64 + 1, np.uint64)
    pending = np.empty(len(grid.trie), np.int32)
    offered = np.zeros((len(marks), grid.supports), np.int16)
    for user in range(users):
        first, end = histories.starts[user], histories.starts[user + 1]
        for entry in range(first, end):
            marks[grid.numbers[histories.values[entry]]] = _RECENT if entry >= end - recent else _MET
        _mark_fired(grid, marks, fired, pending)
        _fill_cells(grid, fired, offered, picks[user])
        marks[:] = 0
        fired[:] = 0
        offered[:] = 0
    return picks


_MET, _RECENT = 1, 2


@compiled_lean
def _mark_fired(grid: Grid, marks: np.ndarray, fired: np.ndarray, pending: np.ndarray) -> None:
    pending[0], size = 0, 1
    while size:
        size -= 1
        node = pending[size]
        for entry in range(grid.by_left.starts[node], grid.by_left.starts[node + 1]):
            rule = grid.by_left.values[entry]
            if marks[grid.right[rule]] == 0:
                set_bit(fired, rule)
        first = grid.trie[node, FIRST_CHILD]
        for child in range(first, first + grid.trie[node, CHILDREN]):
            pending[size] = child
            size += int(marks[grid.trie[child, ITEM]] == _RECENT)


@compiled
def _fill_cells(grid: Grid, fired: np.ndarray, offered: np.ndarray, picks: np.ndarray) -> None:
    """Go through the fired rules, best first.

    A rule serves a corner of the grid, and looser cells fill first. So for each support it is enough
    to know how many confidences are full, and to how many each item has been offered.
    """
    filled = np.zeros((grid.supports, grid.confidences), np.int64)
    full = np.zeros(grid.supports, np.int64)
    for word in range(len(fired)):
        bits = fired[word]
        while bits and full[-1] < grid.confidences:
            rule = word * 64 + lowest_bit(bits)
            bits &= bits - ONE
            item, passed = grid.right[rule], grid.confidences_passed[rule]
            for support in range(grid.supports_passed[rule] - 1, -1, -1):
                first = max(full[support], offered[item, support])
                if first >= passed:
                    break
                offered[item, support] = passed
                for confidence in range(first, passed):
                    picks[support, confidence, filled[support, confidence]] = rule
                    filled[support, confidence] += 1
                    full[support] += int(filled[support, confidence] == picks.shape[2])
