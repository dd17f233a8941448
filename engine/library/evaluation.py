"""How good the suggestions are, beside simpler methods."""

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.communities import CommunitySettings, groups_in
from engine.library.content import terms_among
from engine.library.loans import LoanSource, loans_of
from engine.library.recommender import BOOKS, fit, shared_out
from engine.library.signals import LEAST_SCORED, community_favourites, last_fifth, rp3beta, user_neighbours
from engine.progress import Progress, portion, silent
from engine.ranking import metrics
from engine.ranking.histories import Histories
from engine.ranking.signals import Linked, Signal, most_popular
from engine.ranking.top import Lists
from engine.settings import SEED
from engine.wording import say


def compare(
    loans: LoanSource, seed: int = SEED.default, *, groups: str = CommunitySettings.groups, progress: Progress = silent
) -> pd.DataFrame:
    """Hide each reader's last fifth, recommend ten books, and score each method with 95% intervals."""
    settings = CommunitySettings(groups, seed)
    loans = loans_of(loans)
    split = last_fifth(loans.people)
    if not len(split.scored):
        raise InputError(
            say(
                "No reader has borrowed {least} or more books, so nothing can be hidden and scored.", least=LEAST_SCORED
            )
        )
    return metrics.compare(methods(split.train, loans.books, settings), split, BOOKS, seed, progress)


def methods(train: Histories, books: pd.DataFrame, settings: CommunitySettings) -> metrics.Methods:
    """The methods that are compared. They know only `train`, and only the books that are lent in it."""
    terms = terms_among(books, train)
    found: list[np.ndarray] = []

    def groups(progress: Progress) -> np.ndarray:
        if not found:
            found.append(groups_in(train, terms, settings, progress))
        return found[0]

    def default(known: tuple[np.ndarray, CommunitySettings] | None, progress: Progress) -> Signal:
        blend = fit(train, terms, known, portion(progress, 0, 0.6))

        def rank(queries: Histories, k: int) -> Lists:
            # Books are shared out among all readers, as they are in real use.
            items, scores = shared_out(blend, train, k, portion(progress, 0.6, 1))
            rows = train.users.get_indexer(queries.users)
            return Lists(items[rows], scores[rows])

        return rank

    return {
        metrics.POPULAR: lambda *_: most_popular(train),
        "Community favourites": lambda _, part: community_favourites(train, groups(part)),
        "User-kNN": lambda *_: user_neighbours(train),
        "RP3beta": lambda *_: Linked(Histories.matrix, rp3beta(train, 200)),
        "Default without communities": lambda _, part: default(None, part),
        metrics.DEFAULT: lambda _, part: default((groups(part), settings), part),
    }
