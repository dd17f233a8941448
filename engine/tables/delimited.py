"""CSV and its relatives."""

import csv
import io
import re
from itertools import islice

import clevercsv
import pandas as pd

from engine import limits
from engine.errors import InputError
from engine.tables.layout import TOP_ROWS, Records, find_header, records

_SEPARATOR_LINE = re.compile(rb'"?sep=([,;\t| ])"?[,;\t]*[\r\n]+', re.IGNORECASE)
_UNEVEN = "has more cells than the header. Put quotes around cells that contain the separator."


def read_delimited(data: bytes, header_row: int | None) -> Records:
    if data[:200].lstrip().lower().startswith((b"<!doctype", b"<html", b"<?xml", b"<table")):
        raise InputError("It is a web page or XML. Open it in a spreadsheet and save it as CSV or .xlsx.")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    declared = _SEPARATOR_LINE.match(data)
    data = data[declared.end() :] if declared else data
    lines = data[: 4 * limits.MEGABYTE].decode(errors="ignore").split("\n")
    separator = declared[1].decode() if declared else _separator(lines)

    reader = csv.reader((line[:100_000] + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    try:
        top = [(row, reader.line_num) for row in islice(reader, TOP_ROWS)]
    except csv.Error as error:
        raise InputError("A cell is very long, or a quotation mark is never closed. Check the first rows.") from error
    limits.COLUMNS.check(max(len(row) for row, _ in top))
    header = find_header([row for row, _ in top], header_row)
    width = max(1, len(header.names), *(len(row) for row, _ in top[header.start :]))
    skipped = top[header.start - 1][1] if header.start else 0

    stream = io.BytesIO(data)
    for _ in range(skipped):
        stream.readline()
    body = _cells(stream, separator, width, data.count(b"\n"), skipped)
    overflow = body.iloc[:, len(header.names) or width :].fillna("")
    if overflow.size and (uneven := overflow.apply(lambda cells: cells.str.strip() != "").any(axis=1)).any():
        raise InputError(f"Record {uneven.argmax() + 1} {_UNEVEN}")
    return records(body, header)


def _separator(lines: list[str]) -> str:
    sample = [line[:2_000] for line in islice(filter(str.strip, lines), 40)]
    # Spaces and commas also occur inside cells, so only marks found on many lines are candidates.
    marks = [mark for mark in ",;\t|" if sum(mark in line for line in sample) >= len(sample) / 4]
    if not marks:
        return " " if sample and len(sample[-1].split()) >= 3 else ","
    dialect = clevercsv.Sniffer().sniff("\n".join(sample), delimiters=marks) if len(marks) > 1 else None
    return dialect.delimiter if dialect and dialect.delimiter else marks[0]


def _cells(stream: io.BytesIO, separator: str, width: int, line_count: int, skipped: int) -> pd.DataFrame:
    most_rows = min(limits.ROWS.most, limits.CELLS.most // width)
    if line_count > most_rows + TOP_ROWS:
        raise (limits.ROWS if most_rows == limits.ROWS.most else limits.CELLS).error()
    try:
        return pd.read_csv(
            stream, sep=separator, names=range(width), dtype="str", na_filter=False, skipinitialspace=True
        )
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise InputError(f"Line {int(line[1]) + skipped} {_UNEVEN}") from error
        raise InputError("A quotation mark is never closed, or the file is cut off. Export it again.") from error
