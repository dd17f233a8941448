"""A map of the readers, on which those who are near in taste are near."""

import numpy as np
import pandas as pd

from engine.compiled import compiled
from engine.library.communities import Communities
from engine.progress import Progress, silent, tracked
from engine.wording import say

_PASSES = 100
_STRANGERS = 5


def reader_map(found: Communities, *, progress: Progress = silent) -> pd.DataFrame:
    """Each placed reader's `x` and `y`, in the order of `found.labels`. Only distances mean anything."""
    network, tastes = found.partition.network, found.placed.tastes.astype(float)
    rng = np.random.default_rng(found.settings.seed)
    friends = np.column_stack([network.sources, network.targets])[network.signs > 0]
    friends = rng.permutation(np.vstack([friends, friends[:, ::-1]]))
    places = np.ascontiguousarray(
        10
        * np.pad(tastes, ((0, 0), (0, 1)))
        @ np.linalg.svd(np.pad(tastes, ((0, 0), (0, 1))), full_matrices=False)[2][:2].T
    )
    for number in tracked(range(_PASSES), progress, say("Drawing the map")):
        _settle(places, friends, rng.permutation(len(places)), 1 - number / _PASSES)
    return pd.DataFrame({"reader": network.nodes, "x": places[:, 0], "y": places[:, 1]})


@compiled
def _settle(places: np.ndarray, friends: np.ndarray, strangers: np.ndarray, rate: float) -> None:
    for pair in range(len(friends)):
        reader = friends[pair, 0]
        for turn in range(_STRANGERS + 1):
            other = strangers[(pair * _STRANGERS + turn) % len(strangers)] if turn else friends[pair, 1]
            across, up = places[reader, 0] - places[other, 0], places[reader, 1] - places[other, 1]
            squared = across * across + up * up
            force = (1 / (0.1 + squared) if turn else -1.0) * rate / (1 + squared)
            places[reader, 0] += force * across
            places[reader, 1] += force * up
