"""The researcher's part of the Problems study: the paper's method, and the tests of every method."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import TypeVar

import pandas as pd

from engine.errors import InputError
from engine.judge.evaluation import METHODS, RuleEvaluation, compare, compare_periods, evaluate_rules
from engine.judge.paper import Period, RuleSettings, recommend_by_rules, rules
from engine.judge.protocol import Protocol
from engine.judge.submissions import Submissions
from engine.judge.thresholds import Axes, can_tune
from engine.progress import Progress
from engine.ranking.metrics import DEFAULT, POPULAR
from engine.settings import setting
from engine.spec import Spec
from engine.study import Study, step
from engine.wording import say

_RULES, _PROTOCOL = RuleSettings.declared(), Protocol.declared()
_REAL_USE = Protocol("cut-off date")
_FROM_THE_DATA = say("Empty means values that suit this log.")


@dataclass(frozen=True)
class ResearchSpec(Spec):
    period_unit: str = setting(
        "solves", say("Period"), say("Each period of a history is one basket."), choices=("solves", "days", "uncut")
    )
    period_length: int = setting(10, say("Length of a period"), say("In solves or in days."), low=1, high=100_000)
    max_antecedent: int | None = _RULES["max_antecedent"].field()
    recent: int | None = _RULES["recent"].field()
    support_weight: float = _RULES["support_weight"].field()
    learn_weight: bool = setting(
        False, say("Learn RD's weights"), say("Choose ω1 on validation."), choices=(True, False)
    )
    hide: str = _PROTOCOL["hide"].field()
    min_solves: int | None = _PROTOCOL["min_solves"].field()
    max_solves: int | None = _PROTOCOL["max_solves"].field()
    supports: Sequence[float] = setting((), say("minSupp values"), _FROM_THE_DATA, of_files=True)
    confidences: Sequence[float] = setting((), say("minConf values"), _FROM_THE_DATA, of_files=True)
    min_support: float | None = replace(_RULES["min_support"].or_none(), of_files=True).field()
    min_confidence: float | None = replace(_RULES["min_confidence"].or_none(), of_files=True).field()


OwnSpec = TypeVar("OwnSpec", bound=ResearchSpec)


class Research(Study[OwnSpec]):
    """Steps on the `submissions` that a subclass reads."""

    @step(say("Testing the recommendations on earlier dates"))
    @staticmethod
    def real_use(submissions: Submissions, progress: Progress) -> pd.DataFrame | None:
        """The default beside its baseline, over several cut-offs. None if the log is too short to hide anything."""
        with suppress(InputError):
            return compare(submissions, _REAL_USE, [POPULAR.id, DEFAULT.id], progress=progress)
        return None

    @step()
    @staticmethod
    def method(
        period_unit: str, period_length: int, max_antecedent: int | None, recent: int | None, support_weight: float
    ) -> RuleSettings:
        """The paper's settings, but for its thresholds."""
        periods: dict[str, Period] = {"solves": period_length, "days": f"{period_length}D", "uncut": None}
        return RuleSettings(
            period=periods[period_unit], max_antecedent=max_antecedent, recent=recent, support_weight=support_weight
        )

    @step()
    @staticmethod
    def protocol(hide: str, min_solves: int | None, max_solves: int | None) -> Protocol:
        return Protocol(hide, min_solves, max_solves)

    @step()
    @staticmethod
    def grid(supports: Sequence[float], confidences: Sequence[float]) -> Axes:
        return supports or None, confidences or None

    @step(say("Sweeping the thresholds"))
    @staticmethod
    def evaluation(
        submissions: Submissions,
        method: RuleSettings,
        grid: Axes,
        protocol: Protocol,
        learn_weight: bool,
        progress: Progress,
    ) -> RuleEvaluation | None:
        """The sweep, and the thresholds that validation chose. None if too few solves are left to validate on."""
        if not can_tune(submissions.histories, protocol):
            return None
        return evaluate_rules(submissions, method, grid, protocol, learn_weight, progress=progress)

    @step(say("Scoring the baseline"))
    @staticmethod
    def baseline(submissions: Submissions, protocol: Protocol) -> pd.DataFrame:
        return compare(submissions, protocol, [POPULAR.id])

    @step()
    @staticmethod
    def applied(
        method: RuleSettings, evaluation: RuleEvaluation | None, min_support: float | None, min_confidence: float | None
    ) -> RuleSettings:
        """The thresholds that the user chose, or else those that validation chose."""
        tuned = evaluation.settings if evaluation else method
        return replace(
            tuned,
            min_support=tuned.min_support if min_support is None else min_support,
            min_confidence=tuned.min_confidence if min_confidence is None else min_confidence,
        )

    @step(say("Mining rules"))
    @staticmethod
    def rules(submissions: Submissions, applied: RuleSettings) -> pd.DataFrame:
        return rules(submissions, **asdict(applied))

    @step(say("Firing the rules"))
    @staticmethod
    def rule_recommendations(submissions: Submissions, applied: RuleSettings) -> pd.DataFrame:
        return recommend_by_rules(submissions, **asdict(applied))

    @step(say("Comparing periods"))
    @staticmethod
    def periods(
        submissions: Submissions,
        method: RuleSettings,
        grid: Axes,
        protocol: Protocol,
        learn_weight: bool,
        progress: Progress,
    ) -> pd.DataFrame:
        return compare_periods(
            submissions, settings=method, grid=grid, learn_weight=learn_weight, protocol=protocol, progress=progress
        )

    @step(say("Comparing methods on earlier dates"))
    @staticmethod
    def compared_by_date(
        submissions: Submissions,
        real_use: pd.DataFrame | None,
        method: RuleSettings,
        grid: Axes,
        learn_weight: bool,
        min_solves: int | None,
        max_solves: int | None,
        progress: Progress,
    ) -> pd.DataFrame:
        protocol = replace(_REAL_USE, min_solves=min_solves, max_solves=max_solves)
        scored = [real_use] if real_use is not None and protocol == _REAL_USE else []
        rest = [each for each in METHODS if not any(each in set(table["id"]) for table in scored)]
        scored.append(
            compare(
                submissions, protocol, rest, progress=progress, settings=method, grid=grid, learn_weight=learn_weight
            )
        )
        return pd.concat(scored).set_index("id", drop=False).loc[list(METHODS)].reset_index(drop=True)

    @step(say("Comparing methods on the last three solves"))
    @staticmethod
    def compared_on_last_three(
        submissions: Submissions,
        method: RuleSettings,
        grid: Axes,
        learn_weight: bool,
        min_solves: int | None,
        max_solves: int | None,
        progress: Progress,
    ) -> pd.DataFrame:
        protocol = Protocol("last 3", min_solves, max_solves)
        return compare(submissions, protocol, progress=progress, settings=method, grid=grid, learn_weight=learn_weight)
