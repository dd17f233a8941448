"""From a library system's export to each reader's loans, a catalogue and a list of readers."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.lazy import cached_property
from engine.library.content import Terms, terms_of
from engine.ranking.histories import Histories, oldest_first
from engine.tables import Reading, Reason, Source, Table, open_table
from engine.tables.columns import answers, ids
from engine.tables.joins import best_key, join_keys
from engine.tables.roles import event_times, matches, real_records, recognise
from engine.wording import quoted, say

ABOUT_BOOKS = ("title", "author", "subject", "call_number")
_NOT_A_PERSON = ("anonymous", "anonymised", "anonymized", "inter-library loan", "匿名", "馆际互借")


@dataclass(frozen=True, eq=False)
class Loans:
    """Every loan, oldest first, and the account of how the file was read."""

    log: pd.DataFrame
    books: pd.DataFrame
    departments: pd.Series | None
    histories: Histories
    reading: Reading

    @cached_property
    def frame(self) -> pd.DataFrame:
        frame = self.log.astype({"reader": "str", "book": "str"})
        for name, column in self.books.items():
            frame[name] = column.array.take(self.log["book"].cat.codes.to_numpy())
        if self.departments is not None:
            frame["department"] = self.departments.array.take(self.log["reader"].cat.codes.to_numpy())
        return frame

    @cached_property
    def hubs(self) -> np.ndarray:
        """Which accounts are no person: named so, or borrowing far beyond the keenest readers."""
        lengths = self.histories.lengths
        keen = np.quantile(lengths, 0.99 if len(lengths) >= 300 else 0.9, method="lower")
        return (lengths > max(5 * keen, 100)) | matches(self.histories.users.to_series(), _NOT_A_PERSON)

    @cached_property
    def people(self) -> Histories:
        """The histories that are learned from: those of hubs are empty."""
        return self.histories.where(~self.hubs[self.histories.owners])

    @cached_property
    def terms(self) -> Terms:
        return self.terms_in(self.people)

    def terms_in(self, histories: Histories) -> Terms:
        """The terms of the books that are lent in these histories. No other book has any, or counts towards one."""
        return terms_of(self.books[histories.popularity > 0].reindex(self.books.index))

    @cached_property
    def titles(self) -> pd.Index:
        """What to call each book: its title, or else its id."""
        names = self.books.index.to_series()
        return pd.Index(self.books["title"].fillna(names) if "title" in self.books else names)


LoanSource: TypeAlias = Source | Loans


def load_loans(
    source: Source,
    *,
    reader: str | None = None,
    book: str | None = None,
    time: str | None = None,
    title: str | None = None,
    author: str | None = None,
    subject: str | None = None,
    call_number: str | None = None,
    department: str | None = None,
    date_order: str | None = None,
    details: Source | None = None,
) -> pd.DataFrame:
    """Loans as reader, book, time and what is known of them, oldest first. See `read_loans` for options."""
    return read_loans(
        source,
        reader=reader,
        book=book,
        time=time,
        title=title,
        author=author,
        subject=subject,
        call_number=call_number,
        department=department,
        date_order=date_order,
        details=details,
    ).frame


def loans_of(source: LoanSource) -> Loans:
    return source if isinstance(source, Loans) else read_loans(source)


def read_loans(
    source: Source,
    *,
    reader: str | None = None,
    book: str | None = None,
    time: str | None = None,
    title: str | None = None,
    author: str | None = None,
    subject: str | None = None,
    call_number: str | None = None,
    department: str | None = None,
    date_order: str | None = None,
    details: Source | None = None,
) -> Loans:
    """Read loans. Columns are recognised unless named. `details` is a catalogue or a list of readers."""
    table = open_table(source)
    about = {
        "title": title,
        "author": author,
        "subject": subject,
        "call_number": call_number,
        "department": department,
    }
    reading = recognise(table, {"reader": reader, "book": book, **about, "time": time}, required=("reader", "book"))
    readers, books = (ids(table.cells[reading.columns[role]]) for role in ("reader", "book"))
    kept = real_records(table, reading)
    kept = reading.exclude(
        kept, (readers.codes < 0) | (books.codes < 0), Reason("incomplete", say("loans with no reader or no book"))
    )
    if not kept.any():
        raise InputError(f"No loan is left in {table.name}: it holds only {' and '.join(reading.set_aside)}.")
    times = event_times(table, reading, date_order).to_numpy()
    rows = oldest_first(times, kept)
    readers, books = readers[rows].remove_unused_categories(), books[rows].remove_unused_categories()

    facts = {
        role: _first_known(table.cells[header].iloc[rows], readers if role == "department" else books)
        for role, header in reading.columns.items()
        if role in about
    }
    if details is not None:
        facts |= _details(open_table(details), readers.categories, books.categories, facts, reading)
    catalogue = pd.DataFrame({role: facts[role] for role in ABOUT_BOOKS if role in facts}, index=books.categories)
    departments = answers(facts["department"]).astype("str") if "department" in facts else None
    log = pd.DataFrame({"reader": readers, "book": books, "time": times[rows]})
    loans = Loans(log, catalogue, departments, Histories.from_log(readers, books, times[rows]), reading)
    if repeats := len(rows) - len(loans.histories.events):
        reading.notes.append(f"{repeats:,} loans repeat a reader's earlier loan of the same book, and count once.")
    if loans.hubs.any():
        reading.count(
            Reason("not-a-person", say("loans of accounts that are not one person")), loans.hubs[readers.codes].sum()
        )
        reading.people[
            Reason("not-a-person", say("Accounts that are not one person (anonymised or inter-library loans?)"))
        ] = tuple(readers.categories[loans.hubs])
    return loans


def _first_known(cells: pd.Series, owners: pd.Categorical) -> pd.Series:
    """Each owner's first cell that is filled."""
    filled = np.flatnonzero(cells.notna())[::-1]
    firsts = np.full(len(owners.categories), -1)
    firsts[owners.codes[filled]] = filled
    found = pd.Series(cells.array.take(firsts, allow_fill=True), index=owners.categories).astype("str")
    return found.str.normalize("NFC").str.replace("\xa0", " ")


def _details(
    table: Table, readers: pd.Index, books: pd.Index, known: dict[str, pd.Series], reading: Reading
) -> dict[str, pd.Series]:
    found = {}
    for role, header in recognise(table, dict.fromkeys([*ABOUT_BOOKS, "department"])).columns.items():
        names = (readers if role == "department" else books).to_series()
        if key := best_key(table.cells, names):
            ours, theirs = join_keys(names, table.cells[key])
            cells = table.cells[header].astype("str").groupby(theirs.to_numpy()).first()
            values = pd.Series(cells.reindex(ours).array, index=names.index)
            found[role] = known[role].fillna(values) if role in known else values
            what = "readers" if role == "department" else "books"
            reading.notes.append(
                f"{quoted([header])} from {table.name} covers {values.count():,} of {len(names):,} {what}."
            )
    if not found:
        raise InputError(
            f"Nothing in {table.name} fits the loans. A catalogue needs the same book ids and a title, author, "
            "subject or call number; a list of readers needs the same reader ids and a department."
        )
    return found
