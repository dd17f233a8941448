"""Starting from a book or a subject: which groups read it, what to put beside it, and who might meet about it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.errors import InputError
from engine.library.columns import ON_A_LIST
from engine.library.communities import Communities
from engine.library.loading import LoanSource, loans_of
from engine.library.loans import Loans
from engine.library.mailing import address_book
from engine.library.privacy import FEWEST_READERS, can_be_told
from engine.library.sensitive import books_about
from engine.library.stock import about
from engine.library.timeline import groups_of
from engine.library.weights import weighted
from engine.ranking.signals import scaled
from engine.wording import quoted, say

_ON_DISPLAY, _INVITED, _RELATED = 12, 30, 40
_BY_ONE_AUTHOR = 3
_WORTH = {"subject": 1.0, "author": 1.0, "class": 0.5, "shelf": 0.5, "word": 0.3}


class Around(NamedTuple):
    """A book or subject, by `name`, with how many `readers` borrowed it.

    `groups` has each community's `readers` of it, and their `share` of its `members`. `display` has books, each with a
    `reason`; one that `rests_on_few` is there only because fewer than five readers borrowed both. `invited` has readers
    by `rank`, with how many of its books they `borrowed`, and how many `related` ones.
    """

    name: str
    readers: int
    groups: pd.DataFrame
    display: pd.DataFrame
    invited: pd.DataFrame


def around(
    loans: LoanSource,
    *,
    book: str | None = None,
    subject: str | None = None,
    communities: Communities | None = None,
    without_subjects: Iterable[str] = (),
) -> Around:
    """Start from a `book`, by id or title, or from a `subject`. Without `communities`, no groups are listed.

    Books about `without_subjects` are on no display, and their loans bring nobody an invitation.
    """
    loans = loans_of(loans)
    if (book is None) == (subject is None):
        raise InputError(say("Give either a book or a subject."))
    is_allowed = ~books_about(loans.catalogue, without_subjects, loans.shelves)
    name, chosen = _book(loans, book) if book is not None else (str(subject), about(loans, str(subject)))
    if not (chosen := chosen & is_allowed).any():
        raise InputError(say("{name} is kept out of suggestions, displays and reading groups.", name=quoted([name])))

    borrowed = loans.people.matrix(is_allowed[loans.people.events])
    borrowed.resize((borrowed.shape[0], len(chosen)))
    own = borrowed @ chosen
    readers, kin = int(np.count_nonzero(own)), _kin(loans, borrowed, chosen)
    others = kin[is_allowed & ~chosen & (kin["score"] > 0)].nlargest(_RELATED, "score")
    # A subject's display is half its own favourites.
    favourites = kin[chosen & (book is None)].nlargest(_ON_DISPLAY - min(len(others), _ON_DISPLAY // 2), "readers")
    display = _display(loans, _varied(loans, pd.concat([favourites, others])), chosen, readers)
    invited = _invited(loans, own, borrowed[:, others.index], others["score"].to_numpy())
    return Around(name, readers, _groups(loans, own > 0, communities), display, invited)


def _book(loans: Loans, wanted: str) -> tuple[str, np.ndarray]:
    ids = loans.catalogue.index.to_series()
    titles = loans.catalogue.get("title", ids).fillna(ids)
    typed = wanted.strip().lower()
    for found in (ids == wanted, ids.str.lower() == typed, titles.str.lower() == typed):
        if found.sum() == 1:
            return titles[found].iloc[0], found.to_numpy()
    raise InputError(say("No single book is called {book}. Give its id.", book=quoted([wanted])), culprit=("book",))


def _kin(loans: Loans, borrowed: csr_array, chosen: np.ndarray) -> pd.DataFrame:
    """How near each book is to the chosen ones: the cosine of their readers, plus that of their descriptions."""
    has_read, terms = borrowed @ chosen > 0, loans.catalogue_terms
    readers, both = borrowed.sum(axis=0).astype(int), (has_read @ borrowed).astype(int)
    together = both / np.sqrt(np.maximum(readers * has_read.sum(), 1))
    worth = pd.Series(terms.kinds).map(_WORTH).fillna(0).to_numpy(float)
    described = scaled(weighted(terms.matrix), columns=worth)
    alike = described @ (chosen @ described)
    alike /= max(alike[chosen].max(), 1e-9)
    # What a few readers did only fills a display that would be empty.
    score = alike + together * (both >= FEWEST_READERS)
    rests_on_few = (score == 0) & ~chosen
    score = np.where(rests_on_few, 1e-6 * together * (both > 1), score)
    return pd.DataFrame({"readers": readers, "both": both, "score": score, "rests_on_few": rests_on_few})


def _varied(loans: Loans, ranked: pd.DataFrame) -> pd.DataFrame:
    """The first books, though an author's fourth and later ones wait until the others have had their turn."""
    if "author" in loans.catalogue:
        waits = ranked.groupby(loans.catalogue["author"].iloc[ranked.index].to_numpy()).cumcount() >= _BY_ONE_AUTHOR
        ranked = pd.concat([ranked[~waits], ranked[waits]])
    return ranked.head(_ON_DISPLAY)


