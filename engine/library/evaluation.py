"""How good the suggestions are, beside simpler methods."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.communities import CommunitySettings, groups_in
from engine.library.content import Terms
from engine.library.loans import LoanSource, loans_of
from engine.library.recommender import BOOKS, fit, shared_out
from engine.library.signals import LEAST_SCORED, community_favourites, last_fifth, rp3beta, user_neighbours
from engine.progress import Progress, portion, silent
from engine.ranking import metrics
from engine.ranking.blend import Blend
from engine.ranking.histories import Histories
from engine.ranking.metrics import Method
from engine.ranking.signals import Linked, Signal, most_popular
from engine.ranking.top import Lists
from engine.settings import SEED
from engine.wording import say

USER_KNN = Method("user-knn", say("User-kNN"))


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
    return metrics.compare(methods(loans.terms_in, settings), [split], BOOKS, seed, progress)


def methods(terms_in: Callable[[Histories], Terms], settings: CommunitySettings) -> metrics.Methods:
    """The methods that are compared. Each knows only its training loans, and the terms of the books in those."""
    terms_in = cache(terms_in)
    found: dict[Histories, np.ndarray] = {}

    def groups(train: Histories, progress: Progress) -> np.ndarray:
        if train not in found:
            found[train] = groups_in(train, terms_in(train), settings, progress)
        return found[train]

    def favourites(train: Histories, progress: Progress) -> Signal:
        return community_favourites(train, groups(train, progress))

    def without_groups(train: Histories, progress: Progress) -> Signal:
        return _as_in_use(fit(train, terms_in(train), None, portion(progress, 0, 0.6)), train, progress)

    def default(train: Histories, progress: Progress) -> Signal:
        known = groups(train, portion(progress, 0, 0.2)), settings
        return _as_in_use(fit(train, terms_in(train), known, portion(progress, 0.2, 0.6)), train, progress)

    return {
        metrics.POPULAR: lambda train, _: most_popular(train),
        Method("community", say("Community favourites")): favourites,
        USER_KNN: lambda train, _: user_neighbours(train),
        Method("rp3beta", say("RP3beta")): lambda train, _: Linked(Histories.matrix, rp3beta(train, 200)),
        Method("without-communities", say("Default without communities")): without_groups,
        metrics.DEFAULT: default,
    }


def _as_in_use(blend: Blend, train: Histories, progress: Progress) -> Signal:
    """Books are shared out among all readers, not only among those who are scored."""

    def rank(queries: Histories, k: int) -> Lists:
        items, scores = shared_out(blend, train, train.lengths > 0, k, portion(progress, 0.6, 1))
        rows = train.users.get_indexer(queries.users)
        return Lists(items[rows], scores[rows])

    return rank
