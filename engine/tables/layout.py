"""Finding the header and the records in a grid that may also hold titles, gaps and totals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.tables.account import Decision, Reason
from engine.tables.strings import as_series, trimmed
from engine.tables.words import HEADER_WORDS, SUMMARY, plain
from engine.wording import say

Rows = list[list[str]]
TOP_ROWS = 60
"""How many rows are looked at to find the header."""

_FIGURE = re.compile(r"[-+−]?[\d.,:/ -]*\d[\d.,:/ TZ+-]*([eE][-+]?\d+)?\s*%?|[-+−]")
_UNIT = re.compile(r"[(\[（].*[)\]）]|[-%$€£¥]|m?s|min|h|[KM]B|pts|points|分|小时")


class Records(NamedTuple):
    cells: pd.DataFrame
    header_row: int | None
    unused: dict[Reason, int]


class Header(NamedTuple):
    """Records start at row `start`, counted from 0. `names` is empty if the file has no header."""

    start: int
    names: list[str]


def find_header(rows: Rows, header_row: int | None) -> Header:
    """Take the given row, or else the first wide row that reads most like a list of names."""
    rows = [[cell.strip() for cell in row] for row in rows]
    if header_row is not None:
        if not 0 <= header_row <= len(rows):
            raise InputError(f"The header row must be from 0 (no header) to {len(rows)}.")
        return Header(header_row, rows[header_row - 1] if header_row else [])
    if not any(map(any, rows)):
        raise InputError("It is empty. Export it again.")
    number = _first_row_of_the_table(rows)
    if not known_headers(rows[number]) and _is_record(rows[number], rows[number + 1 :]):
        return Header(number, [])
    for upper in (number, number - 1):
        if 0 <= upper < len(rows) - 2 and _are_two_tiers(*rows[upper : upper + 3]):
            tiers = zip_longest(rows[upper], rows[upper + 1], fillvalue="")
            return Header(upper + 2, [below or above for above, below in tiers])
    return Header(number + 1, rows[number])


def _are_two_tiers(upper: list[str], lower: list[str], record: list[str]) -> bool:
    """Merged cells leave a header in two rows that fill each other's gaps, with figures under the lower."""
    columns = list(zip_longest(upper, lower, record, fillvalue=""))
    merged_down = any(above and cell and not below for above, below, cell in columns)
    merged_across = any(below and not above and _FIGURE.fullmatch(cell) for above, below, cell in columns)
    return merged_down and merged_across and not any(map(_FIGURE.fullmatch, lower))


