"""A log with the chosen settings. Each result is worked out when a tab first needs it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from campuslens.snippets import Code, call, script
from campuslens.widgets.controls import page_choices, parse_numbers
from campuslens.widgets.intake import Intake, Loaded, Upload
from engine import InputError, judge
from engine.judge.paper import Period
from engine.ranking.metrics import DEFAULT, POPULAR

INTAKE = Intake(
    "problems",
    judge.read_submissions,
    {"user": "Student", "problem": "Problem", "time": "Time", "verdict": "Verdict"},
    Upload(
        "log",
        "Submission log",
        "A row for each submission: student, problem, time and verdict.",
        "submissions",
    ),
)
Grid = tuple[tuple[float, ...], ...]


def method_controls() -> tuple[dict[str, Any], judge.Protocol, bool]:
    """The paper's settings but for its thresholds, how it is tested, and whether RD's weights are learned."""
    choices, specs = page_choices("problems"), judge.RuleSettings.declared()
    st.caption("These change the heatmap and the rules. The recommendations need no settings.")
    unit = choices.select(
        "Period", "unit", ["solves", "days", "no cut"], help="Each period of a history is one basket."
    )
    period: Period = None
    if unit != "no cut":
        length = choices.widget(st.number_input, f"Length in {unit}", "length", judge.RuleSettings.period, min_value=1)
        period = length if unit == "solves" else f"{length}D"
    method = {"period": period, **choices.settings(judge.RuleSettings, ["max_antecedent", "recent"])}
    learn = choices.widget(st.toggle, "Learn RD's weights", "learn", False, help="Choose ω1 on validation.")
    method["support_weight"] = choices.setting(specs["support_weight"], "support_weight", disabled=learn)
    return method, judge.Protocol(**choices.settings(judge.Protocol, judge.Protocol.declared())), learn


@dataclass(frozen=True, eq=False)
class ProblemStudy:
    loaded: Loaded[judge.Submissions]
    method: dict[str, Any]
    protocol: judge.Protocol
    learn_weight: bool

    @property
    def log(self) -> judge.Submissions:
        return self.loaded.value

    @property
    def settings(self) -> dict[str, Any]:
        return self.method | asdict(self.protocol)

    def recommender(self) -> judge.Recommender:
        return self.loaded.memory.get("Learning from the log", None, partial(judge.fit, self.log))

    def recommendations(self) -> pd.DataFrame:
        recommender = self.recommender()
        return self.loaded.memory.get(
            "Choosing problems", None, lambda progress: recommender.for_everyone(progress=progress)
        )

    def quick_test(self) -> pd.DataFrame | None:
        """The default beside its baseline; None if the log is too short to hide anything."""
        try:
            test = partial(judge.compare, self.log, only=[POPULAR, DEFAULT])
            return self.loaded.memory.get("Testing the recommendations", None, lambda progress: test(progress=progress))
        except InputError:
            return None

    def suggested_grid(self) -> Grid:
        period = self.method["period"]
        return self.loaded.memory.get("Suggesting a grid", period, lambda _: judge.suggest_grid(self.log, period))

    def typed_grid(self) -> tuple[tuple[float, ...] | None, ...]:
        typed = [self.loaded.choices.get(name) for name in ("supports", "confidences")]
        return tuple(None if each is None else parse_numbers("The grid", each) for each in typed)

    def grid(self) -> Grid:
        return tuple(
            typed or suggested for typed, suggested in zip(self.typed_grid(), self.suggested_grid(), strict=True)
        )

    def tuned(self) -> judge.RuleSettings:
        grid = self.grid()
        tune = partial(
            judge.tune, self.log, *grid, learn_weight=self.learn_weight, protocol=self.protocol, **self.method
        )
        key = grid, self.settings, self.learn_weight
        return self.loaded.memory.get("Choosing thresholds", key, lambda progress: tune(progress=progress))

    def applied(self) -> judge.RuleSettings:
        """The thresholds that the user chose, or else those that validation chose."""
        chosen = {
            name: self.loaded.choices[name] for name in ("min_support", "min_confidence") if name in self.loaded.choices
        }
        try:
            tuned = self.tuned()
        except InputError:  # too short a log to validate on; any other cause shows again when mining
            tuned = judge.RuleSettings(**self.method)
        return judge.RuleSettings(**asdict(tuned) | chosen)

    def sweep(self, support_weight: float) -> pd.DataFrame:
        supports, confidences = grid = self.grid()
        method: dict[str, Any] = {**self.method, "support_weight": support_weight}
        sweep = partial(judge.sweep, self.log, supports, confidences, protocol=self.protocol, **method)
        return self.loaded.memory.get(
            "Sweeping the grid", (grid, method, self.protocol), lambda progress: sweep(progress=progress)
        )

    def sweep_later(self) -> Callable[[], pd.DataFrame]:
        """The sweep for the report, which is built outside the page's run."""

        def sweep() -> pd.DataFrame:
            suggested = judge.suggest_grid(self.log, self.method["period"])
            supports, confidences = (typed or own for typed, own in zip(self.typed_grid(), suggested, strict=True))
            return judge.sweep(self.log, supports, confidences, protocol=self.protocol, **self.method)

        return sweep

    def code(self) -> str:
        log = Code("log")
        try:
            typed = self.typed_grid()
        except InputError:  # the heatmap says what is wrong with it
            typed = None, None
        axes = [own or Code(f"suggested[{axis}]") for axis, own in enumerate(typed)]
        protocol = call("judge.Protocol", **asdict(self.protocol))
        return script(
            "from engine import judge",
            log=self.loaded.code("judge.load_submissions"),
            recommendations=call("judge.recommend", log),
            suggested=call("judge.suggest_grid", log, self.method["period"]),
            grid=call("judge.sweep", log, *axes, **self.method, protocol=protocol),
        )
