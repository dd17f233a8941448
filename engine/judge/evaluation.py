"""Scoring on hidden solves: the paper's method at the thresholds that validation chose, and its rivals."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from engine.errors import InputError
from engine.judge.background import Background, with_background
from engine.judge.model import fit_model
from engine.judge.paper import Period, RuleSettings, fired_rules, ranked_rules
from engine.judge.protocol import HIDDEN, LAST_3, Protocol
from engine.judge.signals import sequential_rules
from engine.judge.submissions import Log, solves_of
from engine.judge.thresholds import Axes, Grid, can_tune, grid_of, scored_cells, tuned
from engine.progress import Progress, portion, silent
from engine.ranking import metrics
from engine.ranking.histories import Histories
from engine.ranking.metrics import DEFAULT, POPULAR, Method
from engine.ranking.signals import Signal, at_random, most_popular
from engine.settings import SEED
from engine.wording import quoted, say

RANDOM = Method("random", say("Random"))
PAPER = Method("paper", say("The paper's rules"))
PAPER_RECENT = Method("paper-recent", say("The paper's rules, from the last 2 solves"))
SEQUENTIAL = Method("sequential", say("Sequential rules"))
METHODS = {method.id: method for method in (RANDOM, POPULAR, PAPER, PAPER_RECENT, SEQUENTIAL, DEFAULT)}
_UNTUNED = {
    PAPER: Method(PAPER.id, say("The paper's rules, untuned")),
    PAPER_RECENT: Method(PAPER_RECENT.id, say("The paper's rules, from the last 2 solves, untuned")),
}
_USUAL = RuleSettings()


class RuleEvaluation(NamedTuple):
    """The settings that validation chose from a grid; their row of `compare`; and the grid's `sweep` around them."""

    settings: RuleSettings
    scores: pd.Series
    grid: Grid
    cells: pd.DataFrame


def evaluate_rules(
    log: Log,
    settings: RuleSettings = _USUAL,
    grid: Axes = None,
    protocol: Protocol = LAST_3,
    learn_weight: bool = False,
    *,
    seed: int = SEED.default,
    progress: Progress = silent,
) -> RuleEvaluation:
    """The paper's method from end to end. Validation replaces the thresholds in `settings`."""
    SEED.check("seed", seed)
    solves = solves_of(log)
    splits, grid = protocol.splits(solves), grid_of(grid, solves, settings.period, protocol)
    chosen = tuned(solves, settings, grid, protocol, learn_weight, portion(progress, 0, 0.5))
    cells = scored_cells(splits, grid, chosen, protocol, portion(progress, 0.5, 0.8))
    paper: metrics.Methods = {PAPER: lambda train, _: _by_rules(train, chosen)}
    scores = metrics.compare(paper, splits, HIDDEN, seed, portion(progress, 0.8, 1), protocol.by_date)
    return RuleEvaluation(chosen, scores.iloc[0], grid, cells)


def _by_rules(train: Histories, settings: RuleSettings) -> Signal:
    found = ranked_rules(train, settings)
    return lambda queries, k: fired_rules(found, queries, settings, k)[1]


def _untuned_paper(settings: RuleSettings) -> metrics.Fit:
    return lambda train, _: _by_rules(train, settings)


def _tuned_paper(
    solves: Histories, grid: Axes, protocol: Protocol, learn_weight: bool, settings: RuleSettings
) -> metrics.Fit:
    chosen = None

    def fit(train: Histories, progress: Progress) -> Signal:
        nonlocal chosen
        chosen = chosen or tuned(solves, settings, grid, protocol, learn_weight, progress)
        return _by_rules(train, chosen)

    return fit


def fit_default(background: Background, protocol: Protocol, train: Histories, progress: Progress) -> Signal:
    """Fitted afresh, as `fit` would on the log as it then stood.

    Without a cut-off, a failed attempt could give a hidden solve away, so the method sees none.
    """
    known = background.as_of(train) if protocol.by_date else background.without_attempts()
    return partial(fit_model(train, known, portion(progress, 0, 0.7)), progress=portion(progress, 0.7, 1))


def compare(
    log: Log,
    protocol: Protocol = LAST_3,
    only: Collection[str] | None = None,
    seed: int = SEED.default,
    progress: Progress = silent,
    *,
    settings: RuleSettings = _USUAL,
    grid: Axes = None,
    learn_weight: bool = False,
) -> pd.DataFrame:
    """Score each method's three problems, with 95% intervals. `only` takes the ids in `METHODS`.

    The last three options are those of `evaluate_rules`, for the paper's rows. Where too few solves are left to
    choose thresholds on, those rows take the ones in `settings`, and are labelled untuned.
    """
    SEED.check("seed", seed)
    solves, background = with_background(log)
    splits, methods = protocol.splits(solves), _named(only)
    is_tunable = not _UNTUNED.keys().isdisjoint(methods) and can_tune(solves, protocol)
    paper = partial(_tuned_paper, solves, grid, protocol, learn_weight) if is_tunable else _untuned_paper
    fits: metrics.Methods = {
        RANDOM: lambda train, _: at_random(train, seed),
        POPULAR: lambda train, _: most_popular(train),
        PAPER: paper(settings),
        PAPER_RECENT: paper(replace(settings, recent=2)),
        SEQUENTIAL: lambda train, _: sequential_rules(train),
        DEFAULT: partial(fit_default, background, protocol),
    }
    wanted = {method if is_tunable else _UNTUNED.get(method, method): fits[method] for method in methods}
    return metrics.compare(wanted, splits, HIDDEN, seed, progress, protocol.by_date)


def _named(ids: Collection[str] | None) -> list[Method]:
    if ids is None:
        return list(METHODS.values())
    if not ids or not set(ids) <= set(METHODS):
        raise InputError(say("only must list some of {ids}.", ids=quoted(METHODS)), culprit=("only",))
    return [METHODS[each] for each in ids]


def compare_periods(
    log: Log,
    periods: Iterable[Period] = (3, 5, 10, 15, 20),
    *,
    settings: RuleSettings = _USUAL,
    grid: Axes = None,
    learn_weight: bool = False,
    protocol: Protocol = LAST_3,
    seed: int = SEED.default,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The score that `evaluate_rules` gives with each period in place of that in `settings`."""
    SEED.check("seed", seed)
    solves = solves_of(log)
    paper = partial(_tuned_paper, solves, grid, protocol, learn_weight)
    methods = {Method(str(period), str(period)): paper(replace(settings, period=period)) for period in periods}
    if not methods:
        raise InputError(say("Give at least one period to compare."), culprit=("periods",))
    scores = metrics.compare(methods, protocol.splits(solves), HIDDEN, seed, progress, protocol.by_date)
    return scores.rename(columns={"method": "period"}).drop(columns="id")
