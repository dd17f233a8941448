"""The paper's rules at the applied thresholds."""

from dataclasses import asdict

import pandas as pd
import streamlit as st

from campuslens.figures.rules import MOST_POINTS, rule_graph, rule_scatter
from campuslens.widgets import results
from campuslens.widgets.problems.study import ProblemStudy
from campuslens.widgets.problems.thresholds import threshold_controls
from engine import judge

_SIDES = {"either": "Either side", "left": "Left", "right": "Right"}
_COLUMNS = {
    "left": st.column_config.Column("If solved"),
    "right": st.column_config.Column("Then"),
    "count": st.column_config.Column("Periods with both"),
    "left_count": st.column_config.Column("With the left"),
    "support": st.column_config.NumberColumn(format="%.4f"),
    "confidence": st.column_config.NumberColumn(format="%.3f"),
    "lift": st.column_config.NumberColumn(format="%.1f"),
    "rd": st.column_config.NumberColumn("RD", format="%.3f"),
}


def show(study: ProblemStudy) -> None:
    choices, memory = study.loaded.choices, study.loaded.memory
    with st.container(horizontal=True, vertical_alignment="bottom"):
        settings = asdict(threshold_controls(study))
        filters = st.container(horizontal=True, vertical_alignment="bottom")
    rules = memory.get("Mining rules", settings, lambda _: judge.rules(study.log, **settings))
    problems = memory.get("Listing problems", settings, lambda _: _problems_in(rules))
    with filters:
        problem = choices.select(
            "Rules about",
            "problem",
            ["", *problems],
            format_func=lambda name: name or "All problems",
            width=220,
        )
        side = choices.switch("On which side", "side", _SIDES, disabled=not problem)
    shown = _about(rules, problem, side) if problem else rules

    cloud, graph = st.columns(2)
    with cloud:
        st.subheader(f"{len(shown):,} rules", anchor=False)
        if len(shown):
            results.chart(rule_scatter(shown), "rule scatter")
        if len(shown) > MOST_POINTS:
            st.caption("An even sample of them is drawn.")
    with graph:
        st.subheader("What leads to what", anchor=False)
        st.graphviz_chart(rule_graph(rules, problem or rules["right"].iloc[0]))
        st.caption("Arrows show each rule's confidence. Choose a problem above to put it in the middle.")
    results.table(shown, **_COLUMNS)
    with st.container(horizontal=True, gap="large"):
        results.table_download("All rules", "rules", lambda: rules.assign(left=rules["left"].map(" + ".join)))
        results.table_download(
            "Their recommendations",
            "rule-recommendations",
            lambda: judge.recommend_by_rules(study.log, **settings),
        )


def _problems_in(rules: pd.DataFrame) -> list[str]:
    return sorted(set(rules["right"].unique()).union(*rules["left"].unique()))


def _about(rules: pd.DataFrame, problem: str, side: str) -> pd.DataFrame:
    on_left = rules["left"].map(lambda left: problem in left) & (side != "right")
    return rules[on_left | ((rules["right"] == problem) & (side != "left"))]