def _display(loans: Loans, picked: pd.DataFrame, chosen: np.ndarray, readers: int) -> pd.DataFrame:
    terms = loans.catalogue_terms
    usual = chosen @ terms.matrix

    def reason(place: int, both: int, rests_on_few: bool) -> str:
        is_safe = can_be_told(np.array(both), readers)
        if chosen[place]:
            return (
                say("On this subject, and borrowed by {count:,} readers", count=both)
                if is_safe
                else say("On this subject")
            )
        if is_safe or rests_on_few:
            return say("Borrowed by {both:,} of its {readers:,} readers", both=both, readers=readers)
        shared = [term for term in terms.matrix[[place]].indices if usual[term]]
        for kind in ("author", "subject"):
            if of_kind := [term for term in shared if terms.kinds[term] == kind]:
                label = terms.labels[max(of_kind, key=lambda term: usual[term] ** 2 / holders[term])]
                return say("Also by {name}", name=label) if kind == "author" else say("Also about {name}", name=label)
        return say("A similar title or shelf mark") if shared else say("Borrowed by many of its readers")

    holders = terms.matrix.sum(axis=0)
    reasons = list(map(reason, picked.index, picked["both"], picked["rests_on_few"]))
    table = loans.catalogue.filter(ON_A_LIST).iloc[picked.index].reset_index(names="book")
    return table.assign(reason=pd.array(reasons, dtype="str"), rests_on_few=picked["rests_on_few"].to_numpy())


def _invited(loans: Loans, own: np.ndarray, related: csr_array, scores: np.ndarray) -> pd.DataFrame:
    """A related book counts for up to half of the thing itself. Of equals, whoever borrowed last comes first."""
    keenness = (own + related @ (scores / (2 * scores.max(initial=1e-12)))).round(6)
    order = np.lexsort([-loans.people.last_moments, -keenness])[: min(_INVITED, np.count_nonzero(keenness))]
    table = address_book(loans).assign(borrowed=own.astype(int), related=related.sum(axis=1).astype(int))
    return table.iloc[order].assign(rank=np.arange(1, len(order) + 1)).reset_index(drop=True)


def _groups(loans: Loans, has_read: np.ndarray, found: Communities | None) -> pd.DataFrame:
    community = np.full(len(has_read), -1) if found is None else groups_of(loans, found)
    placed = pd.DataFrame({"community": community, "has_read": has_read})[community >= 0]
    table = placed.groupby("community")["has_read"].agg(readers="sum", members="size", share="mean").reset_index()
    return table[table["readers"] > 0].sort_values("readers", ascending=False, kind="stable", ignore_index=True)
