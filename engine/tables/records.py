"""The records under a header, without the totals, notes and repeated headers among them."""

import re
from collections.abc import Hashable, Mapping
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.tables.account import Reason
from engine.tables.first_row import FIGURE
from engine.tables.headers import role_rank
from engine.tables.layout import Header, Rows, unique_names
from engine.tables.strings import as_series, trimmed
from engine.tables.words import MISSING, pattern, plain, words
from engine.wording import say

_SUMMARY, _FOOTNOTE, _UNIT = pattern("summary_label"), pattern("footnote"), pattern("unit")
_SLIP_LINES = words("slip_lines")
_BY_HAND = 20_000
"""Up to this many rows, a table may have been laid out for reading, with subtotals or as slips."""
_LABEL_COLUMNS = 3
_END_ROWS = 20


class Records(NamedTuple):
    """`doubt` is the number of the first row, if that is among the records but may be a header."""

    cells: pd.DataFrame
    header_row: int | None
    unused: dict[Reason, int]
    doubt: int | None = None
    notes: tuple[str, ...] = ()
    envelope: Mapping[str, str] | None = None
    summaries: tuple[Mapping[Hashable, str], ...] = ()


def records(body: pd.DataFrame, header: Header) -> Records:
    """Name the text cells under a header, and drop the rows that are not records."""
    headers = (header.names + [""] * body.shape[1])[: body.shape[1]]
    columns = zip(unique_names(headers), body.items(), strict=True)
    cells = pd.DataFrame({name: as_series(trimmed(column)) for name, (_, column) in columns})
    filled = cells.notna().to_numpy()
    header_row = header.start if header.names else 0
    if not filled.any():
        return Records(cells.iloc[:0], header_row, {})
    repeated = _repeated(cells, header.above)
    used = filled.any(axis=0) | np.array([bool(name) for name in headers], dtype=bool)
    cells = _rows_of(cells.loc[:, used], filled.any(axis=1) & ~repeated)
    cells = _unfolded(cells, list(compress(headers, used)))
    summaries = _summaries(cells) | _slip_lines(cells)
    counts = {
        Reason("repeated-header", say("repeated headers")): int(repeated.sum()),
        Reason("summary", say("rows of totals, units or notes")): int(summaries.sum()),
    }
    unused = {reason: rows for reason, rows in counts.items() if rows}
    doubt = None if header.is_sure else header.start + 1
    summed_up = tuple(row.dropna().to_dict() for _, row in cells[summaries].head(_END_ROWS).iterrows())
    return Records(_rows_of(cells, ~summaries), header_row, unused, doubt, summaries=summed_up)


def _rows_of(cells: pd.DataFrame, wanted: np.ndarray) -> pd.DataFrame:
    return cells if wanted.all() else cells[wanted].reset_index(drop=True)


