"""Tables for spreadsheets, in which text stays text."""

import codecs
import io
import re

import pandas as pd
import xlsxwriter
from pandas.api.types import is_numeric_dtype

from engine.tables.layout import unique_names

_SHEET_ROWS = 1_048_575
_FORMULA = r"'*(\s*[=+\-@]|[\t\r])"


def _inert(cells: pd.Series) -> pd.Series:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front.

    So does such text that has apostrophes already, which makes the change reversible.
    """
    cells = cells.astype("str")
    return cells.mask(cells.str.match(_FORMULA), "'" + cells)


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. A spreadsheet may still retype long ids: see `to_workbook`."""
    safe = frame.apply(lambda column: column if is_numeric_dtype(column) else _inert(column))
    return safe.to_csv(index=False, header=list(_inert(frame.columns.to_series()))).encode("utf-8-sig")


def may_be_our_csv(data: bytes) -> bool:
    """Whether a file has the mark and the apostrophes of `to_csv`, and no cell that it would have guarded."""
    is_guarded = data.startswith(codecs.BOM_UTF8) and b"'" in data and re.search(rb"'[=+\-@]", data)
    return bool(is_guarded) and not re.search(rb"[\n,][=@]", data)


def as_before_csv(cells: pd.DataFrame) -> pd.DataFrame:
    """Without the apostrophes that `to_csv` adds."""

    def restored(column: pd.Series) -> pd.Series:
        return column.mask(column.str.match("'" + _FORMULA), column.str[1:])

    headers = unique_names(restored(cells.columns.to_series()))
    return cells.apply(restored).set_axis(headers, axis="columns")


def to_workbook(frame: pd.DataFrame) -> bytes:
    """An .xlsx file with typed cells, so ids keep every digit. Long tables run on to further sheets."""
    output = io.BytesIO()
    # In memory, for records must not pass through temporary files.
    with xlsxwriter.Workbook(output, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        bold = book.add_format({"bold": True})
        for start in range(0, max(len(frame), 1), _SHEET_ROWS):
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for place, (header, column) in enumerate(frame.iloc[start : start + _SHEET_ROWS].items()):
                numeric = column.dtype.kind in "iuf"
                cells = (column if numeric else column.astype("str")).reset_index(drop=True).dropna()
                write = sheet.write_number if numeric else sheet.write_string
                longest = max([len(str(header)), *(len(str(cell)) for cell in cells.iloc[:100])])
                sheet.set_column(place, place, min(longest + 3, 70))
                sheet.write_string(0, place, str(header), bold)
                for row, cell in zip(cells.index.tolist(), cells.tolist(), strict=True):
                    write(row + 1, place, cell)
    return output.getvalue()
