"""What a librarian would say of each community: its name, its books, and what to put in its way."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.library.columns import ON_A_LIST
from engine.library.communities import Communities
from engine.library.likeness import group_keys
from engine.library.naming import default_names
from engine.library.network import LEAST_LOANS
from engine.library.privacy import FEWEST_READERS
from engine.library.sensitive import books_about
from engine.library.topics import distinctive, members_with, topics, typical_departments
from engine.ranking.signals import one_hot
from engine.ranking.top import top_products
from engine.tables.words import plain
from engine.wording import say, together

_FITS_ENOUGH = 0.2
READING_LISTS = {"favourite": say("Favourites"), "seldom lent": say("Would suit them, but seldom lent")}
UNPLACED = {
    "few-books": say("Fewer than {least} books", least=LEAST_LOANS),
    "unlike": say("Too little in common with other readers"),
    "not-a-person": say("Set aside as not one person"),
}


def describe(found: Communities, *, without_subjects: Iterable[str] = ()) -> pd.DataFrame:
    """A row for each community: name, size, topics, signature books, departments, and the `key` to rename it by.

    Each name, topic, book and department rests on at least `FEWEST_READERS` members, and none on the loans of
    books about `without_subjects`.
    """
    loans, labels = found.loans, found.partition.communities
    is_allowed = ~books_about(loans.catalogue, without_subjects, loans.shelves)
    borrowed = loans.people.matrix(is_allowed[loans.people.events])
    borrowers = members_with(found, borrowed)
    is_mostly_withheld = 2 * borrowers.sum(axis=1) < members_with(found, loans.people.matrix()).sum(axis=1)
    signatures = distinctive(found, borrowers, 5).items
    by_department = typical_departments(found, 3)
    rows, namesakes, mixed = [], [], []
    for community, (shares, listed) in enumerate(zip(topics(found, borrowed, 24), signatures, strict=True)):
        members, about = labels == community, _unrepeated(shares.index.tolist())
        if shares.head(2).max() < _FITS_ENOUGH or (about and is_mostly_withheld[community]):
            mixed.append(community)
        books = _unrepeated(loans.titles[listed[listed >= 0]].tolist())
        departments = pd.Series() if loans.departments is None else loans.departments[found.labels.index[members]]
        is_mostly_known = 2 * departments.count() >= members.sum()
        last_resort = by_department[community] if is_mostly_known else []
        namesakes.append(about or (books if "title" in loans.books else []) or last_resort)
        rows.append(
            {
                "community": community,
                "readers": int(members.sum()),
                "borderline": int(found.borderline[members].sum()),
                "topics": "; ".join(about[:8]),
                "signature_books": "; ".join(books),
                "departments": together(_shares(departments), "; "),
            }
        )
    groups = pd.DataFrame(rows).assign(key=group_keys(found))
    groups.insert(1, "name", default_names(namesakes, mixed))
    return groups


def _shares(departments: pd.Series) -> list[str]:
    """The largest departments among a group's members. A percentage is given only if all are known."""
    counts = departments.value_counts().sort_index().nlargest(3)
    known = departments.count()
    return [
        say("{department} ({share:.0%})", department=name, share=count / known)
        if known == len(departments)
        else say("{department} ({count:,} of {known:,} known)", department=name, count=count, known=known)
        for name, count in counts[counts >= FEWEST_READERS].items()
    ]


def _unrepeated(labels: list[str]) -> list[str]:
    """Without labels that contain, or are part of, an earlier one."""
    kept: list[str] = []
    for label in labels:
        if not any(plain(label) in plain(other) or plain(other) in plain(label) for other in kept):
            kept.append(label)
    return kept


def why_unplaced(found: Communities) -> pd.Series:
    """For every account, its key in `UNPLACED`; missing if it has a community."""
    causes = [found.loans.hubs, found.people.lengths < LEAST_LOANS]
    return pd.Series(np.select(causes, ["not-a-person", "few-books"], "unlike")).mask(found.of_readers >= 0)


def membership(found: Communities, groups: pd.DataFrame | None = None) -> pd.DataFrame:
    """A row for every account: its community and that `group`'s name in `groups`, or else why it is `unplaced`."""
    loans = found.loans
    table = pd.DataFrame({"reader": loans.histories.users, "books": loans.histories.lengths})
    table["community"] = pd.Series(found.of_readers, dtype="Int64").mask(found.of_readers < 0)
    table["borderline"] = np.isin(np.arange(len(table)), found.placed.readers[found.borderline])
    if loans.departments is not None:
        table["department"] = loans.departments.array
    names = (describe(found) if groups is None else groups)["name"].array.take(found.of_readers, allow_fill=True)
    causes = why_unplaced(found)
    return table.assign(group=names, unplaced=causes, why_unplaced=causes.map(UNPLACED))


def reading_lists(
    found: Communities, recommendations: pd.DataFrame, length: int = 15, *, without_subjects: Iterable[str] = ()
) -> pd.DataFrame:
    """For each community, its favourites, and seldom-lent books that suit its members.

    `members_who_borrowed` is missing below `FEWEST_READERS`, and a smaller community has no lists.
    No book about `without_subjects` is listed.
    """
    loans = found.loans
    catalogue = loans.catalogue
    is_allowed = ~books_about(catalogue, without_subjects, loans.shelves)
    borrowers = members_with(found, loans.people.matrix(is_allowed[loans.people.events]))
    favourites = distinctive(found, borrowers, length)
    borrowers.resize((found.count, len(catalogue)))
    popularity = np.pad(loans.people.popularity, (0, len(loans.never_lent)))
    groups = found.of_readers[loans.histories.users.get_indexer(recommendations["reader"])]
    books = catalogue.index.get_indexer(recommendations["book"])
    is_large = np.bincount(found.partition.communities) >= FEWEST_READERS
    wanted = (
        (groups >= 0) & is_large[groups] & is_allowed[books] & (popularity[books] <= np.median(loans.people.popularity))
    )
    appeal = csr_array((recommendations["score"][wanted], (groups[wanted], books[wanted])), shape=borrowers.shape)
    overlooked = top_products(one_hot(np.arange(found.count), found.count), appeal, length)

    parts = []
    for kind, lists in zip(READING_LISTS, (favourites, overlooked), strict=True):
        community, rank = np.nonzero(lists.items >= 0)
        listed = lists.items[community, rank]
        part = pd.DataFrame({"community": community, "list": kind, "rank": rank + 1})
        part = part.join(catalogue.iloc[listed].filter(ON_A_LIST).reset_index(names="book"))
        members = pd.Series([int(borrowers[cell]) for cell in zip(community, listed, strict=True)], dtype="Int64")
        part["members_who_borrowed"] = members.mask(members < FEWEST_READERS)
        parts.append(part.assign(all_who_borrowed=popularity[listed]))
    return pd.concat(parts).sort_values(["community", "list", "rank"], ignore_index=True)


def reader_called(typed: str, readers: pd.Series) -> str | None:
    """The id that somebody means: as written, or else the only one that differs just in case, width or spaces.

    >>> [reader_called(typed, pd.Series(["R1", "Ab", "aB"])) for typed in (" r１", "Ab", "ab")]
    ['R1', 'Ab', None]
    """
    if readers.eq(typed).any():
        return typed
    loose = pd.concat([readers, pd.Series([typed])]).str.normalize("NFKC").str.casefold().str.replace(" ", "")
    alike = readers[loose.eq(loose.iloc[-1]).to_numpy()[:-1]]
    return alike.iloc[0] if len(alike) == 1 else None
