"""Readers' communities: the swarm's partition of their signed network."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.lazy import cached_property
from engine.library.content import Terms
from engine.library.loading import LoanSource, loans_of
from engine.library.loans import Loans
from engine.library.network import Grain, ReaderNetwork, reader_network
from engine.progress import Progress, portion, silent
from engine.ranking.histories import Histories
from engine.settings import SEED, Settings, setting
from engine.swarm import Partition, partition
from engine.wording import say

_GRAINS = {
    "far fewer": Grain(apart=-0.1, detail=0.25),
    "fewer": Grain(apart=0.0, detail=0.45),
    "usual": Grain(apart=0.3, detail=1),
    "more": Grain(apart=0.6, detail=1.7),
    "far more": Grain(apart=0.8, detail=3),
}
GROUP_CHOICES = {
    "far fewer": say("Far fewer"),
    "fewer": say("Fewer"),
    "usual": say("Usual"),
    "more": say("More"),
    "far more": say("Far more"),
}


@dataclass(frozen=True)
class CommunitySettings(Settings):
    groups: str = setting(
        "usual", say("Number of groups"), say("Fewer, broader groups or more, narrower ones."), choices=tuple(_GRAINS)
    )
    seed: int = SEED.field()


@dataclass(frozen=True, eq=False)
class Grouping:
    """The communities in some histories, which may be a training set or a shuffle."""

    people: Histories
    placed: ReaderNetwork
    partition: Partition

    @property
    def count(self) -> int:
        return int(self.partition.communities.max()) + 1

    @property
    def labels(self) -> pd.Series:
        """Each placed reader's community, numbered from 0 by size."""
        return self.partition.labels.rename_axis("reader")

    @cached_property
    def of_readers(self) -> np.ndarray:
        """The community of every reader by number; -1 for the unplaced."""
        groups = np.full(len(self.people.users), -1)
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


@dataclass(frozen=True, eq=False)
class Communities(Grouping):
    """The communities in all of a library's loans."""

    loans: Loans
    settings: CommunitySettings


def communities(
    loans: LoanSource, seed: int = SEED.default, *, groups: str = CommunitySettings.groups, progress: Progress = silent
) -> Communities:
    """Group the readers who read alike. `groups` is one of `GROUP_CHOICES`."""
    settings = CommunitySettings(groups, seed)
    loans = loans_of(loans)
    found = grouping(loans.people, loans.terms, settings, progress)
    return Communities(found.people, found.placed, found.partition, loans, settings)


def grouping(people: Histories, terms: Terms, settings: CommunitySettings, progress: Progress) -> Grouping:
    placed = reader_network(people, terms, _GRAINS[settings.groups], settings.seed, portion(progress, 0, 0.6))
    # The work is bounded: a large network gets fewer rounds, and needs no more, for it is never rugged.
    rounds = int(np.clip(1_500_000 // len(placed.network.signs), 4, 25))
    result = partition(
        placed.network, particles=4, iterations=rounds, seed=settings.seed, progress=portion(progress, 0.6, 1)
    )
    return Grouping(people, placed, result)


def groups_in(people: Histories, terms: Terms, settings: CommunitySettings, progress: Progress) -> np.ndarray:
    """Each reader's community, or -1. Loans too thin for groups can still give recommendations."""
    try:
        return grouping(people, terms, settings, progress).of_readers
    except InputError:
        return np.full(len(people.users), -1)
