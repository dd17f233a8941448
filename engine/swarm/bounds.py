"""How good a partition is. A cycle with exactly one negative edge must hold a frustrated edge.

So edge-disjoint cycles of that kind bound H from below, and the least set of edges that meets them all
is the optimum.
"""

from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from engine.progress import Progress, portion, silent
from engine.settings import Setting
from engine.swarm.cycles import disjoint_cycles, numbered_friends
from engine.swarm.graph import Graph, connected_parts, graph_of
from engine.swarm.network import SignedNetwork
from engine.swarm.solver import Solver
from engine.wording import say, say_count

PROOF_ROUNDS = Setting(60, say("Proof budget"), say("How many times the solver may run."), low=1, high=1_000)
_MOST_CYCLES = 25_000
_CLOSABLE_GAP = 5


class Proof(NamedTuple):
    """The least energy that any partition could have, and the best partition known."""

    lower_bound: int
    energy: int
    communities: np.ndarray

    @property
    def verdict(self) -> str:
        if gap := self.energy - self.lower_bound:
            return say_count("at most {count} edge above the optimum", "at most {count:,} edges above the optimum", gap)
        return say("optimal")


def lower_bound(network: SignedNetwork, communities: np.ndarray, progress: Progress = silent) -> int:
    return _packing(network, numbered_friends(network), communities, progress).shape[0]


def _packing(network: SignedNetwork, friends: Graph, communities: np.ndarray, progress: Progress) -> csr_array:
    """Disjoint cycles. One that holds two frustrated edges wastes one, so those are tried last."""
    every_edge = np.ones(len(network.signs), bool)
    return disjoint_cycles(network, friends, every_edge, network.frustrated(communities), progress)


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
    friends = numbered_friends(network)
    cycles = _packing(network, friends, communities, portion(progress, 0, 0))
    proof = Proof(cycles.shape[0], int(network.frustrated(communities).sum()), communities)
    whole = False
    with closing(Solver()) as solver:
        for done in range(rounds):
            if proof.lower_bound == proof.energy or cycles.shape[0] > _MOST_CYCLES:
                break
            doing = say("The optimum is between {low:,} and {high:,}", low=proof.lower_bound, high=proof.energy)
            part = portion(progress, done / rounds, (done + 1) / rounds, doing)
            chosen, bound = solver.cheapest_cover(cycles, whole, partial(part, 0, doing))
            proof = proof._replace(lower_bound=max(proof.lower_bound, bound))
            missed = _missed_cycles(network, friends, chosen, portion(part, 1, 1))
            if missed.shape[0]:
                cycles = vstack([cycles, missed], format="csr")
            elif whole:
                return _better_of(proof, network, chosen > 0.5)
            elif proof.energy - proof.lower_bound > _CLOSABLE_GAP:
                break
            else:
                whole = True
    return proof


def _missed_cycles(network: SignedNetwork, friends: Graph, chosen: np.ndarray, progress: Progress) -> csr_array:
    no_edge = np.zeros(len(chosen), bool)
    packings = [disjoint_cycles(network, friends, chosen < most, no_edge, progress) for most in (1e-6, 0.34, 0.51)]
    found = vstack(packings, format="csr")
    return found[np.flatnonzero(found @ chosen < 1 - 1e-6)]


def _better_of(proof: Proof, network: SignedNetwork, removed: np.ndarray) -> Proof:
    """Without these edges no bad cycle is left, so the parts that friends hold together are a partition."""
    rest = graph_of(len(network.nodes), network.sources[~removed], network.targets[~removed], network.signs[~removed])
    communities = connected_parts(rest, np.zeros(rest.size, np.int32))
    found = int(network.frustrated(communities).sum())
    return Proof(proof.lower_bound, found, communities) if found < proof.energy else proof
