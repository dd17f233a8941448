"""The tabs that run many searches. They start on a click, for they can take minutes."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns
from campuslens.figures import charts
from campuslens.results import Unfinished
from engine import swarm
from engine.study import BoundStep
from engine.swarm import SwarmSettings, SwarmStudy
from engine.swarm.experiments import SWEEPABLE
from engine.wording import say, say_count

METHOD_NAMES = {"swarm": say("Improved swarm"), "psosb": say("PSOSB (the paper)"), "memesb": say("MemeSB (its rival)")}
_SUMMARY: Columns = {
    "method": say("Method"),
    "best": say("Best"),
    "mean": Column(say("Mean"), ".2f"),
    "worst": say("Worst"),
    "deviation": Column(say("Deviation"), ".2f"),
    "seconds": Column(say("Seconds a run"), ".3f"),
}
_USUAL_VALUES = {"own_pull": (0, 0.5, 1.5, 3), "swarm_pull": (0, 0.5, 1.5, 3), "inertia": (0, 0.4, 0.718, 1.5)}


def _so_far(step: BoundStep[pd.DataFrame], table_of: Callable[[Any], pd.DataFrame], out: Canvas) -> pd.DataFrame | None:
    """The step's table; or, if it was stopped, that of the runs that it had finished."""
    finished = {}
    with out.part():
        try:
            return step()
        except Unfinished as unfinished:
            if unfinished.job and unfinished.job.is_stopped and unfinished.work.step == step.name:
                finished = unfinished.job.finished.copy()
            raise
    if not finished:
        return None
    out.write(
        say_count(
            "This is the {count} run that finished.", "These are the {count:,} runs that finished.", len(finished)
        )
    )
    return table_of(finished)


def repeated_runs(study: SwarmStudy, out: Canvas) -> None:
    out.write(say("The paper's experiment: each method runs many times with its own usual particles and rounds."))
    with out.row():
        methods = out.setting("methods", labels=METHOD_NAMES)
        out.setting("runs", width=130)
    runs = _so_far(study.repeated_runs, lambda finished: swarm.runs_table(finished, methods), out)
    if runs is None:
        return
    out.table(swarm.summarise(runs).replace({"method": METHOD_NAMES}), _SUMMARY)
    curves, spread = out.columns(3, 2)
    with curves:
        out.chart(charts.convergence(runs, METHOD_NAMES), "curves")
    with spread:
        out.chart(charts.boxes(runs, METHOD_NAMES), "boxes")
    out.table_download(say("All runs"), "runs", lambda: runs.drop(columns="curve"))


def parameter_sweep(study: SwarmStudy, out: Canvas) -> None:
    out.write(
        say("Mean H for each pair of values, with the other settings unchanged. Differences show best with few rounds.")
    )
    labels = {name: SwarmSettings.declared()[name].label for name in SWEEPABLE}
    for side, values in (("rows", "row_values"), ("columns", "column_values")):
        with out.row():
            out.setting(
                side, labels=labels, width=200, resets=lambda name, values=values: {values: _USUAL_VALUES.get(name)}
            )
            out.setting(values, width=300)
    out.setting("cell_runs", width=200)
    axes = study.axes()
    cells = _so_far(study.sweep, lambda finished: swarm.cells_table(finished, axes), out)
    if cells is None:
        return
    figure = charts.heatmap(cells, {name: labels[name] for name in axes}, "energy", ",.1f", lower_is_better=True)
    out.heatmap(figure, "swarm sweep", cells, [f"search.{name}" for name in axes])
    out.hint(say("Click a cell to apply it, or type its values under Expert settings."))
    out.table_download(say("The sweep"), "sweep", lambda: cells)
