"""The paper's minSupp × minConf sweep."""

from functools import partial

import streamlit as st

from campuslens.figures import charts
from campuslens.report.problems import BEST_CELL_NOTE, GRID_AXES
from campuslens.widgets import results
from campuslens.widgets.problems.study import ProblemStudy
from engine import InputError, judge
from engine.ranking.metrics import POPULAR

_MEASURES = {
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "hit_rate": "Hit rate",
    "coverage": "Coverage",
    "rules": "Rule count",
}


def threshold_controls(study: ProblemStudy) -> judge.RuleSettings:
    applied, choices, specs = study.applied(), study.loaded.choices, judge.RuleSettings.declared()
    choices.setting(specs["min_support"], "min_support", applied.min_support, step=0.005, width=150)
    choices.setting(specs["min_confidence"], "min_confidence", applied.min_confidence, width=150)
    return applied


def heatmap(study: ProblemStudy) -> None:
    choices, picture = study.loaded.choices, st.container()
    _grid_controls(study)
    with picture:
        summary = st.empty()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            measure = choices.switch("Measure", "measure", _MEASURES)
            st.space("stretch")
            applied = threshold_controls(study)
        cells = study.sweep(applied.support_weight)
        summary.text(_summary(study, cells.set_index(["min_support", "min_confidence"])["f1"].to_dict()))
        if not cells["rules"].any():
            raise InputError("No cell of this grid leaves a rule. Press “Suggest from the data” for one that does.")
        marks = {"Applied to the rules": (applied.min_support, applied.min_confidence)}
        figure = charts.heatmap(cells, GRID_AXES, measure, ",.0f" if measure == "rules" else ".3f", marks=marks)
        surface, profile = st.columns([5, 2])
        with surface:
            results.clickable_heatmap(
                figure, "heatmap", lambda row, column: choices.update(min_support=row, min_confidence=column)
            )
        with profile:
            confidence = cells.loc[cells["f1"].idxmax(), "min_confidence"]
            along = cells[cells["min_confidence"] == confidence]
            line = charts.line(
                along["min_support"],
                along["f1"],
                "minSupp",
                f"F1 at minConf {confidence:g}",
                figure.layout.height,
            )
            results.chart(line, "f1 by support")
        cap = study.method["max_antecedent"]
        capped = f"Rules have at most {cap} problems on the left." if cap else "Rules may be of any length."
        st.caption(f"Click a cell to apply it. {BEST_CELL_NOTE} {capped}")
    results.table_download("The grid", "grid", lambda: cells)
    if choices.widget(st.toggle, "Compare lengths of period", "periods", False):
        _periods(study)


def _summary(study: ProblemStudy, f1: dict[tuple[float, float], float]) -> str:
    try:
        tuned = study.tuned()
    except InputError as error:
        return f"No thresholds could be chosen on validation. {error}"
    baseline = study.loaded.memory.get(
        "Scoring the baseline",
        study.protocol,
        lambda _: judge.compare(study.log, study.protocol, only=[POPULAR]),
    )
    weight = f", with ω1 = {tuned.support_weight:g}" if study.learn_weight else ""
    return (
        f"The paper's association rules: validation chose minSupp {tuned.min_support:g} and minConf "
        f"{tuned.min_confidence:g}{weight}. There, F1 on the hidden solves is "
        f"{f1[tuned.min_support, tuned.min_confidence]:.3f}, "
        f"against {baseline['f1'][0]:.3f} for the most popular problems."
    )


def _grid_controls(study: ProblemStudy) -> None:
    choices, suggested = study.loaded.choices, study.suggested_grid()

    def use(grid: tuple[tuple[float, ...], ...]) -> None:
        for name, values in zip(("supports", "confidences"), grid, strict=True):
            choices[name] = ", ".join(f"{value:g}" for value in values)

    fields, buttons = st.container(horizontal=True), st.container(horizontal=True)
    buttons.button("The paper's 55 cells", on_click=use, args=((judge.PAPER_SUPPORTS, judge.PAPER_CONFIDENCES),))
    buttons.button("Suggest from the data", on_click=use, args=(suggested,))
    with fields:
        choices.numbers("minSupp values", "supports", suggested[0])
        choices.numbers("minConf values", "confidences", suggested[1])


def _periods(study: ProblemStudy) -> None:
    method = {name: value for name, value in study.method.items() if name != "period"}
    compare = partial(judge.compare_periods, study.log, protocol=study.protocol, **method)
    scores = study.loaded.memory.get(
        "Comparing periods", (method, study.protocol), lambda progress: compare(progress=progress)
    )
    labelled = scores.assign(period=scores["period"] + " solves")
    results.chart(charts.comparison(labelled, "period", "f1", "F1, with thresholds chosen on validation"), "periods")
