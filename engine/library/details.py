"""Further files: catalogues, lists of copies and lists of readers, each known by what it holds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.columns import ABOUT_BOOKS, ABOUT_HOLDINGS, ABOUT_READERS, ABOUT_WORKS, PROMPTS, about_readers
from engine.library.consent import Wishes, listed_wishes
from engine.library.refusals import honoured, lists_opt_outs, opt_out_columns
from engine.tables import Reading, Table
from engine.tables.columns import text
from engine.tables.headers import candidates, role_rank
from engine.tables.joins import Join, JoinOn, NoMatch, find_join, key_question
from engine.tables.keys import keys_of
from engine.tables.roles import recognise
from engine.tables.words import plain, words
from engine.wording import quoted, say

DetailColumns: TypeAlias = Mapping[str, Mapping[str, str]]
"""For a file's name, the header of each role, or "" for none."""
_TELL_OF_BOOKS = ("title", "author", "call_number", "copies", *ABOUT_WORKS)
_TELL_OF_READERS = ("department", "email", "last_name")


class About(Enum):
    """What a file or a key is about. The value is the role of its ids."""

    READERS = "reader"
    BOOKS = "book"


class Detail(NamedTuple):
    """A further file's columns by role. `rows` has its row for each loan, or -1; `unmatched`, those of no loan.

    `wishes` are what it says of opting out.
    """

    name: str
    about: About
    facts: pd.DataFrame
    keys: pd.Series
    rows: np.ndarray
    unmatched: np.ndarray
    wishes: Sequence[Wishes] = ()


def joined_details(
    loans: Table,
    readers: pd.Categorical,
    files: list[Table],
    reading: Reading,
    join_on: JoinOn | None,
    named: DetailColumns,
) -> list[Detail]:
    """Join each file to the loans, or through another file: copies lead to titles, and cards to readers."""
    _check_files(files, named, reading)
    of_readers = {reading.columns["reader"], *candidates(loans, "reader"), *about_readers(loans)}
    keys = {header: About.READERS for header in loans.cells if header in of_readers}
    keys |= dict.fromkeys([*candidates(loans, "book", keys), reading.columns["book"]], About.BOOKS)
    details: dict[str, Detail] = {}
    while pending := [file for file in files if file.file not in details]:
        join = _next_join(loans, pending, keys, join_on)
        about = keys.get(join.ours, _subjects(join.table)[0])
        join.record(reading)
        file = _with_superseded(join.table) if about is About.READERS else join.table
        columns = _columns(file, about, named.get(file.file, {}), reading)
        wishes = _wishes(file, join, columns, loans, readers) if about is About.READERS else []
        details[join.table.file] = _detail(join, about, columns, wishes)
        if len(pending) > 1:
            brought = _further_keys(join, about, loans)
            loans = replace(loans, cells=loans.cells.join(brought))
            keys |= dict.fromkeys(brought, about)
    return [details[file.file] for file in files]


def _check_files(files: list[Table], named: DetailColumns, reading: Reading) -> None:
    for name in sorted(named.keys() - {file.file for file in files}):
        message = say("detail_columns names {file}, but there is no such further file.", file=quoted([name]))
        raise InputError(message, culprit=("detail_columns", name))
    reader, book = reading.columns["reader"], reading.columns["book"]
    for file in files:
        has_both = reader in file.cells and book in file.cells and book not in about_readers(file)
        if has_both and not file.cells[reader].dropna().is_unique:
            raise InputError(say("{file} holds loans. Give it together with the other loans.", file=file.name))


def is_a_list(file: Table) -> bool:
    """Whether it describes books or readers, and has an id for each row. Opt-outs count even if ids repeat."""
    if candidates(file, "reader") and (opt_out_columns(file) or lists_opt_outs(file)):
        return True
    return bool(_described(file)) and any(key.is_named and key.uniqueness > 0.9 for key in keys_of(file).values())


def _described(file: Table) -> list[About]:
    taken = about_readers(file)
    evidence = {
        About.BOOKS: any(candidates(file, role, taken) for role in _TELL_OF_BOOKS),
        About.READERS: taken or any(candidates(file, role) for role in _TELL_OF_READERS) or _names_or_excuses(file),
    }
    return [about for about, is_shown in evidence.items() if is_shown]


def _names_or_excuses(file: Table) -> bool:
    """A "name" or a "permission" may be a book's, so they count only beside readers' ids."""
    names = candidates(file, "name")
    return bool(candidates(file, "reader", names) and (names or opt_out_columns(file) or lists_opt_outs(file)))


def _subjects(file: Table) -> list[About]:
    """What the file may be about, by its columns."""
    return _described(file) or [About.BOOKS, About.READERS]


