"""Scoring on hidden solves: the paper's sweep, tuning on validation, and the comparison of methods."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine import limits
from engine.errors import InputError
from engine.judge.paper import Period, RuleSettings, fired_rules, ranked_rules, suggest_grid
from engine.judge.signals import RECIPE, sequential_rules
from engine.judge.submissions import Log, solves_of
from engine.progress import Progress, silent, tracked
from engine.ranking import metrics
from engine.ranking.blend import fit_blend
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split, hide_after, hide_last
from engine.ranking.signals import Signal, at_random, most_popular
from engine.rules.firing import fire, place
from engine.settings import SEED, Settings, setting

_HIDDEN = 3
_CELLS_A_BLOCK = 500_000


@dataclass(frozen=True)
class Protocol(Settings):
    """Which solves are hidden, and whose."""

    hide: str = setting(
        "last 3",
        "What is hidden",
        "Hiding each student's last 3 solves is the paper's test, but lets classmates' later solves into "
        "training. A cut-off date trains on the first 80% of the log and predicts the next 3 solves.",
        choices=("last 3", "cut-off date"),
    )
    min_solves: int = setting(6, "Fewest solves", "Students with fewer are not scored.", low=4, high=100_000)
    max_solves: int | None = setting(
        None, "Most solves", "The paper scored students with 50 to 100.", low=4, high=100_000, optional=True
    )

    def split(self, solves: Histories) -> Split:
        if self.hide == "last 3":
            scored = (solves.lengths >= self.min_solves) & (solves.lengths <= (self.max_solves or np.inf))
            split = hide_last(solves, scored * _HIDDEN)
            lack = f"has {self.min_solves} {f'to {self.max_solves}' if self.max_solves else 'or more'} solves"
        else:
            split, lack = (
                hide_after(solves, 0.8, _HIDDEN),
                "has solves both before and after the cut-off date",
            )
        if not len(split.scored):
            raise InputError(f"No student {lack}, so nothing can be hidden and scored. Use a longer log.")
        return split

    def validation(self, train: Histories) -> Split:
        """The same kind of split again, inside the training data."""
        inside = replace(self, min_solves=max(4, self.min_solves - _HIDDEN))
        return inside.split(train)


LAST_3 = Protocol()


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
    """The paper's scores for every minSupp × minConf, from mining once.

    `coverage` is the share of scored students who got a list, and `rules` the number of rules.
    """
    settings = RuleSettings(period=period, max_antecedent=max_antecedent, recent=recent, support_weight=support_weight)
    return _sweep(protocol.split(solves_of(log)), supports, confidences, settings, progress)


def _axis(name: str, values: Iterable[float]) -> np.ndarray:
    axis = list(values)
    if not axis:
        raise InputError(f"The grid needs at least one value of {name}.")
    for value in axis:
        RuleSettings.declared()[name].check(name, value)
    return np.unique(np.array(axis, dtype=float))


def _sweep(
    split: Split,
    supports: Iterable[float],
    confidences: Iterable[float],
    settings: RuleSettings,
    progress: Progress,
) -> pd.DataFrame:
    rows, columns = _axis("min_support", supports), _axis("min_confidence", confidences)
    cells = len(rows) * len(columns)
    limits.GRID_CELLS.check(cells)
    progress(0, "Mining rules")
    found = ranked_rules(split.train, replace(settings, min_support=rows[0], min_confidence=columns[0]))
    grid = place(found, len(split.train.items), rows, columns)
    problems = np.append(found.consequent, -1).astype(np.int32)

    totals, served = np.zeros((3, cells)), np.zeros(cells)
    work = len(split.scored) * (cells + len(found) / 100) / _CELLS_A_BLOCK
    blocks = np.array_split(np.arange(len(split.scored)), min(len(split.scored), int(work) + 1))
    for block in tracked(blocks, progress, "Scoring every cell"):
        queries = split.train.take(split.scored[block])
        picks = fire(grid, queries.runs, settings.recent or len(queries.items), _HIDDEN)
        lists = problems.take(picks).reshape(len(block), cells, _HIDDEN)
        totals += metrics.user_scores(lists, split.hidden.take(block)).sum(axis=1)
        served += np.count_nonzero(lists[:, :, 0] >= 0, axis=0)
    return pd.DataFrame(
        {
            "min_support": np.repeat(rows, len(columns)),
            "min_confidence": np.tile(columns, len(rows)),
            **metrics.with_f1(totals / len(split.scored)),
            "coverage": served / len(split.scored),
            "rules": grid.rule_counts().ravel(),
        }
    )


def tune(
    log: Log,
    supports: Iterable[float],
    confidences: Iterable[float],
    *,
    learn_weight: bool = False,
    protocol: Protocol = LAST_3,
    progress: Progress = silent,
    **settings: Any,
) -> RuleSettings:
    """The thresholds, and on request RD's weights, that do best on validation. Hidden solves play no part."""
    validation = protocol.validation(protocol.split(solves_of(log)).train)
    return _tune(validation, (tuple(supports), tuple(confidences)), RuleSettings(**settings), learn_weight, progress)


