"""The paper's rules at the applied thresholds."""

from collections.abc import Mapping

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns, Tab
from campuslens.figures.rules import MOST_POINTS, left_side, rule_graph, rule_matrix, rule_scatter, strongest_block
from campuslens.views.problems.research import check_grid, threshold_controls
from engine.judge import ProblemStudy, catalogue
from engine.wording import say, say_count

_SIDES = {"either": say("Either side"), "left": say("Left"), "right": say("Right")}
_MEASURES = {"confidence": say("Confidence"), "support": say("Support"), "lift": say("Lift"), "rd": say("RD")}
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
    check_grid(study, out)
    with out.row():
        threshold_controls(study, out)
        filters = out.row()
    rules, log = study.rules(), study.submissions()
    labels = catalogue.labels(log.problems, log.histories.items)
    with filters:
        problems = sorted(set(rules["right"].unique()).union(*rules["left"].unique()))
        among = {problem: labels[problem] for problem in problems}
        problem = out.select(say("Rules about"), "problem", among, placeholder=say("All problems"), width=220)
        side = out.switch(say("On which side"), "side", _SIDES, disabled=not problem)
    shown = _about(rules, problem, side) if problem and not out.printed else rules

    out.heading(say_count("{count} rule", "{count:,} rules", len(shown)))
    out.caption(_beside_the_heatmap(study, len(rules)))
    if len(shown):
        centre = problem or rules["right"].iloc[0]
        pictures = [
            Tab("cloud", say("Scatter and graph"), lambda _, out: _cloud(rules, shown, centre, labels, out)),
            Tab("matrix", say("Matrix"), lambda _, out: _matrix(shown, labels, out)),
        ]
        out.subtabs("rule picture", study, pictures)
    out.table(_titled(shown, labels), _COLUMNS)
    with out.row("large"), out.part():
        out.table_download(say("All rules"), "rules", lambda: _for_download(rules, labels))
        lists = study.rule_recommendations()
        out.table_download(say("Their recommendations"), "rule-recommendations", lambda: lists)


def _beside_the_heatmap(study: ProblemStudy, count: int) -> str:
    evaluation, applied = study.evaluation(), study.applied()
    if evaluation is not None:
        counts = evaluation.cells.set_index(["min_support", "min_confidence"])["rules"]
        if (swept := counts.get((applied.min_support, applied.min_confidence), count)) != count:
            return say(
                "The whole log gives {count:,} rules. The heatmap counts {swept:,} for this cell, because it hides "
                "some solves to test on.",
                count=count,
                swept=swept,
            )
    return say("They are mined from the whole log.")


def _cloud(rules: pd.DataFrame, shown: pd.DataFrame, centre: str, labels: Mapping[str, str], out: Canvas) -> None:
    cloud, graph = out.columns(1, 1)
    with cloud:
        out.chart(rule_scatter(shown, labels), "rule scatter")
        if len(shown) > MOST_POINTS:
            out.caption(say("An even sample of them is drawn."))
    with graph:
        if not out.printed:
            out.drawing(rule_graph(rules, centre, labels))
            out.hint(say("Arrows show each rule's confidence. Choose a problem above to put it in the middle."))


def _matrix(rules: pd.DataFrame, labels: Mapping[str, str], out: Canvas) -> None:
    with out.row("large"):
        measure = out.switch(say("Colour"), "matrix measure", _MEASURES)
        if out.toggle(say("Only one problem on the left"), "single left"):
            rules = rules[rules["left"].map(len) == 1]
    if rules.empty:
        out.write(say("Each of these rules has several problems on its left."))
        return
    block = strongest_block(rules)
    out.chart(rule_matrix(block, measure, _MEASURES[measure], labels), "rule matrix")
    out.caption(
        say(
            "A square is a rule from its row to its column. The sides of the rules with the highest RD are drawn, "
            "with all {drawn:,} of the {rules:,} rules that lie among them.",
            drawn=len(block),
            rules=len(rules),
        )
    )


def _about(rules: pd.DataFrame, problem: str, side: str) -> pd.DataFrame:
    on_left = rules["left"].map(lambda left: problem in left) & (side != "right")
    return rules[on_left | ((rules["right"] == problem) & (side != "left"))]


def _titled(rules: pd.DataFrame, labels: Mapping[str, str]) -> pd.DataFrame:
    sides = {left: left_side(left, labels) for left in rules["left"].unique()}
    return rules.assign(left=[sides[left] for left in rules["left"]], right=rules["right"].map(labels))


def _for_download(rules: pd.DataFrame, labels: Mapping[str, str]) -> pd.DataFrame:
    table, titled = rules.assign(left=rules["left"].map(" + ".join)), _titled(rules, labels)
    if titled["right"].tolist() == table["right"].tolist():
        return table
    return table.assign(left_titles=titled["left"], right_title=titled["right"])
