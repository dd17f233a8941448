"""What comes before and after an event in users' histories."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.compiled import compiled
from engine.ranking.histories import Histories, Runs, starts_of
from engine.ranking.top import Lists, Sparse, add_vote, empty_lists, keep_best, no_runs, sparse

NO_WEIGHTS = np.zeros(0)


class Log(NamedTuple):
    """Histories for compiled loops."""

    starts: np.ndarray
    events: np.ndarray
    owners: np.ndarray
    moments: np.ndarray
    item_count: int


def _log(histories: Histories) -> Log:
    return Log(histories.starts, histories.events, histories.owners, histories.moments, len(histories.items))


def nearby_items(histories: Histories, after: np.ndarray, before: np.ndarray, k: int) -> csr_array:
    """Items by items: the `k` that most often stand near each, with a weight for each gap."""
    starts, positions = histories.occurrences
    anchors = Sparse(starts, positions, np.ones(len(positions), np.float32))
    lists = empty_lists(len(histories.items), k)
    _vote_around(_log(histories), anchors, after, before, no_runs(len(histories.items)), lists)
    return lists.to_matrix(len(histories.items))


def followers(train: Histories, queries: Histories, k: int) -> Lists:
    """What users did next when they stood where each query user stands now."""
    moments = empty_lists(len(queries.users), 60)
    _find_like_moments(_log(train), train.occurrences, _log(queries), moments)
    lists = empty_lists(len(queries.users), k)
    anchors = sparse(moments.to_matrix(len(train.events)))
    _vote_around(_log(train), anchors, 0.7 ** np.arange(8), NO_WEIGHTS, queries.runs, lists)
    return lists


@compiled
def _vote_around(
    log: Log, anchors: Sparse, after: np.ndarray, before: np.ndarray, excluded: Runs, lists: Lists
) -> None:
    """Each anchor is an event, and votes for the items around it. Excluded items do not widen a gap."""
    totals = np.zeros(log.item_count)
    touched = np.empty(log.item_count + 1, np.int32)
    excluded_in = np.full(log.item_count, -1)
    for row in range(len(anchors.starts) - 1):
        for entry in range(excluded.starts[row], excluded.starts[row + 1]):
            excluded_in[excluded.values[entry]] = row
        count = 0
        for entry in range(anchors.starts[row], anchors.starts[row + 1]):
            anchor = anchors.columns[entry]
            owner = log.owners[anchor]
            for step, end, weights in (
                (1, log.starts[owner + 1], after),
                (-1, log.starts[owner] - 1, before),
            ):
                position, gap = anchor + step, 0
                while position != end and gap < len(weights):
                    item = log.events[position]
                    if excluded_in[item] != row:
                        count = add_vote(totals, touched, count, item, anchors.weights[entry] * weights[gap])
                        gap += 1
                    position += step
        keep_best(totals, touched[:count], lists.items[row], lists.scores[row])


_RUN, _ANCHORS, _PEERS = 10, 3, 120


@compiled
def _find_like_moments(log: Log, occurrences: Runs, queries: Log, moments: Lists) -> None:
    """Find events whose run-up resembles each query's last `_RUN` items.

    Candidates are the events of its last `_ANCHORS` items, the `_PEERS` nearest in time for each.
    """
    recency = np.zeros(log.item_count)
    fading = 0.8 ** np.arange(_RUN)
    totals = np.zeros(len(log.events))
    touched = np.empty(_ANCHORS * _PEERS + 1, np.int32)
    for row in range(len(queries.starts) - 1):
        last = queries.starts[row + 1] - 1
        length = min(_RUN, last + 1 - queries.starts[row])
        for age in range(length):
            recency[queries.events[last - age]] = fading[age]
        count = 0
        for age in range(min(_ANCHORS, length)):
            item = queries.events[last - age]
            positions = occurrences.values[occurrences.starts[item] : occurrences.starts[item + 1]]
            for anchor in _nearest_in_time(log.moments, positions, queries.moments[last - age]):
                owner = log.owners[anchor]
                if anchor + 1 < log.starts[owner + 1]:
                    likeness = 0.0
                    for gap in range(min(_RUN, anchor + 1 - log.starts[owner])):
                        likeness += recency[log.events[anchor - gap]] * fading[gap]
                    count = add_vote(totals, touched, count, anchor, likeness * likeness * likeness)
        keep_best(totals, touched[:count], moments.items[row], moments.scores[row])
        for age in range(length):
            recency[queries.events[last - age]] = 0


@compiled
def _nearest_in_time(moments: np.ndarray, positions: np.ndarray, moment: int) -> np.ndarray:
    low, high = 0, len(positions)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if moments[positions[middle]] < moment else (low, middle)
    first = max(0, min(low - _PEERS // 2, len(positions) - _PEERS))
    return positions[first : first + _PEERS]


class PairCounts(NamedTuple):
    """Of the users who met both items of a pair, how many met the second later, and how many earlier."""

    later: np.ndarray
    earlier: np.ndarray


def count_pairs(histories: Histories, first: np.ndarray, second: np.ndarray, reach: int | None = None) -> PairCounts:
    """Count pairs at any distance in a history, or within `reach` events."""
    order = np.argsort(first, kind="stable")
    wanted = Runs(starts_of(np.bincount(first, minlength=len(histories.items))), second[order].astype(np.int32))
    counts = np.empty((2, len(first)), np.int64)
    counts[:, order] = _count_pairs(_log(histories), histories.occurrences, wanted, reach or len(histories.items))
    return PairCounts(*counts)


@compiled
def _count_pairs(log: Log, occurrences: Runs, wanted: Runs, reach: int) -> np.ndarray:
    counts = np.zeros((2, len(wanted.values)), np.int64)
    # Running totals are never cleared: a pair's count is how far its total moves during one item.
    totals = np.zeros((2, log.item_count), np.int64)
    later, earlier = totals[0], totals[1]
    for item in range(log.item_count):
        pairs = range(wanted.starts[item], wanted.starts[item + 1])
        if not len(pairs):
            continue
        for pair in pairs:
            counts[0, pair], counts[1, pair] = -later[wanted.values[pair]], -earlier[wanted.values[pair]]
        for anchor in occurrences.values[occurrences.starts[item] : occurrences.starts[item + 1]]:
            owner = log.owners[anchor]
            for other in log.events[anchor + 1 : min(log.starts[owner + 1], anchor + 1 + reach)]:
                later[other] += 1
            for other in log.events[max(log.starts[owner], anchor - reach) : anchor]:
                earlier[other] += 1
        for pair in pairs:
            counts[0, pair] += later[wanted.values[pair]]
            counts[1, pair] += earlier[wanted.values[pair]]
    return counts
