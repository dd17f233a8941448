"""From paths, binary files or DataFrames to a table of text cells."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, TypeAlias

import pandas as pd
from pandas.api.types import infer_dtype, is_list_like

from engine import limits
from engine.errors import InputError
from engine.tables.columns import typed
from engine.tables.combining import combine_files, combine_sheets, separate
from engine.tables.files import read_file
from engine.tables.joins import JoinOn
from engine.tables.layout import unique_names
from engine.tables.lists import lists_apart
from engine.tables.table import Table
from engine.wording import quoted, say

Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | pd.DataFrame | Table
Sources: TypeAlias = Source | Sequence[Source]

_UNNAMED = "table"


def read_table(
    source: Sources,
    *,
    sheet: str | Sequence[str] | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    join_on: JoinOn | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, workbook or JSON files, gzipped or not. Numbers are typed; ids stay exact text."""
    table = open_table(source, sheet=sheet, encoding=encoding, header_row=header_row, join_on=join_on)
    return table.cells.apply(lambda column: column if column.name == table.origin else typed(column))


def open_table(
    source: Sources,
    *,
    sheet: str | Sequence[str] | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    join_on: JoinOn | None = None,
) -> Table:
    """Read a file, or several as one table, without typing the cells.

    `header_row` counts from 1, and 0 means no header. It, `sheet` and `encoding` hold for each file that has such a
    thing. `join_on` gives the keys for a file that is joined, or for a sheet as "file: sheet".
    """
    sheets = [sheet] if isinstance(sheet, str) else sheet
    if sheets is not None and not sheets:
        raise InputError(say("No sheet is chosen. Choose at least one."), culprit=("sheet",))
    sources = _listed(source)
    tables = _opened(sources, join_on, sheets, encoding, header_row)
    read = [table for table, each in zip(tables, sources, strict=True) if not isinstance(each, Table | pd.DataFrame)]
    _check_applies("sheet", sheet, [table.sheet for table in read])
    _check_applies("encoding", encoding, [table.encoding for table in read])
    _check_applies("header_row", header_row, [table.header_row for table in read])
    return combine_files(tables, join_on)


def open_each(source: Sources) -> list[Table]:
    """Further files, each with a name of its own. Like ones are stacked, and none is joined."""
    is_empty = isinstance(source, list | tuple) and not source
    return [] if is_empty else separate(_opened(_listed(source), None))


def open_events(
    source: Sources, details: Sources | None, kind: str, is_list: Callable[[Table], bool], join_on: JoinOn | None
) -> tuple[Table, list[Table]]:
    """A table of submissions or loans, and its further files: the `details`, and any lists that came with it."""
    main, lists = lists_apart(_opened(_listed(source), None), kind, is_list)
    return open_table(main, join_on=join_on), open_each([*lists, *each_of(details)])


def each_of(sources: Sources | None) -> list[Any]:
    """None, one source or several, as a list."""
    return [] if sources is None else list(sources) if isinstance(sources, list | tuple) else [sources]


def _listed(source: Sources) -> list[Source]:
    if not isinstance(source, list | tuple):
        return [source]
    if not source:
        raise InputError(say("The list of files is empty. Give at least one."))
    return list(source)


def _check_applies(option: str, value: object, outcomes: Sequence[object]) -> None:
    if value is not None and all(outcome is None for outcome in outcomes):
        message = say("The option {option} does not apply to this kind of file. Leave it out.", option=option)
        raise InputError(message, culprit=(option,))


def _opened(
    sources: Sequence[Source],
    join_on: JoinOn | None,
    sheets: Sequence[str] | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
) -> list[Table]:
    tables = []
    for source, file in zip(sources, _distinct_names(sources), strict=True):
        is_anonymous = file == _UNNAMED
        if isinstance(source, Table):
            tables.append(_reopened(source, file, join_on))
            continue
        blank = Table(pd.DataFrame(), say("the table") if is_anonymous else quoted([file]), file=file)
        if isinstance(source, pd.DataFrame):
            table = replace(blank, cells=_cells_of(source))
        else:
            table = read_file(
                source, replace(blank, name=say("the file")) if is_anonymous else blank, sheets, encoding, header_row
            )
        tables.append(_checked(combine_sheets(table, table.book, join_on) if table.book else table))
    return tables


def _cells_of(frame: pd.DataFrame) -> pd.DataFrame:
    """A named index is a column too, and a list in a cell, such as tags, is written as a file would have it."""
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(levels)
    cells = frame.set_axis(unique_names(frame.columns), axis="columns").reset_index(drop=True)
    for header in cells.columns[cells.dtypes == "object"]:
        if infer_dtype(cells[header]).startswith("mixed"):
            cells[header] = cells[header].map(lambda cell: "; ".join(map(str, cell)) if is_list_like(cell) else cell)
    return cells


def _distinct_names(sources: Sequence[Source]) -> list[str]:
    names = [_name_of(source) for source in sources]
    if names.count(_UNNAMED) > 1:
        names = [f"{name} {place}" if name == _UNNAMED else name for place, name in enumerate(names, 1)]
    return names if len(set(names)) == len(names) else unique_names(names)


def _name_of(source: Source) -> str:
    if isinstance(source, Table | pd.DataFrame):
        return source.file if isinstance(source, Table) else _UNNAMED
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return (Path(str(path)).name if path else "") or _UNNAMED


def _reopened(table: Table, file: str, join_on: JoinOn | None) -> Table:
    """A table that is already open, as it would be under this name and with these keys."""
    has_new_keys = any(name.startswith(f"{file}: ") for name in join_on or {})
    if file == table.file and not has_new_keys:
        return table
    decisions = tuple(each._replace(question=replace(each.question, file=file)) for each in table.decisions)
    table = replace(table, file=file, name=table.name if file == table.file else quoted([file]), decisions=decisions)
    return combine_sheets(table, table.book, join_on) if table.book else table


def _checked(table: Table) -> Table:
    if table.cells.empty:
        raise InputError(
            say("There is a header but there are no rows in {file}. Export it again with its records.", file=table.name)
        )
    limits.ROWS.check(len(table.cells))
    limits.COLUMNS.check(table.cells.shape[1])
    return table
