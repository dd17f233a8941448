"""JSON: a list of records wherever it sits in a reply, or one record a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from engine import limits
from engine.errors import InputError
from engine.tables.first_row import known_headers
from engine.tables.layout import TOP_ROWS, Header, find_header
from engine.tables.records import Records, records
from engine.tables.words import ROLE_HEADERS, plain, words
from engine.wording import say

_REPLY_LISTS = words("reply_lists")
_PEOPLE = frozenset(ROLE_HEADERS["user"] + ROLE_HEADERS["reader"])
_LIST_ITEMS = 3
"""How many objects of a list inside a record become columns."""


def looks_like_json(data: bytes) -> bool:
    return bool(re.match(rb'\s*(//.*\s*)*(\{\s*["}]|\[\s*[\[\]{"\d])', data[:1000]))


def read_json(data: bytes, header_row: int | None) -> list[Records]:
    """The records of each reply in the file."""
    limits.JSON_MEGABYTES.check(len(data) / limits.MEGABYTE)
    documents = _documents(data.decode(errors="replace"))
    replies = documents[0] if len(documents) == 1 and isinstance(documents[0], list) else documents
    if len(replies) > 1 and all(_is_reply(reply) for reply in replies):
        found = [_records(_longest_list(reply), reply, header_row) for reply in replies]
    else:
        rows = _longest_list(documents)
        if len(documents) == 1 and rows is documents:
            rows = _columns_as_rows(documents[0])
        found = [_records(rows, documents[0] if len(documents) == 1 else None, header_row)]
    if all(each.cells.columns.empty for each in found):
        raise InputError(say("The JSON holds no list of records. Export the records themselves."))
    return found


def _is_reply(value: Any) -> bool:
    """Whether it wraps a list of records. A record may hold such a list too, but names a person beside it."""
    if isinstance(value, list):
        return all(isinstance(row, dict) for row in value)
    if not isinstance(value, dict) or any(plain(key) in _PEOPLE for key in value):
        return False
    return any(plain(key) in _REPLY_LISTS and _is_reply(inner) for key, inner in value.items())


def _longest_list(value: Any) -> list[Any]:
    return max(_lists(value, 0), key=len, default=[])


def _records(rows: list[Any], reply: Any, header_row: int | None) -> Records:
    if rows and isinstance(rows[0], list):
        grid = [[_text(cell) for cell in row] for row in rows]
        limits.CELLS.check(len(grid) * max(map(len, grid)))
        header = find_header(grid[:TOP_ROWS], header_row)
        return records(pd.DataFrame(grid[header.start :], dtype="str"), header)
    flat = [dict(_flattened(row, "", 0)) for row in rows]
    names = list(dict.fromkeys(name for row in flat for name in row))
    limits.COLUMNS.check(len(names))
    limits.CELLS.check(len(names) * len(flat))
    found = records(pd.DataFrame(flat, columns=names, dtype="str"), Header(0, names, []))
    return found._replace(header_row=None, envelope=dict(_scalars(reply, "", 2)))


def _scalars(value: Any, path: str, levels: int) -> Iterator[tuple[str, str]]:
    """What stands outside every list, down to a few levels."""
    for key, inner in value.items() if isinstance(value, dict) else ():
        if isinstance(inner, dict) and levels and not key.isdecimal():
            yield from _scalars(inner, f"{path}{key}.", levels - 1)
        elif not isinstance(inner, dict | list) and not key.isdecimal():
            yield path + key, _text(inner)


def _documents(text: str) -> list[Any]:
    """Every JSON value in the text. Numbers stay text, so that long ids keep their digits."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
    next_value = re.compile(r"\S")
    documents, position = [], 0
    try:
        while start := next_value.search(text, position):
            document, position = decoder.raw_decode(text, start.start())
            documents.append(document)
    except RecursionError as error:
        raise limits.JSON_DEPTH.error() from error
    except json.JSONDecodeError as error:
        raise InputError(
            say(
                "The JSON is broken at line {line}, column {column}: it may be cut off, "
                "or hold a comment or a stray comma. Export it again.",
                line=error.lineno,
                column=error.colno,
            )
        ) from error
    return documents


def _lists(value: Any, depth: int) -> Iterator[list[Any]]:
    """The lists that could be the table. A list of several records is not searched further."""
    limits.JSON_DEPTH.check(depth)
    if isinstance(value, dict):
        for inner in value.values():
            yield from _lists(inner, depth + 1)
    elif isinstance(value, list) and value:
        if len(value) == 1:
            yield from _lists(value[0], depth + 1)
        if any(all(isinstance(row, kind) for row in value) for kind in (dict, list)):
            yield value


def _columns_as_rows(document: Any) -> list[Any]:
    """An object that maps each column to its cells, as data frames are often saved."""
    if not isinstance(document, dict) or not all(isinstance(cells, dict | list) for cells in document.values()):
        return []
    inner = next(iter(document.values()), None)
    if isinstance(inner, dict) and known_headers(list(inner)) > known_headers(list(document)):
        # It maps ids to records, and ids must not become headers.
        return [{"key": key, **row} for key, row in document.items() if isinstance(row, dict)]
    columns = [list(cells.values()) if isinstance(cells, dict) else cells for cells in document.values()]
    if len({len(cells) for cells in columns}) != 1:
        return []
    return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]


def _flattened(value: Any, path: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = dict(enumerate(value[:_LIST_ITEMS]))
    if not isinstance(value, dict):
        yield _text(path), _text(value)
        return
    limits.JSON_DEPTH.check(depth + 1)
    for key, inner in value.items():
        # MongoDB wraps values as {"$date": ...}, which adds nothing to the name.
        name = path if str(key).startswith("$") and path else f"{path}.{key}".removeprefix(".")
        yield from _flattened(inner, name, depth + 1)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(_text(item) for item in value if not isinstance(item, list | dict))
    return "" if value is None else str(value).encode(errors="replace").decode()
