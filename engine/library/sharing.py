"""Sharing books out: a library has few copies of each, and many books that nobody would come upon."""

import numpy as np

from engine.compiled import compiled
from engine.ranking.histories import Histories
from engine.ranking.top import Lists

_CROWDING = 0.05
_BONUS = 0.0035
_REGULAR = 6


def shared_out(wishes: Lists, readers: Histories, counts: np.ndarray) -> Lists:
    """Readers take turns to pick so many of their wishes, which keep their scores and their order.

    A book is worth less each time that it is picked, and one that nobody has yet gets a bonus. The bonus is the same
    for all, so it sways the readers whose tastes are least clear, who lose least by it.
    """
    # Somebody who has borrowed once or twice will hardly come for the book.
    demand = np.minimum(readers.lengths / _REGULAR, 1) ** 2
    # The more places there are for each book, the more of them can be spared.
    places = counts.sum() / max(np.count_nonzero(readers.popularity), 1)
    is_picked = _take_turns(wishes.items, wishes.scores.astype(np.float64), demand, _BONUS * min(places, 3), counts)
    return scored_only(Lists(wishes.items, wishes.scores * is_picked), max(counts.max(), 1))


def scored_only(lists: Lists, k: int) -> Lists:
    """The first `k` of each list that have a score."""
    places = np.argsort(lists.scores == 0, axis=1, kind="stable")[:, :k]
    items, scores = (np.take_along_axis(each, places, axis=1) for each in lists)
    return Lists(np.where(scores > 0, items, -1), scores)


@compiled
def _take_turns(
    items: np.ndarray, scores: np.ndarray, demand: np.ndarray, bonus: float, counts: np.ndarray
) -> np.ndarray:
    """The bonus grows from turn to turn, so that the best books come first."""
    is_picked = np.zeros(items.shape, np.bool_)
    wanted = np.zeros(items.max() + 2)
    discounts = np.ones(len(wanted))
    turns = counts.max()
    for turn in range(1, turns + 1):
        for reader in np.flatnonzero(counts >= turn):
            best, most = -1, 0.0
            for place, book in enumerate(items[reader]):
                worth = scores[reader, place] * discounts[book] + bonus * turn / turns * max(1 - wanted[book], 0.0)
                if worth > most and scores[reader, place] > 0 and not is_picked[reader, place]:
                    best, most = place, worth
            if best >= 0:
                book = items[reader, best]
                is_picked[reader, best] = True
                wanted[book] += demand[reader]
                discounts[book] = (1 + wanted[book]) ** -_CROWDING
    return is_picked
