"""CSV and its relatives."""

import csv
import io
from collections.abc import Iterable
from itertools import islice
from statistics import mode
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from engine import limits
from engine.errors import InputError
from engine.tables.dialect import Text, as_text
from engine.tables.first_row import known_headers
from engine.tables.layout import TOP_ROWS, Rows, find_header
from engine.tables.records import Records, records
from engine.tables.strings import as_series
from engine.wording import say

if TYPE_CHECKING:
    from _csv import Reader

_BLOCK = 16 * limits.MEGABYTE


def read_delimited(data: bytes, header_row: int | None) -> Records:
    text = as_text(data)
    top, line_ends = _top(text)
    limits.COLUMNS.check(max(map(len, top)))
    notes = []
    if header_row in (None, 0) and _is_line_of_counts(top, text):
        top[_first(top)] = []
        notes.append(say("The first line gives the numbers of nodes and edges, and is no record."))
    if header_row != 0 and _lacks_a_corner(top, text):
        top[_first(top)].insert(0, "")
    header = find_header(top, header_row)
    width = max(1, len(header.names) or max(map(len, top[header.start :]), default=0))
    usual = mode([len(row) for row in top[header.start :] if row] or [width])
    skipped = line_ends[header.start - 1] if header.start else 0
    return records(_cells(text, skipped, width, usual), header)._replace(notes=tuple(notes))


def _split(lines: Iterable[str], text: Text) -> "Reader":
    return csv.reader(lines, delimiter=text.separator, quoting=csv.QUOTE_MINIMAL if text.is_quoted else csv.QUOTE_NONE)


def _top(text: Text) -> tuple[Rows, list[int]]:
    """The first rows, which may be of any length, and the line on which each ends."""
    reader = _split((line[:100_000].decode(errors="ignore") for line in io.BytesIO(text.data)), text)
    try:
        rows = [(row, reader.line_num) for row in islice(reader, TOP_ROWS)]
    except csv.Error as error:
        raise _long_cell() from error
    return [row for row, _ in rows], [line for _, line in rows]


def _first(top: Rows) -> int:
    return next((number for number, row in enumerate(top) if row), 0)


def _is_line_of_counts(top: Rows, text: Text) -> bool:
    """Some edge lists start with the number of nodes, that of edges, or both."""
    first, *below = [row for row in top if row] or [[]]
    if not (below and len(first) <= 3 and all(cell.strip().isdecimal() and len(cell) < 10 for cell in first)):
        return False
    count, edges = int(first[-1]), text.data.strip().count(b"\n")
    if len(first) < min(3, *map(len, below)):
        # Either the count or the list may take each edge both ways.
        return 1 < count <= 2 * edges and (len(first) == 1 or edges <= 2 * count)
    return len(first) == len(below[0]) > 1 and count == edges > 3 and (len(first) == 2 or first[0] == first[1])


def _lacks_a_corner(top: Rows, text: Text) -> bool:
    """R writes no header above the names of the rows."""
    first, *below = [row for row in top if row] or [[]]
    if len(below) < 2 or len(first) < 2 or any(len(row) != len(first) + 1 or not row[-1] for row in below):
        return False
    names = [row[0] for row in below]
    if names[: len(first)] == first[: len(names)]:
        return True
    # Without R's quotes, a header that starts with "id" is over the right column, and lacks its last name.
    if first[-1].lstrip("-").isdecimal() or (known_headers(first[:1]) and not text.data.lstrip().startswith(b'"')):
        return False
    return text.separator == " " or names == [str(number + 1) for number in range(len(names))]


def _cells(text: Text, skipped: int, width: int, usual: int) -> pd.DataFrame:
    """The rows after some lines. Arrow reads those of the usual length, and hands the others over."""
    most_rows = min(limits.ROWS.most, limits.CELLS.most // max(width, usual))
    if text.data.count(b"\n") > most_rows + TOP_ROWS:
        raise (limits.ROWS if most_rows == limits.ROWS.most else limits.CELLS).error()
    stream = io.BytesIO(text.data)
    for _ in range(skipped):
        stream.readline()
    even, uneven = _parsed(pa.py_buffer(text.data).slice(stream.tell()), text, usual)
    try:
        others = {number - 1: next(_split([row], text), []) for number, row in uneven.items()}
    except csv.Error as error:
        raise _long_cell() from error
    cells, too_long = _in_order(even, others, width)
    if too_long:
        breaks = sum(int(column.str.count("\n").sum()) for _, column in cells.iloc[: min(too_long)].items())
        raise _too_many_cells(text.lines_before + skipped + min(too_long) + breaks + 1)
    return cells


def _in_order(even: pa.Table, others: dict[int, list[str]], width: int) -> tuple[pd.DataFrame, list[int]]:
    """All rows, padded or cut to a width, with the `others` back in their places; and those that lose a filled cell."""
    cells = pd.DataFrame({place: as_series(column) for place, column in enumerate(even.columns)})
    if others:
        cells.index = pd.Index(np.delete(np.arange(len(cells) + len(others)), list(others)))
    too_long = [number for number, row in others.items() if "".join(row[width:]).strip()]
    for _, column in cells.iloc[:, width:].items():
        too_long += cells.index[column.str.strip() != ""][:1].tolist()
    cells = cells.reindex(columns=range(width)).astype("str")
    if others:
        fitted = [(row + [""] * width)[:width] for row in others.values()]
        cells = pd.concat([cells, pd.DataFrame(fitted, list(others), dtype="str")]).sort_index()
    return cells, too_long


def _parsed(data: pa.Buffer, text: Text, width: int) -> tuple[pa.Table, dict[int, str]]:
    """The rows that have `width` cells; and the text of each other row by its number, counted from 1."""
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number] = row.text
        return "skip"

    schema = pa.schema([(str(place), pa.large_string()) for place in range(width)])
    if not data.size:
        return schema.empty_table(), uneven
    # Only with one thread does Arrow know the number of a row.
    reading = pyarrow.csv.ReadOptions(use_threads=False, block_size=_BLOCK, column_names=schema.names)
    parsing = pyarrow.csv.ParseOptions(
        delimiter=text.separator,
        quote_char=text.is_quoted and '"',
        newlines_in_values=text.is_quoted,
        ignore_empty_lines=False,
        invalid_row_handler=set_aside,
    )
    try:
        table = pyarrow.csv.read_csv(data, reading, parsing, pyarrow.csv.ConvertOptions(column_types=schema))
    except pa.ArrowInvalid as error:
        raise _long_cell() from error
    return table.combine_chunks(), uneven


def _long_cell() -> InputError:
    return InputError(say("A cell is very long. Export it again without the columns that hold whole documents."))


def _too_many_cells(line: int) -> InputError:
    return InputError(
        say(
            "Line {line} has more cells than the header. Put quotes around cells that contain the separator.", line=line
        )
    )
