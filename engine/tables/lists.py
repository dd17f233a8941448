"""Lists of people or things that came among a table of events, where they are better read as further files."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.errors import InputError
from engine.tables.combining import combine_sheets, named_sheets
from engine.tables.grouping import like_groups
from engine.tables.joins import find_join
from engine.tables.kinds import kind_of
from engine.tables.table import Table


def lists_apart(files: Sequence[Table], kind: str, is_list: Callable[[Table], bool]) -> tuple[list[Table], list[Table]]:
    """The files without their lists, and the lists. Those that nothing refers to stay, to be left out or refused."""
    parts = {file: named_sheets(file, file.book) if file.book else [file] for file in files}
    tables = [table for tables in parts.values() for table in tables]
    possible = [table for table in tables if len(tables) > 1 and kind_of(table) != kind and is_list(table)]
    events = [table for table in tables if possible and kind_of(table) == kind][:1]
    if not events:
        return list(files), []
    possible = [table for table in possible if len(like_groups([*events, table], [None, None], ())) > 1]
    known = [*events, *possible]
    lists = [table for table in possible if any(_may_join(other, table) for other in known if other is not table)]
    main, further = [], []
    for file, tables in parts.items():
        apart = [table for table in tables if table in lists]
        if len(apart) == len(tables):
            further.append(file)
        else:
            main.append(_without(file, apart) if apart else file)
            further += apart
    return main, further


def _may_join(ours: Table, theirs: Table) -> bool:
    try:
        return find_join(ours, theirs) is not None
    except InputError as error:
        return error.question is not None


def _without(file: Table, sheets: Sequence[Table]) -> Table:
    assert file.book is not None
    names = tuple(str(table.sheet) for table in sheets)
    rest = tuple(table for table in file.book.tables if table.sheet not in names)
    return combine_sheets(file, replace(file.book, tables=rest, apart=names), None)
