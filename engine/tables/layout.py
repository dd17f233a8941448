"""Finding the header in a grid that may also hold titles and gaps."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from engine.errors import InputError, Question
from engine.tables.account import Decision
from engine.tables.first_row import CLEAR, FIGURE, counts_up, known_headers, record_odds
from engine.wording import quoted, say

Rows = list[list[str]]
TOP_ROWS = 60
"""How many rows are looked at to find the header."""


class Header(NamedTuple):
    """Records start at row `start`, counted from 0, under the rows `above`. `names` is empty if there is no header.

    `is_sure` is False where the first record may as well be a header.
    """

    start: int
    names: list[str]
    above: Rows
    is_sure: bool = True


def find_header(rows: Rows, header_row: int | None) -> Header:
    """Take the given row, or else the first wide row that reads like a list of names."""
    rows = [[cell.strip() for cell in row] for row in rows]
    if not any(map(any, rows)):
        raise InputError(say("It is empty. Export it again."))
    if header_row is not None and not 0 <= header_row <= len(rows):
        message = say("The header row must be from 0 (no header) to {rows}.", rows=len(rows))
        raise InputError(message, culprit=("header_row",))
    if header_row:
        return Header(header_row, _with_upper_tiers(rows, header_row - 1), rows[:header_row])
    if (top := _tip_of_a_triangle(rows)) is not None:
        return Header(top, [], [])
    number = _first_row_of_the_table(rows)
    odds = record_odds(rows[number], rows[number + 1 :])
    if header_row == 0 or odds > -CLEAR:
        while number and sum(map(bool, rows[number - 1])) > 1 and record_odds(rows[number - 1], rows[number:]) > 0:
            number -= 1
        return Header(number, [], [], is_sure=header_row == 0 or odds >= CLEAR)
    while number < len(rows) - 2 and _is_lower_tier(rows, number + 1):
        number += 1
    return Header(number + 1, _with_upper_tiers(rows, number), rows[: number + 1])


def _tip_of_a_triangle(rows: Rows) -> int | None:
    """Half a matrix starts with a lone cell, which is no title: each row has one more figure than the last."""
    filled = {number: cells for number, row in enumerate(rows) if (cells := [cell for cell in row if cell])}
    grows = all(len(cells) == place for place, cells in enumerate(filled.values(), 1))
    is_triangle = grows and len(filled) > 3 and all(FIGURE.fullmatch(cells[-1]) for cells in list(filled.values())[1:])
    return min(filled) if is_triangle else None


def _is_lower_tier(rows: Rows, number: int) -> bool:
    upper, lower, *below = rows[number - 1 :]
    columns = list(zip_longest(upper, lower, below[0], fillvalue=""))
    is_merged_down = any(above and under in ("", above) for above, under, _ in columns) or _spans(upper)
    is_merged_across = any(under and not above for above, under, _ in columns) or _spans(upper)
    has_figures = any(map(FIGURE.fullmatch, lower)) and not counts_up(lower)
    own = [under if under != above else "" for above, under, _ in columns]
    return is_merged_down and is_merged_across and not has_figures and record_odds(own, below) <= -CLEAR


def _spans(upper: list[str]) -> bool:
    """Some programs write a merged cell's text in every column that it covers."""
    return any(first and first == second for first, second in pairwise(upper))


def _with_upper_tiers(rows: Rows, number: int) -> list[str]:
    """A row's names, completed by the rows above where they have gaps or repeat."""
    names = rows[number]
    for upper in reversed(rows[max(0, number - 2) : number]):
        merged = _merged(upper, names)
        is_tier = sum(map(bool, upper)) > 1 and not any(map(FIGURE.fullmatch, upper)) and not _is_details(upper)
        if not is_tier or len(set(merged) - {""}) <= len(set(names) - {""}):
            break
        names = merged
    return names


def _is_details(row: list[str]) -> bool:
    return any(":" in cell or "：" in cell for cell in row)


def _merged(upper: list[str], lower: list[str]) -> list[str]:
    """A lower name takes the upper one in front if it, or another name under the same upper one, is not unique.

    >>> _merged(["id", "Maths", "", "Art", ""], ["", "mark", "rank", "mark", "rank"])
    ['id', 'Maths mark', 'Maths rank', 'Art mark', 'Art rank']
    """
    columns, group = [], ""
    for above, under in zip_longest(upper, lower, fillvalue=""):
        group = above or (group if under else "")
        columns.append((group, "" if under == above else under))
    uses = Counter(under for _, under in columns)
    unclear = {group for group, under in columns if under and (uses[under] > 1 or under.isdecimal())}
    return [f"{group} {under}".strip() if group in unclear else under or group for group, under in columns]


def _first_row_of_the_table(rows: Rows) -> int:
    """The first wide row, unless a later row of names shows it to be a title or export details."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = np.median([count for count in filled[len(rows) // 2 :] if count] or [max(filled)])
    wide = [number for number, count in enumerate(filled) if count > usual / 2][:12]
    best = wide[0]
    for previous, number in pairwise(wide):
        known = known_headers(rows[best])
        # The corner of a matrix is blank, and does not make its header narrower.
        narrower = filled[best] + (not rows[best][0]) < filled[number]
        better_known = known_headers(rows[number]) >= known + (1 if narrower else 2)
        set_apart = previous == best and not filled[number - 1] and not known
        is_better = better_known or (narrower and (set_apart or _is_caption(rows[best])))
        if is_better and _reads_as_names(rows[number], rows[number + 1 :]):
            best = number
    return _upper_tier(rows, best)


def _upper_tier(rows: Rows, number: int) -> int:
    """The row itself, or the one above if that is a header which merged cells leave half empty."""
    is_upper = number and known_headers(rows[number - 1]) and not _is_details(rows[number - 1])
    return number - 1 if is_upper and number < len(rows) - 1 and _is_lower_tier(rows, number) else number


def _reads_as_names(row: list[str], below: Rows) -> bool:
    has_figures = any(map(FIGURE.fullmatch, row)) and known_headers(row) < 2
    return not has_figures and record_odds(row, below) <= -CLEAR


def _is_caption(row: list[str]) -> bool:
    """Export details ("Created:, 1 May") and group names over merged cells leave much of a row empty."""
    filled = sum(map(bool, row))
    return filled <= 2 or filled <= len(row) * 2 / 3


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


def header_question(file: str, likeliest: int | None = None) -> Question:
    choices = {0: say("No header")} | {row: say("Row {row}", row=row) for row in range(1, 11)}
    return Question("header_row", say("Header row"), choices, likeliest=likeliest, any_number=True, file=file)


def header_decision(header_row: int, file: str) -> Decision:
    return Decision(header_question(file), header_row, None if header_row else say("no header"))


def header_doubt(first_row: Iterable[str], row: int, file: str) -> InputError:
    """`row` is the number of the row that may be a header."""
    message = say(
        "It is not clear whether the first row of {file} ({cells}) names the columns or is a record. Say which.",
        file=quoted([file]),
        cells=quoted(first_row, most=4),
    )
    return InputError(message, header_question(file, likeliest=row))
