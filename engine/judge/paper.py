"""The paper's method: periods as baskets, association rules, and the recommendation degree RD."""

from dataclasses import dataclass
from typing import TypeAlias, TypeGuard

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.errors import InputError
from engine.judge.submissions import Log, solves_of
from engine.ranking.histories import Histories, Runs
from engine.ranking.tables import LIST_LENGTH, list_table, say_each
from engine.ranking.top import Lists, themselves, top_products
from engine.rules import Rules, association_rules, mine
from engine.rules.firing import fire, place
from engine.settings import Settings, setting
from engine.wording import say, together

_A_MONDAY = np.datetime64("2001-01-01")

Period: TypeAlias = int | str | pd.Timedelta | None
"""A number of solves, a span of calendar time such as "7D", or None for no cut."""


@dataclass(frozen=True)
class RuleSettings(Settings):
    min_support: float = setting(
        0.025,
        say("minSupp"),
        say("The least share of periods in which a rule's problems occur together."),
        low=1e-9,
        high=1.0,
    )
    min_confidence: float = setting(
        0.3,
        say("minConf"),
        say("The least share of periods with the left side that also hold the right."),
        low=0.0,
        high=1.0,
    )
    period: Period = 10
    max_antecedent: int | None = setting(
        2,
        say("Most problems on the left"),
        say("Without a cap, shared homework can make millions of rules. Empty means no cap."),
        low=1,
        high=1_000,
        optional=True,
    )
    recent: int | None = setting(
        None,
        say("Fire from the last solves only"),
        say("A rule's left side must be among this many latest solves. Empty means the whole history."),
        low=1,
        high=100_000,
        optional=True,
    )
    support_weight: float = setting(
        0.5, say("Weight of support in RD (ω1)"), say("RD = ω1 × support + (1 − ω1) × confidence."), low=0.0, high=1.0
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.period is None or _in_solves(self.period)):
            _span(self.period)


def baskets(solves: Histories, period: Period) -> Runs:
    """Cut each history into periods."""
    steps = np.arange(len(solves.events)) - solves.starts[solves.owners]
    opens = steps == 0
    if _in_solves(period):
        opens = steps % period == 0
    elif period is not None:
        span = _span(period)
        if solves.times.dtype.kind != "M":
            message = say("Periods of calendar time need dates, and this log has none. Use a number of solves.")
            raise InputError(message, culprit=("period",))
        spans = (solves.times - _A_MONDAY).astype("timedelta64[s]").view(np.int64) // span
        opens[1:] |= spans[1:] != spans[:-1]
    return Runs(np.append(np.flatnonzero(opens), len(opens)), solves.events)


def _in_solves(period: Period) -> TypeGuard[int]:
    return isinstance(period, int | np.integer) and int(period) >= 1


def _span(period: Period) -> int:
    try:
        seconds = int(pd.Timedelta(period).total_seconds())
    except ValueError:
        seconds = 0
    if seconds < 1:
        message = say("period must be a number of solves, a span such as '7D', or None; not {period!r}.", period=period)
        raise InputError(message, culprit=("period",))
    return seconds


def ranked_rules(solves: Histories, settings: RuleSettings) -> Rules:
    max_length = settings.max_antecedent and settings.max_antecedent + 1
    periods = baskets(solves, settings.period)
    try:
        itemsets = mine(periods, len(solves.items), settings.min_support, max_length)
    except InputError as error:
        raise InputError(together([error.message, *_fewer_itemsets(settings)])) from error
    return association_rules(itemsets, settings.min_confidence).ranked(settings.support_weight)


def _fewer_itemsets(settings: RuleSettings) -> list[str]:
    """The ways out that are left, beside a higher support."""
    ways: list[str] = [
        say("A shorter period also helps.") if settings.period else say("Cutting into periods also helps.")
    ]
    if settings.max_antecedent is None:
        ways.append(say("So does a cap on the problems on a rule's left (max_antecedent), such as 2."))
    elif settings.max_antecedent > 1:
        ways.append(say("So does lowering the cap on a rule's left from {cap}.", cap=settings.max_antecedent))
    return ways


