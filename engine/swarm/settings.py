"""What every method takes, and what it yields after each round."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from engine.errors import InputError
from engine.settings import SEED, Settings, setting
from engine.wording import quoted, say

USUAL_SIZES = {"swarm": (8, 25), "psosb": (200, 200), "memesb": (200, 300)}
"""Each method's particles and rounds, when not given."""
_ONLY_FOR = {
    **dict.fromkeys(("inertia", "own_pull", "swarm_pull"), ("swarm", "psosb")),
    **dict.fromkeys(("crossover", "mutation"), ("memesb",)),
}


@dataclass(frozen=True)
class SwarmSettings(Settings):
    method: str = setting(
        "swarm",
        say("Method"),
        say("The improved swarm, the paper's PSOSB, or its rival MemeSB."),
        choices=tuple(USUAL_SIZES),
    )
    particles: int | None = setting(
        None, say("Particles"), say("How many partitions search together."), low=1, high=1_000, optional=True
    )
    iterations: int | None = setting(
        None, say("Rounds"), say("How often every particle moves."), low=1, high=2_000, optional=True
    )
    inertia: float = setting(
        0.718, say("Inertia (ω)"), say("How much a node that just moved keeps moving."), low=0.0, high=5.0
    )
    own_pull: float = setting(
        1.51, say("Own pull (c1)"), say("The pull of a particle's own best partition."), low=0.0, high=10.0
    )
    swarm_pull: float = setting(
        1.51, say("Swarm pull (c2)"), say("The pull of the swarm's best partition."), low=0.0, high=10.0
    )
    crossover: float = setting(
        0.8, say("Crossover"), say("MemeSB: how often two parents are crossed."), low=0.0, high=1.0
    )
    mutation: float = setting(0.2, say("Mutation"), say("MemeSB: how often a child is mutated."), low=0.0, high=1.0)
    seed: int = SEED.field()

    def uses(self, name: str) -> bool:
        """Whether the method reads a setting."""
        return self.method in _ONLY_FOR.get(name, USUAL_SIZES)

    def changed(self, methods: Collection[str] = (), **options: Any) -> Self:
        """With the options that are not None. Each must be read by the method, or else by one of `methods`."""
        given = {name: value for name, value in options.items() if value is not None}
        settings = replace(self, **given)
        methods = methods or [settings.method]
        for name in given:
            if not any(replace(settings, method=method).uses(name) for method in methods):
                message = say(
                    "{name} does not apply to {methods}, only to {others}.",
                    name=name,
                    methods=quoted(methods),
                    others=quoted(_ONLY_FOR[name]),
                )
                raise InputError(message, culprit=(name,))
        return settings

    @property
    def population(self) -> int:
        return self.particles or USUAL_SIZES[self.method][0]

    @property
    def round_count(self) -> int:
        return self.iterations or USUAL_SIZES[self.method][1]

    @property
    def pulls(self) -> "Pulls":
        return Pulls(float(self.inertia), float(self.own_pull), float(self.swarm_pull))


USUAL = SwarmSettings()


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