def _tune(
    validation: Split,
    grid: tuple[tuple[float, ...], ...],
    start: RuleSettings,
    learn_weight: bool,
    progress: Progress,
) -> RuleSettings:
    weights = dict.fromkeys([start.support_weight, *([0.0, 0.25, 0.75, 0.9, 0.97, 1.0] * learn_weight)])
    scored = []
    for weight in tracked(weights, progress, "Choosing thresholds on validation"):
        cells = _sweep(validation, grid[0], grid[1], replace(start, support_weight=weight), silent)
        best = cells.loc[cells["f1"].idxmax()]
        thresholds: dict[str, Any] = {name: float(best[name]) for name in ("min_support", "min_confidence")}
        scored.append((best["f1"], replace(start, support_weight=weight, **thresholds)))
    return max(scored, key=lambda pair: pair[0])[1]


def _tuned_paper(protocol: Protocol, settings: RuleSettings) -> Callable[[Histories, Progress], Signal]:
    def fit(train: Histories, progress: Progress) -> Signal:
        validation = protocol.validation(train)
        tuned = _tune(validation, suggest_grid(validation.train, settings.period), settings, False, progress)
        found = ranked_rules(train, tuned)
        return lambda queries, k: fired_rules(found, queries, tuned, k)[1]

    return fit


def compare(
    log: Log,
    protocol: Protocol = LAST_3,
    only: Collection[str] | None = None,
    seed: int = SEED.default,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Score each method's three problems, with 95% intervals. Thresholds are chosen on validation."""
    methods: metrics.Methods = {
        "Random": lambda train, _: at_random(train, seed),
        metrics.POPULAR: lambda train, _: most_popular(train),
        "The paper's rules": _tuned_paper(protocol, RuleSettings()),
        "The paper's rules, from the last 2 solves": _tuned_paper(protocol, RuleSettings(recent=2)),
        "Sequential rules": lambda train, _: sequential_rules(train),
        metrics.DEFAULT: lambda train, part: fit_blend(RECIPE, train, part),
    }
    wanted = {name: methods[name] for name in only or methods}
    return metrics.compare(wanted, protocol.split(solves_of(log)), _HIDDEN, seed, progress)


def compare_periods(
    log: Log,
    periods: Iterable[Period] = (3, 5, 10, 15, 20),
    *,
    protocol: Protocol = LAST_3,
    progress: Progress = silent,
    **settings: Any,
) -> pd.DataFrame:
    """Score the paper's method with each period, its thresholds chosen on validation."""
    methods = {str(period): _tuned_paper(protocol, RuleSettings(**settings, period=period)) for period in periods}
    split = protocol.split(solves_of(log))
    return metrics.compare(methods, split, _HIDDEN, SEED.default, progress).rename(columns={"method": "period"})