def _next_join(loans: Table, files: list[Table], keys: Mapping[str, About], join_on: JoinOn | None) -> Join:
    """A file that has one of our keys by name goes first. One that fails may fit once another is joined."""
    headers = set(map(plain, keys))
    errors: list[InputError] = []
    for file in sorted(files, key=lambda file: headers.isdisjoint(map(plain, file.cells))):
        subjects = _subjects(file)
        among = [key for key, about in keys.items() if about in subjects]
        try:
            if file.file not in (join_on or {}):
                _check_level(file, [key for key, about in keys.items() if about is About.BOOKS])
            if join := find_join(loans, file, join_on, among=among):
                return join
            errors.append(_no_fit(loans, file))
        except InputError as error:
            errors.append(error)
    raise min(errors, key=lambda error: isinstance(error, NoMatch))


def _check_level(file: Table, book_keys: list[str]) -> None:
    """The numbers of copies and those of records overlap, but have nothing to do with each other."""
    copies = words("copy_ids")
    if (
        copies.issuperset(map(plain, book_keys))
        and copies.isdisjoint(map(plain, file.cells))
        and candidates(file, "record")
    ):
        raise InputError(
            say(
                "The loans name copies, and {file} names records. Add the list of items, which has both.",
                file=file.name,
            )
        )


def _no_fit(loans: Table, file: Table) -> NoMatch:
    return NoMatch(
        say(
            "Nothing in {file} fits the loans. A catalogue needs the same book ids and a title, author, subject or "
            "call number; a list of readers needs the same reader ids and a department, name, email or opt-out.",
            file=file.name,
        ),
        key_question("theirs", loans, file),
    )


def _further_keys(join: Join, about: About, loans: Table) -> pd.DataFrame:
    """The file's other ids, with a row for each loan."""
    roles = ("reader", "email") if about is About.READERS else ("book",)
    headers = [header for role in roles for header in candidates(join.table, role, [join.theirs, *loans.cells])]
    return join.table.cells[headers].reindex(join.rows).set_axis(loans.cells.index)


def _with_superseded(file: Table) -> Table:
    """A refusal counts even in a row that another list has replaced, for nothing tells which list is the later."""
    if file.superseded is None:
        return file
    spellings = {plain(header): header for header in file.cells}
    earlier = file.superseded.rename(columns=lambda header: spellings.get(plain(header), header))
    return replace(file, cells=pd.concat([file.cells, earlier], ignore_index=True))


def _columns(file: Table, about: About, named: Mapping[str, str], reading: Reading) -> dict[str, str]:
    roles = (*ABOUT_READERS, "opt_out") if about is About.READERS else (*ABOUT_BOOKS, *ABOUT_HOLDINGS)
    for role in sorted(named.keys() - set(roles)):
        message = say("{file} can give {roles}, not {role}.", file=file.name, roles=quoted(roles), role=quoted([role]))
        raise InputError(message, culprit=("detail_columns", file.file, role))
    found = {"opt_out": opt_out_columns(file), "copies": candidates(file, "copies") + candidates(file, "quantity")}
    own = recognise(
        file,
        {role: named.get(role) for role in roles},
        prompts={role: say("{role} in {file}", role=PROMPTS[role], file=file.file) for role in roles},
        found={role: next(iter(headers), "") for role, headers in found.items()},
        option=("detail_columns", file.file),
    )
    for decision in own.decisions:
        reading.decide(*decision)
    return own.columns


def _wishes(file: Table, join: Join, columns: Mapping[str, str], loans: Table, readers: pd.Categorical) -> list[Wishes]:
    said = [file.cells[header] for header in honoured(file, columns)]
    if not said and lists_opt_outs(file):
        said = [pd.Series("yes", file.cells.index, name=file.file)]
    return [listed_wishes(cells, file.cells[join.theirs], loans.cells[join.ours], readers) for cells in said]


def _detail(join: Join, about: About, columns: Mapping[str, str], wishes: Sequence[Wishes]) -> Detail:
    file = join.table
    facts = facts_in(file, columns)
    if about is About.BOOKS and role_rank(join.ours, "record"):
        facts["record"] = file.cells[join.theirs]
    if barcodes := [header for header in file.cells if plain(header).removesuffix("s") in words("copy_ids")]:
        facts["copy"] = file.cells[file.cells[barcodes].count().idxmax()]
    return Detail(file.name, about, facts, file.cells[join.theirs], join.rows, join.strangers, wishes)


def facts_in(table: Table, columns: Mapping[str, str]) -> pd.DataFrame:
    """The columns that describe books or readers, by role, with any that tell which books are one work."""
    headers = {role: found[0] for role in ABOUT_WORKS if (found := candidates(table, role))}
    headers |= {role: columns[role] for role in (*ABOUT_BOOKS, *ABOUT_HOLDINGS, *ABOUT_READERS) if role in columns}
    facts = table.cells.reindex(columns=list(headers.values())).set_axis(list(headers), axis="columns")
    halves = [table.cells[found[0]] for role in ("first_name", "last_name") if (found := candidates(table, role))]
    if "name" not in facts and len(halves) == 2:
        first, last = map(text, halves)
        facts["name"] = (first + " " + last).fillna(last).fillna(first)
    return facts
