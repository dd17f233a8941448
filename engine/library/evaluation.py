"""How good the suggestions are, beside simpler methods."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.communities import CommunitySettings, groups_in
from engine.library.loading import LoanSource, loans_of
from engine.library.loans import Loans
from engine.library.protocols import LEAST_SCORED, cut_offs, last_fifth
from engine.library.recommender import BOOKS, best_books, kinship_in
from engine.library.signals import community_favourites, recipe, rp3beta, user_neighbours
from engine.progress import Progress, portion, silent
from engine.ranking import metrics
from engine.ranking.blend import fit_blend
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split
from engine.ranking.metrics import Method
from engine.ranking.signals import Linked, Signal, most_popular
from engine.ranking.top import Lists
from engine.settings import SEED
from engine.wording import Message, say, together

USER_KNN = Method("user-knn", say("User-kNN"))
CUT_OFF = "cut_off_"


def compare(
    loans: LoanSource, seed: int = SEED.default, *, groups: str = CommunitySettings.groups, progress: Progress = silent
) -> pd.DataFrame:
    """Hide some loans, recommend ten books, and score each method with 95% intervals.

    The columns that start "cut_off_" come first, for that test is like real use: everything after a date is hidden.
    `cut_off` gives the dates, or says why there can be none. The other columns hide each reader's last fifth.
    """
    settings = CommunitySettings(groups, seed)
    loans = loans_of(loans)
    fifth, dated = last_fifth(loans.people), cut_offs(loans.people)
    if not len(fifth.scored):
        raise InputError(
            say(
                "No reader has borrowed {least} or more books, so nothing can be hidden and scored.", least=LEAST_SCORED
            )
        )
    splits, compared = [*dated.values(), fifth], methods(loans, settings)
    lists = _lists(compared, splits, progress)
    rows = []
    for method, (*by_date, by_fifth) in lists.items():
        leading = scores(by_date, splits[:-1], seed) if dated else {}
        rows.append(
            {
                "method": method.label,
                **{CUT_OFF + name: value for name, value in leading.items()},
                "cut_off": _told(loans, list(dated)),
                **scores([by_fifth], [fifth], seed),
                "id": method.id,
            }
        )
    return pd.DataFrame(rows)


def _lists(compared: metrics.Methods, splits: Sequence[Split], progress: Progress) -> dict[Method, list[np.ndarray]]:
    """Split by split, so that only one's terms and groups are held at a time."""
    lists: dict[Method, list[np.ndarray]] = {method: [] for method in compared}
    jobs = [(split, method) for split in splits for method in compared]
    for done, (split, method) in enumerate(jobs):
        part = portion(
            progress, done / len(jobs), (done + 1) / len(jobs), say("Scoring: {method}", method=method.label)
        )
        lists[method] += metrics.lists_of(compared[method], [split], BOOKS, part)
    return lists


def scores(lists: Sequence[np.ndarray], splits: Sequence[Split], seed: int) -> dict[str, Any]:
    """Coverage is that of one round of suggestions, on average."""
    covered = [
        len(np.unique(items[items >= 0])) / np.count_nonzero(split.train.popularity)
        for items, split in zip(lists, splits, strict=True)
    ]
    return metrics.scores(lists, splits, seed) | {"items_covered": float(np.mean(covered))}


def _told(loans: Loans, days: list[np.datetime64]) -> Message:
    if days:
        return together(map(str, days), ", ")
    if loans.is_dated:
        return say("No test at a cut-off date is possible: no reader borrowed both before and after a late date.")
    return say("No test at a cut-off date is possible: these loans have no dates.")


def methods(loans: Loans, settings: CommunitySettings) -> metrics.Methods:
    """The methods that are compared. Each knows only its training loans, and the books in those."""
    terms_in = lru_cache(1)(loans.terms_in)
    kinship = lru_cache(1)(
        lambda train: kinship_in(loans, loans.books[train.popularity > 0].reindex(loans.books.index))
    )
    found: dict[Histories, np.ndarray] = {}

    def groups(train: Histories, progress: Progress) -> np.ndarray:
        if train not in found:
            found[train] = groups_in(train, terms_in(train), settings, progress)
        return found[train]

    def blended(train: Histories, groups: np.ndarray | None, progress: Progress) -> Signal:
        blend = fit_blend(
            recipe(train, terms_in(train), kinship(train).sequels, groups), train, portion(progress, 0, 0.6)
        )

        def rank(queries: Histories, k: int) -> Lists:
            """Books are shared out among all readers, not only among those who are scored."""
            items, scores = best_books(blend, train, kinship(train), k, portion(progress, 0.6, 1))
            rows = train.users.get_indexer(queries.users)
            return Lists(items[rows], scores[rows])

        return rank

    return {
        metrics.POPULAR: lambda train, _: most_popular(train),
        Method("community", say("Community favourites")): lambda train, progress: community_favourites(
            train, groups(train, progress)
        ),
        USER_KNN: lambda train, _: user_neighbours(train),
        Method("rp3beta", say("RP3beta")): lambda train, _: Linked(Histories.matrix, rp3beta(train, 200)),
        Method("without-communities", say("Default without communities")): lambda train, progress: blended(
            train, None, progress
        ),
        metrics.DEFAULT: lambda train, progress: blended(train, groups(train, portion(progress, 0, 0)), progress),
    }


def at_cut_off(comparison: pd.DataFrame) -> pd.DataFrame | None:
    """The scores at the cut-off dates, under the usual names of the columns; None if there are none."""
    leading = comparison.filter(like=CUT_OFF).rename(columns=lambda name: name.removeprefix(CUT_OFF))
    return None if leading.empty else comparison[["method", "id"]].join(leading)


def verdict(scored: pd.DataFrame) -> list[Message]:
    """How one test came out, in a librarian's words."""
    default, usual, popular = (
        scored.set_index("id").loc[method.id] for method in (metrics.DEFAULT, USER_KNN, metrics.POPULAR)
    )
    answer = say(
        "Of every 1,000 books suggested, readers went on to borrow {default:.0f} unprompted, against {usual:.0f} with "
        "the usual method (user-kNN) and {popular:.0f} with the most popular books.",
        default=1000 * default["precision"],
        usual=1000 * usual["precision"],
        popular=1000 * popular["precision"],
    )
    if default["precision_low"] <= usual["precision_high"] and usual["precision_low"] <= default["precision_high"]:
        return [answer, say("The margins of the first two overlap, so the gap between them is uncertain.")]
    return [answer]
