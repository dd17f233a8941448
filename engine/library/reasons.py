"""A true reason for each suggested book, which tells nobody what another reader borrowed.

None names a group: reasons are sent to readers, and a group's name may be a subject that is kept out.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.library.content import Terms
from engine.library.overlaps import shared_borrowers, shared_terms, whole_phrases
from engine.library.privacy import FEWEST_READERS, can_be_told
from engine.ranking.histories import Histories
from engine.ranking.sequences import count_pairs
from engine.ranking.signals import Linked, Signal, one_hot, scaled
from engine.ranking.tables import say_each
from engine.ranking.top import Lists
from engine.wording import say

_TITLE_LENGTH = 60


class Grounds(NamedTuple):
    """What reasons are drawn from. They count the loans of all `people`, and name only those that are `usable`."""

    people: Histories
    usable: Histories
    groups: np.ndarray
    titles: pd.Index
    terms: Terms
    sequels: csr_array
    signals: Mapping[str, Signal]


def reasons(grounds: Grounds, lists: Lists) -> pd.Series:
    """For each listed book, the most telling statement that holds and is safe to make."""
    told = pd.Series(say("Suggested by the library's loans as a whole"), range((lists.items >= 0).sum()), dtype="str")
    is_open = np.ones(len(told), bool)
    for statements in _statements(grounds, lists.items):
        statements = statements[is_open[statements.index]]
        told.iloc[statements.index], is_open[statements.index] = statements.array, False
    return told


def _statements(grounds: Grounds, items: np.ndarray) -> Iterator[pd.Series]:
    """The best kind first. Each is indexed by the suggestions of which it holds."""
    people, titles = grounds.people, grounds.titles
    readers, books = np.nonzero(items >= 0)[0], items[items >= 0]
    names = titles.where(titles.str.len() <= _TITLE_LENGTH, titles.str[: _TITLE_LENGTH - 1] + "…")
    shared = shared_terms(grounds.terms, grounds.usable, items)
    is_word, is_author = shared["kind"] == "word", shared["kind"] == "author"
    words = shared[is_word]
    shared.loc[is_word, "term"] = whole_phrases(words["term"], titles[books[words.index]], titles[words["own"]])
    own = _led_to(grounds, items)
    borrowers, members = _in_group(people, grounds.groups, readers, books)

    yield _next_volume(grounds, names, items)
    yield from _sharing(shared[is_author], names)
    yield _borrowed_with(people, names, own, books)
    yield from _sharing(shared[shared["is_rare"] & ~is_author & ~is_word], names)
    yield _borrowed_in_group(borrowers, members)
    yield from _sharing(shared[is_word], names)
    yield _suggested_by_borrowers(people, names, own)
    yield from _sharing(shared[~shared["is_rare"] & ~is_author], names)
    yield _borrowed_by_peers(grounds, items)
    yield _suggested_by_group(borrowers, members)
    yield _borrowed_by_many(people, books)


def _sources(profile: csr_array, links: csr_array, grounds: Grounds, items: np.ndarray) -> np.ndarray:
    """For each suggestion, what in its reader's `profile` adds most to it; or -1. Links may end at the lent books."""
    wide = csr_array((links.data, links.indices, links.indptr), shape=(links.shape[0], len(grounds.titles)))
    return Linked(lambda _: profile, wide).sources(grounds.usable, items)[items >= 0]


def _led_to(grounds: Grounds, items: np.ndarray) -> np.ndarray:
    """The reader's book whose borrowers led to each suggestion, or -1. It must have enough of them to be named."""
    together = cast(Linked, grounds.signals["together"])
    profile = scaled(together.profile(grounds.usable), columns=grounds.people.popularity > FEWEST_READERS)
    own = _sources(profile, together.links, grounds, items)
    readers, books = np.nonzero(items >= 0)[0], items[items >= 0]
    own[own < 0] = shared_borrowers(grounds.people, grounds.usable, readers[own < 0], books[own < 0])
    return own


