"""The signals that nominate a student's next problems."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from engine.judge.background import Problems
from engine.ranking.histories import Histories
from engine.ranking.sequences import NO_WEIGHTS, count_pairs, followers, nearby_items
from engine.ranking.signals import (
    Linked,
    Signal,
    favourites,
    most_popular,
    neighbours,
    one_hot,
    row_shares,
    same_for_all,
    scaled,
    unit_rows,
)
from engine.ranking.top import strongest

_GAPS = 1 / np.arange(1, 16)
_LINKS = 100
_AHEAD, _BEHIND = {1: 1, 2: 0.5, 3: 0.25, 4: 0.1}, {-1: 1, -2: 0.5, -3: 0.25}


def _recent(decay: float, most: int) -> partial[csr_array]:
    return partial(Histories.recent, decay=decay, most=most)


def sequential_rules(train: Histories, reach: int = len(_GAPS), decay: float = 0.5) -> Linked:
    """X then Y within `reach` solves, weighted 1/gap, with each X's weights summing to 1."""
    return Linked(_recent(decay, 8), row_shares(nearby_items(train, 1 / np.arange(1, reach + 1), NO_WEIGHTS, _LINKS)))


def first_steps(train: Histories) -> np.ndarray:
    """Each problem's share of what students solve first. It is all there is to go on for somebody with no solve."""
    weights = 1 / (train.lengths[train.owners] - train.ages) ** 2
    return np.bincount(train.events, weights / weights.sum(), len(train.items))


def how_long_ago(moments: np.ndarray, train: Histories) -> np.ndarray:
    """As a share of the log, so that it means the same with dates and without, and a holiday takes no time."""
    end = train.moments.max(initial=0)
    return np.maximum(end - moments, 0) / (end + 1)


def fading(train: Histories, half_life: float) -> np.ndarray:
    """A weight for each solve, which halves as that share of the log goes by."""
    return np.exp2(-how_long_ago(train.moments, train) / half_life)


def lasting_signals(problems: Problems, train: Histories) -> Iterator[tuple[str, Signal]]:
    """What follows from a student's own solves, whenever the question is asked."""
    counts = nearby_items(train, _GAPS, NO_WEIGHTS, _LINKS)
    ahead, solved = row_shares(counts), train.matrix()
    yield "sequence", Linked(_recent(0.5, 8), ahead)
    yield "very-next", Linked(_recent(0.2, 2), row_shares(nearby_items(train, _GAPS[:4] ** 1.3, NO_WEIGHTS, 50)))
    yield "soon-after", Linked(_recent(0.75, 10), row_shares(nearby_items(train, np.ones(10), NO_WEIGHTS, _LINKS)))
    yield "surprising", Linked(_recent(0.5, 8), row_shares(scaled(counts, columns=(train.popularity + 5.0) ** -0.7)))
    yield "eligible", Linked(_recent(0.92, 30), _among_those_who_could(train, counts))
    yield "skipped", Linked(_recent(0.6, 8), row_shares(strongest(csr_array(counts.T), _LINKS)))
    yield "followers", partial(followers, train)
    yield "neighbours", neighbours(_recent(0.9, 20), unit_rows(solved), train.recent(1, 300), 50)
    order = problems.numbering[train.popularity[problems.numbering] > 0]
    yield "next-id", Linked(_recent(0.4, 5), _steps_along(order, _AHEAD, len(train.items)))
    yield "previous-id", Linked(_recent(0.4, 5), _steps_along(order, _BEHIND, len(train.items)))
    yield "moment", _contemporaries(train, 500)
    yield "latest", same_for_all(np.bincount(train.events, 0.6 ** np.minimum(train.ages, 50), len(train.items)))
    yield "popular", most_popular(train)
    if (problems.grades >= 0).any():
        yield from _by_rating(problems.grades, order, train)


def present_signals(stumbles: Histories, train: Histories) -> Iterator[tuple[str, Signal]]:
    """What is going on at the end of the log."""
    yield "just-now", same_for_all(np.bincount(train.events, fading(train, 0.003), len(train.items)))
    yield "lately", same_for_all(_uptake(train, 0.02))
    yield "this-season", same_for_all(_uptake(train, 0.3))
    tried = stumbles.matrix(1 / (how_long_ago(stumbles.moments, train) + 0.02))
    yield "unfinished", Linked(lambda queries: one_hot(train.users.get_indexer(queries.users), len(train.users)), tried)


def _among_those_who_could(train: Histories, counts: csr_array) -> csr_array:
    """Divide X then Y by the students who solved X and had not yet solved Y."""
    links = counts.tocoo()
    could = train.popularity[links.row] - count_pairs(train, links.row, links.col, reach=150).earlier
    return csr_array((links.data / (could + 3), (links.row, links.col)), shape=counts.shape, dtype=np.float32)


def _steps_along(order: np.ndarray, steps: dict[int, float], width: int) -> csr_array:
    """Links to the problems that come so many steps on in an order."""
    links = csr_array((width, width), dtype=np.float32)
    for step, weight in steps.items():
        places = np.arange(max(0, -step), len(order) - max(0, step))
        weights = np.full(len(places), weight, np.float32)
        links += csr_array((weights, (order[places], order[places + step])), links.shape)
    return links


def _contemporaries(train: Histories, periods: int) -> Linked:
    """What was being solved around the time of a student's last solve."""
    span = train.moments.max(initial=0) // periods + 1
    groups = train.moments // span
    signal = favourites(train, groups, lambda queries: queries.last_moments // span)
    following = np.minimum(np.arange(signal.links.shape[0]) + 1, signal.links.shape[0] - 1)
    return Linked(signal.profile, signal.links + signal.links[following])


def _by_rating(grades: np.ndarray, order: np.ndarray, train: Histories) -> Iterator[tuple[str, Signal]]:
    """Many students work through the problems of one rating: the most solved first, or down the list."""
    members = one_hot(grades, grades.max() + 1)
    best = row_shares(strongest(scaled(csr_array(members.T), columns=_uptake(train, 0.1)), 400))
    yield "at-rating", Linked(lambda queries: queries.recent(0.8, 15) @ members, best)
    rated = order[grades[order] >= 0]
    ladder = rated[np.argsort(grades[rated], kind="stable")]
    yield "ladder", Linked(_recent(0.5, 5), _steps_along(ladder, _AHEAD | _BEHIND, len(grades)))


def _uptake(train: Histories, half_life: float) -> np.ndarray:
    """Each problem's share of the recent solves that could have been of it.

    Those are the solves since its first, by students who did not yet have it. So neither a new problem nor one that
    nearly everybody has done looks unpopular.
    """
    weights, width = fading(train, half_life), len(train.items)
    running = np.cumsum(weights)
    afterwards = running[train.starts[1:] - 1][train.owners] - running
    since = np.cumsum(np.bincount(train.moments, weights)[::-1])[::-1][train.debuts]
    could = np.maximum(since - np.bincount(train.events, afterwards, width), 0)
    return np.bincount(train.events, weights, width) / (could + 0.02 * running[-1])
