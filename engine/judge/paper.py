"""The paper's method: periods as baskets, association rules, and the recommendation degree RD."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.errors import InputError
from engine.judge.submissions import Log, solves_of
from engine.ranking.histories import Histories, Runs
from engine.ranking.tables import LIST_LENGTH, as_text, list_table
from engine.ranking.top import Lists, themselves, top_products
from engine.rules import Rules, association_rules, mine
from engine.rules.firing import fire, place
from engine.settings import Settings, setting

PAPER_SUPPORTS = (0.015, 0.02, 0.025, 0.03, 0.035)
PAPER_CONFIDENCES = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75)
_SUGGESTED_CONFIDENCES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
_A_MONDAY = np.datetime64("2001-01-01")

Period: TypeAlias = int | str | pd.Timedelta | None
"""A number of solves, a span of calendar time such as "7D", or None for no cut."""


@dataclass(frozen=True)
class RuleSettings(Settings):
    min_support: float = setting(
        0.025,
        "minSupp",
        "The least share of periods in which a rule's problems occur together.",
        low=1e-9,
        high=1.0,
    )
    min_confidence: float = setting(
        0.3,
        "minConf",
        "The least share of periods with the left side that also hold the right.",
        low=0.0,
        high=1.0,
    )
    period: Period = 10
    max_antecedent: int | None = setting(
        2,
        "Most problems on the left",
        "Without a cap, shared homework can make millions of rules. Empty means no cap.",
        low=1,
        high=1_000,
        optional=True,
    )
    recent: int | None = setting(
        None,
        "Fire from the last solves only",
        "A rule's left side must be among this many latest solves. Empty means the whole history.",
        low=1,
        high=100_000,
        optional=True,
    )
    support_weight: float = setting(
        0.5, "Weight of support in RD (ω1)", "RD = ω1 × support + (1 − ω1) × confidence.", low=0.0, high=1.0
    )


def baskets(solves: Histories, period: Period) -> Runs:
    """Cut each history into periods."""
    steps = np.arange(len(solves.events)) - solves.starts[solves.owners]
    opens = steps == 0
    if isinstance(period, int | np.integer) and period >= 1:
        opens = steps % period == 0
    elif period is not None:
        span = _span(period)
        if solves.times.dtype.kind != "M":
            raise InputError("Periods of calendar time need dates, and this log has none. Use a number of solves.")
        spans = (solves.times - _A_MONDAY).astype("timedelta64[s]").view(np.int64) // span
        opens[1:] |= spans[1:] != spans[:-1]
    return Runs(np.append(np.flatnonzero(opens), len(opens)), solves.events)


def _span(period: Period) -> int:
    try:
        seconds = int(pd.Timedelta(period).total_seconds())
    except ValueError:
        seconds = 0
    if seconds < 1:
        raise InputError(f"period must be a number of solves, a span such as '7D', or None; not {period!r}.")
    return seconds


def ranked_rules(solves: Histories, settings: RuleSettings) -> Rules:
    max_length = settings.max_antecedent and settings.max_antecedent + 1
    itemsets = mine(baskets(solves, settings.period), len(solves.items), settings.min_support, max_length)
    return association_rules(itemsets, settings.min_confidence).ranked(settings.support_weight)


def fired_rules(found: Rules, queries: Histories, settings: RuleSettings, k: int) -> tuple[np.ndarray, Lists]:
    """Each user's best `k` rules, and the problems that they recommend."""
    corner = np.array([settings.min_support]), np.array([settings.min_confidence])
    grid = place(found, len(queries.items), *corner)
    picks = fire(grid, queries.runs, settings.recent or len(queries.items), k)[:, 0, 0]
    problems, degrees = np.append(found.consequent, -1), np.append(found.degree(settings.support_weight), 0)
    return picks, Lists(problems[picks].astype(np.int32), degrees[picks])


