"""Sharing items out, so that everybody is not sent to the same few."""

import numpy as np

from engine.compiled import compiled
from engine.ranking.top import Lists, empty_lists


def spread(long_lists: Lists, k: int, strength: float) -> Lists:
    """Users take turns to pick from their long lists. A score is divided by (1 + times picked)^strength."""
    lists = empty_lists(len(long_lists.items), k)
    _take_turns(long_lists.items, long_lists.scores.astype(np.float64), strength, lists)
    return lists


@compiled
def _take_turns(items: np.ndarray, scores: np.ndarray, strength: float, lists: Lists) -> None:
    picked = np.zeros(items.max() + 2)
    discounts = np.ones(len(picked))
    for rank in range(lists.items.shape[1]):
        for user in range(len(items)):
            best, most = -1, 0.0
            for place in range(items.shape[1]):
                score = scores[user, place] * discounts[items[user, place]]
                if score > most:
                    best, most = place, score
            if best >= 0:
                item = items[user, best]
                lists.items[user, rank], lists.scores[user, rank], scores[user, best] = item, most, 0
                picked[item] += 1
                discounts[item] = (1 + picked[item]) ** -strength
