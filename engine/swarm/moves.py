"""The local moves that all three methods share, and the multilevel search built on them."""

import numpy as np

from engine.compiled import compiled, compiled_lean
from engine.swarm.graph import Graph, below, contract, renumber, shuffled


@compiled
def move_nodes(graph: Graph, labels: np.ndarray, follow_up: bool | np.bool_, dice: np.ndarray) -> None:
    """Move each node to the community that pulls it most, or to a new one if all push it away.

    With `follow_up`, the neighbours of a moved node are looked at again until no move helps. A limited
    number of moves that gain nothing are taken too, to cross plateaus. The energy never rises.
    """
    starts, neighbours, weights = graph
    size = len(labels)
    members = np.zeros(size, np.int32)
    for node in range(size):
        members[labels[node]] += 1
    unused, unused_count = np.empty(size + 1, np.int32), 0
    for name in range(size):
        unused[unused_count] = name
        unused_count += int(members[name] == 0)
    queue, queued = np.empty(size + 1, np.int32), np.ones(size, np.bool_)
    for place, node in enumerate(shuffled(size, dice)):
        queue[place] = node
    head, tail, level_moves = 0, size, size
    pulls, touched = np.zeros(size, np.int32), np.empty(size, np.uint32)
    # How far each node's community was ahead of the next best. Hubs rest until that lead is used up.
    leads = np.zeros(size, np.int64)

    while head != tail:
        node = queue[head]
        head, queued[node] = head + 1 if head < size else 0, False
        edges = range(np.uint64(starts[node]), np.uint64(starts[node + 1]))
        found = 0
        for edge in edges:
            label = np.uint32(labels[np.uint32(neighbours[edge])])
            touched[found] = label
            found += 1
            pulls[label] += weights[edge]
        own = labels[node]
        staying, pulls[own] = pulls[own], 0
        best, pull = _strongest(pulls, touched, found, dice)
        leads[node] = max(staying - pull, 0)
        if pull < staying or (best < 0 and members[own] == 1):
            continue
        if pull == staying:
            if level_moves == 0 or below(dice, 2):
                continue
            level_moves -= 1
        if best < 0:
            unused_count -= 1
            best = unused[unused_count]
        labels[node] = best
        members[best] += 1
        members[own] -= 1
        unused[unused_count] = own
        unused_count += int(members[own] == 0)
        if follow_up:
            for edge in edges:
                other = np.uint32(neighbours[edge])
                favoured = labels[other] == (best if weights[edge] > 0 else own)
                leads[other] -= 2 * abs(weights[edge]) * (not favoured)
                unsettled = (leads[other] <= 0) & (not favoured) & (not queued[other])
                queue[tail] = other
                queued[other] |= unsettled
                tail = tail + int(unsettled) if tail < size or not unsettled else 0


@compiled_lean
def _strongest(pulls: np.ndarray, touched: np.ndarray, found: int, dice: np.ndarray) -> tuple[int, int]:
    """The touched label with the highest positive pull, or -1; and that pull. Zeroes the pulls.

    The scan starts at a random place, so that ties fall at random.
    """
    best, most = -1, 0
    place = below(dice, found)
    for _ in range(found):
        label = touched[place]
        if pulls[label] > most:
            best, most = int(np.int64(label)), pulls[label]
        pulls[label] = 0
        place = place + 1 if place + 1 < found else 0
    return best, most


@compiled
def propagated(graph: Graph, dice: np.ndarray) -> np.ndarray:
    """Starting labels: one sweep of label propagation, from every node alone."""
    labels = np.arange(len(graph.starts) - 1).astype(np.int32)
    move_nodes(graph, labels, np.bool_(False), dice)
    return labels


@compiled_lean
def random_friend(graph: Graph, node: int, dice: np.ndarray) -> int:
    """A neighbour over a positive edge, or the node itself if it has none."""
    first, end = graph.starts[node], graph.starts[node + 1]
    friends = 0
    for edge in range(first, end):
        friends += int(graph.weights[edge] > 0)
    skip = below(dice, friends)
    for edge in range(first, end):
        skip -= int(graph.weights[edge] > 0)
        if skip < 0:
            return graph.neighbours[edge]
    return node


@compiled
def _groups(graph: Graph, labels: np.ndarray, guide: np.ndarray, dice: np.ndarray) -> np.ndarray:
    """Small, well-knit groups of nodes on which both partitions agree."""
    starts, neighbours, weights = graph
    size = len(labels)
    groups, alone = np.arange(size).astype(np.int32), np.ones(size, np.bool_)
    pulls, touched = np.zeros(size, np.int32), np.empty(size, np.uint32)
    for node in shuffled(size, dice):
        if not alone[node]:
            continue
        found = 0
        for edge in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
            group = np.uint32(groups[np.uint32(neighbours[edge])])
            touched[found] = group
            found += 1
            pulls[group] += weights[edge]
        # A group bears the number of one of its nodes.
        for group in touched[:found]:
            pulls[group] *= (labels[group] == labels[node]) & (guide[group] == guide[node])
        best, _ = _strongest(pulls, touched, found, dice)
        if best >= 0:
            groups[node], alone[node], alone[best] = best, False, False
    return groups


@compiled
def search(graph: Graph, labels: np.ndarray, guide: np.ndarray, dice: np.ndarray) -> None:
    """Move single nodes, then ever larger groups of nodes, contracting where `guide` agrees."""
    follow_up = np.bool_(True)  # a literal would have `move_nodes` compiled once more
    # One sweep only: groups merge two large communities far sooner than single moves would.
    move_nodes(graph, labels, not follow_up, dice)
    coarse, coarse_labels, guided = graph, labels.copy(), True
    places = np.arange(len(labels)).astype(np.int32)
    while True:
        size = len(coarse_labels)
        groups = _groups(coarse, coarse_labels, guide, dice)
        count = renumber(groups, size)
        if count == size:
            if not guided:
                break
            guide, guided = np.zeros(size, np.int32), False
            continue
        coarse = contract(coarse, groups, count)
        group_labels, group_guide = np.empty(count, np.int32), np.empty(count, np.int32)
        for node in range(size):
            group_labels[groups[node]], group_guide[groups[node]] = coarse_labels[node], guide[node]
        renumber(group_labels, size)
        move_nodes(coarse, group_labels, follow_up, dice)
        coarse_labels, guide = group_labels, group_guide
        for node in range(len(places)):
            places[node] = groups[places[node]]
    for node in range(len(places)):
        labels[node] = coarse_labels[places[node]]
    move_nodes(graph, labels, follow_up, dice)
