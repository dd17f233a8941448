"""The paper's minSupp × minConf grid: suggesting one, scoring every cell, and choosing a cell on validation."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from engine import limits
from engine.errors import InputError, blamed_on
from engine.judge.paper import Period, RuleSettings, baskets, pair_strengths, ranked_rules, rounded_down
from engine.judge.protocol import HIDDEN, LAST_3, Protocol
from engine.judge.submissions import Log, solves_of
from engine.progress import Progress, portion, silent, tracked
from engine.ranking import metrics
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split
from engine.rules.firing import fire, place
from engine.wording import say

PAPER_SUPPORTS = (0.015, 0.02, 0.025, 0.03, 0.035)
PAPER_CONFIDENCES = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75)
_SUGGESTED_CONFIDENCES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
_SUPPORT_WEIGHTS = (0.0, 0.25, 0.5, 0.75, 0.9, 0.97, 1.0)
_CELLS_A_BLOCK = 500_000


class Grid(NamedTuple):
    supports: tuple[float, ...]
    confidences: tuple[float, ...]


Axes: TypeAlias = tuple[Iterable[float] | None, Iterable[float] | None] | None
"""Supports and confidences. What is None is suggested from the data."""


def suggest_grid(log: Log, period: Period = RuleSettings.period, *, protocol: Protocol = LAST_3) -> Grid:
    """Supports that range from many rules to few, and confidences to go with them. Hidden solves play no part."""
    solves = protocol.never_hidden(solves_of(log))
    supports, _ = pair_strengths(solves, period)
    if not len(supports):
        return Grid(PAPER_SUPPORTS, PAPER_CONFIDENCES)
    repeated = supports[supports > 1.5 * supports[-1]]
    lowest = (repeated if len(repeated) else supports)[:20_000][-1]
    basket_count = len(baskets(solves, period).starts) - 1
    if len(solves.events) > 25 * basket_count and np.count_nonzero(solves.popularity) > 200:
        # In long periods nearly any three common problems go together, and 200 of them fill the budget.
        lowest = max(lowest, min(1.1 * np.sort(solves.popularity)[-200] / basket_count, 1))
    steps = np.geomspace(lowest, max(supports[:100][-1], min(2 * lowest, 1)), 7)
    return Grid(tuple(sorted(set(map(rounded_down, steps)))), _SUGGESTED_CONFIDENCES)


def grid_of(axes: Axes, solves: Histories, period: Period, protocol: Protocol) -> Grid:
    """Both axes, checked and ascending."""
    supports, confidences = checked(axes)
    supports = supports or suggest_grid(solves, period, protocol=protocol).supports
    grid = Grid(supports, confidences or _SUGGESTED_CONFIDENCES)
    with blamed_on("grid"):
        limits.GRID_CELLS.check(len(grid.supports) * len(grid.confidences))
    return grid


def checked(axes: Axes) -> Grid:
    """The axes that are given, ascending. One that is left to be suggested is empty."""
    supports, confidences = axes or (None, None)
    with blamed_on("grid"):
        grid = Grid(_axis("min_support", supports), _axis("min_confidence", confidences))
        limits.GRID_CELLS.check(len(grid.supports) * len(grid.confidences))
    return grid


def _axis(name: str, values: Iterable[float] | None) -> tuple[float, ...]:
    if values is None:
        return ()
    axis, declared = list(values), RuleSettings.declared()[name]
    if not axis:
        raise InputError(say("The grid needs at least one value of {name}.", name=name))
    for value in axis:
        if not (isinstance(value, Real) and declared.low <= float(value) <= declared.high):
            message = say(
                "The grid cannot hold {value!r}: {label} ({name}) is a share between 0 and 1, such as 0.05 for 5%.",
                value=value,
                label=declared.label,
                name=name,
            )
            raise InputError(message)
    return tuple(sorted(set(map(float, axis))))


def sweep(
    log: Log,
    supports: Iterable[float],
    confidences: Iterable[float],
    period: Period = RuleSettings.period,
    max_antecedent: int | None = None,
    recent: int | None = None,
    *,
    support_weight: float = RuleSettings.support_weight,
    protocol: Protocol = LAST_3,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The paper's scores for every minSupp × minConf, from mining once for each split.

    `coverage` is the share of scored students who got a list, and `rules` the number of rules at the latest split.
    """
    settings = RuleSettings(period=period, max_antecedent=max_antecedent, recent=recent, support_weight=support_weight)
    solves = solves_of(log)
    grid = grid_of((supports, confidences), solves, period, protocol)
    return scored_cells(protocol.splits(solves), grid, settings, protocol, progress)


