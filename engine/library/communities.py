"""Readers' communities: the swarm's partition of their signed network."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.lazy import cached_property
from engine.library.loans import Loans, LoanSource, loans_of
from engine.library.network import Grain, ReaderNetwork, reader_network
from engine.progress import Progress, portion, silent
from engine.ranking.histories import Histories
from engine.settings import SEED, Settings, setting
from engine.swarm import Partition, partition

_GRAINS = {
    "far fewer": Grain(apart=-0.1, detail=0.25),
    "fewer": Grain(apart=0.0, detail=0.45),
    "usual": Grain(apart=0.3, detail=1),
    "more": Grain(apart=0.6, detail=1.7),
    "far more": Grain(apart=0.8, detail=3),
}


@dataclass(frozen=True)
class CommunitySettings(Settings):
    groups: str = setting(
        "usual", "Number of groups", "Fewer, broader groups or more, narrower ones.", choices=tuple(_GRAINS)
    )
    seed: int = SEED.field()


@dataclass(frozen=True, eq=False)
class Communities:
    loans: Loans
    placed: ReaderNetwork
    partition: Partition
    settings: CommunitySettings

    @property
    def count(self) -> int:
        return int(self.partition.communities.max()) + 1

    @property
    def frustration(self) -> float:
        """The share of the network's edges that the grouping goes against."""
        return self.partition.energy / len(self.partition.network.signs)

    @property
    def labels(self) -> pd.Series:
        """Each placed reader's community, numbered from 0 by size."""
        return self.partition.labels.rename_axis("reader")

    @cached_property
    def of_readers(self) -> np.ndarray:
        """The community of every reader by number; -1 for the unplaced."""
        groups = np.full(len(self.loans.histories.users), -1)
        groups[self.placed.readers] = self.partition.communities
        return groups

    @cached_property
    def loyalty(self) -> np.ndarray:
        """For each placed reader, the share of those nearest in taste who are in the same community."""
        network, labels = self.partition.network, self.partition.communities
        friends = network.signs > 0
        ends = np.concatenate([network.sources[friends], network.targets[friends]])
        together = np.tile(~network.frustrated(labels)[friends], 2)
        return np.bincount(ends, together, len(labels)) / np.maximum(np.bincount(ends, minlength=len(labels)), 1)

    @property
    def borderline(self) -> np.ndarray:
        return self.loyalty < 0.6


def communities(
    loans: LoanSource, seed: int = SEED.default, *, progress: Progress = silent, **settings: Any
) -> Communities:
    """Group the readers who read alike. The settings are those of `CommunitySettings`."""
    loans = loans_of(loans)
    return communities_in(loans, loans.people, CommunitySettings(seed=seed, **settings), progress)


def communities_in(loans: Loans, people: Histories, settings: CommunitySettings, progress: Progress) -> Communities:
    """Communities from some of the loans only, such as a training set."""
    placed = reader_network(people, loans.terms, _GRAINS[settings.groups], settings.seed, portion(progress, 0, 0.6))
    # The work is bounded: a large network gets fewer rounds, and needs no more, for it is never rugged.
    rounds = int(np.clip(1_500_000 // len(placed.network.signs), 4, 25))
    result = partition(
        placed.network, particles=4, iterations=rounds, seed=settings.seed, progress=portion(progress, 0.6, 1)
    )
    return Communities(loans, placed, result, settings)
