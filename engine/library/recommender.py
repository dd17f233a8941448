"""The default recommender."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.communities import Communities, CommunitySettings, groups_in
from engine.library.kinship import Kinship, kinship_of
from engine.library.loading import LoanSource, loans_of
from engine.library.loans import Loans
from engine.library.reasons import Grounds, reasons
from engine.library.sensitive import books_about
from engine.library.sharing import shared_out
from engine.library.signals import recipe
from engine.library.unlent import with_unlent
from engine.progress import Progress, portion, silent
from engine.ranking.blend import Blend, fit_blend
from engine.ranking.histories import Histories
from engine.ranking.tables import LIST_LENGTH, list_table
from engine.ranking.top import Lists
from engine.wording import say

BOOKS = 10
_SPARE_WISHES = 30


def recommend(
    loans: LoanSource,
    k: int = BOOKS,
    *,
    communities: Communities | None = None,
    without_subjects: Iterable[str] = (),
    progress: Progress = silent,
) -> pd.DataFrame:
    """Each reader's `k` books: reader, rank, book, score, reason and, if known, title. It needs no settings.

    Pass `communities` if they have been found already. Accounts that are not one person get no books. Those of a
    catalogue that were never lent are suggested too. Books about `without_subjects` are not, and their loans lead to
    no suggestion and are in no reason.
    """
    LIST_LENGTH.check("k", k)
    loans = loans_of(loans)
    people, catalogue = loans.people, loans.catalogue
    is_withheld = books_about(catalogue, without_subjects, loans.shelves)
    groups = _groups(loans, communities, portion(progress, 0, 0.2))
    usable = people.where(~is_withheld[people.events])
    kinship = kinship_in(loans, catalogue)

    lent = len(people.items)
    blend = fit_blend(
        recipe(usable, loans.terms, kinship.sequels[:lent, :lent], groups), usable, portion(progress, 0.2, 0.5)
    )
    lists = best_books(blend, usable, kinship, k, portion(progress, 0.5, 0.8), people)

    everybody, usable = (replace(each, items=catalogue.index) for each in (people, usable))
    is_unlent = (everybody.popularity == 0) & ~is_withheld
    terms = loans.catalogue_terms if is_unlent.any() else loans.terms
    if is_unlent.any():
        lists = with_unlent(lists, usable, is_unlent, terms, kinship, portion(progress, 0.8, 0.9))

    progress(0.9, say("Counting the evidence for each book"))
    names = catalogue.index.to_series()
    titles = pd.Index(catalogue["title"].fillna(names) if "title" in catalogue else names)
    told = reasons(Grounds(everybody, usable, groups, titles, terms, kinship.sequels, blend.signals), lists)
    table = list_table(everybody, lists, "reader", "book").assign(reason=told)
    return table.assign(title=titles[lists.items[lists.items >= 0]]) if "title" in catalogue else table


def _groups(loans: Loans, communities: Communities | None, progress: Progress) -> np.ndarray:
    if communities is None:
        return groups_in(loans.people, loans.terms, CommunitySettings(), progress)
    if not communities.people.users.equals(loans.people.users):
        message = say("These communities were found among other readers. Find them in the same loans.")
        raise InputError(message, culprit=("communities",))
    return communities.of_readers


def kinship_in(loans: Loans, books: pd.DataFrame) -> Kinship:
    """Among some of these loans' books."""
    is_apart = any(each.question.option == "works" and not each.value for each in loans.reading.decisions)
    return kinship_of(books, keeps_records_apart=is_apart)


def best_books(
    blend: Blend, train: Histories, kinship: Kinship, k: int, progress: Progress, everybody: Histories | None = None
) -> Lists:
    """A list of lent books for each reader. `everybody` has all their loans, if `train` has only some."""
    everybody = everybody or train
    wishes = kinship.without_look_alikes(everybody, blend(train, k + max(k, _SPARE_WISHES), progress))
    return shared_out(wishes, everybody, np.where(everybody.lengths > 0, k, 0))
