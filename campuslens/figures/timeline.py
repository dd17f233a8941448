"""Loans over time. A part period is drawn apart, so that it does not pass for a fall."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from campuslens.figures.style import BLUE, PALETTE, figure, plotly_text
from engine.wording import say

_DASHES = ("solid", "dash", "dashdot")


def totals(periods: pd.DataFrame) -> go.Figure:
    """A bar for each period's `loans`. Part periods are hatched."""
    bars = go.Bar(x=_labels(periods), y=periods["loans"], hovertext=_days(periods), marker_color=BLUE)
    bars.update(marker_pattern_shape=np.where(periods["whole"], "", "/"), hovertemplate=_hover(","))
    return _framed(figure(bars), say("Loans"), ",")


def lines(periods: pd.DataFrame, values: pd.DataFrame, names: Mapping[Any, str], as_share: bool) -> go.Figure:
    """A line for each column of `values`, which has a row for each period. Part periods are rings, off the line."""
    drawn, whole, labels, days = figure(showlegend=True), periods["whole"].to_numpy(), _labels(periods), _days(periods)
    for place, (key, column) in enumerate(values.items()):
        colour, name = PALETTE[place % len(PALETTE)], plotly_text(names[key], 40)
        hover = _hover(".1%" if as_share else ",", name)
        common = {"x": labels, "name": name, "legendgroup": str(place), "hovertext": days, "hovertemplate": hover}
        line = {"color": colour, "dash": _DASHES[place // 4 % len(_DASHES)]}
        drawn.add_scatter(y=column.where(whole), mode="lines+markers", line=line, marker_size=5, **common)
        ring = {"color": colour, "symbol": "circle-open", "size": 8}
        drawn.add_scatter(y=column.mask(whole), mode="markers", marker=ring, showlegend=False, **common)
    return _framed(drawn, say("Share of loans") if as_share else say("Loans"), ".1~%" if as_share else ",")


def _labels(periods: pd.DataFrame) -> list[str]:
    starts, unit = periods["period"].dt, periods["unit"].iloc[0]
    return starts.to_period({"year": "Y", "quarter": "Q", "month": "M"}.get(unit, "D")).astype("str").tolist()


def _days(periods: pd.DataFrame) -> list[str]:
    ends = zip(periods["first_day"], periods["last_day"], strict=True)
    return [say("{first:%Y-%m-%d} to {last:%Y-%m-%d}", first=first, last=last) for first, last in ends]


def _hover(number_format: str, name: str = "") -> str:
    return f"%{{hovertext}}<br><b>%{{y:{number_format}}}</b> {name}<extra></extra>"


def _framed(drawn: go.Figure, title: str, number_format: str) -> go.Figure:
    drawn.update_xaxes(type="category", nticks=13)
    return drawn.update_yaxes(title=title, tickformat=number_format, rangemode="tozero")
