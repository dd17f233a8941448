"""The default recommender."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.communities import Communities, CommunitySettings, groups_in
from engine.library.content import Terms
from engine.library.loans import LoanSource, loans_of
from engine.library.reasons import reasons
from engine.library.sensitive import books_about
from engine.library.signals import recipe
from engine.progress import Progress, portion, silent
from engine.ranking.blend import Blend, fit_blend
from engine.ranking.histories import Histories
from engine.ranking.spread import spread
from engine.ranking.tables import LIST_LENGTH, list_table
from engine.ranking.top import Lists
from engine.wording import say

BOOKS = 10
_SPREAD = 0.4


def recommend(
    loans: LoanSource,
    k: int = BOOKS,
    *,
    communities: Communities | None = None,
    without_subjects: Iterable[str] = (),
    progress: Progress = silent,
) -> pd.DataFrame:
    """Each reader's `k` books: reader, rank, book, score, reason and, if known, title. It needs no settings.

    Pass `communities` if they have been found already. Accounts that are not one person get no books.
    Books about `without_subjects` are not suggested, and their loans lead to no suggestion and are in no reason.
    """
    LIST_LENGTH.check("k", k)
    loans = loans_of(loans)
    people = loans.people
    withheld = books_about(loans.books, without_subjects, loans.shelves)
    if communities is None:
        settings = CommunitySettings()
        groups = groups_in(people, loans.terms, settings, portion(progress, 0, 0.2))
    elif communities.people.users.equals(people.users):
        settings, groups = communities.settings, communities.of_readers
    else:
        message = say("These communities were found among other readers. Find them in the same loans.")
        raise InputError(message, culprit=("communities",))
    usable = people.where(~withheld[people.events])
    blend = fit(usable, loans.terms, (groups, settings), portion(progress, 0.2, 0.6))
    lists = shared_out(blend, usable, people.lengths > 0, k, portion(progress, 0.6, 0.9))
    progress(0.9, say("Counting the evidence for each book"))
    table = list_table(people, lists, "reader", "book").assign(reason=reasons(loans, usable, blend, groups, lists))
    return table.assign(title=loans.titles[lists.items[lists.items >= 0]]) if "title" in loans.books else table


def fit(
    train: Histories, terms: Terms, groups: tuple[np.ndarray, CommunitySettings] | None, progress: Progress
) -> Blend:
    """`groups` are the communities of `train` and how they were found; None leaves that signal out."""
    if groups is None:
        return fit_blend(recipe(train, terms, None), train, progress)

    def groups_of(histories: Histories) -> np.ndarray:
        # Communities that had seen the hold-out would look better than they are, so it gets its own.
        return groups[0] if histories is train else groups_in(histories, terms, groups[1], portion(progress, 0, 0.4))

    return fit_blend(recipe(train, terms, groups_of), train, progress)


def shared_out(blend: Blend, readers: Histories, is_served: np.ndarray, k: int, progress: Progress) -> Lists:
    """A library has few copies, so readers with like tastes are sent to different books."""
    wishes = blend(readers, 3 * k, progress)
    wishes.scores[~is_served] = 0  # an account that was set aside takes no turn
    return spread(wishes, k, _SPREAD)
