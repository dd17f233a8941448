"""What to buy and what to weed."""

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.columns import ON_A_LIST
from engine.library.loading import LoanSource, loans_of
from engine.library.loans import Loans
from engine.settings import Setting
from engine.wording import say

NEW_FOR = Setting(
    2,
    say("Years that a book is new"),
    say("A book acquired, or else published, within so many years of the last loan is not listed for weeding."),
    low=0,
    high=50,
)


def pressure(loans: LoanSource) -> pd.DataFrame:
    """Each title that was lent, with its `loans` (repeats too) and `readers`, the most sought first.

    Where copies are known it has `copies` and `loans_per_copy`, and is in the order of that; titles whose copies are
    not known come last. A log of more than a year also gives the `recent_loans`, of its last 365 days.
    """
    loans = loans_of(loans)
    books, times = loans.log["book"].cat.codes.to_numpy(), loans.log["time"]
    table = loans.books.filter(ON_A_LIST).assign(loans=np.bincount(books), readers=loans.people.popularity)
    if loans.is_dated and times.min() < (start := times.max().normalize() - pd.Timedelta(days=364)):
        table["recent_loans"] = np.bincount(books[times >= start], minlength=len(table))
    if "copies" in loans.holdings:
        table["copies"] = loans.holdings["copies"]
        table["loans_per_copy"] = table["loans"] / table["copies"].astype(float)
    order = [name for name in ("loans_per_copy", "loans", "readers") if name in table]
    return table.sort_values(order, ascending=False, kind="stable").reset_index(names="book")


def never_lent(loans: LoanSource, *, subject: str | None = None, new_for: int = NEW_FOR.default) -> pd.DataFrame:
    """The books of the catalogue that these loans do not have, in the order of the shelves. Weed none that `is_new`.

    That is one acquired, or else published, within `new_for` years of the last loan.
    """
    loans = loans_of(loans)
    table = (
        loans.never_lent.filter([*ON_A_LIST, "subject"]).join(loans.holdings).assign(is_new=_are_new(loans, new_for))
    )
    if subject is not None:
        table = table[about(loans, subject)[len(loans.books) :]]
    if "acquired" in table:
        table["acquired"] = table["acquired"].dt.date
    table = table.reset_index(names="book")
    return table.sort_values(["call_number", "book"] if "call_number" in table else "book", ignore_index=True)


def never_lent_by_subject(loans: LoanSource, *, new_for: int = NEW_FOR.default) -> pd.DataFrame:
    """Each subject's `titles`, those `never_lent` and their `share`, and how many of those are `new` or `to_weed`.

    A book counts under each of its subjects. Those with most to weed come first.
    """
    loans = loans_of(loans)
    is_new, subjects = _are_new(loans, new_for), loans.subjects
    idle = subjects.matrix[len(loans.books) :]
    counts = {"titles": subjects.matrix.sum(axis=0), "never_lent": idle.sum(axis=0), "new": is_new @ idle}
    table = pd.DataFrame(counts, index=subjects.names, dtype=int).query("never_lent > 0")
    table = table.assign(share=table["never_lent"] / table["titles"], to_weed=table["never_lent"] - table["new"])
    return table.sort_values(["to_weed", "share"], ascending=False, kind="stable").reset_index(names="subject")


def about(loans: Loans, subject: str) -> np.ndarray:
    """Which books of the catalogue have a subject. One that no book has is an error."""
    loans.subjects.check()
    if not (found := loans.subjects.books_of(subject)).any():
        raise InputError(say("No book has the subject “{name}”. Choose another.", name=subject), culprit=("subject",))
    return found


def _are_new(loans: Loans, years: int) -> np.ndarray:
    """For each book that was never lent. Loans without dates are taken to end with the latest book."""
    NEW_FOR.check("new_for", years)
    if loans.never_lent.empty:
        raise InputError(
            say(
                "No book is known that was never lent. To find them, add the whole catalogue as a further file: "
                "each book's id, with its title, subject, shelf mark and date acquired."
            )
        )
    known = loans.holdings.reindex(columns=["acquired", "published"])
    published = pd.to_datetime(known["published"].astype("Int64").astype("str") + "-12-31", format="ISO8601")
    since = pd.to_datetime(known["acquired"]).fillna(published)
    end = loans.log["time"].max() if loans.is_dated else since.max()
    return (since > end - pd.DateOffset(years=years)).to_numpy()[len(loans.books) :]
