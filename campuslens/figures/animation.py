"""The search, played back: the network recolours while its convergence curve grows."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from campuslens.figures.charts import translucent
from campuslens.figures.network import BARE_AXIS, Drawable, colours
from campuslens.figures.style import BLUE, GREY, figure
from engine.wording import say

_MOST_FRAMES = 40
_ON_THE_CURVE = {"xaxis": "x2", "yaxis": "y2", "mode": "lines"}


def animation(drawable: Drawable, named: bool = True) -> go.Figure:
    """Every frame is a real round. It opens on the last; frames hold only what changes."""
    curve = drawable.whole.curve
    rounds = _rounds_to_show(curve["best"].to_numpy())
    frames = [_frame(drawable, curve, number) for number in rounds]
    positive = drawable.network.signs > 0
    drawn = figure(
        drawable.edge_trace("enemies", ~positive),
        drawable.edge_trace("friends", positive),
        drawable.edge_trace("frustrated", positive),
        drawable.node_trace(drawable.whole.communities[drawable.members], named),
        go.Scatter(line_width=0, showlegend=False, hoverinfo="skip", **_ON_THE_CURVE),
        go.Scatter(
            line_width=0,
            fill="tonexty",
            fillcolor=translucent(BLUE),
            name=say("Spread"),
            legend="legend2",
            **_ON_THE_CURVE,
        ),
        go.Scatter(line={"color": GREY, "dash": "dash"}, name=say("Mean"), legend="legend2", **_ON_THE_CURVE),
        go.Scatter(line={"color": BLUE, "width": 3}, name=say("Best"), legend="legend2", **_ON_THE_CURVE),
        go.Scatter(
            marker={"color": BLUE, "size": 10},
            showlegend=False,
            cliponaxis=False,
            **_ON_THE_CURVE | {"mode": "markers+text"},
        ),
        height=520,
    )
    for trace, final in zip(drawn.data[2:], frames[-1]["data"], strict=True):
        trace.update({name: value for name, value in final.items() if name != "type"})
    drawn.frames = frames
    low, high = curve["best"].min(), curve["high"].max()
    margin = max((high - low) * 0.06, 0.5)
    places = drawable.layout.places
    pad = 0.06 * np.ptp(places, axis=0) + 0.5
    x_range, y_range = np.column_stack([places.min(axis=0) - pad, places.max(axis=0) + pad]).tolist()
    return drawn.update_layout(
        xaxis={**BARE_AXIS, "domain": [0, 0.62], "range": x_range},
        yaxis={**BARE_AXIS, "range": y_range, "scaleanchor": "x"},
        xaxis2={"domain": [0.71, 1], "anchor": "y2", "range": [0, rounds[-1] * 1.03], "title": say("Round")},
        yaxis2={
            "anchor": "x2",
            "domain": [0.06, 0.97],
            "range": [low - margin, high + margin],
            "title": say("Frustrated edges (H)"),
        },
        legend={"y": 0, "yanchor": "top"},
        legend2={"x": 1, "xanchor": "right", "y": 0.97, "bgcolor": "rgba(0,0,0,0)"},
        hovermode="closest",
        **player(rounds),
    )


def _rounds_to_show(best: np.ndarray) -> list[int]:
    """All rounds; of many, the first, the last, and an even choice of those that improved and of the rest."""
    if len(best) <= _MOST_FRAMES:
        return list(range(len(best)))
    improved = np.flatnonzero(np.diff(best, prepend=np.inf) < 0)
    chosen = improved[np.linspace(0, len(improved) - 1, 28).astype(int)]
    return np.union1d(chosen, np.linspace(0, len(best) - 1, 12).astype(int)).tolist()


def _frame(drawable: Drawable, curve: pd.DataFrame, number: int) -> dict[str, Any]:
    labels, so_far = drawable.whole.labels_at(number)[drawable.members], curve.iloc[: number + 1]
    best = int(so_far["best"].iloc[-1])
    changes: list[dict[str, Any]] = [
        drawable.lines(drawable.network.frustrated(labels)),
        {"marker": {"color": colours(labels)["color"]}},
        *({"y": so_far[column].to_numpy(np.float32)} for column in ("low", "high", "mean", "best")),
        {
            "x": [number],
            "y": [best],
            "text": [f"<b> H = {best:,} </b>"],
            "textposition": "top left" if number > len(curve) / 2 else "top right",
        },
    ]
    return {
        "name": str(number),
        "traces": list(range(2, 9)),
        "data": [{"type": "scatter", **each} for each in changes],
    }


def player(rounds: list[int], pause: int = 450) -> dict[str, Any]:
    """The layout's buttons and slider, for frames named after their rounds that each last `pause` milliseconds."""

    def jump(frames: list[str | None] | None, milliseconds: int) -> dict[str, Any]:
        timing = {"frame": {"duration": milliseconds, "redraw": False}, "transition": {"duration": 0}}
        return {"method": "animate", "args": [frames, {"mode": "immediate", **timing}]}

    buttons = [{"label": say("▶ Play"), **jump(None, pause)}, {"label": say("Pause"), **jump([None], 0)}]
    menu = {"type": "buttons", "direction": "left", "x": 0, "xanchor": "left", "y": 1.06, "yanchor": "bottom"}
    look = {"showactive": False, "bgcolor": "#E8EDF2", "font": {"color": "#111111"}, "borderwidth": 0}
    steps = [{"label": str(number), **jump([str(number)], 0)} for number in rounds]
    slider = {
        "x": 0.19,
        "len": 0.58,
        "y": 1.0,
        "yanchor": "bottom",
        "active": len(rounds) - 1,
        "pad": {"t": 0},
    }
    return {
        "updatemenus": [{**menu, **look, "buttons": buttons}],
        "sliders": [
            {
                **slider,
                "steps": steps,
                "currentvalue": {"visible": False},
                "tickcolor": GREY,
                "bgcolor": GREY,
                "borderwidth": 0,
            }
        ],
    }
