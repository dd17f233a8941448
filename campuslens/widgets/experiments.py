"""The Swarm page's tabs that run many searches. They start on a click, for they can take minutes."""

from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from campuslens.figures import charts
from campuslens.report.swarm import METHOD_NAMES
from campuslens.widgets import results
from campuslens.widgets.controls import Choices, page_choices
from campuslens.widgets.intake import Loaded
from engine import swarm
from engine.swarm import Partition, SignedNetwork, SwarmSettings
from engine.swarm.experiments import RUNS

_VALUES = {
    "own_pull": (0, 0.5, 1.5, 3),
    "swarm_pull": (0, 0.5, 1.5, 3),
    "inertia": (0, 0.4, 0.718, 1.5),
    "particles": (1, 2, 4, 8),
    "iterations": (1, 2, 4, 8),
}
_COUNTS = ("particles", "iterations")


def _started(choices: Choices, name: str, plan: object) -> bool:
    st.button(
        "Run",
        f"run {name}",
        type="primary",
        icon=":material/play_arrow:",
        on_click=choices.update,
        args=({name: plan},),
    )
    return choices.get(name) == plan


def repeated_runs(loaded: Loaded[SignedNetwork], result: Partition) -> None:
    choices = loaded.choices
    st.text(
        "The paper's experiment: each method runs many times with its own usual particles and rounds, on all cores."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        methods = choices.widget(
            st.multiselect,
            "Methods",
            "methods",
            list(METHOD_NAMES),
            options=list(METHOD_NAMES),
            format_func=METHOD_NAMES.get,
        )
        count = choices.setting(RUNS, "runs", width=130)
        settings = {name: value for name, value in asdict(result.settings).items() if name not in ("method", *_COUNTS)}
        started = _started(choices, "experiment", (methods, count, settings))
    if not (started and methods):
        return
    repeat = partial(swarm.repeat, result.network, methods, count, **settings)
    runs = loaded.memory.get("Running the experiment", (methods, count, settings), repeat)
    summary = swarm.summarise(runs).replace({"method": METHOD_NAMES})
    decimals = st.column_config.NumberColumn(format="%.2f")
    results.table(
        summary,
        mean=decimals,
        deviation=decimals,
        seconds=st.column_config.NumberColumn("Seconds a run", format="%.3f"),
    )
    curves, spread = st.columns([3, 2])
    with curves:
        results.chart(charts.convergence(runs, METHOD_NAMES), "curves")
    with spread:
        results.chart(charts.boxes(runs, METHOD_NAMES), "boxes")
    results.table_download("All runs", "runs", lambda: runs.drop(columns="curve"))


def parameter_sweep(loaded: Loaded[SignedNetwork], result: Partition) -> None:
    choices, specs = loaded.choices, SwarmSettings.declared()
    st.text(
        "Mean H for each pair of values, with the other settings as on the left. Differences show best with few rounds."
    )
    axes: dict[str, list[Any]] = {}
    for side, default in (("Rows", "particles"), ("Columns", "iterations")):
        with st.container(horizontal=True):
            name = choices.select(
                side, side, list(_VALUES), default, format_func=lambda each: specs[each].label, width=200
            )
            values = choices.numbers("Values", f"{side} {name}", _VALUES[name], width=300)
            axes[name] = [int(value) if name in _COUNTS and value.is_integer() else value for value in values]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = choices.setting(RUNS, "runs a cell", 5, width=200)
        settings = {name: value for name, value in asdict(result.settings).items() if name not in axes}
        if not _started(choices, "sweep", (axes, count, settings)):
            return
    sweep = partial(swarm.sweep, result.network, axes, count, **settings)
    cells = loaded.memory.get("Sweeping", (axes, count, settings), sweep)

    def apply(*values: float) -> None:
        page_choices("swarm").update(
            {name: int(value) if name in _COUNTS else value for name, value in zip(axes, values, strict=True)}
        )

    figure = charts.heatmap(cells, {name: specs[name].label for name in axes}, "energy", ",.1f", lower_is_better=True)
    results.clickable_heatmap(figure, "swarm sweep", apply)
    st.caption("Click a cell to apply it, or type its values under Expert settings.")
    results.table_download("The sweep", "sweep", lambda: cells)
