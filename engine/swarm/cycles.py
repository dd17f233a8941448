"""Packing edge-disjoint cycles that each have exactly one negative edge."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.compiled import compiled, compiled_lean
from engine.progress import Progress, portion, tracked
from engine.swarm.graph import Graph, graph_of
from engine.swarm.network import SignedNetwork
from engine.wording import say

_FREE, _BARRED = -1, -2
_ANY_LENGTH = 1 << 30
_STEPS_A_PASS, _STEPS_A_REPORT, _FEWEST_STEPS = 30_000_000, 3_000_000, 300


class _Packing(NamedTuple):
    """`owners` gives each edge's cycle. One cycle may have `length` edges, and take `most_steps` to find."""

    friends: Graph
    owners: np.ndarray
    costly: np.ndarray
    length: int
    most_steps: int


class _Search(NamedTuple):
    """Breadth first from both ends of a negative edge, with a queue for each side.

    `visits` holds 2 × that edge + the side that reached a node, so it never needs clearing.
    """

    visits: np.ndarray
    came_by: np.ndarray
    came_from: np.ndarray
    queues: np.ndarray
    heads: np.ndarray
    tails: np.ndarray


def numbered_friends(network: SignedNetwork) -> Graph:
    """The positive edges, each with its number plus 1 as its weight."""
    positive = np.flatnonzero(network.signs > 0)
    return graph_of(len(network.nodes), network.sources[positive], network.targets[positive], positive + 1)


def disjoint_cycles(
    network: SignedNetwork, friends: Graph, spare: np.ndarray, costly: np.ndarray, progress: Progress
) -> csr_array:
    """Cycles by edges, among the `spare` edges: short ones first, and those with two `costly` edges last."""
    negative = np.flatnonzero(network.signs < 0)
    degrees = np.diff(friends.starts)
    sources, targets = network.sources[negative], network.targets[negative]
    order = np.argsort(np.minimum(degrees[sources], degrees[targets]), kind="stable")
    enemies = np.column_stack([sources, targets, negative])[order].astype(np.int64)
    owners = np.where(spare, _FREE, _BARRED)
    passes = [(3, True), (4, True), (6, True), (_ANY_LENGTH, True), (_ANY_LENGTH, False)]
    count = 0
    for number, (length, thrifty) in enumerate(passes):
        tried = enemies[owners[enemies[:, 2]] == _FREE] if thrifty else enemies
        most_steps = max(_FEWEST_STEPS, _STEPS_A_PASS // max(len(tried), 1))
        packing = _Packing(friends, owners, costly & thrifty, length, most_steps)
        blocks = np.array_split(tried, 1 + len(tried) * most_steps // _STEPS_A_REPORT)
        part = portion(progress, number / len(passes), (number + 1) / len(passes))
        for block in tracked(blocks, part, say("Counting the cycles that cannot be balanced")):
            count = _pack(packing, block, count)
    edges = np.flatnonzero(owners >= 0)
    return csr_array((np.ones(len(edges)), (owners[edges], edges)), shape=(count, len(owners)))


@compiled
def _pack(packing: _Packing, enemies: np.ndarray, count: int) -> int:
    """Close each free negative edge (source, target, number) into a cycle. Returns the new number of cycles."""
    size = len(packing.friends.starts) - 1
    search = _Search(
        visits=np.full(size, -1),
        came_by=np.empty(size, np.int64),
        came_from=np.empty(size, np.int64),
        queues=np.empty((2, size), np.int64),
        heads=np.zeros(2, np.int64),
        tails=np.zeros(2, np.int64),
    )
    for enemy in range(len(enemies)):
        closing = enemies[enemy, 2]
        if packing.owners[closing] != _FREE:
            continue
        for side in range(2):
            search.heads[side] = search.tails[side] = 0
            _visit(search, closing, side, enemies[enemy, side], -1, -1)
        near, arc = _meeting(packing, search, closing)
        if arc >= 0:
            packing.owners[closing] = packing.owners[packing.friends.weights[arc] - 1] = count
            _claim_path(packing.owners, search, near, count)
            _claim_path(packing.owners, search, np.int64(packing.friends.neighbours[arc]), count)
            count += 1
    return count


@compiled_lean
def _meeting(packing: _Packing, search: _Search, closing: int) -> tuple[int, int]:
    """Widen the narrower side, a level at a time, to the node and arc that reach the other side; or -1, -1."""
    starts, heads, tails = packing.friends.starts, search.heads, search.tails
    steps = 0
    for _ in range(packing.length - 1):
        waiting = tails[0] - heads[0], tails[1] - heads[1]
        if max(waiting) == 0 or (min(waiting) == 0 and packing.costly[closing]):
            break
        side = int(waiting[0] == 0 or 0 < waiting[1] < waiting[0])
        for _ in range(waiting[side]):
            if steps >= packing.most_steps:
                return -1, -1
            near = search.queues[side, heads[side]]
            heads[side] += 1
            if search.came_by[near] >= 0:  # the two ends cost nothing, however many friends they have
                steps += starts[near + 1] - starts[near]
            arc = _look_around(packing, search, closing, side, near)
            if arc >= 0:
                return near, arc
    return -1, -1


@compiled_lean
def _look_around(packing: _Packing, search: _Search, closing: int, side: int, near: int) -> int:
    """Queue a node's friends, up to an arc that reaches the other side; -1 if none does.

    A costly edge is taken only where the sides meet, and only if the closing edge is not costly itself.
    """
    starts, neighbours, numbers = packing.friends
    ours, theirs = 2 * closing + side, 2 * closing + 1 - side
    for arc in range(starts[near], starts[near + 1]):
        edge, far = numbers[arc] - 1, neighbours[arc]
        if packing.owners[edge] != _FREE or search.visits[far] == ours:
            continue
        if search.visits[far] == theirs:
            if not (packing.costly[edge] and packing.costly[closing]):
                return arc
        elif not packing.costly[edge]:
            _visit(search, closing, side, far, edge, near)
    return -1


@compiled_lean
def _visit(search: _Search, closing: int, side: int, node: int, edge: int, previous: int) -> None:
    search.visits[node], search.came_by[node], search.came_from[node] = 2 * closing + side, edge, previous
    search.queues[side, search.tails[side]] = node
    search.tails[side] += 1


@compiled_lean
def _claim_path(owners: np.ndarray, search: _Search, node: int | np.integer, cycle: int) -> None:
    while search.came_by[node] >= 0:
        owners[search.came_by[node]] = cycle
        node = search.came_from[node]
