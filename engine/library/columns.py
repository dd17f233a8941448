"""Which column of a library's file is which. Headers suggest, and the cells must agree."""

from collections.abc import Collection, Mapping
from contextlib import suppress

import pandas as pd

from engine.errors import InputError
from engine.library.refusals import opt_out_columns
from engine.tables import Reading, Table
from engine.tables.columns import by_value, spread_sample
from engine.tables.dates import dates_like, times
from engine.tables.headers import candidates, role_rank
from engine.tables.keys import Key, keys_of
from engine.tables.roles import recognise
from engine.tables.systems import matches
from engine.tables.words import pattern, plain, words
from engine.wording import quoted, say, together

ABOUT_BOOKS = ("title", "author", "subject", "call_number")
ABOUT_READERS = ("department", "name", "email")
ABOUT_HOLDINGS = ("copies", "acquired", "published")
ON_A_LIST = ("title", "volume", "author", "call_number")
ABOUT_WORKS = ("record", "isbn", "volume")
PROMPTS = {
    "reader": say("Reader"),
    "book": say("Book"),
    "time": say("Date"),
    "title": say("Title"),
    "author": say("Author"),
    "subject": say("Subject"),
    "call_number": say("Call number"),
    "department": say("Department"),
    "name": say("Reader's name"),
    "email": say("Email"),
    "opt_out": say("Opt-out or consent"),
    "copies": say("Copies"),
    "acquired": say("Date acquired"),
    "published": say("Year published"),
    "event": say("Loan or return"),
}
_SUMMARIES = {
    "reader": lambda header: say("readers in {column}", column=quoted([header])),
    "book": lambda header: say("books in {column}", column=quoted([header])),
    "time": lambda header: say("dates in {column}", column=quoted([header])),
}
_ENOUGH_ROWS = 20_000
_LEAST_REPEATS = 10
_FEW_CODES = 10
_MOST_EVENTS = 30


def loan_columns(table: Table, named: Mapping[str, str | None]) -> Reading:
    """The columns of a table of loans. `named` has each role that loans may have, with a header, "" or None."""
    given = recognise(table, {role: name for role, name in named.items() if name}).columns
    of_readers = about_readers(table)
    reader = given.get("reader") or _first(candidates(table, "reader", given.values()))
    book = given.get("book") or _book(table, given, [reader, *of_readers])
    spare = [] if reader and book else [header for header in _possible_ids(table) if header not in (reader, book)]
    reader = reader or _only(spare, "reader_header")
    book = book or _only([header for header in spare if header != reader], "book_header")
    spare = [header for header in spare if header not in (reader, book)]
    if not table.has_header and len(spare) == 1 and (reader or book):
        reader, book = reader or spare[0], book or spare[0]

    found: dict[str, str | None] = {"reader": reader, "book": book, "event": ""}
    found["opt_out"] = _first(opt_out_columns(table))
    if reader and book:
        found["event"] = _event(table, reader, book)
        found |= _descriptions(table, reader, book, of_readers)
        found["time"] = _lending_date(table, reader, book)
    try:
        return recognise(
            table,
            named,
            required=("reader", "book"),
            prompts=PROMPTS,
            summaries=_SUMMARIES,
            likeliest={"reader": table.origin if table.people else _first(spare), "book": _first(spare)},
            found=found,
        )
    except InputError as error:
        if error.question and (advice := _advice_on_a_list(table, reader, book)):
            raise InputError(together([advice, error.message]), error.question) from error
        raise


def _advice_on_a_list(table: Table, reader: str, book: str) -> str | None:
    """A list names each reader or each book once, and describes it."""
    own, roles = (reader, ABOUT_READERS) if reader else (book, ABOUT_BOOKS)
    if bool(reader) == bool(book) or not table.cells[own].is_unique:
        return None
    if not any(candidates(table, role, [own]) for role in roles):
        return None
    if reader:
        return say("{table} looks like a list of readers. Add it as a further file, with the loans.", table=table.name)
    return say("{table} looks like a catalogue. Add it as a further file, with the loans.", table=table.name)


def about_readers(table: Table) -> list[str]:
    """Columns that describe readers whatever their headers: a "title" such as Mr, or one from a list of readers."""
    titles = [header for header in candidates(table, "title") if _mostly(table.cells[header], words("honorifics"))]
    return titles + [header for header, key in table.joined.items() if role_rank(key, "reader")]


def _first(headers: list[str]) -> str:
    return headers[0] if headers else ""


def _only(headers: list[str], name: str) -> str:
    """The header that fits a pattern of the vocabulary, if just one does."""
    fitting = [header for header in headers if pattern(name).search(plain(header))]
    return fitting[0] if len(fitting) == 1 else ""


def _mostly(column: pd.Series, listed: Collection[str]) -> bool:
    return bool(matches(spread_sample(column), listed).mean() > 0.5)


