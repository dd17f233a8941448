"""Hiding events from training, so that a method can be scored on them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.ranking.histories import Histories


class Split(NamedTuple):
    """`hidden` holds the events to predict, for the users in `scored` only."""

    train: Histories
    scored: np.ndarray
    hidden: Histories


def hide_last(histories: Histories, counts: np.ndarray) -> Split:
    """Hide so many of each user's latest events. Users with a count of 0 only train."""
    hidden = histories.ages < counts[histories.owners]
    scored = np.flatnonzero(counts)
    return Split(histories.where(~hidden), scored, histories.where(hidden).take(scored))


def hide_after(histories: Histories, share: float, next_events: int) -> Split:
    """Train on the log's first `share`; predict the next events of users who are active on both sides."""
    place = int(share * (len(histories.moments) - 1))
    last = np.argpartition(histories.moments, place)[place]
    # Events at the very time of the cut-off stay together.
    earlier = (histories.moments <= histories.moments[last]) | (histories.times == histories.times[last])
    train, later = histories.where(earlier), histories.where(~earlier)
    scored = np.flatnonzero((train.lengths > 0) & (later.lengths > 0))
    later = later.take(scored)
    return Split(train, scored, later.where(later.lengths[later.owners] - later.ages <= next_events))


def distinct(splits: Iterable[Split]) -> list[Split]:
    """Where many events share a date, several cut-offs fall on it."""
    return list({len(split.train.events): split for split in splits}.values())
