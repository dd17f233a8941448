"""A signed graph for compiled loops, its energy, and contracting it.

Labels give each node a community, and are always below the number of nodes.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.compiled import compiled, compiled_lean


class Graph(NamedTuple):
    """Adjacency lists that hold each edge twice. A weight is the sum of the signs that it stands for."""

    starts: np.ndarray
    neighbours: np.ndarray
    weights: np.ndarray

    @property
    def size(self) -> int:
        return len(self.starts) - 1


def graph_of(size: int, sources: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> Graph:
    ends = np.concatenate([sources, targets]), np.concatenate([targets, sources])
    matrix = csr_array((np.tile(weights.astype(np.int32), 2), ends), shape=(size, size))
    return Graph(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)


def dice_of(seed: int) -> np.ndarray:
    """The state of a generator that draws alike whether or not the code is compiled."""
    return np.random.SeedSequence(seed).generate_state(1).astype(np.int64) % (_MODULUS - 1) + 1


_MODULUS = 2**31 - 1


@compiled_lean
def below(dice: np.ndarray, limit: int) -> int:
    """A random whole number under `limit`, by Lehmer's generator."""
    dice[0] = dice[0] * 48271 % _MODULUS
    return dice[0] * limit >> 31


@compiled_lean
def chance(dice: np.ndarray) -> float:
    return below(dice, 1 << 31) / (1 << 31)


@compiled
def shuffled(size: int, dice: np.ndarray) -> np.ndarray:
    """The nodes in random order. Those of a large graph come in short runs, which spares the cache."""
    run = 1 + size // 12_000 * 4
    firsts = np.empty((size + run - 1) // run, np.int32)
    for place in range(len(firsts)):
        other = below(dice, place + 1)
        firsts[place] = firsts[other]
        firsts[other] = place * run
    order, place = np.empty(size, np.int32), 0
    for first in firsts:
        for step in range(min(run, size - int(first))):
            order[place] = first + step
            place += 1
    return order


@compiled
def energy(graph: Graph, labels: np.ndarray) -> int:
    """H: the weight of negative edges inside communities and of positive edges between them."""
    starts, neighbours, weights = graph
    twice = 0
    for node in range(len(labels)):
        own = labels[node]
        for edge in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
            weight = np.int64(weights[edge])
            twice += max(weight, 0) - weight * (labels[np.uint32(neighbours[edge])] == own)
    return twice // 2


@compiled
def renumber(labels: np.ndarray, limit: int) -> int:
    """Renumber labels below `limit` from 0 without gaps, and return how many there are."""
    numbers, count = np.full(limit, -1, np.int32), 0
    for node in range(len(labels)):
        if numbers[labels[node]] < 0:
            numbers[labels[node]] = count
            count += 1
        labels[node] = numbers[labels[node]]
    return count


@compiled
def members_of(labels: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Linked lists: each label's first node and each node's next, ending in -1."""
    firsts, nexts = np.full(count, -1, np.int32), np.empty(len(labels), np.int32)
    for node in range(len(labels) - 1, -1, -1):
        nexts[node], firsts[labels[node]] = firsts[labels[node]], node
    return firsts, nexts


@compiled
def contract(graph: Graph, groups: np.ndarray, count: int) -> Graph:
    """One node for each group. Parallel edges add up, which shifts every partition's energy alike."""
    starts, neighbours, weights = graph
    firsts, nexts = members_of(groups, count)
    coarse = Graph(np.zeros(count + 1, np.int64), np.empty(len(weights), np.int32), np.empty(len(weights), np.int32))
    totals, touched = np.zeros(count, np.int32), np.empty(len(weights) + 1, np.uint32)
    size = 0
    for group in range(count):
        node, found = firsts[group], 0
        while node >= 0:
            for edge in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                other = np.uint32(groups[np.uint32(neighbours[edge])])
                touched[found] = other
                found += int(totals[other] == 0)
                totals[other] += weights[edge]
            node = nexts[node]
        totals[group] = 0
        for place in range(found):
            other = touched[place]
            coarse.neighbours[size], coarse.weights[size] = other, totals[other]
            size += int(totals[other] != 0)
            totals[other] = 0
        coarse.starts[group + 1] = size
    return Graph(coarse.starts, coarse.neighbours[:size], coarse.weights[:size])


@compiled
def connected_parts(graph: Graph, labels: np.ndarray) -> np.ndarray:
    """Split each community into the parts that positive edges hold together. The energy cannot rise."""
    starts, neighbours, weights = graph
    parts, pending = np.full(len(labels), -1, np.int32), np.empty(len(labels), np.int32)
    count = 0
    for first in range(len(labels)):
        if parts[first] >= 0:
            continue
        parts[first], pending[0], size = count, first, 1
        while size:
            size -= 1
            node = pending[size]
            for edge in range(starts[node], starts[node + 1]):
                other = neighbours[edge]
                if parts[other] < 0 and weights[edge] > 0 and labels[other] == labels[node]:
                    parts[other], pending[size] = count, other
                    size += 1
        count += 1
    return parts
