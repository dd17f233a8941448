"""From a library system's exports to each reader's loans, a catalogue and a list of readers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.lazy import cached_property
from engine.library.catalogue import catalogue_of, readers_of
from engine.library.circulation import hubs_in, loans_in, without_opt_outs, without_restored
from engine.library.columns import loan_columns
from engine.library.consent import OptOutValues, honoured, opted_out, own_wishes
from engine.library.content import Terms, terms_of
from engine.library.details import DetailColumns, facts_in, is_a_list, joined_details
from engine.library.shelves import SCHEMES, scheme_of
from engine.library.subjects import Subjects, subjects_of
from engine.library.summary import sum_up
from engine.ranking.histories import Histories, oldest_first
from engine.ranking.order import forwards
from engine.tables import Reading, Sources, open_events
from engine.tables.joins import JoinOn, check_files
from engine.tables.roles import event_times
from engine.wording import quoted, say


@dataclass(frozen=True, eq=False)
class Loans:
    """Every loan, oldest first, and the account of how the files were read.

    `books` describes those that were lent, and `never_lent` the rest of a catalogue. `holdings` has the copies and
    the age of both kinds, and `readers` each account's department, name and email, as far as they are known. `hubs`
    marks the accounts that are not one person. `shelves` is the scheme of the call numbers, if there are any.
    """

    log: pd.DataFrame
    books: pd.DataFrame
    never_lent: pd.DataFrame
    holdings: pd.DataFrame
    readers: pd.DataFrame
    histories: Histories
    hubs: np.ndarray
    shelves: str | None
    reading: Reading

    @cached_property
    def frame(self) -> pd.DataFrame:
        frame = self.log.astype({"reader": "str", "book": "str"})
        for owner, facts in (
            ("book", self.books),
            ("book", self.holdings.filter(["copies"])),
            ("reader", self.readers),
        ):
            for name, column in facts.items():
                frame[name] = column.array.take(self.log[owner].cat.codes.to_numpy())
        return frame

    @cached_property
    def catalogue(self) -> pd.DataFrame:
        """Every book: those that were lent, and then the rest."""
        return pd.concat([self.books, self.never_lent])

    @cached_property
    def subjects(self) -> Subjects:
        """Those of every book in the `catalogue`."""
        return subjects_of(self.catalogue, self.shelves)

    @cached_property
    def common_subjects(self) -> list[str]:
        """A few hundred to choose from. They come from the books lent most, so this is quick for any catalogue."""
        favourites = self.books.iloc[np.argsort(-self.histories.popularity, kind="stable")[:2_000]]
        matrix, names = subjects_of(favourites, self.shelves)
        return sorted(names[np.argsort(-matrix.sum(axis=0), kind="stable")[:300]])

    @cached_property
    def catalogue_terms(self) -> Terms:
        return terms_of(self.catalogue, self.shelves)

    @property
    def departments(self) -> pd.Series | None:
        return self.readers.get("department")

    @property
    def is_dated(self) -> bool:
        """Whether the times are dates. Otherwise they only give the order."""
        return self.log["time"].dtype.kind == "M"

    @cached_property
    def people(self) -> Histories:
        """The histories that are learned from: those of hubs are empty."""
        return self.histories.where(~self.hubs[self.histories.owners])

    @cached_property
    def terms(self) -> Terms:
        return self.terms_in(self.people)

    def terms_in(self, histories: Histories) -> Terms:
        """The terms of the books that are lent in these histories. No other book has any, or counts towards one."""
        return terms_of(self.books[histories.popularity > 0].reindex(self.books.index), self.shelves)

    @cached_property
    def titles(self) -> pd.Index:
        """What to call each book: its title, or else its id."""
        names = self.books.index.to_series()
        return pd.Index(self.books["title"].fillna(names) if "title" in self.books else names)


LoanSource: TypeAlias = Sources | Loans


def loans_of(source: LoanSource) -> Loans:
    return source if isinstance(source, Loans) else read_loans(source)


def load_loans(
    source: Sources,
    *,
    reader: str | None = None,
    book: str | None = None,
    time: str | None = None,
    title: str | None = None,
    author: str | None = None,
    subject: str | None = None,
    call_number: str | None = None,
    copies: str | None = None,
    department: str | None = None,
    name: str | None = None,
    email: str | None = None,
    opt_out: str | None = None,
    opt_out_values: OptOutValues | None = None,
    event: str | None = None,
    date_order: str | None = None,
    order: str | None = None,
    details: Sources | None = None,
    detail_columns: DetailColumns | None = None,
    join_on: JoinOn | None = None,
    works: bool | None = None,
) -> pd.DataFrame:
    """Loans as reader, book, time and what is known of them, oldest first. The options are those of `read_loans`."""
    return read_loans(
        source,
        reader=reader,
        book=book,
        time=time,
        title=title,
        author=author,
        subject=subject,
        call_number=call_number,
        copies=copies,
        department=department,
        name=name,
        email=email,
        opt_out=opt_out,
        opt_out_values=opt_out_values,
        event=event,
        date_order=date_order,
        order=order,
        details=details,
        detail_columns=detail_columns,
        join_on=join_on,
        works=works,
    ).frame


def read_loans(
    source: Sources,
    *,
    reader: str | None = None,
    book: str | None = None,
    time: str | None = None,
    title: str | None = None,
    author: str | None = None,
    subject: str | None = None,
    call_number: str | None = None,
    copies: str | None = None,
    department: str | None = None,
    name: str | None = None,
    email: str | None = None,
    opt_out: str | None = None,
    opt_out_values: OptOutValues | None = None,
    event: str | None = None,
    date_order: str | None = None,
    order: str | None = None,
    details: Sources | None = None,
    detail_columns: DetailColumns | None = None,
    join_on: JoinOn | None = None,
    works: bool | None = None,
    shelves: str | None = None,
    busy_accounts: str | None = None,
    restore: Sequence[str] | None = None,
) -> Loans:
    """Read loans. Columns are recognised unless named, and "" says that there is none.

    `details` are catalogues, lists of copies and lists of readers; `detail_columns` names their columns, by file.
    `works=False` keeps apart the records of one work. `shelves` is one of `SCHEMES`. `busy_accounts="keep"` takes
    even the busiest accounts for readers, and `restore` names single accounts that were wrongly set aside.

    Every result starts here, and here the loans of readers who opted out are dropped. `opt_out_values` says which
    cells of an `opt_out` column mean that, where they do not tell.
    """
    table, lists = open_events(source, details, "loans", is_a_list, join_on)
    named = {"reader": reader, "book": book, "time": time, "title": title, "author": author, "subject": subject}
    named |= {"call_number": call_number, "copies": copies, "department": department, "name": name, "email": email}
    reading = loan_columns(table, named | {"opt_out": opt_out, "event": event})
    readers, books, kept = loans_in(table, reading)
    files = joined_details(table, readers, lists, reading, join_on, detail_columns or {})
    check_files(join_on, reading)
    wishes = [own_wishes(table.cells[header], readers) for header in honoured(table, reading.columns)]
    wishes += [each for file in files for each in file.wishes]
    kept = without_opt_outs(kept, readers, opted_out(readers, wishes, opt_out_values, reading), reading)

    times = event_times(table, reading, date_order).to_numpy()
    rows = forwards(table, times, reading, order)
    if "time" not in reading.columns:
        times = np.argsort(rows)
    rows = rows[oldest_first(times[rows], kept[rows])]
    readers, books = readers[rows].remove_unused_categories(), books[rows].remove_unused_categories()

    own, files = facts_in(table, reading.columns).iloc[rows], [file._replace(rows=file.rows[rows]) for file in files]
    catalogue = catalogue_of(books, own, files, works, reading)
    histories = Histories.from_log(readers, catalogue.lent, times[rows])
    log = pd.DataFrame({"reader": readers, "book": catalogue.lent, "time": times[rows]})
    loans = Loans(
        log,
        catalogue.books,
        catalogue.never_lent,
        catalogue.holdings,
        readers_of(readers, own, files, reading),
        histories,
        without_restored(hubs_in(histories, busy_accounts, table, reading), restore, log, reading),
        _scheme(catalogue.books, shelves, reading),
        reading,
    )
    sum_up(reading, log, loans.people, loans.hubs)
    return loans


def _scheme(books: pd.DataFrame, shelves: str | None, reading: Reading) -> str | None:
    if shelves not in (None, *SCHEMES):
        raise InputError(say("shelves must be one of {schemes}.", schemes=quoted(SCHEMES)), culprit=("shelves",))
    if "call_number" not in books:
        if shelves:
            raise InputError(say("shelves is given, but there are no call numbers."), culprit=("shelves",))
        return None
    shelves = shelves or scheme_of(books["call_number"])
    reading.decide(Question("shelves", say("Scheme of the call numbers"), SCHEMES), shelves)
    return shelves
