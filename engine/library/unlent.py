"""Places for books that nobody has borrowed yet. No loan speaks for them, so they would never win one."""

import numpy as np
from scipy.sparse import csr_array

from engine.library.content import Terms
from engine.library.kinship import Kinship
from engine.library.sharing import scored_only, shared_out
from engine.library.signals import by_topics, lasting, term_weights
from engine.progress import Progress
from engine.ranking.blend import in_blocks
from engine.ranking.histories import Histories
from engine.ranking.signals import Linked, inverse, scaled
from engine.ranking.top import Lists, stacked, top_of
from engine.wording import say

_FAR_BETTER = 2
_SEQUEL = 5


def with_unlent(
    lists: Lists, readers: Histories, is_unlent: np.ndarray, terms: Terms, kinship: Kinship, progress: Progress
) -> Lists:
    """The last place in ten goes to an unlent book that is like the reader's own, if there is one.

    Up to half go to those that are far more so than any lent book, and they fill whatever is empty.
    """
    k = lists.items.shape[1]
    wishes = _wishes(readers, is_unlent, terms, kinship, 3 * k, progress)
    after_lists = kinship.without_look_alikes(readers, Lists(*map(np.hstack, zip(lists, wishes, strict=True))))
    wishes = Lists(wishes.items, after_lists.scores[:, k:])

    outstanding = np.minimum((wishes.scores > _FAR_BETTER).sum(axis=1), k // 2)
    due = np.maximum(outstanding, (k + 7) // 10)  # a list of two keeps no place
    places = np.minimum(np.maximum(due, (lists.items < 0).sum(axis=1)), (wishes.scores > 0).sum(axis=1))
    shares = Lists(wishes.items, (wishes.scores * inverse(wishes.scores.sum(axis=1))[:, None]).astype(np.float32))
    picked = shared_out(shares, readers, places)

    kept = lists.scores * (np.arange(k) < (k - places)[:, None])
    least = np.where(kept > 0, kept, 1).min(axis=1, keepdims=True)  # so that scores still fall down a list
    return scored_only(Lists(np.hstack([lists.items, picked.items]), np.hstack([kept, least * picked.scores])), k)


def _wishes(
    readers: Histories, is_unlent: np.ndarray, terms: Terms, kinship: Kinship, count: int, progress: Progress
) -> Lists:
    """Each reader's likest unlent books. The likest lent one would score 1."""
    weights, size = term_weights(terms), len(is_unlent)
    unlent, lent = by_topics(weights, is_unlent), by_topics(weights, readers.popularity > 0)
    sequels = Linked(lasting, scaled(kinship.sequels, columns=is_unlent * _SEQUEL))
    parts = []
    for block in in_blocks(readers, progress, say("Looking among the books that were never lent"), 5_000):
        found = unlent(block, count)
        rival = np.maximum(lent(block, 1).scores[:, 0], found.scores[:, 0] / (2 * _FAR_BETTER))
        scores = scaled(found.to_matrix(size), rows=inverse(rival)) + sequels(block, count).to_matrix(size)
        parts.append(top_of(csr_array(scores), count))
    return stacked(parts)
