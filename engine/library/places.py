"""A map of the readers, on which those who are near in taste are near.

The forces are t-SNE's. Friends pull each other; in place of everybody, a few strangers at a time push.
Gravity keeps islands near, and last of all crowds spread into the room around them.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter, map_coordinates

from engine.compiled import compiled
from engine.library.communities import Communities
from engine.progress import Progress, silent, tracked
from engine.wording import say

_FEWEST_PASSES, _MOST_PASSES, _PULLS_IN_ALL = 80, 200, 80_000_000
_STRANGERS = 5
_PUSH, _GRAVITY = 8.0, 0.02
_FIRST_WIDTH = 10
_CELLS, _BORDER = 96, 14
_SPREAD, _SPREADINGS = 0.05, 12
_CROWD = 450  # fewer readers have room enough, and spread less


class _Springs(NamedTuple):
    """Every friendship, once from each end."""

    readers: np.ndarray
    friends: np.ndarray
    strengths: np.ndarray


def reader_map(found: Communities, *, progress: Progress = silent) -> pd.DataFrame:
    """Each placed reader's `x` and `y`, in the order of `found.labels`. Both lie from 0 to 1, on one scale."""
    rng = np.random.default_rng(found.settings.seed)
    springs = _springs(found, rng)
    places = _FIRST_WIDTH * _widest_plane(found.placed.tastes)
    passes = int(np.clip(_PULLS_IN_ALL // len(springs.readers), _FEWEST_PASSES, _MOST_PASSES))
    for number in tracked(range(passes), progress, say("Drawing the map")):
        # Pushing starts gently, so that groups can pass through each other to reach their neighbours.
        rate, push = 1 - number / passes, _PUSH * min(1, 2 * (number + 1) / passes)
        _settle(places, springs, rng.permutation(len(places)), rate, push)
        places *= 1 - _GRAVITY * rate
    x, y = _spread(_widest_plane(places)).T
    return pd.DataFrame({"reader": found.partition.network.nodes, "x": x, "y": y})


def _springs(found: Communities, rng: np.random.Generator) -> _Springs:
    """The nearer a friend ranks in taste, the harder they pull."""
    network, tastes = found.partition.network, found.placed.tastes
    pairs = np.column_stack([network.sources, network.targets])[network.signs > 0]
    likeness = np.einsum("ij,ij->i", tastes[pairs[:, 0]], tastes[pairs[:, 1]])
    order = rng.permutation(2 * len(pairs))
    readers, friends = pairs.T.ravel()[order], pairs[:, ::-1].T.ravel()[order]
    strengths = 1 / (1 + pd.Series(np.tile(likeness, 2)[order]).groupby(readers).rank(ascending=False).to_numpy(float))
    return _Springs(readers.astype(np.int32), friends.astype(np.int32), strengths / strengths.mean())


def _widest_plane(points: np.ndarray) -> np.ndarray:
    """The first two principal components, each pointing to its longer tail. Points on a line get a second of zeros."""
    centred = np.pad(points.astype(float) - points.mean(axis=0), ((0, 0), (0, 1)))
    plane = centred @ np.linalg.eigh(centred.T @ centred)[1][:, [-1, -2]]
    return np.ascontiguousarray(plane * np.where((plane**3).sum(axis=0) < 0, -1, 1))


def _spread(places: np.ndarray) -> np.ndarray:
    """Let readers flow as a gas would, by `_SPREAD` of the map's width. The flow is smooth, so neighbours stay so."""
    width = _CELLS - 2 * _BORDER
    places = _BORDER + width * _to_scale(places)
    reach = _SPREAD * width * np.sqrt(min(1, len(places) / _CROWD) / _SPREADINGS)
    thin_air = 0.2 * len(places) / width**2
    for _ in range(_SPREADINGS):
        crowding = np.histogramdd(places, bins=[np.arange(_CELLS + 1) - 0.5] * 2)[0]
        slopes = np.gradient(np.log(gaussian_filter(crowding, 1.5 * reach) + thin_air))
        places -= reach**2 / 2 * np.column_stack([map_coordinates(slope, places.T, order=1) for slope in slopes])
    return _to_scale(places)


def _to_scale(places: np.ndarray) -> np.ndarray:
    return (places - places.min(axis=0)) / max(np.ptp(places, axis=0).max(), 1e-12)


@compiled
def _settle(places: np.ndarray, springs: _Springs, strangers: np.ndarray, rate: float, push: float) -> None:
    """One pass over the springs. No pull carries two friends past each other."""
    turn = 0
    for spring in range(len(springs.readers)):
        reader, friend = springs.readers[spring], springs.friends[spring]
        across, up = places[friend, 0] - places[reader, 0], places[friend, 1] - places[reader, 1]
        pull = min(rate * springs.strengths[spring] / (1 + across * across + up * up), 0.5)
        places[friend, 0] -= pull * across
        places[friend, 1] -= pull * up
        x, y = places[reader, 0] + pull * across, places[reader, 1] + pull * up
        away_x = away_y = 0.0
        for _ in range(_STRANGERS):
            turn = turn + 1 if turn + 1 < len(strangers) else 0
            across, up = x - places[strangers[turn], 0], y - places[strangers[turn], 1]
            nearness = 1 / (1 + across * across + up * up)
            away_x += nearness * nearness * across
            away_y += nearness * nearness * up
        places[reader, 0], places[reader, 1] = x + rate * push * away_x, y + rate * push * away_y
