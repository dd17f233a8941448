"""How far a workbook's cells reach, found without loading it.

A sheet is loaded as a full rectangle, so one far-off cell in a tiny file could fill the memory.
"""

import io
import re
import struct
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import IO
from xml.parsers import expat

import olefile

from engine import limits
from engine.tables.formats import ZIP, check_archive, check_compound_file

Span = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell of a merged range, each as row and column from 0."""

_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_CELL = re.compile(rb"<(?:\w+:)?c[\s>/]")
_REFERENCE = re.compile(rb"""\br\s*=\s*["']([A-Za-z]*)(\d+)""")
_XLS_CELLS = frozenset({0x0006, 0x00BD, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E})
_XLS_SEVERAL_CELLS, _XLS_END_OF_SHEET = 0x00BD, 0x000A
_XLSB_ROW, _XLSB_CELLS = 0, range(2, 12)


def inspect_workbook(data: bytes) -> dict[str, list[Span]] | None:
    """Refuse what is too large or no workbook. For OpenDocument, give each sheet's merged cells."""
    if not data.startswith(ZIP):
        limits.SHEET_CELLS.check(_xls_cells(_xls_stream(data)))
        return None
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.UNPACKED_MEGABYTES.check(sum(part.file_size for part in archive.infolist()) / limits.MEGABYTE)
    check_archive(archive)
    if "content.xml" in archive.namelist():
        return _OpenDocument(archive.open("content.xml")).merged
    cells = 0
    for part in archive.namelist():
        if re.fullmatch(
            r"(?i)xl/(?!.*(strings|styles|pivot|calc|printer|vba|index|external)).*sheet.*\.(xml|bin)", part
        ):
            cells += (_xlsb_cells if part.lower().endswith(".bin") else _xlsx_cells)(archive.read(part))
    limits.SHEET_CELLS.check(cells)
    return None


def _xlsx_cells(xml: bytes) -> int:
    """Only the last cell with a value in each row matters. Rows and cells may leave out their references."""
    height = width = number = 0
    pieces = _ROW.split(xml)
    for attributes, content in zip(pieces[1::2], pieces[2::2], strict=True):
        reference = _REFERENCE.search(attributes)
        number = int(reference[2]) if reference else number + 1
        last_value = max(content.rfind(b"v>"), content.rfind(b"is>"))
        if last_value < 0:
            continue
        reference = _REFERENCE.match(content, content.rfind(b' r="', 0, last_value) + 1)
        if reference and reference[1]:
            height, width = max(height, int(reference[2])), max(width, _column_number(reference[1]))
        else:
            height, width = max(height, number), max(width, len(_CELL.findall(content, 0, last_value)))
    return height * width


@lru_cache(maxsize=1024)
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def _xls_stream(data: bytes) -> bytes:
    try:
        compound = olefile.OleFileIO(io.BytesIO(data))
    except (ValueError, IndexError, OverflowError) as error:
        raise OSError from error
    check_compound_file(compound)
    return compound.openstream("Workbook" if compound.exists("Workbook") else "Book").read()


def _xls_cells(stream: bytes) -> int:
    """Each record has a type and a length, and that of a cell starts with its row and column."""
    cells = height = width = place = 0
    while place + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, place)
        if kind in _XLS_CELLS:
            row, column = struct.unpack_from("<HH", stream, place + 4)
            further = (length - 6) // 6 - 1 if kind == _XLS_SEVERAL_CELLS else 0
            height, width = max(height, row + 1), max(width, column + further + 1)
        elif kind == _XLS_END_OF_SHEET:
            cells, height, width = cells + height * width, 0, 0
        place += 4 + length
    return cells + height * width


def _xlsb_cells(part: bytes) -> int:
    height = width = row = 0
    for kind, place in _xlsb_records(part):
        if kind == _XLSB_ROW:
            (row,) = struct.unpack_from("<I", part, place)
        elif kind in _XLSB_CELLS:
            height, width = max(height, row + 1), max(width, struct.unpack_from("<I", part, place)[0] + 1)
    return height * width


def _xlsb_records(part: bytes) -> Iterator[tuple[int, int]]:
    """Each record's type, and where its content starts."""
    place = 0
    while place < len(part):
        kind, place = _varint(part, place)
        length, place = _varint(part, place)
        yield kind, place
        place += length


def _varint(data: bytes, place: int) -> tuple[int, int]:
    """A number written seven bits to the byte, and the place after it."""
    value = 0
    for step, byte in enumerate(data[place : place + 4]):
        value |= (byte & 0x7F) << (7 * step)
        if byte < 0x80:
            return value, place + step + 1
    return value, place + 4


class _OpenDocument:
    """Walks over the cells, of which one element may stand for any number of rows or columns."""

    def __init__(self, content: IO[bytes]) -> None:
        self.merged: dict[str, list[Span]] = defaultdict(list)
        self._sheet = ""
        self._earlier_cells = self._height = self._width = 0
        self._row = self._next_row = self._column = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(content)

    def _start(self, element: str, attributes: dict[str, str]) -> None:
        if element == "table:table":
            self._sheet = attributes.get("table:name", "")
            self._earlier_cells += self._height * self._width
            self._height = self._width = self._next_row = 0
        elif element == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += _count(attributes, "rows-repeated")
        elif element in ("table:table-cell", "table:covered-table-cell"):
            self._cell(attributes)

    def _cell(self, attributes: dict[str, str]) -> None:
        column = self._column
        self._column += _count(attributes, "columns-repeated")
        if not any(name.startswith("office:") or name == "table:formula" for name in attributes):
            return
        self._height, self._width = self._next_row, max(self._width, self._column)
        limits.SHEET_CELLS.check(self._earlier_cells + self._height * self._width)
        rows, columns = _count(attributes, "rows-spanned"), _count(attributes, "columns-spanned")
        if rows * columns > 1:
            self.merged[self._sheet].append(((self._row, column), (self._row + rows - 1, column + columns - 1)))


def _count(attributes: dict[str, str], what: str) -> int:
    count = attributes.get(f"table:number-{what}", "1")
    return int(count[:18]) if count.isdecimal() else 1
