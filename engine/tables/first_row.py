"""Whether a row names the columns or is a record. A record that is taken for a header would be printed in reports."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from engine.tables.words import HEADER_WORDS, MISSING, pattern, plain, words

FIGURE = re.compile(r"[-+−]?[\d.,:/ -]*\d[\d.,:/ TZ+-]*([eE][-+]?\d+)?\s*%?|[-+−]")
CLEAR = 0.75
"""Odds nearer to 0 than this decide nothing."""

_HEADER_LIKE, _PERSON = pattern("header_like"), pattern("chinese_name")
_NO_MARK = words("stand_ins")
_NUMBER = re.compile(r"[-+−]?\d+([.,]\d+)?")
_CODE = re.compile(r"\d{3}|\d\D\d+\D\d|\w@\w")
_SHAPES = [(r"\d+", "9"), (r"[^\W\dA-Za-zÀ-ž_]+", "字"), ("[A-ZÀ-Þ]+", "A"), ("[a-zß-ž]+", "a")]


def known_headers(row: Sequence[str]) -> int:
    return len({plain(cell) for cell in row} & HEADER_WORDS)


def counts_up(row: Sequence[str]) -> bool:
    """Whether a row's numbers are three or more in sequence, as those of questions, weeks or nodes are."""
    numbers = [int(cell) for cell in row if cell.isdecimal() and len(cell) < 5]
    return len(numbers) > 2 and all(second == first + 1 for first, second in pairwise(numbers))


def record_odds(row: Sequence[str], below: Sequence[Sequence[str]]) -> float:
    """Above 0 if the row is like those below it, and under 0 if it is like a header. Each column adds its evidence."""
    below = [other for other in below if any(other)]
    others = [other for other in below if other != row and not _is_plainly_header(other)] or below
    filled = [cell for cell in row if cell]
    if not others:
        return 1.0 if any(map(FIGURE.fullmatch, filled)) and not known_headers(row) else -1.0
    if len(filled) > 1 and {other[0] for other in others[: len(filled)]} <= set(filled) and not row[0]:
        return -math.inf  # a matrix
    columns = [
        [other[place] for other in others if other[place : place + 1] not in ([], [""])] for place in range(len(row))
    ]
    are_numbered = counts_up(row) and not all(map(FIGURE.fullmatch, row))
    odds = [
        -1 if are_numbered and cell.isdecimal() else _cell_odds(cell, column)
        for cell, column in zip(row[:200], columns, strict=False)
        if cell
    ]
    if all(map(FIGURE.fullmatch, row)) and not counts_up(row):
        return max(1.0, sum(odds))
    has_corner = not row[0] and len(columns[0]) == len(others)
    against = [place for place, each in enumerate(odds) if each <= -CLEAR]
    if len(odds) == len(row) > 1 and len(against) == 1 and _may_be_excuse(row[against[0]], columns[against[0]]):
        return max(sum(odds), -CLEAR / 2)
    return sum(odds) - 2 * has_corner


def _may_be_excuse(cell: str, column: list[str]) -> bool:
    """An unknown word over numbers may stand in for one, as in "Ann,sick", so it cannot make a header alone."""
    is_unknown = cell[1:].isalpha() and plain(cell) not in HEADER_WORDS and not _HEADER_LIKE.search(cell)
    return is_unknown and all(map(_NUMBER.fullmatch, column))


def _is_plainly_header(row: Sequence[str]) -> bool:
    return not any(map(FIGURE.fullmatch, row)) and known_headers(row) >= 2


def _cell_odds(cell: str, column: list[str]) -> float:
    if cell in column:
        return 1 if plain(cell) in HEADER_WORDS else 3
    if plain(cell) in HEADER_WORDS:
        return -4
    if cell.lower() in MISSING or plain(cell) in _NO_MARK:
        return 1
    if not column:
        return -1 if _HEADER_LIKE.search(cell) else 0
    if _NUMBER.fullmatch(cell):
        return _number_odds(cell, column)
    shapes = Counter(map(_shape, column))
    if _shape(cell) not in shapes:
        is_over_figures = all(map(FIGURE.fullmatch, column)) and not FIGURE.fullmatch(cell)
        return (-2 if is_over_figures else _novelty(shapes)) - 2 * bool(_HEADER_LIKE.search(cell))
    if _CODE.search(cell) or FIGURE.fullmatch(cell):
        return 4
    if _PERSON.fullmatch(cell) and shapes[_shape(cell)] > len(column) / 2:
        return 3
    if re.search(r"\d", cell):
        return 2
    if _HEADER_LIKE.search(cell) and not any(map(_HEADER_LIKE.search, column)):
        return -2
    return _novelty(Counter(column)) + (" " in cell)


def _number_odds(cell: str, column: list[str]) -> float:
    numbers = [_value(other) for other in column if _NUMBER.fullmatch(other)]
    if not numbers:
        return -2
    reach = max(max(numbers) - min(numbers), abs(max(numbers)))
    if not min(numbers) - 3 * reach - 1 <= _value(cell) <= max(numbers) + 3 * reach + 1:
        return -1
    return 4 if len(cell) > 4 else 2


def _value(number: str) -> float:
    return float(number.replace(",", ".").replace("−", "-"))


def _novelty(seen: Counter[str]) -> float:
    """The log of the chance that a record brings something new, as Good and Turing estimate it; at least -2."""
    singles = sum(count == 1 for count in seen.values())
    return max(-2, math.log((singles + 0.5) / (seen.total() + 0.5)))


def _shape(cell: str) -> str:
    """
    >>> _shape("Ann Lee"), _shape("S-0042"), _shape("张伟"), _shape("姓名")
    ('Aa Aa', 'A-9', '姓', '字')
    """
    if _PERSON.fullmatch(cell):
        return "姓"
    if "@" in cell:
        return "@"
    for characters, mark in _SHAPES:
        cell = re.sub(characters, mark, cell[:100])
    return cell
