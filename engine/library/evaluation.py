"""Whether the groups are real, and how good the suggestions are."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.communities import Communities, CommunitySettings, communities_in
from engine.library.loans import LoanSource, loans_of
from engine.library.recommender import BOOKS, fit, groups_in, shared_out
from engine.library.signals import community_favourites, last_fifth, rp3beta, user_neighbours
from engine.progress import Progress, portion, silent
from engine.ranking import metrics
from engine.ranking.histories import Histories
from engine.ranking.signals import Linked, Signal, most_popular
from engine.ranking.top import Lists
from engine.settings import SEED


class RealityCheck(NamedTuple):
    """The share of frustrated edges, on the real loans and with the books dealt out at random."""

    real: float
    shuffled: tuple[float, ...]

    @property
    def groups_are_real(self) -> bool:
        return self.real < 0.85 * min(self.shuffled)


def reality_check(found: Communities, progress: Progress = silent) -> RealityCheck:
    """Shuffled loans give groups too, only less clean ones. Small files vary more, so get more shuffles."""
    people, rng = found.loans.people, np.random.default_rng(found.settings.seed)
    shuffles = int(np.clip(50_000 // len(people.events), 1, 5))
    shares = []
    for number in range(shuffles):
        dealt = replace(people, events=rng.permutation(people.events))
        dealt = dealt.where(~pd.MultiIndex.from_arrays([dealt.owners, dealt.events]).duplicated())
        part = portion(progress, number / shuffles, (number + 1) / shuffles, "Comparing with shuffled loans")
        shares.append(communities_in(found.loans, dealt, found.settings, part).frustration)
    return RealityCheck(found.frustration, tuple(shares))


def compare(loans: LoanSource, seed: int = SEED.default, progress: Progress = silent) -> pd.DataFrame:
    """Hide each reader's last fifth, recommend ten books, and score each method with 95% intervals."""
    loans, settings = loans_of(loans), CommunitySettings(seed=seed)
    split = last_fifth(loans.people)
    if not len(split.scored):
        raise InputError("No reader has borrowed 5 or more books, so nothing can be hidden and scored.")

    @cache
    def groups() -> np.ndarray:
        return groups_in(loans, split.train, settings, lambda _, doing: progress(0.15, doing))

    def default(with_groups: bool, part: Progress) -> Signal:
        blend = fit(loans, split.train, (groups(), settings) if with_groups else None, portion(part, 0, 0.6))
        items, scores = shared_out(blend, split.train, BOOKS, portion(part, 0.6, 1))
        return lambda queries, k: Lists(items[split.scored], scores[split.scored])

    methods: metrics.Methods = {
        metrics.POPULAR: lambda train, _: most_popular(train),
        "Community favourites": lambda train, _: community_favourites(loans, train, groups()),
        "User-kNN": lambda train, _: user_neighbours(train),
        "RP3beta": lambda train, _: Linked(Histories.matrix, rp3beta(train, 200)),
        "Default without communities": lambda _, part: default(False, part),
        metrics.DEFAULT: lambda _, part: default(True, part),
    }
    return metrics.compare(methods, split, BOOKS, seed, progress)
