"""From one file's bytes to its table."""

import gzip
import io
import os
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

import chardet

from engine import limits
from engine.errors import InputError, Question
from engine.tables.account import Decision
from engine.tables.delimited import read_delimited
from engine.tables.layout import header_decision
from engine.tables.nested import looks_like_json, read_json
from engine.tables.table import Table
from engine.tables.workbook import read_workbook
from engine.wording import say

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


def read_file(
    source: str | os.PathLike[str] | IO[bytes],
    blank: Table,
    sheets: Sequence[str] | None,
    encoding: str | None,
    header_row: int | None,
) -> Table:
    """Fill a table that so far has only its names. A workbook's sheets are left in `book`."""
    data = _unpacked(_contents(source))
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return replace(blank, book=read_workbook(data, blank.name, sheets, header_row))
    data, encoding = _as_utf8(data, encoding)
    if data.startswith(b"```"):  # copied from a chat or a README
        data = data.partition(b"\n")[2].rstrip().removesuffix(b"```")
    if not data or data.isspace():
        raise InputError("It is empty. Export it again.")
    found = read_json(data) if looks_like_json(data) else read_delimited(data, header_row)
    choices = {name: name for name in (*ENCODINGS, encoding)}
    decisions = [Decision(Question("encoding", say("Encoding"), choices, file=blank.file), encoding)]
    if found.header_row is not None:
        decisions.append(header_decision(found.header_row, blank.file))
    return replace(
        blank,
        cells=found.cells,
        encoding=encoding,
        header_row=found.header_row,
        unused=found.unused,
        decisions=tuple(decisions),
    )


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
