"""Shrinking a graph without losing its optimum."""

import numpy as np

from engine.compiled import compiled
from engine.swarm.graph import Graph, contract, renumber


def reduced(graph: Graph) -> tuple[Graph, np.ndarray]:
    """A smaller graph with the same best partitions, and each node's place in it."""
    places = np.arange(graph.size, dtype=np.int32)
    while True:
        groups = _followers(graph)
        count = renumber(groups, graph.size)
        if count >= 0.98 * graph.size:
            return graph, places
        graph, places = contract(graph, groups, count), groups[places]


@compiled
def _followers(graph: Graph) -> np.ndarray:
    """Group each node with a friend whose edge outweighs all its other edges together.

    In any partition such a node can join that friend at no loss. All can do so at once, taking the
    friends first.
    """
    starts, neighbours, weights = graph
    leaders = np.arange(len(starts) - 1).astype(np.int32)
    for node in range(len(leaders)):
        total, heaviest = 0, 0
        for edge in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
            total, heaviest = total + abs(weights[edge]), max(heaviest, weights[edge])
        if heaviest and 2 * heaviest >= total:
            edge = starts[node]
            while weights[edge] != heaviest:
                edge += 1
            leaders[_leader(leaders, node)] = _leader(leaders, neighbours[edge])
    for node in range(len(leaders)):
        leaders[node] = _leader(leaders, node)
    return leaders


@compiled
def _leader(leaders: np.ndarray, node: int) -> int:
    while leaders[node] != node:
        leaders[node] = leaders[leaders[node]]
        node = leaders[node]
    return node
