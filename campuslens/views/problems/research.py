"""The paper's minSupp × minConf sweep, and the comparison of methods."""

from functools import partial

import pandas as pd
import plotly.graph_objects as go

from campuslens.canvas import Canvas
from campuslens.figures import charts
from campuslens.views.comparison import MEASURES, compared
from campuslens.views.pins import beside_a_pin
from engine import InputError, judge
from engine.judge import ProblemStudy, RuleEvaluation
from engine.judge.thresholds import checked
from engine.wording import say, say_count, together

_SWEPT = {"f1": say("F1"), **MEASURES, "coverage": say("Coverage"), "rules": say("Rule count")}
_COMPARED = {**MEASURES, "f1": say("F1"), "users_served": say("Coverage")}
_AXES = {"min_support": say("minSupp"), "min_confidence": say("minConf")}


def threshold_controls(study: ProblemStudy, out: Canvas) -> judge.RuleSettings:
    applied = study.applied()
    out.setting("min_support", applied.min_support, step=0.005, width=150)
    out.setting("min_confidence", applied.min_confidence, width=150)
    return applied


def check_grid(study: ProblemStudy, out: Canvas) -> None:
    """For tabs that rest on the grid without showing it: one that cannot be used comes with its controls."""
    try:
        checked(study.grid())
    except InputError:
        _grid_controls(out)
        raise


def _grid_controls(out: Canvas) -> None:
    with out.row():
        out.setting("supports", placeholder=say("suggested from the data"))
        out.setting("confidences", placeholder=say("suggested from the data"))
        papers = {"supports": judge.PAPER_SUPPORTS, "confidences": judge.PAPER_CONFIDENCES}
        out.button(say("The paper's 55 cells"), {**papers})
        out.button(say("Suggest from the data"), dict.fromkeys(papers))


def heatmap(study: ProblemStudy, out: Canvas) -> None:
    _grid_controls(out)
    if evaluation := study.evaluation():
        _surface(study, evaluation, out)
    else:
        too_few = say(
            "Too few students have enough solves to hide some for choosing thresholds, and more for testing them. "
            "Use a longer log, or widen Fewest and Most solves."
        )
        out.write(too_few, "warning")
    if out.toggle(say("Compare lengths of period"), "periods") or out.printed:
        scores, title = study.periods(), say("F1, with thresholds chosen on validation")
        labels = [say("{count} solves", count=period) for period in scores["period"]]
        out.chart(charts.comparison(scores.assign(period=labels), "period", "f1", title), "periods")


def _surface(study: ProblemStudy, evaluation: RuleEvaluation, out: Canvas) -> None:
    cells = evaluation.cells
    if not cells["rules"].any():
        out.write(
            say("No cell of this grid leaves a rule. Press “Suggest from the data” for one that does."), "warning"
        )
        return
    out.write(_summary(study, evaluation))
    with out.row("large"):
        measure = out.switch(say("Measure"), "measure", _SWEPT)
        with out.row():
            applied = threshold_controls(study, out)
    marks = [(say("Applied to the rules"), (applied.min_support, applied.min_confidence))]
    number_format = ",.0f" if measure == "rules" else ".3f"
    draw = partial(charts.heatmap, axes=_AXES, measure=measure, number_format=number_format, marks=marks)
    if out.printed:
        out.heading(_SWEPT[measure])
    if not beside_a_pin(out, "heatmap", cells, measure, draw, list(_AXES)):
        _with_profile(cells, draw(cells), out)
    if measure == "rules":
        out.caption(
            say("These rules are mined without the hidden solves, so the Rules tab, which uses all, counts others.")
        )
    capped = say("Rules may be of any length.")
    if cap := applied.max_antecedent:
        capped = say_count(
            "Rules have at most {count} problem on the left.", "Rules have at most {count} problems on the left.", cap
        )
    flatters = say("The best cell is picked with the hidden solves in view, so it flatters the method.")
    out.caption(together([flatters, capped]))
    out.hint(say("Click a cell to apply it. Pin this heatmap, and change a setting, to see the two side by side."))
    out.table_download(say("The grid"), "grid", lambda: cells)


def _with_profile(cells: pd.DataFrame, figure: go.Figure, out: Canvas) -> None:
    surface, profile = out.columns(5, 2)
    with surface:
        out.heatmap(figure, "heatmap", cells, list(_AXES))
    with profile:
        confidence = cells.loc[cells["f1"].idxmax(), "min_confidence"]
        along = cells[cells["min_confidence"] == confidence]
        title = say("F1 at minConf {confidence:g}", confidence=confidence)
        line = charts.line(along["min_support"], along["f1"], _AXES["min_support"], title, figure.layout.height)
        out.chart(line, "f1 by support")


def _summary(study: ProblemStudy, evaluation: RuleEvaluation) -> str:
    chosen = evaluation.settings
    thresholds = say(
        "For the paper's association rules, validation chose minSupp {support:g} and minConf {confidence:g}.",
        support=chosen.min_support,
        confidence=chosen.min_confidence,
    )
    weight = say("It chose ω1 = {weight:g}.", weight=chosen.support_weight) if study.spec.learn_weight else None
    scores = {"f1": evaluation.scores["f1"], "baseline": study.baseline()["f1"][0]}
    score = say(
        "There, F1 on each student's last 3 solves is {f1:.3f}, against {baseline:.3f} for the most popular problems.",
        **scores,
    )
    if study.protocol().by_date:
        score = say(
            "There, F1 after the cut-off dates is {f1:.3f}, against {baseline:.3f} for the most popular problems.",
            **scores,
        )
    return together([thresholds, weight, score])


def compare_methods(study: ProblemStudy, out: Canvas) -> None:
    check_grid(study, out)
    measure = out.switch(say("Measure"), "compared", _COMPARED, label_visibility="collapsed")
    tests = [
        (
            study.compared_by_date,
            say("As in real use: learning up to a date, tested after it"),
            say("The mean over several cut-off dates. Each student's next 3 solves are predicted."),
        ),
        (
            study.compared_on_last_three,
            say("The paper's protocol: each student's last 3 solves hidden"),
            say("Classmates' later solves stay in training, which flatters every method."),
        ),
    ]
    for test, title, note in tests:
        with out.part():
            scores = test()
            out.heading(title)
            out.caption(together([note, say("Thresholds are chosen on validation, and whiskers are 95% intervals.")]))
            compared(out, scores, measure, _COMPARED, test.name)