def _unfolded(cells: pd.DataFrame, headers: list[str]) -> pd.DataFrame:
    """To fit a page, a list of students may go on beside itself, under the same headers again."""
    width = len(set(headers))
    if not 1 < width < len(headers) or headers != headers[:width] * (len(headers) // width):
        return cells
    blocks = [cells.iloc[:, start : start + width] for start in range(0, len(headers), width)]
    whole = pd.concat([block.set_axis(cells.columns[:width], axis="columns") for block in blocks])
    students = [whole[header].dropna() for header in whole if role_rank(header, "student")]
    if not any(column.is_unique for column in students):
        return cells
    return whole.dropna(how="all").reset_index(drop=True)


def _repeated(cells: pd.DataFrame, above: Rows) -> np.ndarray:
    """Pages, slips and exports that were pasted together repeat the header and what stands above it."""
    found = np.zeros(len(cells), dtype=bool)
    for row in above:
        row = (row + [""] * cells.shape[1])[: cells.shape[1]]
        if any(row):
            last = max(place for place, cell in enumerate(row) if cell)
            maybe = np.flatnonzero(cells.iloc[:, last] == row[last])
            if len(maybe):
                found[maybe] |= (cells.iloc[maybe].to_numpy(object, na_value="") == row).all(axis=1)
    return found


def _summaries(cells: pd.DataFrame) -> np.ndarray:
    """Units sit at the top of a table, and totals and notes at either end. Subtotals may sit anywhere."""
    found = np.zeros(len(cells), dtype=bool)
    if cells.empty:
        return found
    numbers = range(len(cells))
    looked_at = sorted({*numbers[:2], *numbers[-_END_ROWS:], *_labelled_rows(cells)})
    rows = dict(zip(looked_at, cells.iloc[looked_at].to_numpy(object, na_value="").tolist(), strict=True))
    labels = {number: place for number, row in rows.items() if (place := _label_place(row)) is not None}
    is_at_end = True
    for number, row in reversed(rows.items()):
        found[number] = number in labels and _is_total(cells, row, labels[number], is_at_end)
        found[number] |= is_at_end and _is_footnote(row)
        is_at_end &= found[number]
    found[0] |= all(map(_UNIT.fullmatch, filter(None, rows[0])))
    return found


def _labelled_rows(cells: pd.DataFrame) -> list[int]:
    if len(cells) > _BY_HAND:
        return []
    rows = []
    for _, column in cells.iloc[:, :_LABEL_COLUMNS].items():
        short = column[column.str.fullmatch(r"\D{2,20}|\d+\D{3,6}")]
        labels = [cell for cell in short.unique() if _SUMMARY.fullmatch(plain(cell))]
        rows += short.index[short.isin(labels)].tolist()
    return rows


def _label_place(row: list[str]) -> int | None:
    """A label such as "Total" is the first or second thing in its row."""
    places = islice((place for place, cell in enumerate(row) if cell), 2)
    return next((place for place in places if _SUMMARY.fullmatch(plain(row[place]))), None)


def _is_total(cells: pd.DataFrame, row: list[str], place: int, is_at_end: bool) -> bool:
    """A label, gaps and figures. A book may be called "Sum" and an answer "Average", but their rows are records."""
    sample = cells.head(_BY_HAND)
    column, usually_filled = sample.iloc[:, place], sample.notna().mean().to_numpy() >= 0.5
    names_rows = column.nunique() > column.count() / 2
    is_blank = np.array([not cell or cell.lower() in MISSING for cell in row])
    gaps = int(np.count_nonzero(is_blank & usually_filled))
    texts = sum(not (FIGURE.fullmatch(cell) or _UNIT.fullmatch(cell)) for cell in np.array(row)[~is_blank])
    if any(row[:place]):
        group = next(cell for cell in row if cell)
        is_of_a_group = (sample.iloc[:, row.index(group)] == group).sum() > 2
        return names_rows and is_of_a_group and gaps > 0 and texts <= 2 and _are_figures(row[place + 1 :])
    others = sample.loc[column == row[place], usually_filled]
    if not names_rows and len(others) > 1 and others.notna().all(axis="columns").any():
        return False
    return gaps > 1 if texts > 1 else gaps > 0 or is_at_end


def _are_figures(cells: list[str]) -> bool:
    """Marks, and no date, which would make the row an event."""
    return any(cells) and all(re.fullmatch(r"[-\d.,% ]{0,7}|\d+\.\d+", cell) for cell in cells)


def _is_footnote(row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    return len(filled) <= len(row) / 2 and bool(_FOOTNOTE.search(filled[0]))


def _slip_lines(cells: pd.DataFrame) -> np.ndarray:
    """On score slips, the same labels follow every student, in the column that otherwise names each student once."""
    found = np.zeros(len(cells), dtype=bool)
    if len(cells) > _BY_HAND:
        return found
    for _, column in cells.iloc[:, :_LABEL_COLUMNS].items():
        if not column.head(_END_ROWS).dropna().duplicated().any():
            continue
        counts = column.value_counts()
        students = int((counts == 1).sum())
        labels = counts.index[counts >= max(3, students)]
        if students < 3 or labels.empty or students + len(labels) < 0.9 * len(counts):
            continue
        are_students = column.isin(counts.index[counts == 1]).to_numpy()
        always_filled = cells[are_students].notna().all()
        for label in labels:
            rows = (column == label).to_numpy()
            has_gap = (cells[rows].isna().all() & always_filled).any()
            is_regular = len(set(np.diff(np.flatnonzero(rows)))) == 1 and rows.sum() <= len(cells) / 2
            is_label = plain(label) in _SLIP_LINES or _SUMMARY.fullmatch(plain(label))
            if is_regular and not FIGURE.fullmatch(label) and (has_gap or is_label):
                found |= rows
    return found
