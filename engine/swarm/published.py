"""The paper's PSOSB and its rival MemeSB, on the same energy, encoding and local moves."""

from collections.abc import Iterator

import numpy as np

from engine.compiled import compiled
from engine.swarm.graph import Graph, below, chance, dice_of, energy
from engine.swarm.moves import move_nodes, propagated, random_friend
from engine.swarm.settings import Pulls, Snapshot, SwarmSettings

_DISTURBED_PARTICLES = 0.1
_DISTURBED_NODES = 0.1


def psosb(graph: Graph, settings: SwarmSettings) -> Iterator[Snapshot]:
    """Each round: move, disturb a tenth, keep the best of old and new, and search from the best."""
    dice = dice_of(settings.seed)
    positions, energies = _start(graph, settings, dice)
    own_bests, own_energies = positions.copy(), energies.copy()
    velocities = np.zeros(positions.shape, bool)
    yield _snapshot(positions, energies)
    for _ in range(settings.round_count):
        moved = positions.copy()
        _move_swarm(graph, moved, velocities, own_bests, positions[energies.argmin()], settings.pulls, dice)
        positions, energies, survivors = _fittest((positions, moved), (energies, _energies(graph, moved)))
        energies[0] = _polish(graph, positions[0], dice)
        # A survivor keeps the velocity and memory of the particle that it came from.
        parents = survivors % len(positions)
        velocities, own_bests, own_energies = velocities[parents], own_bests[parents], own_energies[parents]
        better = energies < own_energies
        own_bests[better], own_energies[better] = positions[better], energies[better]
        yield _snapshot(positions, energies)


def memesb(graph: Graph, settings: SwarmSettings) -> Iterator[Snapshot]:
    """Each generation: tournaments, two-way crossover, mutation, and search from the best child."""
    dice = dice_of(settings.seed)
    people, energies = _start(graph, settings, dice)
    yield _snapshot(people, energies)
    for _ in range(settings.round_count):
        children = _breed(graph, people, energies, float(settings.crossover), float(settings.mutation), dice)
        child_energies = _energies(graph, children)
        best = child_energies.argmin()
        child_energies[best] = _polish(graph, children[best], dice)
        people, energies, _ = _fittest((people, children), (energies, child_energies))
        yield _snapshot(people, energies)


def _start(graph: Graph, settings: SwarmSettings, dice: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    population = np.stack([propagated(graph, dice) for _ in range(settings.population)])
    return population, _energies(graph, population)


def _snapshot(population: np.ndarray, energies: np.ndarray) -> Snapshot:
    return Snapshot(population[energies.argmin()].copy(), int(energies.min()), energies.copy())


def _polish(graph: Graph, labels: np.ndarray, dice: np.ndarray) -> int:
    move_nodes(graph, labels, True, dice)
    return energy(graph, labels)


def _fittest(
    populations: tuple[np.ndarray, np.ndarray], energies: tuple[np.ndarray, np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The better half of two populations, best first: labels, energies, and places in the two together."""
    pooled = np.concatenate(energies)
    survivors = np.argsort(pooled, kind="stable")[: len(energies[0])]
    return np.concatenate(populations)[survivors], pooled[survivors], survivors


@compiled
def _energies(graph: Graph, population: np.ndarray) -> np.ndarray:
    energies = np.empty(len(population), np.int64)
    for member in range(len(population)):
        energies[member] = energy(graph, population[member])
    return energies


@compiled
def _move_swarm(
    graph: Graph,
    positions: np.ndarray,
    velocities: np.ndarray,
    own_bests: np.ndarray,
    best: np.ndarray,
    pulls: Pulls,
    dice: np.ndarray,
) -> None:
    """V ← ζ(ωV + c1·r1·(P ⊕ X) + c2·r2·(G ⊕ X)) with ζ = sigmoid. Where V is 1, copy a friend's label."""
    for particle in range(len(positions)):
        position, velocity = positions[particle], velocities[particle]
        own, social = pulls.own * chance(dice), pulls.swarm * chance(dice)
        odds = np.empty(8)
        for case in range(8):
            odds[case] = 1 / (1 + np.exp(-(pulls.inertia * (case >> 2) + own * (case >> 1 & 1) + social * (case & 1))))
        for node in range(len(position)):
            case = 4 * int(velocity[node]) + 2 * int(own_bests[particle, node] != position[node])
            velocity[node] = chance(dice) < odds[case + int(best[node] != position[node])]
            if velocity[node]:
                position[node] = position[random_friend(graph, node, dice)]
        if chance(dice) < _DISTURBED_PARTICLES:
            _disturb(graph, position, dice)


@compiled
def _disturb(graph: Graph, position: np.ndarray, dice: np.ndarray) -> None:
    """Some nodes give their label to all their friends."""
    for node in range(len(position)):
        if chance(dice) < _DISTURBED_NODES:
            for edge in range(graph.starts[node], graph.starts[node + 1]):
                if graph.weights[edge] > 0:
                    position[graph.neighbours[edge]] = position[node]


@compiled
def _breed(
    graph: Graph,
    people: np.ndarray,
    energies: np.ndarray,
    crossover: float,
    mutation: float,
    dice: np.ndarray,
) -> np.ndarray:
    count, size = people.shape
    children = np.empty_like(people)
    for child in range(0, count, 2):
        mother, father = people[_tournament(energies, dice)], people[_tournament(energies, dice)]
        pivot = below(dice, size) if chance(dice) < crossover else -1
        _cross(mother, father, pivot, children[child])
        if child + 1 < count:
            _cross(father, mother, pivot, children[child + 1])
    for child in range(count):
        if chance(dice) < mutation:
            node = below(dice, size)
            children[child, node] = children[child, random_friend(graph, node, dice)]
    return children


@compiled
def _tournament(energies: np.ndarray, dice: np.ndarray) -> int:
    first, second = below(dice, len(energies)), below(dice, len(energies))
    return first if energies[first] <= energies[second] else second


@compiled
def _cross(receiver: np.ndarray, donor: np.ndarray, pivot: int, child: np.ndarray) -> None:
    """The receiver's labels, but the donor's community of node `pivot`; a pivot of -1 copies."""
    for node in range(len(child)):
        child[node] = donor[node] if pivot >= 0 and donor[node] == donor[pivot] else receiver[node]
