"""What is known of each book and reader, gathered from the loans and from further files."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.library.columns import ABOUT_BOOKS, ABOUT_HOLDINGS, ABOUT_READERS, ABOUT_WORKS
from engine.library.details import About, Detail
from engine.library.holdings import holdings_of
from engine.library.works import works_of
from engine.tables import Reading
from engine.tables.columns import answers, id_text
from engine.tables.keys import Key
from engine.tables.strings import as_series, trimmed
from engine.tables.words import NO_ID, pattern
from engine.wording import say, say_count

_WORKS = {True: say("Count them as one book"), False: say("Keep them apart")}


class Catalogue(NamedTuple):
    """The book of each loan; what is known of those `books`; and the same of the books that nobody borrowed.

    `holdings` has a row for each of both kinds.
    """

    lent: pd.Categorical
    books: pd.DataFrame
    never_lent: pd.DataFrame
    holdings: pd.DataFrame


def readers_of(readers: pd.Categorical, own: pd.DataFrame, details: Sequence[Detail], reading: Reading) -> pd.DataFrame:
    """Whichever of department, name and email are known.

    `own` has the loans' facts, and each detail its rows, in the order of `readers`.
    """
    files = [each for each in details if each.about is About.READERS]
    facts = _gathered(readers, ABOUT_READERS, own, files)
    for file in files:
        counts = {"file": file.name, "all": len(readers.categories)}
        if "department" in file.facts:
            known = _described_by(file, readers, ["department"])
            note = say("Readers with a department in {file}: {known:,} of {all:,}.", known=known, **counts)
        else:
            known = len(np.unique(readers.codes[file.rows >= 0]))
            note = say("Readers who are listed in {file}: {known:,} of {all:,}.", known=known, **counts)
        reading.notes.append(note)
    return facts.assign(department=answers(facts["department"]).astype("str")) if "department" in facts else facts


def catalogue_of(
    lent: pd.Categorical, own: pd.DataFrame, details: Sequence[Detail], works: bool | None, reading: Reading
) -> Catalogue:
    """Like `readers_of`, for books. Unless `works` is False, the records of one work become one book."""
    files, roles = [each for each in details if each.about is About.BOOKS], (*ABOUT_BOOKS, *ABOUT_WORKS)
    for file in files:
        known, total = _described_by(file, lent, (*roles, *ABOUT_HOLDINGS, "copy")), len(lent.categories)
        note = say(
            "Lent records that are described in {file}: {known:,} of {all:,}.", file=file.name, known=known, all=total
        )
        reading.notes.append(note)
    records = pd.concat([_gathered(lent, roles, own, files), *_unmatched(files)])
    if "title" in records:
        records["title"] = _tidy(records["title"].str.replace(pattern("after_title").pattern, "", regex=True))
    firsts = _works(records, len(lent.categories), works, reading)
    described = records.filter([*ABOUT_BOOKS, "volume"]).groupby(firsts).first()
    is_lent = described.index < len(lent.categories)
    books = described.index.get_indexer(firsts)
    codes = books[lent.codes]
    described.index = _distinct(records.index[described.index])
    held = [_held(file, lent, records.index, books) for file in files]
    if "copies" in own:
        held.append(own[["copies"]].assign(book=codes, entry=lent.codes).drop_duplicates("entry", keep="last"))
    if count := np.count_nonzero(~is_lent):
        reading.notes.append(
            say_count(
                "{count} book in the catalogue was never lent.",
                "{count:,} books in the catalogue were never lent.",
                count,
            )
        )
    return Catalogue(
        pd.Categorical.from_codes(codes, described.index[is_lent]),
        described[is_lent],
        described[~is_lent],
        holdings_of(held, described.index),
    )


def _distinct(ids: pd.Index) -> pd.Index:
    """Where loans name copies and a catalogue records, a book that was never lent may have a lent one's number."""
    return ids.where(~ids.duplicated(), ids + "*") if ids.has_duplicates else ids


