"""How good a partition is. A cycle with exactly one negative edge must hold a frustrated edge.

So edge-disjoint cycles of that kind bound H from below, and the least set of edges that meets them all
is the optimum.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array, vstack

from engine.compiled import compiled
from engine.progress import Progress, silent
from engine.settings import Setting
from engine.swarm.graph import Graph, connected_parts, graph_of
from engine.swarm.network import SignedNetwork
from engine.wording import counted

PROOF_ROUNDS = Setting(60, "Proof budget", "How many times the solver may run.", low=1, high=1_000)
_MOST_CYCLES = 25_000
_SOLVER_NODES = 200
_LENGTHS = (3, 4, 6, 1 << 30)
_STEPS_A_PASS = 30_000_000
_CLOSABLE_GAP = 5


class Proof(NamedTuple):
    """The least energy that any partition could have, and the best partition known."""

    lower_bound: int
    energy: int
    communities: np.ndarray

    @property
    def verdict(self) -> str:
        gap = self.energy - self.lower_bound
        return f"at most {counted(gap, 'edge')} above the optimum" if gap else "optimal"


def lower_bound(network: SignedNetwork, communities: np.ndarray) -> int:
    return _packing(network, _numbered_friends(network), communities).shape[0]


def _numbered_friends(network: SignedNetwork) -> Graph:
    """The positive edges, each with its number plus 1 as its weight."""
    positive = np.flatnonzero(network.signs > 0)
    return graph_of(len(network.nodes), network.sources[positive], network.targets[positive], positive + 1)


def _packing(network: SignedNetwork, friends: Graph, communities: np.ndarray) -> csr_array:
    """Disjoint cycles. One that holds two frustrated edges wastes one, so those are tried last."""
    return _cycles(network, friends, np.ones(len(network.signs)), network.frustrated(communities))


def _cycles(network: SignedNetwork, friends: Graph, spare: np.ndarray, costly: np.ndarray) -> csr_array:
    """Cycles by edges: disjoint cycles among the `spare` edges, with one `costly` edge each if possible."""
    negative = np.flatnonzero(network.signs < 0)
    degrees = np.diff(friends.starts)
    sources, targets = network.sources[negative], network.targets[negative]
    order = np.argsort(np.minimum(degrees[sources], degrees[targets]), kind="stable")
    enemies = np.column_stack([sources, targets, negative])[order].astype(np.int64)
    owners = np.where(spare > 0, _FREE, _BARRED)
    count = 0
    for length in _LENGTHS:
        count = _pack(friends, enemies[owners[enemies[:, 2]] == _FREE], owners, costly, length, count)
    count = _pack(friends, enemies, owners, np.zeros_like(costly), _LENGTHS[-1], count)
    edges = np.flatnonzero(owners >= 0)
    return csr_array((np.ones(len(edges)), (owners[edges], edges)), shape=(count, len(owners)))


_FREE, _BARRED = -1, -2


@compiled
def _pack(friends: Graph, enemies: np.ndarray, owners: np.ndarray, costly: np.ndarray, length: int, count: int) -> int:
    """Close each free negative edge into a cycle of at most `length` free edges, searching from both ends.

    `owners` gives each edge's cycle. A costly negative edge takes only edges that are not; any other
    takes costly edges only where the two searches meet. Returns the new number of cycles.
    """
    starts, neighbours, numbers = friends
    size = len(starts) - 1
    visits, came_by, came_from = np.full(size, -1), np.empty(size, np.int64), np.empty(size, np.int64)
    queues, heads, tails = np.empty((2, size), np.int64), np.zeros(2, np.int64), np.zeros(2, np.int64)
    most_steps = max(300, _STEPS_A_PASS // max(len(enemies), 1))
    for attempt in range(len(enemies)):
        closing = enemies[attempt, 2]
        if owners[closing] != _FREE:
            continue
        for side in range(2):
            end = enemies[attempt, side]
            visits[end], came_by[end] = 2 * attempt + side, -1
            queues[side, 0], heads[side], tails[side] = end, 0, 1
        steps, reach, meeting, near, far = 0, 2, -1, 0, 0
        while meeting < 0 and reach <= length and steps < most_steps:
            waiting = tails[0] - heads[0], tails[1] - heads[1]
            if max(waiting) == 0 or (min(waiting) == 0 and costly[closing]):
                break
            side = int(waiting[0] == 0 or 0 < waiting[1] < waiting[0])
            level_end, reach = tails[side], reach + 1
            while heads[side] < level_end and meeting < 0 and steps < most_steps:
                near = queues[side, heads[side]]
                heads[side] += 1
                steps += (starts[near + 1] - starts[near]) * (came_by[near] >= 0)  # the two ends are free
                for arc in range(starts[near], starts[near + 1]):
                    edge, far = numbers[arc] - 1, neighbours[arc]
                    if owners[edge] != _FREE or visits[far] == 2 * attempt + side:
                        continue
                    if visits[far] == 2 * attempt + 1 - side:
                        if not (costly[edge] and costly[closing]):
                            meeting = edge
                            break
                    elif not costly[edge]:
                        visits[far], came_by[far], came_from[far] = 2 * attempt + side, edge, near
                        queues[side, tails[side]] = far
                        tails[side] += 1
        if meeting >= 0:
            owners[closing] = owners[meeting] = count
            for node in (np.int64(near), np.int64(far)):
                while came_by[node] >= 0:
                    owners[came_by[node]], node = count, came_from[node]
            count += 1
    return count


def prove(
    network: SignedNetwork,
    communities: np.ndarray,
    rounds: int = PROOF_ROUNDS.default,
    progress: Progress = silent,
) -> Proof:
    """Raise the lower bound with HiGHS, adding the cycles that each of its solutions misses.

    It starts with fractions of edges, which is quick, and goes on to whole edges if little gap is left.
    It stops at a proof, or when the rounds or the room for cycles run out.
    """
    PROOF_ROUNDS.check("rounds", rounds)
    friends = _numbered_friends(network)
    cycles = _packing(network, friends, communities)
    proof = Proof(cycles.shape[0], int(network.frustrated(communities).sum()), communities)
    nothing = np.zeros(len(network.signs), bool)
    whole = False
    for done in range(rounds):
        if proof.lower_bound == proof.energy or cycles.shape[0] > _MOST_CYCLES:
            break
        progress(done / rounds, f"The optimum is between {proof.lower_bound:,} and {proof.energy:,}")
        chosen, bound = _cheapest_cover(cycles, whole)
        proof = proof._replace(lower_bound=max(proof.lower_bound, bound))
        missed = _missed_cycles(network, friends, chosen, nothing)
        if missed.shape[0]:
            cycles = vstack([cycles, missed], format="csr")
        elif whole:
            return _better_of(proof, network, chosen > 0.5)
        elif proof.energy - proof.lower_bound > _CLOSABLE_GAP:
            break
        else:
            whole = True
    return proof


def _missed_cycles(network: SignedNetwork, friends: Graph, chosen: np.ndarray, nothing: np.ndarray) -> csr_array:
    found = vstack([_cycles(network, friends, chosen < most, nothing) for most in (1e-6, 0.34, 0.51)], format="csr")
    return found[np.flatnonzero(found @ chosen < 1 - 1e-6)]


def _cheapest_cover(cycles: csr_array, whole: bool) -> tuple[np.ndarray, int]:
    """The least weight of edges that meets every cycle, and a bound on it."""
    used = np.unique(cycles.indices)
    if not len(used):
        return np.zeros(cycles.shape[1]), 0
    solution = milp(
        np.ones(len(used)),
        constraints=LinearConstraint(cycles[:, used], lb=1),
        integrality=np.full(len(used), whole),
        bounds=Bounds(0, 1),
        options={"node_limit": _SOLVER_NODES},
    )
    chosen = np.zeros(cycles.shape[1])
    chosen[used] = 1 if solution.x is None else solution.x
    bound = solution.mip_dual_bound if whole else solution.fun
    return chosen, int(np.ceil((bound or 0) - 1e-4))


def _better_of(proof: Proof, network: SignedNetwork, removed: np.ndarray) -> Proof:
    """Without these edges no bad cycle is left, so the parts that friends hold together are a partition."""
    rest = graph_of(len(network.nodes), network.sources[~removed], network.targets[~removed], network.signs[~removed])
    communities = connected_parts(rest, np.zeros(rest.size, np.int32))
    found = int(network.frustrated(communities).sum())
    return Proof(proof.lower_bound, found, communities) if found < proof.energy else proof