def _next_volume(grounds: Grounds, names: pd.Index, items: np.ndarray) -> pd.Series:
    if not grounds.sequels.nnz:
        return pd.Series(index=pd.RangeIndex(0), dtype="str")
    own = _sources(grounds.usable.matrix(), grounds.sequels, grounds, items)
    rows = np.flatnonzero(own >= 0)
    return say_each("The next volume after “{title}”", title=names[own[rows]]).set_axis(rows)


def _sharing(shared: pd.DataFrame, names: pd.Index) -> Iterator[pd.Series]:
    """These speak only of the catalogue and of the reader's own loan."""
    for kind, rows in shared.groupby("kind"):
        term, title = pd.Index(rows["term"]), names[rows["own"]]
        match kind:
            case "subject":
                told = say_each("Shares the subject “{term}” with “{title}”", term=term, title=title)
            case "author":
                told = say_each("Shares the author “{term}” with “{title}”", term=term, title=title)
            case "shelf":
                told = say_each("Shares the shelf “{term}” with “{title}”", term=term, title=title)
            case "class":
                told = say_each("Shares the class mark “{term}” with “{title}”", term=term, title=title)
            case _:
                told = say_each("Shares the word “{term}” with “{title}”", term=term, title=title)
        yield told.set_axis(rows.index)


def _borrowed_with(people: Histories, names: pd.Index, own: np.ndarray, books: np.ndarray) -> pd.Series:
    rows = np.flatnonzero(own >= 0)
    both, borrowers = np.add(*count_pairs(people, own[rows], books[rows])), people.popularity[own[rows]]
    return say_each(
        "{both} of the {borrowers} readers who borrowed “{title}” also borrowed this",
        both=both,
        borrowers=borrowers,
        title=names[own[rows]],
    ).set_axis(rows)[can_be_told(both, borrowers)]


def _suggested_by_borrowers(people: Histories, names: pd.Index, own: np.ndarray) -> pd.Series:
    """This says among whom the book was borrowed, and not by how few."""
    others = people.popularity[own] - 1
    told = say_each(
        "Suggested by the loans of the {others} other readers who borrowed “{title}”", others=others, title=names[own]
    )
    return told[own >= 0]


def _borrowed_by_peers(grounds: Grounds, items: np.ndarray) -> pd.Series:
    peers = cast(Linked, grounds.signals["peers"])
    nearest = peers.profile(grounds.usable)
    circle = np.diff(nearest.indptr)[np.nonzero(items >= 0)[0]]
    told = say_each("Borrowed among the {circle} readers whose loans are most like this reader's", circle=circle)
    return told[(_sources(nearest, peers.links, grounds, items) >= 0) & (circle >= FEWEST_READERS)]


def _in_group(
    people: Histories, groups: np.ndarray, readers: np.ndarray, books: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each suggestion, how many of its reader's group borrowed it, and of how many. Both are 0 for no group."""
    group = groups[readers]
    borrowers, sizes = np.zeros((2, len(books)), int)
    if len(rows := np.flatnonzero(group >= 0)):
        members = one_hot(groups, groups.max() + 1)
        borrowers[rows] = (members.T @ people.matrix()).tocsr()[group[rows], books[rows]]
        sizes[rows] = members.sum(axis=0)[group[rows]]
    return borrowers, sizes


def _borrowed_in_group(borrowers: np.ndarray, members: np.ndarray) -> pd.Series:
    told = say_each(
        "Borrowed by {borrowers} of the {members} readers in this reader's group", borrowers=borrowers, members=members
    )
    return told[can_be_told(borrowers, members)]


def _suggested_by_group(borrowers: np.ndarray, members: np.ndarray) -> pd.Series:
    told = say_each("Borrowed within this reader's group of {members} readers", members=members)
    return told[(borrowers > 0) & (members > FEWEST_READERS)]


def _borrowed_by_many(people: Histories, books: np.ndarray) -> pd.Series:
    borrowers, readers = people.popularity[books], np.full(len(books), np.count_nonzero(people.lengths))
    told = say_each("Borrowed by {borrowers} of the {readers} readers", borrowers=borrowers, readers=readers)
    return told[can_be_told(borrowers, readers)]