def _held(file: Detail, lent: pd.Categorical, records: pd.Index, books: np.ndarray) -> pd.DataFrame:
    """What a file says of holdings, row by row. `books` has the book of each of the `records`."""
    facts, count = file.facts.filter([*ABOUT_HOLDINGS, "copy"]), len(lent.categories)
    if facts.columns.empty:
        return facts
    found = np.full(len(facts), np.nan)
    found[file.unmatched] = books[count + records[count:].get_indexer(_record_ids(file))]
    found[file.rows[file.rows >= 0]] = books[lent.codes[file.rows >= 0]]
    # A join finds one row for each key. The other copies have the same key, or the same record.
    book, entry = pd.Series(found, facts.index), pd.Series(Key(file.keys).loose_codes, facts.index)
    book = book.fillna(book.groupby(entry.where(entry >= 0)).transform("first"))
    if "record" in file.facts:
        entry = id_text(file.facts["record"]).fillna(id_text(file.keys))
        book = book.fillna(book.groupby(entry).transform("first"))
    elif "copy" in facts and file.keys.equals(facts["copy"]):
        entry = book
    return facts.assign(book=book, entry=entry).dropna(subset="book").astype({"book": int})


def _described_by(file: Detail, owners: pd.Categorical, roles: Sequence[str]) -> int:
    return int(_first_known(owners, roles, file.facts, file.rows).notna().any(axis="columns").sum())


def _works(records: pd.DataFrame, lent: int, works: bool | None, reading: Reading) -> np.ndarray:
    """For each record, the place of the one that stands for it. The first `lent` were lent."""
    if works not in (None, *_WORKS):
        raise InputError(say("works must be True or False."), culprit=("works",))
    places = np.arange(len(records))
    firsts = works_of(records, titles_are_ids=reading.columns["book"] == reading.columns.get("title"))
    if works is not None or (firsts != places).any():
        reading.decide(Question("works", say("Copies and editions of one work"), _WORKS), works is not False)
    if works is not None and not works:
        return places
    if merged := np.count_nonzero((firsts != places)[:lent]):
        reading.notes.append(
            say_count(
                "{count} record is a copy or an edition of another, and counts as the same book.",
                "{count:,} records are copies or editions of others, and count as the same books.",
                merged,
            )
        )
    return firsts


def _gathered(owners: pd.Categorical, roles: Sequence[str], own: pd.DataFrame, files: Sequence[Detail]) -> pd.DataFrame:
    """What the loans say comes first, and then each file in turn."""
    facts = _first_known(owners, roles, own, np.arange(len(own)))
    for file in files:
        for role, column in _first_known(owners, roles, file.facts, file.rows).items():
            facts[role] = facts[role].fillna(column) if role in facts else column
    return facts


def _first_known(owners: pd.Categorical, roles: Sequence[str], facts: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """Each owner's first cell that is filled. `rows` has the row in `facts` for each loan, or -1."""
    known = {}
    for role, cells in facts.filter(roles).items():
        filled = np.flatnonzero(np.append(cells.notna(), False)[rows])[::-1]
        firsts = np.full(len(owners.categories), -1)
        firsts[owners.codes[filled]] = rows[filled]
        known[role] = _tidy(pd.Series(cells.array.take(firsts, allow_fill=True))).array
    return pd.DataFrame(known, index=owners.categories)


def _unmatched(files: Sequence[Detail]) -> list[pd.DataFrame]:
    """What the files say of records that no loan has, a row for each."""
    parts = []
    for file in (file for file in files if len(file.unmatched)):
        facts = file.facts.filter([*ABOUT_BOOKS, *ABOUT_WORKS]).iloc[file.unmatched].apply(_tidy)
        parts.append(facts.set_axis(_record_ids(file)).rename_axis(None))
    return [pd.concat(parts).groupby(level=0).first()] if parts else []


def _record_ids(file: Detail) -> pd.Series:
    """For the rows that no loan has."""
    keys = id_text(file.keys.iloc[file.unmatched])
    return _tidy(file.facts["record"].iloc[file.unmatched]).fillna(keys) if "record" in file.facts else keys


def _tidy(cells: pd.Series) -> pd.Series:
    written = as_series(trimmed(cells), cells).str.normalize("NFC").str.replace("\xa0", " ")
    return written.mask(written.isin(NO_ID))
