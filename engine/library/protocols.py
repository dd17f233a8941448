"""Which loans are hidden, to score suggestions and to fit them."""

import numpy as np

from engine.ranking.histories import Histories
from engine.ranking.holdout import Split, hide_after, hide_last

LEAST_SCORED = 5
CUT_OFF_SHARES = (0.7, 0.8, 0.9)
# One hold-out of a log this long has examples enough.
_PLENTY = 100_000


def last_fifth(histories: Histories, least: int = LEAST_SCORED) -> Split:
    return hide_last(histories, np.where(histories.lengths >= least, np.maximum(histories.lengths // 5, 1), 0))


def cut_offs(histories: Histories, shares: tuple[float, ...] = CUT_OFF_SHARES) -> dict[np.datetime64, Split]:
    """By the last day that is known: the one by which each share of the dated loans was made.

    All later loans are hidden, and readers with loans on both sides are scored. A loan with no date is known.
    """
    if histories.times.dtype.kind != "M":
        return {}
    days = histories.times.astype("datetime64[D]")
    dated = np.sort(days[~np.isnat(days)])
    splits = {}
    for day in np.unique([dated[int(share * (len(dated) - 1))] for share in shares if len(dated)]):
        train, later = histories.where(~(days > day)), histories.where(days > day)
        if len(scored := np.flatnonzero((train.lengths > 0) & (later.lengths > 0))):
            splits[day] = Split(train, scored, later.take(scored))
    return splits


def hold_outs(train: Histories) -> list[Split]:
    """What the blend is fitted on, inside its training loans."""
    splits = [last_fifth(train, least=2)]
    if 0 < len(train.events) < _PLENTY:
        splits += [hide_after(train, 0.8, 10)]
    return splits
