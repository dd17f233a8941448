"""The paper's rules at the applied thresholds."""

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns
from campuslens.figures.rules import MOST_POINTS, rule_graph, rule_scatter
from campuslens.views.problems.research import threshold_controls
from engine.judge import ProblemStudy
from engine.wording import say, say_count

_SIDES = {"either": say("Either side"), "left": say("Left"), "right": say("Right")}
_COLUMNS: Columns = {
    "left": say("If solved"),
    "right": say("Then"),
    "count": say("Periods with both"),
    "left_count": say("With the left"),
    "support": Column(say("Support"), ".4f"),
    "confidence": Column(say("Confidence"), ".3f"),
    "lift": Column(say("Lift"), ".1f"),
    "rd": Column(say("RD"), ".3f"),
}


def show(study: ProblemStudy, out: Canvas) -> None:
    with out.row():
        threshold_controls(study, out)
        filters = out.row()
    rules = study.rules()
    with filters:
        problems = sorted(set(rules["right"].unique()).union(*rules["left"].unique()))
        problem = out.select(say("Rules about"), "problem", problems, placeholder=say("All problems"), width=220)
        side = out.switch(say("On which side"), "side", _SIDES, disabled=not problem)
    shown = _about(rules, problem, side) if problem and not out.printed else rules

    cloud, graph = out.columns(1, 1)
    with cloud:
        out.heading(say_count("{count} rule", "{count:,} rules", len(shown)))
        if len(shown):
            out.chart(rule_scatter(shown), "rule scatter")
        if len(shown) > MOST_POINTS:
            out.caption(say("An even sample of them is drawn."))
    with graph:
        if not out.printed:
            out.heading(say("What leads to what"))
            out.drawing(rule_graph(rules, problem or rules["right"].iloc[0]))
            out.hint(say("Arrows show each rule's confidence. Choose a problem above to put it in the middle."))
    out.table(shown, _COLUMNS)
    with out.row("large"), out.part():
        out.table_download(say("All rules"), "rules", lambda: rules.assign(left=rules["left"].map(" + ".join)))
        lists = study.rule_recommendations()
        out.table_download(say("Their recommendations"), "rule-recommendations", lambda: lists)


def _about(rules: pd.DataFrame, problem: str, side: str) -> pd.DataFrame:
    on_left = rules["left"].map(lambda left: problem in left) & (side != "right")
    return rules[on_left | ((rules["right"] == problem) & (side != "left"))]