def _first_row_of_the_table(rows: Rows) -> int:
    """The first wide row, unless a later row of names shows it to be a title or export details."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = np.median([count for count in filled[len(rows) // 2 :] if count] or [max(filled)])
    wide = [number for number, count in enumerate(filled) if count > usual / 2][:12]
    best = wide[0]
    for previous, number in pairwise(wide):
        if any(map(_FIGURE.fullmatch, rows[number])) or _recurs_in_place(rows[number], rows[number + 1 :]):
            continue
        known = known_headers(rows[best])
        # The corner of a matrix is blank, and does not make its header narrower.
        narrower = filled[best] + (not rows[best][0]) < filled[number]
        better_known = known_headers(rows[number]) >= known + (1 if narrower else 2)
        set_apart = previous == best and not filled[number - 1] and not known
        if better_known or (narrower and (set_apart or _is_caption(rows[best]))):
            best = number
    return best


def known_headers(row: list[str]) -> int:
    return len({plain(cell) for cell in row} & HEADER_WORDS)


def _is_caption(row: list[str]) -> bool:
    """Export details ("Created:, 1 May") and group names over merged cells leave much of a row empty."""
    filled = sum(map(bool, row))
    return filled <= 2 or filled <= len(row) * 2 / 3


def _recurs_in_place(row: list[str], below: Rows) -> bool:
    words = [(place, cell) for place, cell in enumerate(row) if cell and not _FIGURE.fullmatch(cell)]
    return any(other[place : place + 1] == [cell] for other in below if other != row for place, cell in words)


def _is_record(row: list[str], below: Rows) -> bool:
    if not row[0]:
        return False  # the corner of a matrix, or an unnamed index
    words = {cell for cell in row if cell and not _FIGURE.fullmatch(cell)}
    has_figure = any(map(_FIGURE.fullmatch, row))
    recurs = any(words.intersection(other) for other in below)
    return _recurs_in_place(row, below) or (has_figure and (recurs or not words))


def unique_names(headers: Iterable[object]) -> list[str]:
    """Tidy headers, and number those that are blank or repeated."""
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for place, header in enumerate(headers, 1):
        name = stem = " ".join(unicodedata.normalize("NFC", str(header)).split()) or f"column {place}"
        while name in names:
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        names[name] = None
    return list(names)


def records(body: pd.DataFrame, header: Header) -> Records:
    """Name the text cells under a header, and drop the rows that are not records."""
    headers = (header.names + [""] * body.shape[1])[: body.shape[1]]
    cells = pd.DataFrame(
        {
            name: as_series(trimmed(column))
            for name, (_, column) in zip(unique_names(headers), body.items(), strict=True)
        }
    )
    filled = cells.notna().to_numpy()
    used = filled.any(axis=0) | np.array([bool(name) for name in headers], dtype=bool)
    cells, filled = cells.loc[:, used], filled[:, used]
    if not filled.any():
        return Records(cells.iloc[:0], header.start, {})

    empty = ~filled.any(axis=1)
    names = [name for name, keep in zip(headers, used, strict=True) if keep]
    kinds = {
        Reason("repeated-header", say("repeated headers")): _repeated_headers(cells, names),
        Reason("summary", say("rows of totals, units or notes")): _summaries(cells, np.flatnonzero(~empty)),
    }
    unwanted = np.logical_or.reduce([empty, *kinds.values()])
    if unwanted.any():
        cells = cells[~unwanted].reset_index(drop=True)
    counts = {reason: int(rows.sum()) for reason, rows in kinds.items() if rows.any()}
    return Records(cells, header.start if header.names else 0, counts)


def _repeated_headers(cells: pd.DataFrame, names: list[str]) -> np.ndarray:
    """Exports that were pasted together repeat their header."""
    repeated = (cells.iloc[:, -1] == names[-1]).to_numpy(copy=True)
    repeated[repeated] = (cells[repeated].fillna("") == names).all(axis="columns")
    return repeated


def _summaries(cells: pd.DataFrame, filled_rows: np.ndarray) -> np.ndarray:
    """Totals and notes sit at either end of a table; labelled subtotals may sit anywhere."""
    found = np.zeros(len(cells), dtype=bool)
    ends = {*filled_rows[:2], *filled_rows[-6:]}
    subtotals = np.flatnonzero(cells.iloc[:, 0].isin(["小计", "小計", "Subtotal"]))
    rows = sorted(ends.union(subtotals))
    for number, row in zip(rows, cells.iloc[rows].fillna("").to_numpy().tolist(), strict=True):
        filled = [cell for cell in row if cell]
        words = [cell for cell in filled if not (_FIGURE.fullmatch(cell) or _UNIT.fullmatch(cell))]
        gaps, is_last = len(row) - len(filled), number == filled_rows[-1]
        labelled = any(plain(word) in SUMMARY for word in words)
        is_total = labelled and ((gaps or is_last) if len(words) == 1 else (gaps > 1 and is_last))
        found[number] = is_total or (number == filled_rows[0] and all(map(_UNIT.fullmatch, filled)))
    return found


def header_question(file: str, likeliest: int | None = None) -> Question:
    choices = {0: say("No header")} | {row: say("Row {row}", row=row) for row in range(1, 11)}
    return Question("header_row", say("Header row"), choices, likeliest=likeliest, any_number=True, file=file)


def header_decision(header_row: int, file: str) -> Decision:
    return Decision(header_question(file), header_row, None if header_row else say("no header"))
