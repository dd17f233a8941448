"""The exam analysis: a histogram, groups side by side, and the questions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from campuslens.figures.style import BLUE, GREY, ORANGE, figure, plotly_text
from engine.wording import say

_DOTTED = {"dash": "dot", "color": GREY}
_MOST_LEVEL_LABELS = 15


class Panel(NamedTuple):
    """One of two charts that share their labels: a column, its title and format, and a value to draw a line at."""

    column: str
    title: str
    form: str
    line: float


def histogram(
    bands: pd.DataFrame, sides: Sequence[str], titles: Sequence[str], line: tuple[float, str] | None = None
) -> go.Figure:
    """Bands of marks, or results in words. `sides` names those who failed and passed, and `titles` the axes."""
    has_marks, names = "low" in bands, [plotly_text(band, 14) for band in bands["band"]]
    places = (bands["low"] + bands["high"]).to_numpy() / 2 if has_marks else np.arange(len(bands))
    counts = bands["students"] - bands["passed"], bands["passed"]
    bars = [
        go.Bar(x=places, y=count, name=plotly_text(side), marker_color=colour, hoverinfo="skip")
        for count, side, colour in zip(counts, sides, (ORANGE, BLUE), strict=True)
    ]
    totals = go.Scatter(x=places, y=bands["students"], text=[f"{count:,}" for count in bands["students"]])
    totals.update(mode="text", textposition="top center", showlegend=False, hoverinfo="skip")
    drawn = figure(*bars, totals, height=320, barmode="stack", bargap=0.06 if has_marks else 0.3)
    drawn.update_layout(legend={"traceorder": "normal", "x": 1, "xanchor": "right", "y": 1.08})
    drawn.update_xaxes(title=plotly_text(titles[0]), tickvals=places, ticktext=names, showgrid=False, zeroline=False)
    drawn.update_yaxes(title=titles[1], range=[0, 1.15 * bands["students"].max()], tickformat=",d")
    drawn.update_yaxes(dtick=1 if bands["students"].max() < 6 else None)
    if line:
        drawn.add_vline(line[0], line=_DOTTED)
        drawn.add_annotation(x=line[0], y=1, yref="paper", yanchor="bottom", text=line[1], showarrow=False)
    return drawn


def side_by_side(groups: pd.DataFrame, labels: Iterable[object], panels: Sequence[Panel]) -> go.Figure:
    """A dot and its interval for each group. One that differs from the others is an orange diamond."""
    names, places = [plotly_text(label, 24) for label in labels], np.arange(len(groups))
    lines = max(name.count("<br>") for name in names)
    drawn = figure(height=100 + (26 + 12 * lines) * len(names), showlegend=False)
    drawn.update_yaxes(tickvals=places, ticktext=names, range=[len(names) - 0.5, -0.5], zeroline=False)
    marker = {
        "color": np.where(groups["differs"], ORANGE, BLUE),
        "symbol": np.where(groups["differs"], "diamond", "circle"),
        "size": 11,
    }
    for number, (column, title, form, overall) in enumerate(panels, 1):
        axis, values = "" if number == 1 else str(number), groups[column]
        whiskers = {"array": groups[f"{column}_high"] - values, "arrayminus": values - groups[f"{column}_low"]}
        dots = {
            "marker": marker,
            "error_x": whiskers | {"color": GREY},
            "hovertemplate": f"%{{x:{form}}}<extra></extra>",
        }
        drawn.add_scatter(x=values, y=places, xaxis=f"x{axis}", mode="markers", **dots)
        domain = [(number - 1) / len(panels) + 0.02, number / len(panels) - 0.02]
        ticks = {"tickformat": ".0%" if "%" in form else None, "zeroline": False, "automargin": True}
        drawn.update_layout({f"xaxis{axis}": {"title": plotly_text(title), "domain": domain, "anchor": "y", **ticks}})
        at = {"xref": f"x{axis}", "yref": "paper"}
        drawn.add_shape(type="line", x0=overall, x1=overall, y0=0, y1=1, line=_DOTTED, **at)
        drawn.add_annotation(x=overall, y=1, yanchor="bottom", text=say("overall"), showarrow=False, **at)
    return drawn


def questions(table: pd.DataFrame, labels: Mapping[str, str], panels: Sequence[Panel]) -> go.Figure:
    """A bar for each question in each panel, orange if it is worth a second look."""
    names, places = [plotly_text(labels[name], 12) for name in table["question"]], np.arange(len(table))
    colours = np.where(table["second_look"] == "", BLUE, ORANGE)
    drawn = figure(height=320, margin_t=0, showlegend=False, bargap=0.3)
    for number, (column, title, form, line) in enumerate(reversed(panels), 1):
        axis, values = "" if number == 1 else str(number), table[column]
        bars = go.Bar(x=places, y=values, yaxis=f"y{axis}", marker_color=colours, customdata=names)
        bars.update(hovertemplate=f"%{{customdata}}: %{{y:{form}}}<extra></extra>")
        drawn.add_trace(bars)
        domain = [(number - 1) / len(panels) + 0.02, number / len(panels) - 0.06]
        span = [min(0, 1.1 * values.min()), 1.1 * max(values.max(), line)]
        drawn.update_layout({f"yaxis{axis}": {"title": title, "domain": domain, "range": span, "automargin": True}})
        drawn.add_shape(type="line", x0=0, x1=1, xref="paper", y0=line, y1=line, yref=f"y{axis}", line=_DOTTED)
    step, angle = 1 + len(table) // 50, -90 if len(table) > _MOST_LEVEL_LABELS else None
    return drawn.update_xaxes(tickvals=places[::step], ticktext=names[::step], tickangle=angle, anchor="y")
