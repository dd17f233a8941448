"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from engine import limits
from engine.errors import InputError
from engine.tables.layout import TOP_ROWS, Records, find_header, records
from engine.tables.strings import cell_text
from engine.tables.words import HEADER_WORDS, plain
from engine.wording import quoted

_DAMAGED = "The workbook is cut off, damaged or locked with a password. Save it again as .xlsx or CSV."


def read_workbook(data: bytes, sheet: str | None, header_row: int | None) -> tuple[Records, str, tuple[str, ...]]:
    """The records of the named sheet, or else of the first real table; its name; and all the names."""
    try:
        if data.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = tuple(book.sheet_names)
        if sheet is not None and sheet not in names:
            raise InputError(f"It has no sheet {quoted([sheet])}. Choose one of {quoted(names)}.")
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        grids = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in ([sheet] if sheet else visible or names)
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(_DAMAGED) from error
    sizes = {name: _table_size(grid) for name, grid in grids.items()}
    if not any(sizes.values()):
        raise InputError("It is empty. Export it again.")
    chosen = next(name for name, size in sizes.items() if size >= max(sizes.values()) / 4)
    rows = [[cell_text(cell) for cell in row] for row in grids[chosen]]
    header = find_header(rows[:TOP_ROWS], header_row)
    body = pd.DataFrame(rows[header.start :], columns=range(len(rows[0])), dtype="str")
    return records(body, header), chosen, names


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


def _table_size(grid: list[list]) -> float:
    """Filled cells, with a sheet of notes or a lone column counting for little."""
    top = [[cell for cell in row if cell != ""] for row in grid[:TOP_ROWS]]
    width = max(map(len, top), default=0)
    has_known_header = any(len({plain(cell) for cell in row} & HEADER_WORDS) >= 2 for row in top)
    return len(grid) * width * (1 if width > 1 else 0.01) * (10 if has_known_header else 1)
