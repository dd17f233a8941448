"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from engine import limits
from engine.errors import InputError
from engine.tables.layout import TOP_ROWS, find_header, records
from engine.tables.strings import cell_text
from engine.tables.table import Book, Table
from engine.wording import quoted

_DAMAGED = "The workbook is cut off, damaged or locked with a password. Save it again as .xlsx or CSV."


def read_workbook(data: bytes, name: str, chosen: Sequence[str] | None, header_row: int | None) -> Book:
    """The tables on the chosen sheets, or else on all that are not hidden."""
    try:
        if data.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = tuple(book.sheet_names)
        if absent := [sheet for sheet in chosen or () if sheet not in names]:
            raise InputError(f"It has no sheet {quoted(absent)}. Choose one of {quoted(names)}.", culprit=("sheet",))
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        grids = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in (chosen or visible or names)
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(_DAMAGED) from error
    tables = []
    for sheet, grid in grids.items():
        rows = [[cell_text(cell) for cell in row] for row in grid]
        if any(map(any, rows)):
            header = find_header(rows[:TOP_ROWS], header_row)
            found = records(pd.DataFrame(rows[header.start :], columns=range(len(rows[0])), dtype="str"), header)
            if not found.cells.empty:
                tables.append(
                    Table(found.cells, quoted([sheet]), sheet=sheet, header_row=found.header_row, unused=found.unused)
                )
    if not tables:
        raise InputError("It is empty. Export it again.")
    return Book(tuple(tables), names, chosen is not None, ())


def _check_size(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell in a tiny file could fill the memory."""
    limits.UNPACKED_MEGABYTES.check(sum(part.file_size for part in archive.infolist()) / limits.MEGABYTE)
    parts = archive.namelist()
    if not any(part.startswith("xl/") or part == "content.xml" for part in parts):
        raise InputError("It is a zip archive or a document, not a workbook. Use the table that is inside it.")
    cells = 0
    for part in parts:
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
            xml = archive.read(part)
            places = re.findall(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>', xml[-limits.MEGABYTE :])
            columns = set(re.findall(rb'<c r="([A-Z]{1,3})\d+"[^>]*(?<!/)>', xml))
            width = max((_column_number(letters) for letters in columns), default=0)
            cells += width * max((int(row) for _, row in places), default=0)
    limits.SHEET_CELLS.check(cells)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
