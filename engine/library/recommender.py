"""The default recommender, and a true reason for each book."""

from typing import cast

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.communities import Communities, CommunitySettings, communities_in
from engine.library.content import Terms
from engine.library.loans import Loans, LoanSource, loans_of
from engine.library.network import rarity
from engine.library.signals import recipe
from engine.progress import Progress, portion, silent
from engine.ranking.blend import Blend, fit_blend
from engine.ranking.histories import Histories
from engine.ranking.sequences import count_pairs
from engine.ranking.signals import Linked, one_hot, scaled
from engine.ranking.spread import spread
from engine.ranking.tables import LIST_LENGTH, as_text, list_table
from engine.ranking.top import Lists, top_products

BOOKS = 10
_SPREAD = 0.4
_KINDS = {"subject": "subject", "author": "author", "shelf": "shelf", "class": "class mark", "word": "word"}


def recommend(
    loans: LoanSource, k: int = BOOKS, *, communities: Communities | None = None, progress: Progress = silent
) -> pd.DataFrame:
    """Each reader's `k` books: reader, rank, book, score, reason and, if known, title. It needs no settings.

    Pass `communities` if they have been found already.
    """
    LIST_LENGTH.check("k", k)
    loans = loans_of(loans)
    settings = communities.settings if communities else CommunitySettings()
    groups = (
        communities.of_readers if communities else groups_in(loans, loans.people, settings, portion(progress, 0, 0.2))
    )
    blend = fit(loans, loans.people, (groups, settings), portion(progress, 0.2, 0.6))
    lists = shared_out(blend, loans.histories, k, portion(progress, 0.6, 0.9))
    progress(0.9, "Counting the evidence for each book")
    table = list_table(loans.histories, lists, "reader", "book").assign(reason=_reasons(loans, blend, groups, lists))
    return table.assign(title=loans.titles[lists.items[lists.items >= 0]]) if "title" in loans.books else table


def groups_in(loans: Loans, train: Histories, settings: CommunitySettings, progress: Progress) -> np.ndarray:
    """Each reader's community, or -1. Loans too thin for groups can still give recommendations."""
    try:
        return communities_in(loans, train, settings, progress).of_readers
    except InputError:
        return np.full(len(train.users), -1)


def fit(
    loans: Loans, train: Histories, groups: tuple[np.ndarray, CommunitySettings] | None, progress: Progress
) -> Blend:
    """`groups` are the communities of `train` and how they were found; None leaves that signal out."""
    if groups is None:
        return fit_blend(recipe(loans, train, None), train, progress)

    def groups_of(histories: Histories) -> np.ndarray:
        # Communities that had seen the hold-out would look better than they are, so it gets its own.
        return groups[0] if histories is train else groups_in(loans, histories, groups[1], portion(progress, 0, 0.4))

    return fit_blend(recipe(loans, train, groups_of), train, progress)


def shared_out(blend: Blend, readers: Histories, k: int, progress: Progress) -> Lists:
    """A library has few copies, so readers with like tastes are sent to different books."""
    return spread(blend(readers, 3 * k, progress), k, _SPREAD)


def _reasons(loans: Loans, blend: Blend, groups: np.ndarray, lists: Lists) -> pd.Series:
    """The most telling statement that holds, each overriding the plainer ones before it."""
    people, listed = loans.people, lists.items >= 0
    books, group = lists.items[listed], groups[np.nonzero(listed)[0]]
    names = "“" + loans.titles.where(loans.titles.str.len() <= 60, loans.titles.str[:59] + "…") + "”"

    def source(signal: str) -> np.ndarray:
        return cast(Linked, blend.signals[signal]).sources(loans.histories, lists.items)[listed]

    reasons = "Borrowed by " + as_text(people.popularity[books]) + f" of the {np.count_nonzero(people.lengths)} readers"
    if (group >= 0).any():
        members = one_hot(groups, groups.max() + 1)
        in_group = (members.T @ people.matrix()).tocsr()[np.maximum(group, 0), books].astype(int) * (group >= 0)
        of_group = " of the " + as_text(members.sum(axis=0).astype(int)[group]) + " readers in this reader's group"
        reasons = reasons.mask(in_group > 0, "Borrowed by " + as_text(in_group) + of_group)

    together = source("together")
    together = np.where(together >= 0, together, source("walks"))
    both = np.add(*count_pairs(people, np.maximum(together, 0), books)) * (together >= 0)
    of_those = " of the " + as_text(people.popularity[together]) + " readers who borrowed " + as_text(names[together])
    borrowed_with = as_text(both) + of_those + " also borrowed this"
    reasons = reasons.mask(both == 1, borrowed_with)
    if ((similar := source("similar")) >= 0).any():
        shared = _shared_terms(loans.terms, np.maximum(similar, 0), books)
        reasons = reasons.mask(similar >= 0, "Shares the " + shared + " with " + as_text(names[similar]))
    return reasons.mask(both > 1, borrowed_with)


def _shared_terms(terms: Terms, first: np.ndarray, second: np.ndarray) -> pd.Series:
    """For each pair of books, the most telling term that both have, as in `author “Woolf”`."""
    weighted = scaled(
        terms.matrix, columns=rarity(terms.matrix) * np.where(np.isin(terms.kinds, ["word", "class"]), 1, 5)
    )
    best = []
    for rows in np.array_split(np.arange(len(first)), len(first) // 100_000 + 1):
        shared = weighted[first[rows]].multiply(terms.matrix[second[rows]])
        best.append(top_products(one_hot(np.arange(len(rows)), len(rows)), shared, 1).items[:, 0])
    wording = pd.Index(terms.kinds).map(_KINDS) + " “" + pd.Index(terms.labels, dtype="str") + "”"
    return as_text(wording[np.concatenate(best)])
