"""Excel and OpenDocument workbooks."""

import io
import struct
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.parsers.expat import ExpatError

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.errors import InputError
from engine.tables.extents import Span, inspect_workbook
from engine.tables.formats import locked
from engine.tables.layout import TOP_ROWS, Rows, find_header
from engine.tables.records import Records, records
from engine.tables.strings import cell_text
from engine.tables.table import Book, Table
from engine.wording import quoted, say

_DAMAGED = say("The workbook is cut off or damaged. Save it again as .xlsx or CSV.")
_BAD_CONTENT = (CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, struct.error)
_BAD_ARCHIVE = (OSError, EOFError, NotImplementedError, ValueError, RuntimeError)


class _Sheet(NamedTuple):
    rows: Rows
    merged: list[Span]


def read_workbook(data: bytes, name: str, chosen: Sequence[str] | None, header_row: int | None) -> Book:
    """The tables on the chosen sheets, or else on all that are not hidden. `name` is what messages call the file."""
    try:
        names, sheets = _load(data, chosen)
    except InputError:
        raise
    except PasswordError as error:
        raise locked() from error
    except (*_BAD_CONTENT, *_BAD_ARCHIVE) as error:
        raise InputError(_DAMAGED) from error
    except BaseException as error:
        # Calamine's panic on some damage is no `Exception`, and its class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise InputError(_DAMAGED) from error
    tables, notes = [], []
    doubts: dict[str, int] = {}
    for sheet in names:
        called = say("sheet {sheet} of {file}", sheet=quoted([sheet]), file=name)
        found = _records(sheets[sheet], header_row) if sheet in sheets else None
        if found and not found.cells.empty:
            table = Table(found.cells, called, sheet=sheet, header_row=found.header_row, unused=found.unused)
            tables.append(replace(table, summaries=found.summaries))
            doubts |= {sheet: found.doubt} if found.doubt else {}
        elif sheet in sheets:
            notes.append(say("There are no records in {table}.", table=called))
        elif chosen:
            notes.append(say("Left out, as it was not chosen: {table}.", table=called))
        else:
            notes.append(say("Left out, as it is hidden: {table}.", table=called))
    if not tables:
        culprit = ("sheet",) if chosen else () if header_row is None else ("header_row",)
        raise InputError(say("It is empty, or has a header and no rows. Export it again."), culprit=culprit)
    return Book(tuple(tables), names, chosen is not None, tuple(notes), doubts)


def _load(data: bytes, chosen: Sequence[str] | None) -> tuple[tuple[str, ...], dict[str, _Sheet]]:
    # Calamine does not give the merged cells of OpenDocument, so they come from the inspection.
    merged = inspect_workbook(data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = tuple(book.sheet_names)
    if absent := [sheet for sheet in chosen or () if sheet not in names]:
        message = say("It has no sheet {absent}. Choose among {sheets}.", absent=quoted(absent), sheets=quoted(names))
        raise InputError(message, culprit=("sheet",))
    visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    with_cells = {each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet}
    sheets = {name: _Sheet([], []) for name in chosen or visible or names}
    for name in with_cells.intersection(sheets):
        sheet = book.get_sheet_by_name(name, load_merged_cells=merged is None)
        rows = [[cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
        sheets[name] = _Sheet(rows, sheet.merged_cell_ranges if merged is None else merged.get(name, []))
    return names, sheets


def _records(sheet: _Sheet, header_row: int | None) -> Records | None:
    rows = sheet.rows
    if not any(cell.strip() for row in rows[:TOP_ROWS] for cell in row):
        rows = [row for row in rows if any(map(str.strip, row))]
        sheet = _Sheet(rows, [])
    if len(rows) <= (header_row or 0):
        return None
    header = find_header(rows[:TOP_ROWS], header_row)
    for (top, left), (bottom, right) in sheet.merged:
        if top >= len(rows) or left >= len(rows[0]):
            continue
        if top >= header.start and not _is_in_header(rows[top], header.above):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
        elif bottom == header.start - 1 and header.names:
            for place in range(left + 1, min(right + 1, len(header.names))):
                header.names[place] = header.names[place] or header.names[left]
    return records(pd.DataFrame(rows[header.start :], columns=range(len(rows[0])), dtype="str"), header)


def _is_in_header(row: list[str], header: Rows) -> bool:
    """A repeated header stays as it is, so that it is known again."""
    return [cell.strip() for cell in row] in header
