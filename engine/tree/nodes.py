"""A tree as arrays, and how rows travel down it. Nothing here recurses, so depth is no limit."""

from typing import NamedTuple

import numpy as np

from engine.compiled import compiled, compiled_lean

TOLERANCE = 1e-6
LEAF = -1
SPREAD = -1


class Nodes(NamedTuple):
    """Node 0 is the root, and a node's children are adjacent.

    `threshold` is NaN for a nominal test. `fallback` is the branch for a missing value, or `SPREAD` to
    send the row down all of them. `counts` holds the weight of each class.
    """

    attribute: np.ndarray
    threshold: np.ndarray
    first_child: np.ndarray
    branches: np.ndarray
    fallback: np.ndarray
    counts: np.ndarray

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.branches[node])


class Rows(NamedTuple):
    """The rows at a node, and how much of each got there."""

    index: np.ndarray  # type: ignore[assignment]
    weight: np.ndarray


def all_rows(weights: np.ndarray) -> Rows:
    index = np.flatnonzero(weights > 0).astype(np.int32)
    return Rows(index, weights[index].astype(np.float64))


@compiled_lean
def branch_for(value: float, threshold: float, fallback: int) -> int:
    if np.isnan(value):
        return fallback
    return int(value) if np.isnan(threshold) else int(value - threshold >= TOLERANCE)


@compiled_lean
def tally(rows: Rows, classes: np.ndarray, counts: np.ndarray) -> None:
    for place in range(len(rows.index)):
        counts[classes[rows.index[place]]] += rows.weight[place]


@compiled
def split(nodes: Nodes, node: int, values: np.ndarray, rows: Rows) -> list[Rows]:
    """The rows of each branch. A spread row goes down every branch, in proportion to known weight.

    If no row is spread, the rows are reordered in place and the branches are views of them, so a deep
    tree needs no more memory than a shallow one.
    """
    column, threshold, fallback = values[nodes.attribute[node]], nodes.threshold[node], nodes.fallback[node]
    taken = np.empty(len(rows.index), np.int32)
    for place in range(len(taken)):
        taken[place] = branch_for(column[np.uint32(rows.index[place])], threshold, fallback)
    starts, shares, has_spread = _layout(taken, rows.weight, nodes.branches[node])
    dealt = _dealt(rows, taken, starts, shares)
    if not has_spread:
        for place in range(len(taken)):
            rows.index[place], rows.weight[place] = dealt.index[place], dealt.weight[place]
    index, weight = dealt if has_spread else rows
    return [
        Rows(index[starts[branch] : starts[branch + 1]], weight[starts[branch] : starts[branch + 1]])
        for branch in range(len(shares))
    ]


@compiled
def _layout(taken: np.ndarray, weight: np.ndarray, branches: int) -> tuple[np.ndarray, np.ndarray, bool]:
    """Where each branch's rows start, its share of a spread row, and whether there is such a row."""
    # The spare last place is that of `SPREAD`.
    sizes, weights = np.zeros(branches + 1, np.int64), np.zeros(branches + 1)
    for place in range(len(taken)):
        sizes[taken[place]] += 1
        weights[taken[place]] += weight[place]
    known = weights[:branches].sum()
    starts, shares = np.zeros(branches + 1, np.int64), np.empty(branches)
    for branch in range(branches):
        shares[branch] = weights[branch] / known if known >= TOLERANCE else 1 / branches
        starts[branch + 1] = starts[branch] + sizes[branch] + sizes[SPREAD] * (shares[branch] > TOLERANCE)
    return starts, shares, sizes[SPREAD] > 0


@compiled
def _dealt(rows: Rows, taken: np.ndarray, starts: np.ndarray, shares: np.ndarray) -> Rows:
    """The rows branch by branch, each branch's in their old order."""
    index, weight, free = np.empty(starts[-1], np.int32), np.empty(starts[-1]), starts.copy()
    for place in range(len(taken)):
        branch = taken[place]
        if branch != SPREAD:
            index[free[branch]], weight[free[branch]] = rows.index[place], rows.weight[place]
            free[branch] += 1
            continue
        for branch in range(len(shares)):
            if shares[branch] > TOLERANCE:
                index[free[branch]], weight[free[branch]] = rows.index[place], rows.weight[place] * shares[branch]
                free[branch] += 1
    return Rows(index, weight)


