"""Several files or sheets as one table: like ones are stacked, and those about the same people are joined."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.errors import InputError, blamed_on
from engine.tables.account import Reading
from engine.tables.first_row import known_headers
from engine.tables.grouping import is_matrix, like_groups, subjects_of
from engine.tables.joins import ChanceMatch, Join, JoinOn, find_join
from engine.tables.keys import Key, keys_of
from engine.tables.kinds import KINDS, kind_of
from engine.tables.provenance import left_out, odd_one_out, of_files, of_sheets
from engine.tables.stacking import stacked
from engine.tables.systems import real_records
from engine.tables.table import Book, Table
from engine.tables.widening import Brought, widened, with_columns, with_keys
from engine.tables.words import pattern


class Stack(NamedTuple):
    """Like tables as one. `members` are those of the `given` that it needs."""

    table: Table
    given: list[Table]
    members: list[Table]
    label: str
    subject: str | None


class Combined(NamedTuple):
    table: Table
    members: list[Table]
    joins: list[Join]
    odd: list[Stack]


def combine_files(tables: Sequence[Table], join_on: JoinOn | None) -> Table:
    if len(tables) == 1:
        return tables[0]
    stacks = _stacks(tables, [table.file for table in tables], "file", join_on)
    whole = _combined(stacks, join_on, is_asked_for=True)
    if whole.odd:
        raise odd_one_out(whole.odd[0].members, whole.members)
    return of_files(whole.table, tables, whole.members, whole.joins)


def combine_sheets(file: Table, book: Book, join_on: JoinOn | None) -> Table:
    """The sheets that belong together. `file` says what the workbook is called."""
    sheets = named_sheets(file, book)
    longest = max(len(each.cells) for each in sheets)
    statistics = [each for each in sheets if not book.chosen and _sums_up(each, longest)]
    sheets = [each for each in sheets if each not in statistics]
    whole = _combined(_stacks(sheets, [str(each.sheet) for each in sheets], "sheet", join_on), join_on, book.chosen)
    if whole.odd and book.chosen:
        with blamed_on("sheet"):
            raise odd_one_out(whole.odd[0].members, whole.members)
    others = [*statistics, *(table for stack in whole.odd for table in stack.given)]
    return of_sheets(whole.table, file, book, whole.members, whole.joins, list(map(left_out, others)))


def _sums_up(sheet: Table, longest: int) -> bool:
    """A short sheet that is called so. Where nobody has an id, its headers alone would pass for those of a class."""
    return len(sheet.cells) < longest / 2 and bool(pattern("statistics_sheet").search(str(sheet.sheet)))


def separate(files: Sequence[Table]) -> list[Table]:
    """A table for each group of like files. Unlike sheets of a workbook that have ids are tables of their own."""
    tables = [table for file in files for table in (_sheets_apart(file, file.book) if file.book else [file])]
    groups = like_groups(tables, [None] * len(tables), ())
    found = []
    for group in ([tables[place] for place in places] for places in groups):
        whole, needed = stacked(group, [table.file for table in group], "file")
        found.append(of_files(whole, group, needed, []) if len(group) > 1 else whole)
    return found


def _sheets_apart(file: Table, book: Book) -> list[Table]:
    sheets = named_sheets(file, book)
    stacks = _stacks(sheets, [str(each.sheet) for each in sheets], "sheet", None)
    wanted = [stack for stack in stacks if any(key.is_named for key in keys_of(stack.table).values())]
    if len(wanted) < 2:
        return [file]
    members = [member for stack in wanted for member in stack.members]
    notes = [left_out(table) for stack in stacks if stack not in wanted for table in stack.given]
    tables = [of_sheets(stack.table, file, book, members, [], notes) for stack in wanted]
    return [
        replace(table, file=stack.table.file, name=stack.table.name, book=None)
        for table, stack in zip(tables, wanted, strict=True)
    ]


def named_sheets(file: Table, book: Book) -> list[Table]:
    return [replace(table, file=f"{file.file}: {table.sheet}") for table in book.tables]


def _stacks(tables: Sequence[Table], labels: Sequence[str], origin: str, join_on: JoinOn | None) -> list[Stack]:
    subjects = subjects_of(tables, labels)
    stacks = []
    for group in like_groups(tables, subjects, join_on or ()):
        given = [tables[place] for place in group]
        table, needed = stacked(given, [labels[place] for place in group], origin)
        stacks.append(Stack(table, given, needed, labels[group[0]], subjects[group[0]]))
    return stacks


def _combined(stacks: list[Stack], join_on: JoinOn | None, is_asked_for: bool) -> Combined:
    """Join the others to the main stack. Tables that the user did not ask for are joined only if that is sure."""
    main = _main(stacks, join_on, is_asked_for)
    table, members = main.table, list(main.members)
    brought: list[Brought] = []
    joins: list[Join] = []
    waiting = [stack for stack in stacks if stack is not main]
    # A table may fit only once another has brought its key, as titles do after a list of copies.
    while found := _next_join(with_keys(table, brought), waiting, join_on, is_asked_for):
        stack, join = found
        waiting.remove(stack)
        rows = len(table.cells)
        table, new = widened(table, join, stack.label, stack.subject, brought)
        if new or len(table.cells) > rows or stack.table.file in (join_on or {}):
            brought, members, joins = brought + new, members + stack.members, [*joins, join]
    return Combined(with_columns(table, main.subject, brought), members, joins, waiting)


def _next_join(
    table: Table, stacks: list[Stack], join_on: JoinOn | None, is_asked_for: bool
) -> tuple[Stack, Join] | None:
    joins = ((stack, _join(table, stack.table, join_on, is_asked_for)) for stack in stacks)
    return next(((stack, join) for stack, join in joins if join), None)


def _main(stacks: list[Stack], join_on: JoinOn | None, is_asked_for: bool) -> Stack:
    """The first real table, unless it only describes the people or things that the rows of another refer to."""
    stacks = [stack for stack in stacks if stack.table.file not in (join_on or {})] or stacks
    least = 0 if is_asked_for else max(_weight(stack.table) for stack in stacks) / 4
    main = next(stack for stack in stacks if _weight(stack.table) >= least)
    for other in stacks:
        if other is not main and _leads(other.table, main.table, is_asked_for):
            main = other
    return main


def _leads(other: Table, main: Table, is_asked_for: bool) -> bool:
    """Of two related tables, the one of higher standing leads. Otherwise, the one that refers to the other does."""
    if lead := _standing(other) - _standing(main):
        return lead > 0 and bool(_sure_join(other, main) or _sure_join(main, other))
    join = _sure_join(other, main) if is_asked_for else None
    return join is not None and Key(other.cells[join.ours]).uniqueness < 0.75 * Key(main.cells[join.theirs]).uniqueness


def _standing(table: Table) -> int:
    """2 for submissions and loans, 1 for any other known kind, and 0 for the rest."""
    kind = kind_of(table)
    return 0 if kind is None else 1 + ("repeats" in KINDS[kind])


def _weight(table: Table) -> float:
    """Its cells, with a sheet of notes or a lone column counting for little."""
    is_known = known_headers(list(table.cells)) >= 2
    return table.cells.size * (1 if table.cells.shape[1] > 1 else 0.01) * (10 if is_known else 1)


def _sure_join(ours: Table, theirs: Table) -> Join | None:
    return _join(ours, theirs, None, is_asked_for=False)


def _join(ours: Table, theirs: Table, join_on: JoinOn | None, is_asked_for: bool) -> Join | None:
    is_given = theirs.file in (join_on or {})
    if is_matrix(ours) or is_matrix(theirs):
        return None
    try:
        join = find_join(ours, theirs, join_on, order=_real_ones_last(theirs))
    except InputError as error:
        if is_given or (is_asked_for and not isinstance(error, ChanceMatch) and not _holds_events(theirs)):
            raise
        return None
    if join is None or is_given:
        return join
    if _holds_events(theirs):
        return None
    key = Key(ours.cells[join.ours])
    is_of_people = bool(key.roles) or key.uniqueness > 0.5
    return join if is_asked_for or (is_of_people and theirs.has_header and theirs.cells.shape[1] > 1) else None


def _real_ones_last(table: Table) -> np.ndarray:
    """Of the rows with one key the last counts, and that must not be a superseded judging."""
    return np.argsort(real_records(table, Reading(len(table.cells), {})), kind="stable")


def _holds_events(table: Table) -> bool:
    """Submissions and loans cannot be columns of another table."""
    role = KINDS.get(kind_of(table) or "", {}).get("repeats")
    return bool(role) and any(role in key.roles and key.uniqueness < 0.9 for key in keys_of(table).values())
