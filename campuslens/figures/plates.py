"""Name plates that sit on their places on a map, and not on each other.

The browser decides how wide a chart is, so plates are kept apart at the narrowest desktop width, and where that
costs little at a phone's too.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from campuslens.figures.style import wrapped

NARROW, PHONE = 740, 340
FONT = 12
_LINE, _LETTER, _PADDING = 1.3 * FONT, 0.54 * FONT, 8
_LINE_LETTERS = 22
_LEAST_HEIGHT, _MOST_HEIGHT = 580, 1_400
_PIXELS_TO_CLEAR_A_PHONE = 45
_MOVES = np.array([(across, up) for across in range(-200, 201, 10) for up in range(-180, 181, 6)])


class Plates(NamedTuple):
    """Each name's lines, centre in the unit square, and size in pixels; and the height of map that they need."""

    lines: list[list[str]]
    centres: np.ndarray
    sizes: np.ndarray
    height: int


def plates(names: Sequence[str], hearts: np.ndarray) -> Plates:
    """Earlier names get the better places."""
    lines = [[line for part in name.split(" · ", 1) for line in wrapped(part, _LINE_LETTERS, 2)] for name in names]
    sizes = np.array([[max(map(_width, own)), _LINE * len(own)] for own in lines]) + _PADDING
    height = int(np.clip(4 * sizes.prod(axis=1).sum() / NARROW, _LEAST_HEIGHT, _MOST_HEIGHT))
    desktop, phone = np.array([NARROW, height]), np.array([PHONE, height])
    centres = hearts.copy()
    for number, size in enumerate(sizes):
        spots = hearts[number] + _MOVES / desktop
        earlier = centres[:number], sizes[:number]
        costs = np.hypot(*_MOVES.T) + 1_000 * _clashes(spots, size, *earlier, desktop)
        costs += _PIXELS_TO_CLEAR_A_PHONE * np.minimum(_clashes(spots, size, *earlier, phone), 1)
        centres[number] = spots[costs.argmin()]
    return Plates(lines, centres, sizes, height)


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
