"""The default swarm: a discrete PSO whose particles really copy from the bests, and then search."""

from collections.abc import Iterator

import numpy as np

from engine.compiled import compiled
from engine.swarm.graph import Graph, below, chance, dice_of, energy, members_of
from engine.swarm.moves import move_nodes, propagated, search
from engine.swarm.reduction import reduced
from engine.swarm.settings import Pulls, Snapshot, SwarmSettings

_LEAST_DISTURBED = 0.25
_MOST_GENTLE_ROUNDS = 5
_EDGES_A_ROUND, _MOST_FLIGHTS = 20_000, 6


def improved_swarm(full: Graph, settings: SwarmSettings) -> Iterator[Snapshot]:
    """The first fifth of the rounds only fly and move single nodes, which is cheap and keeps the swarm varied.

    Later rounds also disturb each particle and search from there at every scale.
    """
    dice = dice_of(settings.seed)
    graph, places = reduced(full)
    positions = [propagated(graph, dice) for _ in range(settings.population)]
    own_bests = [position.copy() for position in positions]
    velocities = np.zeros((len(positions), graph.size), bool)
    energies = np.array([energy(graph, position) for position in positions])
    best = positions[energies.argmin()].copy()
    # What the reduction has already given up.
    settled = energy(full, best[places]) - energies.min()
    yield Snapshot(best[places], energies.min() + settled, energies + settled)

    # Sparse little networks are the rugged ones, and a flight on them costs next to nothing.
    # So there, later rounds fly each particle several times.
    flights = int(np.clip(_EDGES_A_ROUND // max(len(full.weights) // 2, 1), 1, _MOST_FLIGHTS))
    gentle_rounds = min(settings.round_count // 5, _MOST_GENTLE_ROUNDS)
    for round_number in range(settings.round_count):
        searches = round_number - gentle_rounds
        for particle, (position, own_best) in enumerate(zip(positions, own_bests, strict=True)):
            for _ in range(np.clip(1 + searches // 2, 1, flights)):
                _fly(position, velocities[particle], own_best, best, settings.pulls, dice)
                if searches < 0:
                    move_nodes(graph, position, False, dice)
                else:
                    _disturb(graph, position, _LEAST_DISTURBED ** chance(dice), dice)
                    search(graph, position, best, dice)
                adopt(graph, own_best, position)
            energies[particle] = energy(graph, position)
            adopt(graph, best, own_best)
        yield Snapshot(best[places], energy(graph, best) + settled, energies + settled)


@compiled
def _fly(
    position: np.ndarray,
    velocity: np.ndarray,
    own_best: np.ndarray,
    best: np.ndarray,
    pulls: Pulls,
    dice: np.ndarray,
) -> None:
    """V ← ζ(ωV + c1·r1·(P ⊕ X) + c2·r2·(G ⊕ X)) with ζ = 2·sigmoid − 1.

    Where V is 1 the node copies its label from P or G, whichever pulls harder; if neither pulls, its
    momentum disturbs it.
    """
    align(own_best, best)
    align(position, best)
    for node in range(len(position)):
        own = pulls.own * chance(dice) if own_best[node] != position[node] else 0.0
        social = pulls.swarm * chance(dice) if best[node] != position[node] else 0.0
        drive = pulls.inertia * velocity[node] + own + social
        velocity[node] = drive > 0 and chance(dice) < np.tanh(drive / 2)
        if velocity[node]:
            position[node] = own_best[node] if own > social else best[node] if social else below(dice, len(position))


@compiled
def _disturb(graph: Graph, position: np.ndarray, share: float, dice: np.ndarray) -> None:
    """Scatter the labels of some connected patches, small and large, so that the search rebuilds them."""
    size = len(position)
    patch, patch_of = np.empty(size, np.int32), np.zeros(size, np.int64)
    left = int(share * size)
    while left > 0:
        wanted, done, found = int(left ** chance(dice)), 0, 1
        patch[0] = below(dice, size)
        patch_of[patch[0]] = left
        while done < min(found, wanted):
            node = patch[done]
            position[node] = below(dice, size)
            done += 1
            if found >= wanted:
                continue
            for edge in range(graph.starts[node], graph.starts[node + 1]):
                other = graph.neighbours[edge]
                if patch_of[other] != left:
                    patch_of[other], patch[found] = left, other
                    found += 1
        left -= done


@compiled
def align(labels: np.ndarray, reference: np.ndarray) -> None:
    """Rename communities after those of `reference` that they overlap most. The partition is unchanged."""
    size = len(labels)
    heirs, names = _heirs(labels, reference), np.full(size, -1, np.int32)
    in_reference = np.zeros(size, np.bool_)
    for node in range(size):
        in_reference[reference[node]] = True
    # Unmatched communities get names that the reference does not use, and then those that nobody inherits.
    spares, count = np.empty(size + 1, np.int32), 0
    for name in range(size):
        spares[count] = name
        count += int(not in_reference[name])
    for name in range(size):
        if heirs[name] >= 0:
            names[heirs[name]] = name
        elif in_reference[name]:
            spares[count] = name
            count += 1
    given = 0
    for node in range(size):
        if names[labels[node]] < 0:
            names[labels[node]] = spares[given]
            given += 1
        labels[node] = names[labels[node]]


@compiled
def _heirs(labels: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """For each name in `reference`, the community with most of its nodes among those that match it best; or -1."""
    size = len(labels)
    firsts, nexts = members_of(labels, size)
    overlaps, most, heirs = np.zeros(size, np.int32), np.zeros(size, np.int32), np.full(size, -1, np.int32)
    for label in range(size):
        node, match, overlap = firsts[label], -1, 0
        while node >= 0:
            overlaps[reference[node]] += 1
            if overlaps[reference[node]] > overlap:
                match, overlap = reference[node], overlaps[reference[node]]
            node = nexts[node]
        if match >= 0 and overlap > most[match]:
            heirs[match], most[match] = label, overlap
        node = firsts[label]
        while node >= 0:
            overlaps[reference[node]], node = 0, nexts[node]
    return heirs


@compiled
def adopt(graph: Graph, keeper: np.ndarray, rival: np.ndarray) -> None:
    """Take over each connected region of disagreement in which the rival is no worse.

    No edge joins two regions, so each changes the energy on its own, and the keeper ends up at least as
    good as either partition.
    """
    starts, neighbours, weights = graph
    rival = rival.copy()
    align(rival, keeper)
    seen, region = np.zeros(len(keeper), np.bool_), np.empty(len(keeper), np.int32)
    for first in range(len(keeper)):
        if seen[first] or keeper[first] == rival[first]:
            continue
        seen[first], region[0] = True, first
        done, size, twice_gain = 0, 1, 0
        while done < size:
            node = region[done]
            done += 1
            for edge in range(starts[node], starts[node + 1]):
                other = neighbours[edge]
                inside = keeper[other] != rival[other]
                joined = int(rival[other] == rival[node]) - int(keeper[other] == keeper[node])
                twice_gain += weights[edge] * joined * (2 - int(inside))
                if inside and not seen[other]:
                    seen[other], region[size] = True, other
                    size += 1
        if twice_gain >= 0:
            for node in region[:size]:
                keeper[node] = rival[node]
