"""Which rows of an export are loans, by whom and of what, and which accounts are not one person."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.library.columns import are_events
from engine.library.privacy import pseudonyms_in
from engine.library.works import first_authors
from engine.ranking.histories import Histories
from engine.tables import Reading, Reason, Table
from engine.tables.columns import ids
from engine.tables.systems import matches, real_records, system_of
from engine.tables.words import words
from engine.wording import quoted, say, say_count, together

BUSY_ACCOUNTS = {"set-aside": say("Set them aside"), "keep": say("They are readers")}


def loans_in(table: Table, reading: Reading) -> tuple[pd.Categorical, pd.Categorical, np.ndarray]:
    """Each row's reader and book, and a mask of the rows that are loans."""
    readers, books = (_ids(table, reading.columns[role]) for role in ("reader", "book"))
    kept = real_records(table, reading)
    if "event" in reading.columns:
        is_loan = are_events(table.cells[reading.columns["event"]], "lending_event")
        reason = Reason("not-a-loan", say("returns, renewals and other events that are not loans"))
        kept = reading.exclude(kept, ~is_loan, reason)
    is_incomplete = (readers.codes < 0) | (books.codes < 0)
    kept = reading.exclude(kept, is_incomplete, Reason("incomplete", say("loans with no reader or no book")))
    if not kept.any():
        raise _nothing_left(table, reading)
    if "author" in reading.columns and reading.columns["book"] == reading.columns.get("title"):
        books = _told_apart(books, table.cells[reading.columns["author"]])
    return readers, books, kept


def _ids(table: Table, header: str) -> pd.Categorical:
    found = ids(table.cells[header])
    return found.remove_categories(found.categories.intersection(system_of(table).get("nobody", [])))


def _nothing_left(table: Table, reading: Reading) -> InputError:
    causes = together(reading.set_aside, "; ")
    return InputError(say("No loan is left in {table}. It holds only these: {rows}.", table=table.name, rows=causes))


def _told_apart(titles: pd.Categorical, authors: pd.Series) -> pd.Categorical:
    """Where the loans know a book by its title alone, one that several authors have becomes "title / author"."""
    pairs = pd.DataFrame({"title": titles.codes, "author": authors.array}).drop_duplicates()
    people = first_authors(pairs.loc[pairs["title"].duplicated(keep=False), "author"]).groupby(pairs["title"]).nunique()
    is_shared = np.isin(titles.codes, people.index[people > 1]) & authors.notna().to_numpy()
    if not is_shared.any():
        return titles
    names = pd.Series(titles).astype("str")
    return pd.Categorical(names.mask(is_shared, names + " / " + authors.astype("str").array))


def without_opt_outs(kept: np.ndarray, readers: pd.Categorical, is_out: np.ndarray, reading: Reading) -> np.ndarray:
    """The mask `kept` without the loans of those who opted out. They are counted, and never listed."""
    theirs = kept & is_out[readers.codes]
    if count := len(np.unique(readers.codes[theirs])):
        note = say_count(
            "{count} reader has opted out, and is in no group, count or list.",
            "{count:,} readers have opted out, and are in no group, count or list.",
            count,
        )
        reading.notes.append(note)
    kept = reading.exclude(kept, theirs, Reason("opted-out", say("loans of readers who opted out")))
    if not kept.any():
        asked = [each.question for each in reading.decisions if each.question.option == "opt_out_values"]
        message = say("Every reader seems to have opted out, so no loan is left. Check who is to be left out.")
        raise InputError(message, asked[0])
    return kept


def hubs_in(histories: Histories, busy_accounts: str | None, table: Table, reading: Reading) -> np.ndarray:
    """Which accounts are no person: named so, or borrowing far beyond the keenest readers."""
    if busy_accounts not in (None, *BUSY_ACCOUNTS):
        message = say("busy_accounts must be one of {choices}.", choices=quoted(BUSY_ACCOUNTS))
        raise InputError(message, culprit=("busy_accounts",))
    lengths = histories.lengths
    is_nobody = matches(histories.users.to_series(), words("not_a_person"))
    if is_nobody.all():
        raise InputError(say("Every loan in {table} is anonymous. Export them with their readers.", table=table.name))
    keen = np.quantile(lengths, 0.99 if len(lengths) >= 300 else 0.9, method="lower")
    is_busy = (lengths > max(5 * keen, 100)) & ~is_nobody
    if is_busy.any() or busy_accounts:
        question = Question("busy_accounts", say("Accounts that borrow far more than anybody else"), BUSY_ACCOUNTS)
        reading.decide(question, busy_accounts or "set-aside")
    return is_nobody if busy_accounts == "keep" else is_nobody | is_busy


def without_restored(
    hubs: np.ndarray, restore: Sequence[str] | None, log: pd.DataFrame, reading: Reading
) -> np.ndarray:
    """The `hubs` without those that the user knows to be people, named by id or by pseudonym.

    A page answers with pseudonyms, so that saved settings and the Python that it shows hold no id.
    """
    wanted = pd.Series([restore] if isinstance(restore, str) else restore or [], dtype="str")
    if not hubs.any() and wanted.empty:
        return hubs
    aside = pseudonyms_in(log)[hubs]
    if not matches(wanted, [*aside, *aside.index]).all():
        message = say("An account that is to be restored is not set aside. Choose among those that are.")
        raise InputError(message, culprit=("restore",))
    is_restored = matches(aside, wanted) | matches(aside.index.to_series(), wanted)
    prompt, choices = say("Restore accounts that were set aside"), dict(zip(aside, aside.index, strict=True))
    reading.decide(Question("restore", prompt, choices, several=True, is_private=True), tuple(aside[is_restored]))
    return np.isin(np.arange(len(hubs)), np.flatnonzero(hubs)[~is_restored])
