"""What every method takes, and what it yields after each round."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.settings import SEED, Settings, setting

USUAL_SIZES = {"swarm": (8, 25), "psosb": (200, 200), "memesb": (200, 300)}
"""Each method's particles and rounds, when not given."""


@dataclass(frozen=True)
class SwarmSettings(Settings):
    method: str = setting(
        "swarm",
        "Method",
        "The improved swarm, the paper's PSOSB, or its rival MemeSB.",
        choices=tuple(USUAL_SIZES),
    )
    particles: int | None = setting(
        None, "Particles", "How many partitions search together.", low=1, high=1_000, optional=True
    )
    iterations: int | None = setting(
        None, "Rounds", "How often every particle moves.", low=1, high=2_000, optional=True
    )
    inertia: float = setting(0.718, "Inertia (ω)", "How much a node that just moved keeps moving.", low=0.0, high=5.0)
    own_pull: float = setting(1.51, "Own pull (c1)", "The pull of a particle's own best partition.", low=0.0, high=10.0)
    swarm_pull: float = setting(1.51, "Swarm pull (c2)", "The pull of the swarm's best partition.", low=0.0, high=10.0)
    crossover: float = setting(0.8, "Crossover", "MemeSB: how often two parents are crossed.", low=0.0, high=1.0)
    mutation: float = setting(0.2, "Mutation", "MemeSB: how often a child is mutated.", low=0.0, high=1.0)
    seed: int = SEED.field()

    @property
    def population(self) -> int:
        return self.particles or USUAL_SIZES[self.method][0]

    @property
    def round_count(self) -> int:
        return self.iterations or USUAL_SIZES[self.method][1]

    @property
    def pulls(self) -> "Pulls":
        return Pulls(float(self.inertia), float(self.own_pull), float(self.swarm_pull))


class Pulls(NamedTuple):
    """ω, c1 and c2."""

    inertia: float
    own: float
    swarm: float


class Snapshot(NamedTuple):
    """The best partition so far, its energy, and the energy of every particle where it stands now."""

    labels: np.ndarray
    energy: int
    energies: np.ndarray