def rules(log: Log, **settings: Any) -> pd.DataFrame:
    """The rules, highest RD first. `left` is a tuple of problems. The settings are those of `RuleSettings`."""
    solves, chosen = solves_of(log), RuleSettings(**settings)
    found = _some_rules(solves, chosen)
    return pd.DataFrame(
        {
            "left": _left_sides(found, found.left, solves.items),
            "right": solves.items[found.consequent],
            "count": found.count,
            "left_count": found.left_count,
            "support": found.support,
            "confidence": found.confidence,
            "lift": found.lift,
            "rd": found.degree(chosen.support_weight),
        }
    )


def recommend_by_rules(log: Log, k: int = LIST_LENGTH.default, **settings: Any) -> pd.DataFrame:
    """The paper's recommendations. A student for whom no rule fires gets none."""
    LIST_LENGTH.check("k", k)
    solves, chosen = solves_of(log), RuleSettings(**settings)
    found = _some_rules(solves, chosen)
    picks, lists = fired_rules(found, solves, chosen, k)
    picks = picks[picks >= 0]
    lefts = pd.Series(map(" and ".join, _left_sides(found, found.left[picks], solves.items)), dtype="str")
    counts = as_text(found.count[picks]) + " of the " + as_text(found.left_count[picks])
    reasons = counts + " periods with " + lefts + " also held this"
    return list_table(solves, lists, "user", "problem").assign(reason=reasons)


def _left_sides(found: Rules, nodes: np.ndarray, problems: pd.Index) -> list[tuple[str, ...]]:
    distinct, which = np.unique(nodes, return_inverse=True)
    names = problems.tolist()
    members = np.sort(found.itemsets.members(distinct), axis=1).tolist()
    sides = [tuple(names[item] for item in row if item >= 0) for row in members]
    return [sides[each] for each in which.tolist()]


def _some_rules(solves: Histories, settings: RuleSettings) -> Rules:
    if len(found := ranked_rules(solves, settings)):
        return found
    supports, confidences = _pair_strengths(solves, settings.period)
    leaves_none = f"minSupp {settings.min_support:g} and minConf {settings.min_confidence:g} leave no rule."
    if not len(supports):
        raise InputError(f"{leaves_none} No period holds two problems, so use a longer period.")
    support, confidence = _rounded_down(supports[:200].min()), _rounded_down(np.median(confidences[:200]))
    raise InputError(f"{leaves_none} Try minSupp {support:g} and minConf {confidence:g}.")


def suggest_grid(log: Log, period: Period = RuleSettings.period) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Supports that range from many rules to few on this log, and confidences to go with them."""
    solves = solves_of(log)
    supports, _ = _pair_strengths(solves, period)
    if not len(supports):
        return PAPER_SUPPORTS, PAPER_CONFIDENCES
    repeated = supports[supports > 1.5 * supports[-1]]
    lowest = (repeated if len(repeated) else supports)[:20_000][-1]
    basket_count = len(baskets(solves, period).starts) - 1
    if len(solves.events) > 25 * basket_count and len(solves.items) > 200:
        # In long periods nearly any three common problems go together, and 200 of them fill the budget.
        lowest = max(lowest, min(1.1 * np.sort(solves.popularity)[-200] / basket_count, 1))
    steps = np.geomspace(lowest, max(supports[:100][-1], min(2 * lowest, 1)), 7)
    return tuple(sorted(set(map(_rounded_down, steps)))), _SUGGESTED_CONFIDENCES


def _pair_strengths(solves: Histories, period: Period) -> tuple[np.ndarray, np.ndarray]:
    """The support and confidence of each problem's commonest partners, highest support first."""
    starts, events = baskets(solves, period)
    width = len(solves.items)
    matrix = csr_array((np.ones(len(events), np.float32), events, starts), shape=(len(starts) - 1, width))
    counts = top_products(csr_array(matrix.T), matrix, 20, themselves(np.arange(width))).scores.astype(float)
    problems, _ = np.nonzero(counts)
    counts = counts[counts > 0]
    order = np.argsort(-counts, kind="stable")
    return counts[order] / matrix.shape[0], (counts / solves.popularity[problems])[order]


def _rounded_down(share: float) -> float:
    """To two significant digits."""
    places = 1 - int(np.floor(np.log10(share)))
    return round(float(np.floor(share * 10**places)) / 10**places, places)
