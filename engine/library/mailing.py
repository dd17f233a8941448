"""Suggestions as they are sent: a row for each reader, ready for a mail merge."""

import datetime
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.columns import ON_A_LIST
from engine.library.communities import Communities
from engine.library.loading import LoanSource, loans_of
from engine.library.loans import Loans
from engine.library.recommender import BOOKS
from engine.library.timeline import groups_of
from engine.settings import Settings, setting
from engine.tables.columns import places_among
from engine.wording import quoted, say


@dataclass(frozen=True)
class MailingSettings(Settings):
    books: int = setting(BOOKS, say("Books for each"), say("How many books each reader is sent."), low=1, high=BOOKS)
    active_since: str = setting(
        "", say("Active since"), say("Only readers with a loan on or after this day."), of_files=True
    )
    group_numbers: tuple[int, ...] = setting((), say("Groups"), say("Only members of these groups."), of_files=True)
    departments: tuple[str, ...] = setting(
        (), say("Departments"), say("Only readers of these departments."), of_files=True
    )


def address_book(loans: Loans) -> pd.DataFrame:
    """Every account, with its name, email, department and the day of its `last_loan`, as far as they are known."""
    table = loans.readers.filter(["name", "email", "department"]).reset_index(names="reader")
    if loans.is_dated:
        table["last_loan"] = loans.log.groupby("reader", observed=False)["time"].max().dt.date.to_numpy()
    return table


def mailing(
    loans: LoanSource,
    recommendations: pd.DataFrame,
    *,
    books: int | None = None,
    active_since: str | datetime.date | None = None,
    departments: Collection[str] = (),
    groups: Collection[int] = (),
    communities: Communities | None = None,
) -> pd.DataFrame:
    """A row for each reader: their name and email if known, then `book_1`, `title_1`, `author_1`, `call_number_1`,
    `reason_1` and so on, for the first `books` of their `recommendations`.

    A reader must pass every filter that is given. `groups` are numbers of the `communities`, from 0.
    """
    loans = loans_of(loans)
    readers = address_book(loans)
    is_wanted = _are_active(loans, active_since) & _are_of(loans, departments) & _are_in(loans, groups, communities)
    if books is not None:
        MailingSettings(books)
    table = readers[is_wanted & readers["reader"].isin(recommendations["reader"])].set_index("reader")
    facts = loans.catalogue.filter(ON_A_LIST)
    listed = recommendations[["reader", "rank", "book"]].join(facts, on="book").join(recommendations["reason"])
    ranks = list(listed.set_index("reader").groupby("rank"))[:books]
    parts = [rows.drop(columns="rank").reindex(table.index).add_suffix(f"_{rank}") for rank, rows in ranks]
    return pd.concat([table, *parts], axis="columns").reset_index()


def _are_active(loans: Loans, since: str | datetime.date | None) -> np.ndarray:
    if not since:
        return np.ones(len(loans.readers), bool)
    if not loans.is_dated:
        raise InputError(say("active_since is given, but these loans have no dates."), culprit=("active_since",))
    try:
        day = pd.Timestamp(datetime.date.fromisoformat(since) if isinstance(since, str) else since)
    except ValueError:
        message = say("active_since must be a day such as 2025-09-01, not {given}.", given=quoted([since]))
        raise InputError(message, culprit=("active_since",)) from None
    return np.bincount(loans.log["reader"].cat.codes[loans.log["time"] >= day], minlength=len(loans.readers)) > 0


def _are_of(loans: Loans, departments: Collection[str]) -> np.ndarray:
    wanted = pd.Series([departments] if isinstance(departments, str) else list(departments), dtype="str")
    if wanted.empty:
        return np.ones(len(loans.readers), bool)
    own = loans.readers.reindex(columns=["department"])["department"].astype("str")
    if len(unknown := wanted[places_among(wanted, pd.Index(own.dropna().unique())) < 0]):
        raise InputError(
            say("No reader is of {names}. Choose among the departments.", names=quoted(unknown)),
            culprit=("departments",),
        )
    return places_among(own, pd.Index(wanted)) >= 0


def _are_in(loans: Loans, groups: Collection[int], found: Communities | None) -> np.ndarray:
    if not len(groups):
        return np.ones(len(loans.readers), bool)
    if found is None or not set(groups) <= set(range(found.count)):
        message = say("There is no such group. Choose among the communities that were found.")
        raise InputError(message, culprit=("groups",))
    return np.isin(groups_of(loans, found), list(groups))
