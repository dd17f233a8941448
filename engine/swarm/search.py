"""Partitioning a network: round by round, or in one call."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine import limits
from engine.lazy import cached_property
from engine.progress import Progress, silent
from engine.swarm.bounds import lower_bound
from engine.swarm.graph import connected_parts, energy
from engine.swarm.improved import align, improved_swarm
from engine.swarm.network import SignedNetwork
from engine.swarm.published import memesb, psosb
from engine.swarm.settings import USUAL, Snapshot, SwarmSettings
from engine.wording import say

METHODS = {"swarm": improved_swarm, "psosb": psosb, "memesb": memesb}


def rounds(network: SignedNetwork, settings: SwarmSettings) -> Iterator[Snapshot]:
    """The starting labels, then a snapshot after each round."""
    limits.SWARM_CELLS.check(settings.population * len(network.nodes))
    for snapshot in METHODS[settings.method](network.graph, settings):
        yield snapshot._replace(energy=int(snapshot.energy))


@dataclass(frozen=True, eq=False)
class Partition:
    """Communities, numbered from 0 by size; their energy H; and the rounds that led to them."""

    network: SignedNetwork
    settings: SwarmSettings
    communities: np.ndarray
    energy: int
    snapshots: tuple[Snapshot, ...]

    @property
    def labels(self) -> pd.Series:
        return pd.Series(self.communities, index=self.network.nodes.rename("node"), name="community")

    @cached_property
    def lower_bound(self) -> int:
        """No partition has less energy than this. It is worked out when first asked for."""
        return lower_bound(self.network, self.communities)

    @property
    def flips(self) -> pd.DataFrame:
        """The frustrated edges, with their present signs. Flipping them balances the network."""
        return self.network.edges[self.network.frustrated(self.communities)].reset_index(drop=True)

    @property
    def balanced(self) -> SignedNetwork:
        signs = self.network.signs
        return replace(self.network, signs=np.where(self.network.frustrated(self.communities), -signs, signs))

    @property
    def curve(self) -> pd.DataFrame:
        """For each round: the best energy so far, and the mean, lowest and highest in the swarm."""
        swarm = np.stack([snapshot.energies for snapshot in self.snapshots])
        best = [snapshot.energy for snapshot in self.snapshots]
        columns = {
            "best": best,
            "mean": swarm.mean(axis=1),
            "low": swarm.min(axis=1),
            "high": swarm.max(axis=1),
        }
        return pd.DataFrame({"round": np.arange(len(swarm)), **columns})

    def labels_at(self, round_number: int) -> np.ndarray:
        """A round's best partition, with each community named after the final one that it overlaps most."""
        labels = self.snapshots[round_number].labels.copy()
        align(labels, self.communities.astype(np.int32))
        return labels


def partition(
    network: SignedNetwork,
    method: str | None = None,
    *,
    particles: int | None = None,
    iterations: int | None = None,
    inertia: float | None = None,
    own_pull: float | None = None,
    swarm_pull: float | None = None,
    crossover: float | None = None,
    mutation: float | None = None,
    seed: int | None = None,
    settings: SwarmSettings = USUAL,
    progress: Progress = silent,
) -> Partition:
    """Find communities with few frustrated edges. Options that are not given are taken from `settings`."""
    chosen = settings.changed(
        method=method,
        particles=particles,
        iterations=iterations,
        inertia=inertia,
        own_pull=own_pull,
        swarm_pull=swarm_pull,
        crossover=crossover,
        mutation=mutation,
        seed=seed,
    )
    snapshots: list[Snapshot] = []
    progress(0, say("Placing the particles"))
    for number, snapshot in enumerate(rounds(network, chosen)):
        # A round that found nothing better shares the labels of the one before.
        unchanged = snapshots and snapshots[-1].energy == snapshot.energy
        snapshots.append(snapshot._replace(labels=snapshots[-1].labels) if unchanged else snapshot)
        progress(number / chosen.round_count, say("Round {number}: H = {h:,}", number=number, h=snapshot.energy))
    labels = snapshots[-1].labels
    if chosen.method == "swarm":
        labels = connected_parts(network.graph, labels)
    labels = by_size(labels)
    final = int(energy(network.graph, labels.astype(np.int32)))
    snapshots[-1] = snapshots[-1]._replace(labels=labels.astype(np.int32), energy=final)
    return Partition(network, chosen, labels, final, tuple(snapshots))


def by_size(labels: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