def _book(table: Table, given: Mapping[str, str], unfit: list[str]) -> str:
    """The likeliest of the loans' own columns that nearly every loan has. Many books have no ISBN."""
    taken = [header for role, header in given.items() if role != "title"]
    headers = candidates(table, "book", taken + unfit)
    if not headers or plain(headers[0]) in words("copy_ids"):
        of_works = [header for role in ("record", "title") for header in candidates(table, role, taken + unfit)]
        headers = list(dict.fromkeys(of_works + headers))
    filled = table.cells[[header for header in headers if header not in table.joined] or headers].count()
    return _first(list(filled.index[filled >= 0.95 * filled.max()]))


def _possible_ids(table: Table) -> list[str]:
    """Columns that might be the reader or the book. A reader comes back, so those that repeat are first."""
    keys = [key for key in keys_of(table).values() if not (key.numbers_rows or dates_like(key.column))]
    return [key.header for key in sorted(keys, key=_unlike_readers) if key.column.nunique() > 1]


def _unlike_readers(key: Key) -> tuple[bool, bool, bool]:
    cells = spread_sample(key.column).astype("str")
    are_books = (cells.str.contains(" ") | cells.str.fullmatch(pattern("book_cell").pattern)).mean() > 0.3
    are_codes = len(key.values) < _FEW_CODES and len(key.column) > 5 * _FEW_CODES
    return are_codes, key.uniqueness == 1, bool(are_books)


def are_events(cells: pd.Series, name: str) -> pd.Series:
    """Which cells name a "lending_event", or a "returning_event"."""
    return by_value(cells, lambda values: values.map(lambda cell: bool(pattern(name).search(plain(cell))))).isin([True])


def _event(table: Table, reader: str, book: str) -> str:
    """A "type" may as well be that of the item. Under any header, events show by returns that repeat the loans."""
    events = words("desk_events")
    if named := [header for header in candidates(table, "desk_event") if _mostly(table.cells[header], events)]:
        return named[0]
    coded = (header for header, cells in table.cells.items() if 1 < spread_sample(cells).nunique() < _MOST_EVENTS)
    return next((header for header in coded if _returns_repeat_loans(table.cells, header, [reader, book])), "")


def _returns_repeat_loans(cells: pd.DataFrame, header: str, loan: list[str]) -> bool:
    """A status such as "Returned" is in the loan's only row."""
    if not (is_return := are_events(cells[header], "returning_event")).any():
        return False
    is_loan, pairs = are_events(cells[header], "lending_event"), cells.groupby(loan, dropna=False).ngroup()
    is_repeated = pairs[is_return].isin(pairs[is_loan]).mean() > 0.5 or cells[loan[0]][is_return].isna().all()
    return bool(is_loan.any() and is_repeated)


def _descriptions(table: Table, reader: str, book: str, of_readers: list[str]) -> dict[str, str]:
    """A reader's "category" is no subject, and the "department" that holds a book is not its borrower's."""
    loans = table.cells.head(_ENOUGH_ROWS).drop_duplicates([reader, book])
    found = {}
    for role in (*ABOUT_BOOKS, "copies", *ABOUT_READERS):
        own, other = (reader, book) if role in ABOUT_READERS else (book, reader)
        taken = [other] if role == "title" else [other, own]  # A title may be the book's only id.
        taken += of_readers if role in ABOUT_BOOKS else []
        fitting = [header for header in candidates(table, role, taken) if not _follows(loans, header, other, own)]
        found[role] = _first(fitting)
    return found


def _follows(loans: pd.DataFrame, header: str, owner: str, rather_than: str) -> bool:
    """Whether a column always says the same of one owner, and often differs for one of the other kind."""
    filled = loans[loans[header].notna()]

    def sameness(column: str) -> float:
        repeats = filled[column].duplicated().sum()
        return filled.duplicated([column, header]).sum() / repeats if repeats >= _LEAST_REPEATS else float("nan")

    return sameness(rather_than) < 0.9 and sameness(owner) > 0.98


def _lending_date(table: Table, reader: str, book: str) -> str | None:
    """Of dates that no known header names: every loan has its own, and a book is lent before it is due or back."""
    if candidates(table, "time"):
        return None
    is_other = pattern("other_time_header").search
    dated = [header for header, column in table.cells.items() if not is_other(plain(header)) and dates_like(column)]
    loans = table.cells.head(_ENOUGH_ROWS)
    dated = [each for each in dated if not (_follows(loans, each, reader, book) or _follows(loans, each, book, reader))]
    filled = table.cells[dated].count()
    dated = list(filled.index[filled >= 0.99 * filled.max()])
    if len(dated) > 1:
        with suppress(InputError):  # Reading the chosen column says what is wrong with its dates.
            return min(dated, key=lambda header: times(loans[header]).median())
    return _first(dated) or None
