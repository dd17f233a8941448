"""What a librarian would say of each community: its name, its books, and what to put in its way."""

import hashlib

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.library.communities import Communities
from engine.library.network import LEAST_LOANS
from engine.library.privacy import FEWEST_READERS
from engine.ranking.signals import one_hot
from engine.ranking.top import Lists, top_products
from engine.tables.words import plain
from engine.wording import say, together

READING_LISTS = {"favourite": say("Favourites"), "seldom lent": say("Would suit them, but seldom lent")}
UNPLACED = {
    "few-books": say("Fewer than {least} books", least=LEAST_LOANS),
    "unlike": say("Too little in common with other readers"),
    "not-a-person": say("Set aside as not one person"),
}
_NAMING = {"subject": 1.0, "shelf": 1.2, "author": 0.8}
_NAME_LENGTH = 44


def _distinctive(
    found: Communities, holdings: csr_array, k: int, weights: np.ndarray | float = 1
) -> tuple[Lists, csr_array]:
    """What many members have and few others do (share × log lift), and how many members have each thing."""
    members = one_hot(found.of_readers, found.count)
    counts = csr_array(members.T @ (holdings > 0).astype(np.float32))
    cells, sizes = counts.tocoo(), members.sum(axis=0)
    share = cells.data / sizes[cells.row]
    lift = share / (counts.sum(axis=0)[cells.col] / sizes.sum())
    scores = share * np.maximum(np.log(lift), 1e-3) * (cells.data >= FEWEST_READERS)
    scores *= np.broadcast_to(weights, counts.shape[1])[cells.col]
    matrix = csr_array((scores, (cells.row, cells.col)), shape=counts.shape)
    matrix.eliminate_zeros()
    return top_products(one_hot(np.arange(found.count), found.count), matrix, k), counts


def describe(found: Communities) -> pd.DataFrame:
    """A row for each community: name, size, topics, signature books and departments.

    Each name, topic, book and department rests on at least `FEWEST_READERS` members.
    """
    loans, terms = found.loans, found.loans.terms
    weights = pd.Series(terms.kinds).map(_NAMING).fillna(0).to_numpy(float)
    weights = weights * ~pd.Series(terms.labels, dtype="str").str.match(r"\d").to_numpy()  # dates name nothing
    topic_lists, _ = _distinctive(found, loans.people.matrix() @ terms.matrix, 12, weights)
    book_lists, _ = _distinctive(found, loans.people.matrix(), 5)
    rows: list[dict[str, object]] = []
    for community in range(found.count):
        members = found.partition.communities == community
        topics = _unrepeated(terms.labels[[term for term in topic_lists.items[community] if term >= 0]].tolist())
        books = _unrepeated(loans.titles[[book for book in book_lists.items[community] if book >= 0]].tolist())
        departments = pd.Series() if loans.departments is None else loans.departments[found.labels.index[members]]
        by_department = _shares(departments)
        is_mostly_known = 2 * departments.count() >= members.sum()
        labels = topics or (books if "title" in loans.books else []) or (by_department if is_mostly_known else [])
        name = _name(labels) if labels else say("Group {number}", number=community + 1)
        if any(row["name"] == name for row in rows):
            name = say("{name} ({number})", name=name, number=community + 1)
        rows.append(
            {
                "community": community,
                "name": name,
                "readers": int(members.sum()),
                "borderline": int(found.borderline[members].sum()),
                "topics": "; ".join(topics[:8]),
                "signature_books": "; ".join(books),
                "departments": together(by_department, "; "),
                "key": _key(found, community),
            }
        )
    return pd.DataFrame(rows)


def _key(found: Communities, community: int) -> str:
    """A fingerprint of who is in a group and what they borrowed, so that it never stands for another group."""
    people = found.people
    own = found.of_readers[people.owners] == community
    readers, books = people.users[np.unique(people.owners[own])], people.items[np.unique(people.events[own])]
    return hashlib.sha256(repr((sorted(readers), sorted(books))).encode()).hexdigest()[:12]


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


def _name(labels: list[str]) -> str:
    name = together(labels[:2], " · ")
    if len(name) <= _NAME_LENGTH:
        return name
    return labels[0] if len(labels[0]) <= _NAME_LENGTH else labels[0][: _NAME_LENGTH - 1] + "…"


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


def reading_lists(found: Communities, recommendations: pd.DataFrame, length: int = 15) -> pd.DataFrame:
    """For each community, its favourites, and seldom-lent books that suit its members.

    `members_who_borrowed` is missing below `FEWEST_READERS`, and a smaller community has no lists.
    """
    loans = found.loans
    favourites, borrowers = _distinctive(found, loans.people.matrix(), length)
    groups = found.of_readers[loans.histories.users.get_indexer(recommendations["reader"])]
    books = loans.histories.items.get_indexer(recommendations["book"])
    popularity, sizes = loans.people.popularity, np.bincount(found.partition.communities)
    wanted = (groups >= 0) & (sizes[groups] >= FEWEST_READERS) & (popularity[books] <= np.median(popularity))
    appeal = csr_array((recommendations["score"][wanted], (groups[wanted], books[wanted])), shape=borrowers.shape)
    overlooked = top_products(one_hot(np.arange(found.count), found.count), appeal, length)

    parts = []
    for kind, lists in zip(READING_LISTS, (favourites, overlooked), strict=True):
        community, rank = np.nonzero(lists.items >= 0)
        listed = lists.items[community, rank]
        part = pd.DataFrame({"community": community, "list": kind, "rank": rank + 1})
        part = part.join(loans.books.iloc[listed].filter(["title", "author"]).reset_index(names="book"))
        members = pd.Series([int(borrowers[cell]) for cell in zip(community, listed, strict=True)], dtype="Int64")
        part["members_who_borrowed"] = members.mask(members < FEWEST_READERS)
        parts.append(part.assign(all_who_borrowed=popularity[listed]))
    return pd.concat(parts).sort_values(["community", "list", "rank"], ignore_index=True)
