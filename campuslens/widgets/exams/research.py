"""For those who want to check the tree: its settings, its accuracy, and the working behind each split."""

from functools import partial
from typing import Any

import streamlit as st

from campuslens.figures import charts
from campuslens.widgets import results
from campuslens.widgets.controls import page_choices
from campuslens.widgets.exams.findings import choose_branch
from campuslens.widgets.intake import Loaded
from engine import InputError
from engine.exams import Analysis, Cohort, ExamSettings

_MISSING = {
    "": "As the method does",
    "spread": "Spread over the branches",
    "drop": "Drop the row",
    "commonest": "Use the commonest value",
}
_CONFIDENCES, _MIN_LEAVES = (0.01, 0.05, 0.1, 0.25, 0.5), (2, 5, 10, 20, 40, 80)


def method_controls() -> dict[str, Any]:
    choices, specs = page_choices("exams"), ExamSettings.declared()
    paper = choices.widget(st.toggle, "Plain C4.5, as in the paper", "paper", False, help=specs["method"].help)
    settings = {
        "method": "paper" if paper else "tuned",
        "confidence": choices.setting(specs["confidence"], "confidence", placeholder="0.25" if paper else "tuned"),
        "min_leaf": choices.setting(specs["min_leaf"], "min_leaf", placeholder="2" if paper else "tuned", step=1.0),
        "missing": choices.select(
            specs["missing"].label,
            "missing",
            list(_MISSING),
            format_func=_MISSING.get,
            help=specs["missing"].help,
        ),
        **choices.settings(ExamSettings, ["test_share", "seed"] if paper else ["seed"]),
    }
    return {name: value for name, value in settings.items() if value not in (None, "")}


def accuracy(study: Analysis, loaded: Loaded[Cohort]) -> None:
    scores, concern = study.scores, study.cohort.outcome.concern
    if scores is None:
        raise InputError("No student was held out, so there is no score. Raise the share of test rows.")
    guesses_concern = scores.students.idxmax() == concern
    measures = [
        (
            "Balanced accuracy",
            scores.balanced_accuracy,
            f"± {scores.margin:.0%}; any guess gets {scores.chance:.0%}",
        ),
        (
            "Failing students found" if study.cohort.is_pass_or_fail else "Those to watch for, found",
            scores.recall.get(concern, 0),
            f"always guessing the commonest result finds {guesses_concern:.0%}",
        ),
        (
            "Plain accuracy",
            scores.accuracy,
            f"always guessing the commonest result gets {scores.majority_accuracy:.0%}",
        ),
    ]
    for column, (label, value, baseline) in zip(st.columns(3, border=True), measures, strict=True):
        column.metric(label, f"{value:.0%}")
        column.caption(baseline)
    st.caption(
        f"Measured on {scores.students.sum():,} students, each predicted by a tree that had not seen them. "
        "Balanced accuracy is the mean share found of each result."
    )
    if study.settings.confidence or study.settings.min_leaf:
        st.caption("Settings that were picked by looking at this score flatter it.")
    confusion = scores.confusion.add_prefix("predicted ").rename_axis("actual result").reset_index()
    results.users_table(confusion)
    if loaded.choices.widget(st.toggle, "Sweep confidence × minimum leaf", "sweep", False):
        _sweep(study, loaded)


def _sweep(study: Analysis, loaded: Loaded[Cohort]) -> None:
    with st.container(horizontal=True):
        grid = (
            loaded.choices.numbers("Confidences", "confidences", _CONFIDENCES),
            loaded.choices.numbers("Minimum leaves", "leaves", _MIN_LEAVES),
        )
        measure = loaded.choices.switch(
            "Measure", "measure", {"balanced_accuracy": "Balanced accuracy", "leaves": "Leaves"}
        )
    key = grid, study.settings.method, study.settings.missing, study.settings.seed, study.settings.test_share
    cells = loaded.memory.get("Sweeping the settings", key, partial(study.sweep, *grid))
    axes, counts = {"confidence": "Confidence", "min_leaf": "Minimum leaf"}, measure == "leaves"
    marks = {"This tree": (study.tree.confidence, study.tree.min_leaf)}
    figure = charts.heatmap(cells, axes, measure, ".1f" if counts else ".3f", lower_is_better=counts, marks=marks)
    results.clickable_heatmap(
        figure,
        "tree sweep",
        lambda row, column: page_choices("exams").update(confidence=row, min_leaf=column),
    )
    st.caption("Five-fold cross-validation. Click a cell to apply it, or type its values under Expert settings.")


def why_this_split(study: Analysis, loaded: Loaded[Cohort]) -> None:
    branch = choose_branch(loaded.choices, "Among the students where", "node", study.outline)
    steps = loaded.memory.get(
        "Working out the split", (study.settings, branch.number), lambda _: study.working(branch.nodes[0])
    )
    st.text(f"These {branch.students:,} students are split by “{branch.question}”.")
    top = steps[steps["allowed"]].head(10)
    results.chart(
        charts.bars(top["attribute"], top["gain_ratio"], "Gain ratio", ".4f", strong=top["chosen"]),
        "gain ratios",
    )
    four_places = st.column_config.NumberColumn(format="%.4f")
    results.table(
        steps,
        **dict.fromkeys(["entropy", "expected_information", "gain", "split_information", "gain_ratio"], four_places),
    )
    st.caption(
        "Gain is entropy minus expected information, less a charge for blanks and for trying many cuts. Gain ratio is "
        "gain over split information. C4.5 takes the best ratio among the allowed factors of at least average gain; "
        "pruning may since have moved a split up the tree."
    )
    if study.settings.method == "tuned":
        st.caption("Here students are weighted so that every result counts the same.")
