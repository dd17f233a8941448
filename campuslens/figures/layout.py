"""Laying out a network so that its communities show: one disc each, filled evenly."""

from typing import NamedTuple

import networkx as nx
import numpy as np

from engine.swarm import SignedNetwork

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


class Layout(NamedTuple):
    """Each node's place; and each community's centre and radius."""

    places: np.ndarray
    centres: np.ndarray
    radii: np.ndarray


def _sunflower(count: int) -> np.ndarray:
    """Points that fill a disc of radius √count evenly."""
    steps = np.arange(count)
    radius = np.sqrt(steps + 0.5 * (count > 1))
    return radius[:, None] * np.column_stack([np.cos(steps * _GOLDEN_ANGLE), np.sin(steps * _GOLDEN_ANGLE)])


def pack_discs(radii: np.ndarray, gap: float, aspect: float) -> np.ndarray:
    """Put each disc at the free spot nearest the middle, in a cloud `aspect` times as wide as high."""
    spots = _sunflower(6_000) * [aspect, 1]
    spots *= 2.4 * np.sqrt(np.sum((radii + gap) ** 2) / len(spots))
    spots[0] = 0
    clearance = np.full(len(spots), np.inf)
    centres = np.zeros((len(radii), 2))
    for disc in np.argsort(-radii, kind="stable"):
        reach = radii[disc] + min(gap, radii[disc]) / 2
        centres[disc] = spots[np.argmax(clearance >= min(reach, clearance.max()))]
        clearance = np.minimum(clearance, np.linalg.norm(spots - centres[disc], axis=1) - reach)
    return centres


def fill_discs(labels: np.ndarray, hints: list[np.ndarray], centres: np.ndarray) -> Layout:
    """`hints` gives each community's members rough positions, whose arrangement is kept."""
    sizes = np.bincount(labels)
    places = np.zeros((len(labels), 2))
    for community in np.flatnonzero(sizes):
        members, slots = np.flatnonzero(labels == community), _sunflower(sizes[community])
        places[members[_strip_order(hints[community])]] = centres[community] + slots[_strip_order(slots)]
    return Layout(places.astype(np.float32), centres, np.sqrt(sizes))


def _strip_order(points: np.ndarray) -> np.ndarray:
    """Left to right in strips, and upwards in each. Two sets of points in this order correspond."""
    strips = np.argsort(np.argsort(points[:, 0])) // int(np.ceil(np.sqrt(len(points))))
    return np.lexsort((points[:, 1], strips))


def by_friendship(network: SignedNetwork, labels: np.ndarray, aspect: float) -> Layout:
    """Inside a community, friends lie near each other."""
    friends = nx.empty_graph(len(labels))
    friends.add_edges_from(np.column_stack([network.sources, network.targets])[network.signs > 0].tolist())
    hints = []
    for community in range(labels.max() + 1):
        members = np.flatnonzero(labels == community).tolist()
        springs = nx.spring_layout(friends.subgraph(members), iterations=30, seed=0, method="force")
        hints.append(np.array([springs[member] for member in members]))
    return fill_discs(labels, hints, pack_discs(np.sqrt(np.bincount(labels)), 0.3 * np.sqrt(len(labels)), aspect))
