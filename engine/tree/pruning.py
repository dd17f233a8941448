"""Error-based pruning, with subtree raising."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from engine.compiled import compiled, compiled_lean
from engine.tree.encoding import Sample
from engine.tree.nodes import (
    LEAF,
    TOLERANCE,
    Nodes,
    Rows,
    all_rows,
    branch_for,
    compacted,
    errors,
    split,
    tally,
)

_SLACK = 0.1 + TOLERANCE


class _Pruner(NamedTuple):
    """For each pruned subtree: its estimated errors, and whether it tests a column with missing values."""

    confidence: float
    z: float
    estimates: np.ndarray
    has_gaps: np.ndarray


def prune(grown: Nodes, sample: Sample, weights: np.ndarray, confidence: float) -> Nodes:
    """A pruned copy of a tree that was grown on these rows."""
    nodes = Nodes(*(array.copy() for array in grown))
    confidence = float(np.float32(confidence))  # as J48 holds it
    size = len(nodes.attribute)
    pruner = _Pruner(confidence, NormalDist().inv_cdf(1 - confidence), np.zeros(size), np.zeros(size, bool))
    _prune(nodes, sample, all_rows(weights), pruner)
    return compacted(nodes)


@compiled
def _prune(nodes: Nodes, sample: Sample, root: Rows, pruner: _Pruner) -> None:
    """Each node is met twice: going down its rows are counted, and coming up it is judged."""
    pending = [(0, root, False)]
    while pending:
        node, rows, coming_up = pending.pop()
        if not coming_up:
            nodes.counts[node] = 0
            tally(rows, sample.classes, nodes.counts[node])
            pruner.estimates[node], pruner.has_gaps[node] = _estimate(nodes.counts[node], pruner), False
            if nodes.attribute[node] != LEAF:
                pending.append((node, rows, not coming_up))
                for branch, part in enumerate(split(nodes, node, sample.values, rows)):
                    pending.append((nodes.first_child[node] + branch, part, coming_up))
            continue

        as_subtree, largest, most, has_gaps = 0.0, 0, 0.0, sample.has_gaps[nodes.attribute[node]]
        for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.branches[node]):
            as_subtree += pruner.estimates[child]
            has_gaps |= pruner.has_gaps[child]
            if nodes.counts[child].sum() > most - TOLERANCE:
                largest, most = child, nodes.counts[child].sum()
        as_leaf = pruner.estimates[node]
        if nodes.attribute[largest] == LEAF:
            as_branch = as_leaf
        else:
            as_branch = _estimate_raised(nodes, sample, node, largest, rows, pruner)
        if as_leaf < min(as_branch, as_subtree) + _SLACK:
            nodes.attribute[node], nodes.branches[node] = LEAF, 0
        elif as_branch < as_subtree + _SLACK:
            nodes.attribute[node], nodes.threshold[node] = nodes.attribute[largest], nodes.threshold[largest]
            nodes.first_child[node], nodes.branches[node] = (
                nodes.first_child[largest],
                nodes.branches[largest],
            )
            nodes.fallback[node] = nodes.fallback[largest]
            pending.append((node, rows, not coming_up))
        else:
            pruner.estimates[node], pruner.has_gaps[node] = as_subtree, has_gaps


@compiled
def _estimate_raised(nodes: Nodes, sample: Sample, node: int, branch: int, rows: Rows, pruner: _Pruner) -> float:
    """The estimated errors of a branch's subtree, were it given all its parent's rows.

    Where no missing value is involved, its own rows would land where they are, so only the others travel.
    """
    others_only = not (pruner.has_gaps[branch] or sample.has_gaps[nodes.attribute[node]])
    if others_only:
        column, own = sample.values[nodes.attribute[node]], branch - nodes.first_child[node]
        index, weight, size = np.empty_like(rows.index), np.empty_like(rows.weight), 0
        for place in range(len(index)):
            index[size], weight[size] = rows.index[place], rows.weight[place]
            size += int(branch_for(column[rows.index[place]], nodes.threshold[node], 0) != own)
        rows = Rows(index[:size], weight[:size])
    estimate, counts = 0.0, np.empty(sample.class_count)
    pending = [(branch, rows)]
    while pending:
        below, rows = pending.pop()
        if not len(rows.index):
            estimate += pruner.estimates[below] * others_only
        elif nodes.attribute[below] == LEAF:
            for label in range(len(counts)):
                counts[label] = nodes.counts[below, label] * others_only
            tally(rows, sample.classes, counts)
            estimate += _estimate(counts, pruner)
        else:
            for number, part in enumerate(split(nodes, below, sample.values, rows)):
                pending.append((nodes.first_child[below] + number, part))
    return estimate


@compiled_lean
def _estimate(counts: np.ndarray, pruner: _Pruner) -> float:
    """A leaf's errors, at the upper end of their confidence interval."""
    total, wrong = counts.sum(), errors(counts)
    if total < TOLERANCE:
        return 0.0
    if wrong >= 1:
        return wrong + _extra_errors(total, wrong, pruner.z)
    if_none = total * (1 - pruner.confidence ** (1 / total))
    return wrong + if_none + wrong * (_extra_errors(total, 1.0, pruner.z) - if_none)


@compiled
def _extra_errors(total: float, wrong: float, z: float) -> float:
    if wrong + 0.5 >= total:
        return max(total - wrong, 0.0)
    rate = (wrong + 0.5) / total
    margin = z * np.sqrt(rate * (1 - rate) / total + z * z / (4 * total * total))
    return (rate + z * z / (2 * total) + margin) / (1 + z * z / total) * total - wrong
