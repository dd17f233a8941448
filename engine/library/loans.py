"""A library's loans, with what is known of its books and readers."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from engine.lazy import cached_property
from engine.library.content import Terms, terms_of
from engine.library.subjects import Subjects, subjects_of
from engine.ranking.histories import Histories
from engine.tables import Reading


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

    @property
    def frame(self) -> "LoanFrame":
        frame = LoanFrame(self.log.astype({"reader": "str", "book": "str"}))
        frame.origins = (self,)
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


class LoanFrame(pd.DataFrame):
    """A row for each loan. Its `origins` know what no row can hold, and follow it through filters and concatenation."""

    _metadata: ClassVar[list[str]] = ["origins"]
    origins: tuple[Loans, ...] = ()

    @property
    def _constructor(self) -> type[Self]:
        return type(self)

    def __finalize__(self, other: Any, method: str | None = None, **options: Any) -> Self:
        super().__finalize__(other, method, **options)
        parts = [part for part in getattr(other, "input_objs", [other]) if isinstance(part, LoanFrame)]
        self.origins = tuple(dict.fromkeys(origin for part in parts for origin in part.origins))
        return self
