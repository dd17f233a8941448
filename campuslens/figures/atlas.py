"""The readers' map made ready to draw: which dots, where each group's heart is, and its colour."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from campuslens.figures.style import GREY, PALETTE

MOST_DOTS = 5_000
COLOURS = tuple(colour for colour in PALETTE if colour != GREY)
INK = "#1C2128"
_DOTS_A_GROUP = 15
_MARGIN = 0.03
_TOUCHING = 8


class Atlas(NamedTuple):
    """`places` and `hearts` lie in the unit square. `drawn` numbers the readers who get a dot, from left to right.

    `labels` holds each reader's group, and `colours` each group's place in `COLOURS`.
    """

    places: np.ndarray
    labels: np.ndarray
    borderline: np.ndarray
    drawn: np.ndarray
    hearts: np.ndarray
    colours: np.ndarray
    ties: pd.DataFrame

    @classmethod
    def of(cls, places: np.ndarray, labels: np.ndarray, borderline: np.ndarray, ties: pd.DataFrame) -> Self:
        places = _MARGIN + (1 - 2 * _MARGIN) * (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
        drawn = _sample(labels)
        hearts = np.array([_heart(places[drawn[labels[drawn] == group]]) for group in range(labels.max() + 1)])
        colours = _colours(hearts, _neighbours(places[drawn], labels[drawn], ties))
        return cls(places, labels, borderline, drawn[np.argsort(places[drawn, 0])], hearts, colours, ties)


def _sample(labels: np.ndarray) -> np.ndarray:
    """Everybody or, of very many, an even choice that leaves out no group. It is in random order."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    turns = pd.Series(shuffled).groupby(labels[shuffled]).cumcount().to_numpy()
    return shuffled[(np.arange(len(labels)) < MOST_DOTS) | (turns < _DOTS_A_GROUP)]


def _heart(places: np.ndarray) -> np.ndarray:
    """The member nearest to the others. Unlike their mean, it is on the group even if that is bent or in pieces."""
    some = places[:400]
    return some[np.sqrt(cdist(some, some)).sum(axis=1).argmin()]


def _neighbours(places: np.ndarray, labels: np.ndarray, ties: pd.DataFrame) -> np.ndarray:
    """Groups by groups: how often their dots touch, with a drawn tie counting as much as a long border."""
    nearest = KDTree(places).query(places, min(_TOUCHING + 1, len(places)))[1]
    touches = np.zeros((labels.max() + 1,) * 2)
    np.add.at(touches, (labels[:, None], labels[nearest]), 1)
    touches[ties["community"], ties["other"]] += 100
    return touches + touches.T


def _colours(hearts: np.ndarray, touches: np.ndarray) -> np.ndarray:
    """Each group in turn, and then again, takes a colour that no neighbour has: the least like those around it."""
    shades = np.array([list(bytes.fromhex(colour[1:])) for colour in COLOURS], float)
    likeness = np.exp(-((cdist(shades, shades) / 90) ** 2)) + 10 * np.eye(len(COLOURS))
    nearness = 1 / (cdist(hearts, hearts) + 0.05) ** 3
    colours, are_enough = np.full(len(hearts), -1), len(hearts) <= len(COLOURS)
    for group in np.tile(np.argsort(-np.count_nonzero(touches, axis=1), kind="stable"), 3):
        colours[group] = -1
        others = np.flatnonzero(colours >= 0)
        clashes = np.bincount(colours[others], touches[group, others] + are_enough, len(COLOURS))
        colours[group] = np.lexsort((likeness[:, colours[others]] @ nearness[group, others], clashes))[0]
    return colours
