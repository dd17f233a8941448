"""Growing a tree by gain ratio."""

import numpy as np

from engine import limits
from engine.compiled import compiled
from engine.tree.encoding import Sample
from engine.tree.nodes import (
    LEAF,
    SPREAD,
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
from engine.tree.splits import (
    ALLOWED,
    COMMONEST,
    GAIN,
    MIDPOINT,
    SPLIT_INFORMATION,
    Search,
    measure,
    search_of,
)


def grow(sample: Sample, weights: np.ndarray, min_leaf: float, fills_missing: bool = False) -> Nodes:
    """The unpruned tree, without the subtrees that correct no training error."""
    search = search_of(sample, min_leaf, fills_missing)
    # A nominal attribute with very many values stays out of the average gain, unless all are such.
    many_valued = sample.nominal & (np.diff(sample.starts) > 0.3 * len(weights) - TOLERANCE)
    averaged = ~many_valued | many_valued.all()
    capacity = 2 * len(weights) + 64
    while True:
        attribute, first_child, branches, fallback = np.zeros((4, capacity), np.int64)
        counts = np.zeros((capacity, sample.class_count))
        nodes = Nodes(attribute, np.zeros(capacity), first_child, branches, fallback, counts)
        if size := _grow(nodes, sample, all_rows(weights), search, averaged):
            _collapse(nodes, size)
            return compacted(nodes)
        capacity *= 4
        limits.TREE_CELLS.check(capacity * (sample.class_count + 5))


@compiled
def _grow(nodes: Nodes, sample: Sample, root: Rows, search: Search, averaged: np.ndarray) -> int:
    """Returns the number of nodes, or 0 if they do not fit."""
    pending = [(0, root, np.ones(len(averaged), np.bool_))]
    size = 1
    while pending:
        node, rows, varies = pending.pop()
        counts = nodes.counts[node]
        tally(rows, sample.classes, counts)
        nodes.attribute[node] = LEAF
        if counts.sum() < 2 * search.min_leaf - TOLERANCE or errors(counts) < TOLERANCE:
            continue
        varies = varies.copy()
        measure(sample, rows, counts, varies, search)
        attribute = _best_attribute(search.measures, averaged)
        if attribute == LEAF:
            continue
        measures = search.measures[attribute]
        if sample.nominal[attribute]:
            threshold, branches = np.nan, sample.starts[attribute + 1] - sample.starts[attribute]
        else:
            threshold, branches = threshold_below(sample, attribute, measures[MIDPOINT]), 2
        if size + branches > len(nodes.attribute):
            return 0
        nodes.attribute[node], nodes.threshold[node] = attribute, threshold
        nodes.first_child[node], nodes.branches[node] = size, branches
        nodes.fallback[node] = branch_for(measures[COMMONEST], threshold, 0) if search.fills_missing else SPREAD
        varies[attribute] = not sample.nominal[attribute]
        for part in split(nodes, node, sample.values, rows):
            pending.append((size, part, varies))
            size += 1
    return size


@compiled
def _best_attribute(measures: np.ndarray, averaged: np.ndarray) -> int:
    """The best gain ratio among the attributes of at least average gain."""
    gains, count = 0.0, 0
    for attribute in range(len(measures)):
        if measures[attribute, ALLOWED] and averaged[attribute]:
            gains, count = gains + measures[attribute, GAIN], count + 1
    if not count:
        return LEAF
    best, best_ratio = LEAF, 0.0
    for attribute in range(len(measures)):
        gain, spread = measures[attribute, GAIN], measures[attribute, SPLIT_INFORMATION]
        eligible = measures[attribute, ALLOWED] and gain >= gains / count - 1e-3
        if eligible and spread > 0 and gain / spread > best_ratio + TOLERANCE:
            best, best_ratio = attribute, gain / spread
    return best


@compiled
def threshold_below(sample: Sample, attribute: int, midpoint: float) -> float:
    """The largest training value not above the midpoint. Of values that all but tie, the first row's."""
    distinct = sample.distinct[sample.starts[attribute] : sample.starts[attribute + 1]]
    low, high = 0, len(distinct)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if distinct[middle] - midpoint < TOLERANCE else (low, middle)
    if low and distinct[low] - distinct[low - 1] <= TOLERANCE:
        for value in sample.values[attribute]:
            if 0 <= distinct[low] - value <= TOLERANCE:
                return value
    return distinct[low]


@compiled
def _collapse(nodes: Nodes, size: int) -> None:
    below = np.zeros(size)
    for node in range(size - 1, -1, -1):
        as_leaf = errors(nodes.counts[node])
        first = nodes.first_child[node]
        below[node] = below[first : first + nodes.branches[node]].sum() if nodes.branches[node] else as_leaf
        if below[node] >= as_leaf - 1e-3:
            nodes.attribute[node], nodes.branches[node] = LEAF, 0
