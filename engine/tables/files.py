"""From one file's bytes to its table."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

import chardet

from engine import limits
from engine.errors import InputError, Question
from engine.tables.account import Decision
from engine.tables.delimited import read_delimited
from engine.tables.export import as_before_csv, may_be_our_csv
from engine.tables.formats import COMPOUND_FILE, GZIP, ZIP, check_bytes, check_text
from engine.tables.graphs import graph_format, read_graph
from engine.tables.layout import header_decision, header_doubt
from engine.tables.nested import looks_like_json, read_json
from engine.tables.records import Records
from engine.tables.stacking import stacked
from engine.tables.table import Table
from engine.tables.workbook import read_workbook
from engine.wording import say, together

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
_ASCII_LINES = re.compile(rb"(?m)^[\x01-\x7f]*\n")


def read_file(
    source: str | os.PathLike[str] | IO[bytes],
    blank: Table,
    sheets: Sequence[str] | None,
    encoding: str | None,
    header_row: int | None,
) -> Table:
    """Fill a table that so far has only its names. A workbook's sheets are left in `book`."""
    with _naming(blank):
        data = _unpacked(_contents(source))
        check_bytes(data)
        if data.startswith((ZIP, COMPOUND_FILE)):
            return replace(blank, book=read_workbook(data, blank.name, sheets, header_row))
        text, encoding = _as_utf8(data, encoding, blank.file)
        blank = replace(
            blank, encoding=encoding, decisions=(Decision(_encoding_question(blank.file, encoding), encoding),)
        )
        if form := graph_format(text):
            return replace(blank, cells=read_graph(text, form), graph=True)
        check_text(text)
        found = read_json(text, header_row) if looks_like_json(text) else [read_delimited(text, header_row)]
    if found[0].doubt:
        raise header_doubt(found[0].cells.iloc[0].dropna(), found[0].doubt, blank.file)
    table = _as_one(blank, found)
    return replace(table, cells=as_before_csv(table.cells)) if may_be_our_csv(data) else table


@contextmanager
def _naming(file: Table) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message = together([say("Cannot read {file}.", file=file.name), error.message])
        raise InputError(message, error.question, error.culprit) from error


def _as_one(blank: Table, replies: Sequence[Records]) -> Table:
    """A JSON file may hold several replies. Any other holds one table."""
    tables = [
        replace(blank, cells=each.cells, unused=each.unused, name=say("reply {number}", number=number))
        for number, each in enumerate(replies, 1)
    ]
    tables = [table for table in tables if not table.cells.empty] or tables[:1]
    whole, _ = stacked(tables, [table.name for table in tables], "reply")
    header_row = replies[0].header_row
    return replace(
        whole,
        name=blank.name,
        header_row=header_row,
        summaries=replies[0].summaries,
        decisions=(*blank.decisions, *([] if header_row is None else [header_decision(header_row, blank.file)])),
        notes=(*replies[0].notes, *whole.notes),
        envelope=tuple(each.envelope for each in replies if each.envelope),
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
        raise InputError(
            say("The system says: {cause}. Check the path.", cause=str(error.strerror or error))
        ) from error
    if isinstance(data, str):
        raise InputError(say("It was opened as text. Open it in binary mode, or give its path."))
    limits.FILE_MEGABYTES.check(len(data) / limits.MEGABYTE)
    return data


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(GZIP):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.UNPACKED_MEGABYTES.most * limits.MEGABYTE + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(say("The archive is cut off or damaged. Download it again.")) from error
    limits.UNPACKED_MEGABYTES.check(len(data) / limits.MEGABYTE)
    return data


def _encoding_question(file: str, encoding: str = "utf-8") -> Question:
    return Question("encoding", say("Encoding"), {name: name for name in (*ENCODINGS, encoding)}, file=file)


def _detected(data: bytes) -> str | None:
    # Lines of plain ASCII say nothing of the encoding, and would drown a header that does.
    telling = _ASCII_LINES.sub(b"", data)
    return chardet.detect(telling, max_bytes=len(telling) + 1, include_encodings=ENCODINGS, compat_names=False)[
        "encoding"
    ]


def _as_utf8(data: bytes, chosen: str | None, file: str) -> tuple[bytes, str]:
    encoding = chosen or _detected(data)
    if encoding is None:
        raise InputError(say("It is a binary file of an unknown kind, not a table. Use CSV, TSV, Excel or JSON."))
    try:
        # Fixed-width exports pad with NULs.
        text = data.decode(encoding).lstrip("\ufeff").replace("\0", "").encode()
    except (UnicodeError, LookupError) as error:
        message = say("It is not text in {encoding}. Choose another encoding, or save it as UTF-8.", encoding=encoding)
        raise InputError(message, _encoding_question(file), ("encoding",) if chosen else ()) from error
    if text.startswith(b"```"):  # copied from a chat or a README
        text = text.partition(b"\n")[2].rstrip().removesuffix(b"```")
    if not text or text.isspace():
        raise InputError(say("It is empty. Export it again."))
    return text, encoding
