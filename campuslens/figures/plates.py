"""Name plates that sit on their places on a map, and not on each other.

The browser decides how wide a chart is, so plates are kept apart at the narrowest desktop width, and at a
phone's too unless they are very many.
"""

import unicodedata
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.ndimage import map_coordinates, uniform_filter

from campuslens.figures.atlas import Atlas
from campuslens.figures.style import plotly_text, wrapped

NARROW, PHONE = 740, 325
FONT = 12
_LINE, _LETTER, _PADDING = 1.3 * FONT, 0.54 * FONT, 9
_LINE_LETTERS = 26
_LEAST_HEIGHT, _MOST_HEIGHT_FOR_A_PHONE, _MOST_HEIGHT = 620, 960, 1_400
# How far a plate would rather move than touch another on a phone, or than hide a whole group.
_PIXELS_TO_CLEAR_A_PHONE, _PIXELS_TO_SHOW_A_GROUP = 200, 70
_CELL = 5
_MOVES = np.array([(across, up) for across in range(-200, 201, 10) for up in range(-180, 181, 6)])


class Plates(NamedTuple):
    """Each name as Plotly text, its centre in the unit square and size in pixels; and the height of map they need."""

    texts: list[str]
    centres: np.ndarray
    sizes: np.ndarray
    height: int


def plates(names: Sequence[str], atlas: Atlas) -> Plates:
    """Earlier names get the better places. A plate steps aside rather than hide most of a small group."""
    parts = [[wrapped(part, _LINE_LETTERS, 2) for part in name.split(" · ", 1)] for name in names]
    lines = [list(chain(*own)) for own in parts]
    sizes = np.array([[max(map(_width, own)), _LINE * len(own)] for own in lines]) + _PADDING
    area = sizes.prod(axis=1).sum()
    for_a_phone = min(3.2 * area / PHONE, _MOST_HEIGHT_FOR_A_PHONE)
    height = int(np.clip(max(4 * area / NARROW, for_a_phone), _LEAST_HEIGHT, _MOST_HEIGHT))
    fits_a_phone = area < 0.4 * PHONE * height
    desktop, phone = np.array([NARROW, height]), np.array([PHONE, height])
    centres, shares = atlas.hearts.copy(), _shares_of_groups(atlas, desktop)
    for number, size in enumerate(sizes):
        spots = atlas.hearts[number] + _MOVES / desktop
        earlier = centres[:number], sizes[:number]
        costs = np.hypot(*_MOVES.T) + 1_000 * _clashes(spots, size, *earlier, desktop)
        if fits_a_phone:
            costs += _PIXELS_TO_CLEAR_A_PHONE * _clashes(spots, size, *earlier, phone)
        costs += _PIXELS_TO_SHOW_A_GROUP * _hidden(shares, spots * desktop, size) ** 2
        centres[number] = spots[costs.argmin()]
    return Plates([_text(*own) for own in parts], centres, sizes, height)


def _text(first: list[str], second: Sequence[str] = ()) -> str:
    return "<br>".join([*(f"<b>{plotly_text(line)}</b>" for line in first), *map(plotly_text, second)])


def _shares_of_groups(atlas: Atlas, pixels: np.ndarray) -> np.ndarray:
    """A grid over the map, in which each group's dots add up to 1."""
    labels, edges = atlas.labels[atlas.drawn], [np.arange(0, side + _CELL, _CELL) for side in pixels]
    return np.histogramdd(atlas.places[atlas.drawn] * pixels, edges, weights=1 / np.bincount(labels)[labels])[0]


def _hidden(shares: np.ndarray, spots: np.ndarray, size: np.ndarray) -> np.ndarray:
    """For each spot in pixels, how many groups' worth of dots a plate would hide there."""
    cells = np.ceil(size / _CELL).astype(int)
    return map_coordinates(uniform_filter(shares, cells, mode="constant") * cells.prod(), spots.T / _CELL, order=0)


def _width(line: str) -> float:
    return sum(
        FONT if unicodedata.east_asian_width(letter) in "WF" else _LETTER * (1.25 if letter.isupper() else 1)
        for letter in line
    )


def _clashes(
    spots: np.ndarray, size: np.ndarray, centres: np.ndarray, sizes: np.ndarray, pixels: np.ndarray
) -> np.ndarray:
    """For each spot, how many other plates one of this size would touch there. The map's edge counts as one."""
    reach = (sizes + size) / 2 / pixels
    touches = (np.abs(spots[:, :1] - centres[:, 0]) < reach[:, 0]) & (
        np.abs(spots[:, 1:] - centres[:, 1]) < reach[:, 1]
    )
    return touches.sum(axis=1) + (np.abs(spots - 0.5) + size / 2 / pixels > 0.5).any(axis=1)
