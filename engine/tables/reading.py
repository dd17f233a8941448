"""From a path, a binary file or a DataFrame to a table of text cells."""

import gzip
import io
import os
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TypeAlias

import chardet
import pandas as pd

from engine import limits
from engine.errors import InputError
from engine.tables.account import Reason
from engine.tables.columns import typed
from engine.tables.delimited import read_delimited
from engine.tables.layout import Records, unique_names
from engine.tables.nested import looks_like_json, read_json
from engine.tables.workbook import read_workbook
from engine.wording import quoted

ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "gb18030",
    "big5",
    "cp1252",
    "cp1250",
    "cp1251",
)
_ZIP, _OLD_EXCEL, _GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"


@dataclass(frozen=True, eq=False)
class Table:
    """A file's records and how they were read. Cells from a file are text, and blanks are missing."""

    cells: pd.DataFrame
    name: str = "the table"
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header_row: int | None = None
    unused: dict[Reason, int] = field(default_factory=dict)


Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | pd.DataFrame | Table


def read_table(
    source: Source, *, sheet: str | None = None, encoding: str | None = None, header_row: int | None = None
) -> pd.DataFrame:
    """Read a CSV, TSV, workbook or JSON file, gzipped or not. Numbers are typed; ids stay exact text."""
    return open_table(source, sheet=sheet, encoding=encoding, header_row=header_row).cells.apply(typed)


def open_table(
    source: Source, *, sheet: str | None = None, encoding: str | None = None, header_row: int | None = None
) -> Table:
    """Read a file without typing its cells. `header_row` counts from 1, and 0 means no header."""
    if isinstance(source, Table):
        return source
    if isinstance(source, pd.DataFrame):
        cells = source.set_axis(unique_names(source.columns), axis="columns")
        table = Table(cells.reset_index(drop=True))
    else:
        path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
        name = quoted([Path(str(path)).name]) if path else "the file"
        try:
            table = _parse(_unpacked(_contents(source)), name, sheet, encoding, header_row)
        except InputError as error:
            raise InputError(f"Cannot read {name}. {error}") from error
    if table.cells.empty:
        raise InputError(f"There is a header but there are no rows in {table.name}. Export it again with its records.")
    limits.ROWS.check(len(table.cells))
    limits.COLUMNS.check(table.cells.shape[1])
    return table


def _contents(source: str | os.PathLike[str] | IO[bytes]) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            limits.FILE_MEGABYTES.check(Path(source).stat().st_size / limits.MEGABYTE)
            return Path(source).read_bytes()
        if source.seekable():
            source.seek(0)
        data = source.read(limits.FILE_MEGABYTES.most * limits.MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"{error.strerror or error}. Check the path.") from error
    if isinstance(data, str):
        raise InputError("It was opened as text. Open it in binary mode, or give its path.")
    limits.FILE_MEGABYTES.check(len(data) / limits.MEGABYTE)
    return data


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(_GZIP):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.UNPACKED_MEGABYTES.most * limits.MEGABYTE + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The archive is cut off or damaged. Download it again.") from error
    limits.UNPACKED_MEGABYTES.check(len(data) / limits.MEGABYTE)
    return data


def _parse(data: bytes, name: str, sheet: str | None, encoding: str | None, header_row: int | None) -> Table:
    records: Records
    if data.startswith((_ZIP, _OLD_EXCEL)):
        records, sheet, sheets = read_workbook(data, sheet, header_row)
        return Table(records.cells, name, None, sheet, sheets, records.header_row, records.unused)
    data, encoding = _as_utf8(data, encoding)
    if data.startswith(b"```"):  # copied from a chat or a README
        data = data.partition(b"\n")[2].rstrip().removesuffix(b"```")
    if not data or data.isspace():
        raise InputError("It is empty. Export it again.")
    records = read_json(data) if looks_like_json(data) else read_delimited(data, header_row)
    return Table(records.cells, name, encoding, header_row=records.header_row, unused=records.unused)


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    # Fixed-width exports pad with NULs, which end a cell early in the CSV parser.
    encoding = (
        encoding
        or chardet.detect(data, max_bytes=max(len(data), 1), include_encodings=ENCODINGS, compat_names=False)[
            "encoding"
        ]
    )
    if encoding is None:
        raise InputError("It is a picture or another binary file, not a table. Use CSV, TSV, Excel or JSON.")
    try:
        return data.decode(encoding).lstrip("\ufeff").replace("\0", "").encode(), encoding
    except (UnicodeError, LookupError) as error:
        raise InputError(f"It is not text in {encoding}. Choose another encoding, or save it as UTF-8.") from error