def scored_cells(
    splits: list[Split], grid: Grid, settings: RuleSettings, protocol: Protocol, progress: Progress
) -> pd.DataFrame:
    rows, columns = map(np.array, grid)
    loosest = replace(settings, min_support=rows[0], min_confidence=columns[0])
    cells = len(rows) * len(columns)
    totals, served = np.zeros((2, 3, cells)), np.zeros(cells)
    for number, split in enumerate(splits):
        part = portion(progress, number / len(splits), (number + 1) / len(splits))
        part(0, say("Mining rules"))
        found = ranked_rules(split.train, loosest)
        placed = place(found, len(split.train.items), rows, columns)
        problems = np.append(found.consequent, -1).astype(np.int32)
        for block in tracked(_blocks(len(split.scored), cells + len(found) / 100), part, say("Scoring every cell")):
            queries = split.train.take(split.scored[block])
            picks = fire(placed, queries.runs, settings.recent or len(queries.items), HIDDEN)
            lists = problems.take(picks).reshape(len(block), cells, HIDDEN)
            totals += metrics.tallies(lists, split.hidden.take(block), protocol.by_date).sum(axis=2)
            served += np.count_nonzero(lists[:, :, 0] >= 0, axis=0)
    return pd.DataFrame(
        {
            "min_support": np.repeat(rows, len(columns)),
            "min_confidence": np.tile(columns, len(rows)),
            **metrics.measures(totals),
            "coverage": served / sum(len(split.scored) for split in splits),
            "rules": placed.rule_counts().ravel(),
        }
    )


def _blocks(students: int, work_each: float) -> list[np.ndarray]:
    return np.array_split(np.arange(students), min(students, int(students * work_each / _CELLS_A_BLOCK) + 1))


def tune(
    log: Log,
    supports: Iterable[float] | None = None,
    confidences: Iterable[float] | None = None,
    *,
    period: Period = RuleSettings.period,
    max_antecedent: int | None = RuleSettings.max_antecedent,
    recent: int | None = RuleSettings.recent,
    support_weight: float = RuleSettings.support_weight,
    learn_weight: bool = False,
    protocol: Protocol = LAST_3,
    progress: Progress = silent,
) -> RuleSettings:
    """The thresholds, and on request RD's weights, that do best on validation. Hidden solves play no part."""
    settings = RuleSettings(period=period, max_antecedent=max_antecedent, recent=recent, support_weight=support_weight)
    return tuned(solves_of(log), settings, (supports, confidences), protocol, learn_weight, progress)


def can_tune(solves: Histories, protocol: Protocol) -> bool:
    try:
        protocol.validation(protocol.splits(solves))
    except InputError:
        return False
    return True


def tuned(
    solves: Histories, start: RuleSettings, axes: Axes, protocol: Protocol, learn_weight: bool, progress: Progress
) -> RuleSettings:
    """One choice serves every cut-off, so it is made before the earliest. Ties keep the weight of `start`."""
    validation = protocol.validation(protocol.splits(solves))
    grid = grid_of(axes, solves, start.period, protocol)
    weights = dict.fromkeys([start.support_weight, *(_SUPPORT_WEIGHTS if learn_weight else ())])
    f1_of = {}
    for number, weight in enumerate(weights):
        doing = say("Choosing thresholds on validation")
        part = portion(progress, number / len(weights), (number + 1) / len(weights), doing)
        settings = replace(start, support_weight=weight)
        cells = scored_cells(validation, grid, settings, protocol, part)
        support, confidence, f1 = cells.loc[cells["f1"].idxmax(), ["min_support", "min_confidence", "f1"]].tolist()
        f1_of[replace(settings, min_support=float(support), min_confidence=float(confidence))] = f1
    return max(f1_of, key=f1_of.__getitem__)