def fired_rules(found: Rules, queries: Histories, settings: RuleSettings, k: int) -> tuple[np.ndarray, Lists]:
    """Each user's best `k` rules, and the problems that they recommend."""
    corner = np.array([settings.min_support]), np.array([settings.min_confidence])
    grid = place(found, len(queries.items), *corner)
    picks = fire(grid, queries.runs, settings.recent or len(queries.items), k)[:, 0, 0]
    problems, degrees = np.append(found.consequent, -1), np.append(found.degree(settings.support_weight), 0)
    return picks, Lists(problems[picks].astype(np.int32), degrees[picks])


def rules(
    log: Log,
    *,
    min_support: float = RuleSettings.min_support,
    min_confidence: float = RuleSettings.min_confidence,
    period: Period = RuleSettings.period,
    max_antecedent: int | None = RuleSettings.max_antecedent,
    recent: int | None = RuleSettings.recent,
    support_weight: float = RuleSettings.support_weight,
) -> pd.DataFrame:
    """The rules, highest RD first, whether or not `recent` lets them fire. `left` is a tuple of problems."""
    chosen = RuleSettings(min_support, min_confidence, period, max_antecedent, recent, support_weight)
    solves = solves_of(log)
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


def recommend_by_rules(
    log: Log,
    k: int = LIST_LENGTH.default,
    *,
    min_support: float = RuleSettings.min_support,
    min_confidence: float = RuleSettings.min_confidence,
    period: Period = RuleSettings.period,
    max_antecedent: int | None = RuleSettings.max_antecedent,
    recent: int | None = RuleSettings.recent,
    support_weight: float = RuleSettings.support_weight,
) -> pd.DataFrame:
    """The paper's recommendations. A student for whom no rule fires gets none."""
    LIST_LENGTH.check("k", k)
    chosen = RuleSettings(min_support, min_confidence, period, max_antecedent, recent, support_weight)
    solves = solves_of(log)
    found = _some_rules(solves, chosen)
    picks, lists = fired_rules(found, solves, chosen, k)
    picks = picks[picks >= 0]
    reasons = say_each(
        "{some} of the {all} periods with {left} also held this",
        some=found.count[picks],
        all=found.left_count[picks],
        left=pd.Series(map(" + ".join, _left_sides(found, found.left[picks], solves.items)), dtype="str"),
    )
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
    supports, confidences = pair_strengths(solves, settings.period)
    leaves_none = say(
        "minSupp {support:g} and minConf {confidence:g} leave no rule.",
        support=settings.min_support,
        confidence=settings.min_confidence,
    )
    if not len(supports):
        raise InputError(together([leaves_none, say("No period holds two problems, so use a longer period.")]))
    support, confidence = rounded_down(supports[:200].min()), rounded_down(np.median(confidences[:200]))
    advice = say("Try minSupp {support:g} and minConf {confidence:g}.", support=support, confidence=confidence)
    raise InputError(together([leaves_none, advice]))


def pair_strengths(solves: Histories, period: Period) -> tuple[np.ndarray, np.ndarray]:
    """The support and confidence of each problem's commonest partners, highest support first."""
    starts, events = baskets(solves, period)
    width = len(solves.items)
    matrix = csr_array((np.ones(len(events), np.float32), events, starts), shape=(len(starts) - 1, width))
    counts = top_products(csr_array(matrix.T), matrix, 20, themselves(np.arange(width))).scores.astype(float)
    problems, _ = np.nonzero(counts)
    counts = counts[counts > 0]
    order = np.argsort(-counts, kind="stable")
    return counts[order] / matrix.shape[0], (counts / solves.popularity[problems])[order]


def rounded_down(share: float) -> float:
    """To two significant digits."""
    places = 1 - int(np.floor(np.log10(share)))
    return round(float(np.floor(share * 10**places)) / 10**places, places)