@compiled_lean
def errors(counts: np.ndarray) -> float:
    """The weight that is not of the commonest class."""
    total, most = 0.0, 0.0
    for count in counts:
        total, most = total + count, max(most, count)
    return total - most


def compacted(nodes: Nodes) -> Nodes:
    """Only the nodes that can still be reached, each after its parent."""
    order = _reachable(nodes)
    kept = Nodes(*(array[order] for array in nodes))
    return kept._replace(first_child=np.cumsum(kept.branches) - kept.branches + 1)


@compiled
def _reachable(nodes: Nodes) -> np.ndarray:
    order = np.zeros(len(nodes.attribute), np.int64)
    done, size = 0, 1
    while done < size:
        for branch in range(nodes.branches[order[done]]):
            order[size] = nodes.first_child[order[done]] + branch
            size += 1
        done += 1
    return order[:size]


def parents(nodes: Nodes) -> np.ndarray:
    """Each node's parent in a compacted tree. The root is its own."""
    return np.append(0, np.repeat(np.arange(len(nodes.branches)), nodes.branches))


def _predictive_counts(nodes: Nodes) -> np.ndarray:
    """An empty branch predicts from its parent."""
    empty = nodes.counts.sum(axis=1) < TOLERANCE
    return np.where(empty[:, None], nodes.counts[parents(nodes)], nodes.counts)


def distributions(nodes: Nodes) -> np.ndarray:
    counts = _predictive_counts(nodes)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)


def majorities(nodes: Nodes) -> np.ndarray:
    return first_best(_predictive_counts(nodes))


def first_best(shares: np.ndarray) -> np.ndarray:
    """The likeliest class in each row; ties go to the first."""
    return np.argmax(shares >= shares.max(axis=-1, keepdims=True) - TOLERANCE, axis=-1)


def descend(nodes: Nodes, values: np.ndarray, at_leaves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the mixture of `at_leaves` over the leaves it reaches, and the leaf it reaches most."""
    return _descend(nodes, nodes.counts.sum(axis=1), values, at_leaves)


@compiled
def _descend(
    nodes: Nodes, totals: np.ndarray, values: np.ndarray, at_leaves: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    mixtures = np.zeros((values.shape[1], at_leaves.shape[1]))
    leaves = np.zeros(values.shape[1], np.int64)
    pending, shares = np.zeros(len(totals), np.int64), np.ones(len(totals))
    for row in range(values.shape[1]):
        pending[0], shares[0], size, most = 0, 1.0, 1, 0.0
        while size:
            size -= 1
            node, share = pending[size], shares[size]
            while nodes.attribute[node] != LEAF:
                branch = branch_for(values[nodes.attribute[node], row], nodes.threshold[node], nodes.fallback[node])
                if branch == SPREAD:
                    break
                node = nodes.first_child[node] + branch
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.branches[node]):
                if totals[child] >= TOLERANCE:
                    pending[size], shares[size] = child, share * totals[child] / totals[node]
                    size += 1
            if nodes.attribute[node] == LEAF:
                for column in range(at_leaves.shape[1]):
                    mixtures[row, column] += share * at_leaves[node, column]
                if share > most:
                    leaves[row], most = node, share
    return mixtures, leaves


@compiled
def stops(nodes: Nodes, values: np.ndarray) -> np.ndarray:
    """How far each row gets without a guess: to a leaf, or to the node that asks for a value that it lacks."""
    reached = np.zeros(values.shape[1], np.int64)
    for row in range(len(reached)):
        node = 0
        while nodes.attribute[node] != LEAF and not np.isnan(values[nodes.attribute[node], row]):
            node = nodes.first_child[node] + branch_for(values[nodes.attribute[node], row], nodes.threshold[node], 0)
        reached[row] = node
    return reached
