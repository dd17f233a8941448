"""The best few columns of each row of a sparse product, without ever holding the product."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.compiled import compiled, compiled_lean
from engine.ranking.histories import Runs, starts_of


class Lists(NamedTuple):
    """A ranked list a row, best first. Short lists end in item -1, score 0. Ties go to the lower item."""

    items: np.ndarray
    scores: np.ndarray

    def to_matrix(self, width: int) -> csr_array:
        listed = self.items >= 0
        parts = self.scores[listed], self.items[listed], starts_of(listed.sum(axis=1))
        return csr_array(parts, shape=(len(self.items), width))


def empty_lists(rows: int, k: int) -> Lists:
    return Lists(np.full((rows, k), -1, np.int32), np.zeros((rows, k), np.float32))


def stacked(parts: list[Lists]) -> Lists:
    return Lists(np.vstack([part.items for part in parts]), np.vstack([part.scores for part in parts]))


class Sparse(NamedTuple):
    """A CSR matrix for compiled loops, always of the same types so that they compile once."""

    starts: np.ndarray
    columns: np.ndarray
    weights: np.ndarray


def sparse(matrix: csr_array) -> Sparse:
    return Sparse(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
    )


def no_runs(rows: int) -> Runs:
    return Runs(np.zeros(rows + 1, np.int64), np.zeros(0, np.int32))


def themselves(rows: np.ndarray) -> Runs:
    """To exclude from each row of a product its own column, when both are about the same things."""
    return Runs(np.arange(len(rows) + 1), rows.astype(np.int32))


def top_products(left: csr_array, right: csr_array, k: int, excluded: Runs | None = None) -> Lists:
    """The `k` largest entries in each row of `left @ right`, whose weights must not be negative."""
    lists = empty_lists(left.shape[0], k)
    _fill_products(sparse(left), sparse(right), right.shape[1], excluded or no_runs(left.shape[0]), lists)
    return lists


def strongest(matrix: csr_array, k: int) -> csr_array:
    """Keep the `k` largest entries of each row."""
    if np.diff(matrix.indptr).max(initial=0) <= k:
        return matrix
    return top_of(matrix, k).to_matrix(matrix.shape[1])


def top_of(matrix: csr_array, k: int) -> Lists:
    """The `k` largest entries of each row."""
    rows = np.arange(matrix.shape[0] + 1)
    identity = csr_array((np.ones(len(rows) - 1), rows[:-1], rows), shape=(len(rows) - 1,) * 2)
    return top_products(identity, matrix, k)


@compiled
def _fill_products(left: Sparse, right: Sparse, width: int, excluded: Runs, lists: Lists) -> None:
    totals = np.zeros(width)
    touched = np.empty(width + 1, np.int32)
    for row in range(len(left.starts) - 1):
        count = 0
        for entry in range(left.starts[row], left.starts[row + 1]):
            middle, weight = left.columns[entry], left.weights[entry]
            for link in range(right.starts[middle], right.starts[middle + 1]):
                count = add_vote(totals, touched, count, right.columns[link], weight * right.weights[link])
        for entry in range(excluded.starts[row], excluded.starts[row + 1]):
            totals[excluded.values[entry]] = 0
        keep_best(totals, touched[:count], lists.items[row], lists.scores[row])


@compiled_lean
def add_vote(totals: np.ndarray, touched: np.ndarray, count: int, item: int, weight: float) -> int:
    """Add to an item's total, and return how many items have one. Written without a branch, for speed."""
    touched[count] = item
    count += int((totals[item] == 0) & (weight > 0))
    totals[item] += weight
    return count


@compiled
def keep_best(totals: np.ndarray, touched: np.ndarray, items: np.ndarray, scores: np.ndarray) -> None:
    """Write the touched items with the highest positive totals, in order, and zero the totals.

    A positive float32 orders as its bits do, so score and item pack into one integer key.
    """
    rounded = np.empty(len(touched), np.float32)
    for place in range(len(touched)):
        rounded[place] = totals[touched[place]]
        totals[touched[place]] = 0
    bits = rounded.view(np.int32)
    heap = np.zeros(min(len(items), len(touched)), np.int64)
    for place in range(len(touched)):
        key = (np.int64(bits[place]) << 32) | (0x7FFFFFFF - np.int64(touched[place]))
        if bits[place] > 0 and key > heap[0]:
            _replace_least(heap, len(heap), key)
    score_bits = scores.view(np.int32)
    for size in range(len(heap) - 1, -1, -1):
        if heap[0] > 0:
            items[size] = 0x7FFFFFFF - (heap[0] & 0x7FFFFFFF)
            score_bits[size] = heap[0] >> 32
        _replace_least(heap, size, heap[size])


@compiled_lean
def _replace_least(heap: np.ndarray, size: int, key: int | np.integer) -> None:
    parent, child = 0, 1
    while child < size:
        child += int(heap[min(child + 1, size - 1)] < heap[child])
        if heap[child] >= key:
            break
        heap[parent] = heap[child]
        parent, child = child, 2 * child + 1
    heap[parent] = key
