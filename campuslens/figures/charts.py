"""Bars, intervals, lines and heatmaps."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from campuslens.figures.style import BLUE, GREY, ORANGE, PALETTE, figure, plotly_text
from engine.wording import say

_OUTLINES = (("#D55E00", 0.47, "solid"), ("#56B4E9", 0.39, "dot"))


def bars(
    labels: Iterable[object],
    values: Any,
    title: str,
    number_format: str = ",",
    *,
    interval: tuple[Any, Any] | None = None,
    strong: Any = True,
    baseline: tuple[float, str] | None = None,
) -> go.Figure:
    """Horizontal bars, the first on top. Those that are not `strong` are grey."""
    names, values = [plotly_text(label, 36) for label in labels], np.asarray(values, float)
    places, ends = np.arange(len(names)), values if interval is None else np.maximum(np.asarray(interval[1]), values)
    trace = go.Bar(x=values, y=places, orientation="h", hoverinfo="skip")
    trace.marker.color = [BLUE if each else GREY for each in np.broadcast_to(strong, len(names))]
    if interval is not None:
        below = np.maximum(values - np.asarray(interval[0]), 0)
        trace.error_x = {
            "array": np.asarray(ends - values),
            "arrayminus": below,
            "color": ORANGE,
            "thickness": 2,
        }
    texts = [f"  {value:{number_format}}" if number_format != "," else f"  {value:,.0f}" for value in values]
    figures = go.Scatter(
        x=np.asarray(ends), y=places, text=texts, mode="text", textposition="middle right", hoverinfo="skip"
    )
    lines = max((name.count("<br>") for name in names), default=0)
    drawn = figure(trace, figures, height=110 + (28 + 10 * lines) * len(names), showlegend=False, bargap=0.3)
    drawn.update_yaxes(tickvals=places, ticktext=names, range=[len(names) - 0.5, -0.5], showgrid=False, zeroline=False)
    tick_format = ".2~%" if "%" in number_format else None
    drawn.update_xaxes(title=title, tickformat=tick_format, range=[0, 1.14 * (np.max(ends, initial=0) or 1)])
    if baseline:
        drawn.add_vline(baseline[0], line={"dash": "dot", "color": GREY})
        drawn.add_annotation(x=baseline[0], y=1, yref="paper", yanchor="bottom", text=baseline[1], showarrow=False)
    return drawn


def comparison(scores: pd.DataFrame, label: str, measure: str, title: str, strong: Any = True) -> go.Figure:
    """Methods side by side on one measure, with its interval if it has one."""
    interval = (scores[f"{measure}_low"], scores[f"{measure}_high"]) if f"{measure}_low" in scores else None
    return bars(
        scores[label],
        scores[measure],
        title,
        ".3f" if measure == "f1" else ".1%",
        interval=interval,
        strong=strong,
    )


def heatmap(
    cells: pd.DataFrame,
    axes: Mapping[str, str],
    measure: str,
    number_format: str = ".3f",
    *,
    lower_is_better: bool = False,
    marks: Sequence[tuple[str, tuple[float, float]]] = (),
    scale: tuple[float, float] | tuple[None, None] = (None, None),
) -> go.Figure:
    """`axes` names the column of the rows, then that of the columns, each with its title.

    The best cell is outlined, and so is each of `marks`, a label and a cell. The colours span `scale`, or the cells.
    A click gives a cell's two values as custom data.
    """
    (row, row_title), (column, column_title) = axes.items()
    grid = cells.pivot(index=row, columns=column, values=measure)
    written = grid.size <= 150
    colours = go.Heatmap(z=grid.to_numpy(), colorscale="Cividis", reversescale=lower_is_better, hoverinfo="skip")
    colours.update(xgap=2, ygap=2, showscale=not written, texttemplate=f"%{{z:{number_format}}}" if written else None)
    colours.update(zmin=scale[0], zmax=scale[1])
    # A heatmap cannot be clicked, so invisible points lie over it.
    targets = go.Scatter(
        x=grid.columns.get_indexer(cells[column]),
        y=grid.index.get_indexer(cells[row]),
        customdata=cells[[row, column, measure]].to_numpy().tolist(),
        mode="markers",
        marker={"symbol": "square", "size": 30, "color": "rgba(0,0,0,0)"},
        hovertemplate=f"{row_title} %{{customdata[0]}}<br>{column_title} %{{customdata[1]}}<br>"
        f"<b>%{{customdata[2]:{number_format}}}</b><extra></extra>",
        showlegend=False,
    )
    drawn = figure(colours, targets, height=150 + min(38 * len(grid), 520), hoverdistance=-1)
    best = cells.loc[cells[measure].idxmin() if lower_is_better else cells[measure].idxmax()]
    outlines = [(say("Best cell"), (best[row], best[column])), *marks]
    for (name, (y, x)), (colour, inset, dash) in zip(outlines, _OUTLINES, strict=False):
        if y in grid.index and x in grid.columns:
            x, y = grid.columns.get_loc(x), grid.index.get_loc(y)
            line = {"color": colour, "width": 3, "dash": dash}
            drawn.add_shape(
                type="rect",
                x0=x - 0.47,
                x1=x + 0.47,
                y0=y - inset,
                y1=y + inset,
                line=line,
                name=name,
                showlegend=True,
            )
    for update, values, title in (
        (drawn.update_xaxes, grid.columns, column_title),
        (drawn.update_yaxes, grid.index, row_title),
    ):
        update(title=title, tickvals=np.arange(len(values)), ticktext=[f"{value:g}" for value in values])
        update(range=[-0.5, len(values) - 0.5], showgrid=False, zeroline=False, fixedrange=True)
    return drawn


def line(x: Any, y: Any, x_title: str, y_title: str, height: int) -> go.Figure:
    """A line over evenly spaced labels."""
    trace = go.Scatter(x=[f"{value:g}" for value in x], y=np.asarray(y), mode="lines+markers", line_color=BLUE)
    return figure(
        trace,
        height=height,
        xaxis={"title": x_title, "type": "category"},
        yaxis={"title": y_title, "rangemode": "tozero"},
    )


def convergence(runs: pd.DataFrame, names: Mapping[str, str]) -> go.Figure:
    """Each method's mean curve over its runs, in the band between its best and worst."""
    drawn = figure(
        xaxis={"title": say("Round"), "type": "log", "tickvals": [1, 3, 10, 30, 100, 300]},
        yaxis_title=say("Best H so far"),
    )
    for colour, (method, own) in zip(PALETTE, runs.groupby("method", sort=False), strict=False):
        curves = np.stack(own["curve"].tolist())[:, 1:]
        edge = {"x0": 1, "mode": "lines", "line_width": 0, "showlegend": False, "hoverinfo": "skip"}
        drawn.add_scatter(y=curves.min(axis=0), **edge)
        drawn.add_scatter(y=curves.max(axis=0), fill="tonexty", fillcolor=translucent(colour), **edge)
        drawn.add_scatter(y=curves.mean(axis=0), x0=1, mode="lines", line_color=colour, name=names[str(method)])
    return drawn


def boxes(runs: pd.DataFrame, names: Mapping[str, str]) -> go.Figure:
    traces = [
        go.Box(
            y=own["energy"],
            name=names[str(method)],
            marker_color=colour,
            boxpoints="all",
            pointpos=0,
            jitter=0.5,
        )
        for colour, (method, own) in zip(PALETTE, runs.groupby("method", sort=False), strict=False)
    ]
    return figure(*traces, yaxis_title=say("Final H"), showlegend=False)


def translucent(colour: str, opacity: float = 0.2) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
