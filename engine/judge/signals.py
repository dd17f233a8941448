"""The evidence on which problem comes next, and how it is blended."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from engine.ranking.blend import Recipe
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split, hide_last
from engine.ranking.sequences import NO_WEIGHTS, count_pairs, followers, nearby_items
from engine.ranking.signals import (
    Linked,
    Signal,
    favourites,
    most_popular,
    neighbours,
    row_shares,
    same_for_all,
    scaled,
    unit_rows,
)

_GAPS = 1 / np.arange(1, 16)
_LINKS = 100


def _recent(decay: float, most: int) -> partial[csr_array]:
    return partial(Histories.recent, decay=decay, most=most)


def sequential_rules(train: Histories) -> Linked:
    """X then Y within 15 solves, weighted 1/gap, with each X's weights summing to 1."""
    return Linked(_recent(0.5, 8), row_shares(nearby_items(train, _GAPS, NO_WEIGHTS, _LINKS)))


def _among_those_who_could(train: Histories, counts: csr_array) -> csr_array:
    """Divide X then Y by the students who solved X and had not yet solved Y."""
    links = counts.tocoo()
    could = train.popularity[links.row] - count_pairs(train, links.row, links.col, reach=150).earlier
    return csr_array((links.data / (could + 3), (links.row, links.col)), shape=counts.shape, dtype=np.float32)


def _numbering(train: Histories, steps: dict[int, float]) -> csr_array:
    """Links to the problems whose ids come so many steps on, with numbers in ids compared as numbers."""
    solved = np.flatnonzero(train.popularity)
    padded = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), name) for name in train.items[solved].tolist()]
    order = solved[sorted(range(len(padded)), key=padded.__getitem__)]
    links = csr_array((len(train.items),) * 2, dtype=np.float32)
    for step, weight in steps.items():
        places = np.arange(max(0, -step), len(order) - max(0, step))
        links += csr_array(
            (np.full(len(places), weight, np.float32), (order[places], order[places + step])), links.shape
        )
    return links


def _contemporaries(train: Histories, periods: int) -> Linked:
    """What was being solved around the time of a student's last solve."""
    span = train.moments.max(initial=0) // periods + 1
    groups = train.moments // span
    signal = favourites(train, groups, lambda queries: queries.last_moments // span)
    following = np.minimum(np.arange(signal.links.shape[0]) + 1, signal.links.shape[0] - 1)
    return Linked(signal.profile, signal.links + signal.links[following])


def first_steps(train: Histories) -> Signal:
    """What students solve first. It is all there is to go on for somebody with no solve."""
    steps = train.lengths[train.owners] - train.ages
    return same_for_all(np.bincount(train.events, 1 / steps**2, len(train.items)))


def _signals(train: Histories) -> Iterator[tuple[str, Signal]]:
    counts = nearby_items(train, _GAPS, NO_WEIGHTS, _LINKS)
    ahead, solved = row_shares(counts), train.matrix()
    yield "sequence", Linked(_recent(0.5, 8), ahead)
    yield "last-solve", Linked(_recent(1, 1), ahead)
    yield "very-next", Linked(_recent(0.2, 2), row_shares(nearby_items(train, _GAPS[:4] ** 1.3, NO_WEIGHTS, 50)))
    yield "soon-after", Linked(_recent(0.75, 10), row_shares(nearby_items(train, np.ones(10), NO_WEIGHTS, _LINKS)))
    yield "surprising", Linked(_recent(0.5, 8), row_shares(scaled(counts, columns=(train.popularity + 5.0) ** -0.7)))
    yield "eligible", Linked(_recent(0.92, 30), _among_those_who_could(train, counts))
    yield "skipped", Linked(_recent(0.6, 8), row_shares(nearby_items(train, NO_WEIGHTS, _GAPS, _LINKS)))
    yield "followers", partial(followers, train)
    yield "neighbours", neighbours(_recent(0.9, 20), unit_rows(solved), train.recent(1, 300), 50)
    yield "next-id", Linked(_recent(0.4, 5), _numbering(train, {1: 1, 2: 0.5, 3: 0.25, 4: 0.1}))
    yield "previous-id", Linked(_recent(0.4, 5), _numbering(train, {-1: 1, -2: 0.5, -3: 0.25}))
    yield "trend", _contemporaries(train, 100)
    yield "moment", _contemporaries(train, 2_000)
    yield "latest", same_for_all(np.bincount(train.events, 0.6 ** np.minimum(train.ages, 50), len(train.items)))
    yield "popular", most_popular(train)


def _hold_outs(train: Histories) -> list[Split]:
    """The last three solves and the three before them; fewer where histories are short."""
    first = hide_last(train, np.minimum(3, train.lengths // 2))
    return [first, hide_last(first.train, np.minimum(3, first.train.lengths // 2))]


RECIPE = Recipe(_signals, {"sequence": 6, "followers": 2, "next-id": 0.5, "popular": 1}, _hold_outs, 50, 6)
