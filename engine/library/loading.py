"""From a library system's exports to each reader's loans, a catalogue and a list of readers."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.library.catalogue import catalogue_of, readers_of
from engine.library.circulation import hubs_in, loans_in, without_opt_outs, without_restored
from engine.library.columns import loan_columns
from engine.library.consent import OptOutValues, opted_out, own_wishes
from engine.library.details import DetailColumns, facts_in, is_a_list, joined_details
from engine.library.frames import catalogues_behind, origins_of, unchanged_origin
from engine.library.loans import Loans
from engine.library.refusals import honoured
from engine.library.shelves import SCHEMES, scheme_of
from engine.library.summary import sum_up
from engine.ranking.histories import Histories, oldest_first
from engine.ranking.order import forwards
from engine.tables import Reading, Sources, open_events
from engine.tables.joins import JoinOn, check_files
from engine.tables.roles import event_times
from engine.wording import quoted, say

LoanSource: TypeAlias = Sources | Loans


def loans_of(source: LoanSource) -> Loans:
    return source if isinstance(source, Loans) else unchanged_origin(source) or read_loans(source)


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
    """Loans as reader, book, time and what is known of them, oldest first. The options are those of `read_loans`.

    The frame remembers its catalogue and who opted out, and so stands for all the files wherever it is passed on.
    """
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
    origins = origins_of(source)
    known = [reader for origin in origins for reader in origin.reading.withheld]
    kept = without_opt_outs(kept, readers, opted_out(readers, wishes, opt_out_values, known, reading), reading)
    files += catalogues_behind(origins, books)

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
