"""The map of readers: coloured by group or by department, or played round by round."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from campuslens.figures.animation import player
from campuslens.figures.atlas import COLOURS, INK, Atlas
from campuslens.figures.charts import translucent
from campuslens.figures.network import BARE_AXIS, colours
from campuslens.figures.plates import FONT, NARROW, Plates, plates
from campuslens.figures.style import GREY, RED, figure, plotly_text
from engine.wording import say, say_count

_SYMBOLS = ("circle", "diamond")
_PLATE = "rgba(255,255,255,0.88)"
_LETTERING = {"color": INK, "size": FONT, "family": "Source Sans, Arial, sans-serif"}
_TARGET_SPACING = 5
_LEGEND_ROW = 22


def reader_map(
    atlas: Atlas, names: Sequence[str], readers: pd.Index | None = None, departments: pd.Series | None = None
) -> go.Figure:
    """Dots are coloured by group, or else by the `departments`. They are nameless without the `readers`' ids.

    A click gives "group" and its number, or "reader" and their id.
    """
    placed = plates(names, atlas)
    if departments is None:
        dots = [_dots(atlas, atlas.drawn, colours(atlas.colours[atlas.labels[atlas.drawn]], COLOURS))]
    else:
        dots = _by_department(atlas, departments)
    drawn = _map(atlas, placed, dots, edged=departments is None)
    if readers is not None:
        drawn.add_trace(_reader_targets(atlas, names, readers, departments))
    drawn.add_traces([_group_targets(atlas, placed, group, name) for group, name in enumerate(names)])
    if departments is not None:
        room = _LEGEND_ROW * (len(dots) // 4 + 1)
        legend = {"y": 0, "yanchor": "top", "itemsizing": "constant", "maxheight": room, "font_size": FONT}
        drawn.update_layout(height=placed.height + room, margin_b=room, legend=legend)
    return drawn


def point_out(drawn: go.Figure, atlas: Atlas, place: int, reader: str) -> None:
    x, y = atlas.places[place]
    arrow = {
        "arrowcolor": RED,
        "arrowwidth": 2,
        "arrowhead": 2,
        "ax": 40 if x < 0.5 else -40,
        "ay": 40 if y > 0.8 else -40,
    }
    drawn.add_annotation(x=x, y=y, text=plotly_text(reader), bgcolor=RED, font_color="white", borderpad=4, **arrow)


def forming(atlas: Atlas, names: Sequence[str], rounds: Mapping[int, np.ndarray]) -> go.Figure:
    """`rounds` has the groups of the drawn readers after some rounds. It opens on the last, which is the map."""
    frames = []
    for number, labels in rounds.items():
        lasts = labels < len(atlas.colours)
        shades = colours(np.where(lasts, atlas.colours[labels * lasts], labels), COLOURS)
        marker = {"color": shades["color"]}
        frames.append({"name": str(number), "traces": [0], "data": [{"type": "scatter", "marker": marker}]})
    placed = plates(names, atlas)
    drawn = _map(atlas, placed, [_dots(atlas, atlas.drawn, shades)], edged=True)
    drawn.frames = frames
    drawn.update_layout(height=placed.height + 110, margin={"t": 45, "b": 65}, **player(list(rounds), pause=900))
    drawn.layout.updatemenus[0].update(y=1.01)
    drawn.layout.sliders[0].update(x=0, len=1, y=0, yanchor="top")
    return drawn


def department_styles(departments: pd.Series) -> dict[str, tuple[str, int]]:
    """The largest departments, each with a colour and the number of times that it was used before."""
    largest = departments.value_counts().sort_index().nlargest(len(COLOURS) * len(_SYMBOLS)).index
    return {name: (COLOURS[rank % len(COLOURS)], rank // len(COLOURS)) for rank, name in enumerate(largest)}


def _map(atlas: Atlas, placed: Plates, dots: Sequence[go.Scatter], edged: bool) -> go.Figure:
    """Plates are `edged` in their group's colour. They are light in both themes, as on a printed map."""
    axis = {**BARE_AXIS, "range": [0, 1], "automargin": False}
    edges = [COLOURS[colour] if edged else GREY for colour in atlas.colours]
    annotations = [
        {"x": x, "y": y, "text": text, "bordercolor": edge, "borderwidth": 1.5}
        | {"showarrow": False, "bgcolor": _PLATE, "font": _LETTERING, "borderpad": 2}
        for (x, y), text, edge in zip(placed.centres, placed.texts, edges, strict=True)
    ]
    return figure(
        *dots,
        height=placed.height,
        margin=dict.fromkeys("lrtb", 0),
        xaxis=axis,
        yaxis=axis,
        annotations=annotations,
        shapes=[*_ties(atlas), *_leaders(atlas, placed, edges)],
        hovermode="closest",
        hoverdistance=8,
        dragmode="zoom",
    )


def _line(start: np.ndarray, end: np.ndarray, colour: str, width: float, layer: str) -> dict[str, Any]:
    ends = {"x0": start[0], "y0": start[1], "x1": end[0], "y1": end[1]}
    return {"type": "line", **ends, "line": {"color": colour, "width": width}, "layer": layer}


def _ties(atlas: Atlas) -> list[dict[str, Any]]:
    widths = 1.5 + 7 * atlas.ties["pairs"] / atlas.ties["pairs"].max()
    return [
        _line(atlas.hearts[one], atlas.hearts[other], translucent(GREY, 0.3), width, "below")
        for one, other, width in zip(atlas.ties["community"], atlas.ties["other"], widths, strict=True)
    ]


def _leaders(atlas: Atlas, placed: Plates, edges: Sequence[str]) -> list[dict[str, Any]]:
    """A thread from each plate that had to move off its group's heart."""
    moved = (np.abs(placed.centres - atlas.hearts) * [NARROW, placed.height] > placed.sizes / 2).any(axis=1)
    return [
        _line(atlas.hearts[each], placed.centres[each], edges[each], 1.5, "above")
        for each in np.flatnonzero(moved).tolist()
    ]


def _dots(atlas: Atlas, readers: np.ndarray, look: Mapping[str, Any], name: str | None = None) -> go.Scatter:
    x, y = atlas.places[readers].astype(np.float32).T
    size = float(np.clip(230 / np.sqrt(len(atlas.drawn)), 5, 12))
    marker = {"size": size, "opacity": np.where(atlas.borderline[readers], 0.4, 0.9).astype(np.float32), **look}
    trace = go.Scatter(x=x, y=y, mode="markers", marker=marker, name=name, showlegend=bool(name), hoverinfo="skip")
    return trace.update(marker_line_width=0)


def _by_department(atlas: Atlas, departments: pd.Series) -> list[go.Scatter]:
    styles, own = department_styles(departments), departments.iloc[atlas.drawn]
    rest = atlas.drawn[~own.isin(styles)]
    traces = [_dots(atlas, rest, {"color": translucent(GREY, 0.45)}, say("Other or not known"))] if len(rest) else []
    for rank, (name, (colour, turn)) in enumerate(styles.items()):
        look = {"color": colour, "symbol": _SYMBOLS[turn]}
        traces.append(_dots(atlas, atlas.drawn[own == name], look, plotly_text(name, 40)).update(legendrank=rank))
    return traces


# Plotly cannot report a click on a plate, so a mesh of invisible markers lies under each. It gives the pointer to a
# marker from three pixels away and to text only from half a pixel, so readers' targets are text: a plate then wins
# over the dots that it hides.


def _group_targets(atlas: Atlas, placed: Plates, group: int, name: str) -> go.Scatter:
    across, up = (np.arange(3 - side / 2, side / 2 - 3, _TARGET_SPACING) for side in placed.sizes[group])
    mesh = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2) / [NARROW, placed.height]
    x, y = (placed.centres[group] + mesh).astype(np.float32).T
    size = say_count("{count} reader", "{count:,} readers", np.count_nonzero(atlas.labels == group))
    trace = go.Scatter(x=x, y=y, mode="markers", marker={"color": "rgba(0,0,0,0)", "size": 6}, showlegend=False)
    hover = f"<b>{plotly_text(name, 44)}</b><br>{size}"
    return trace.update(customdata=[["group", group]] * len(x), hovertext=hover, hoverinfo="text")


def _reader_targets(atlas: Atlas, names: Sequence[str], readers: pd.Index, departments: pd.Series | None) -> go.Scatter:
    ids = readers[atlas.drawn].tolist()
    groups = np.array([plotly_text(name, 44) for name in names])[atlas.labels[atlas.drawn]]
    notes = groups if departments is None else departments.iloc[atlas.drawn].fillna("").map(plotly_text)
    hover = [f"<b>{plotly_text(reader)}</b><br>{note}" for reader, note in zip(ids, notes, strict=True)]
    x, y = atlas.places[atlas.drawn].astype(np.float32).T
    trace = go.Scatter(x=x, y=y, mode="text", text="", hovertext=hover, hoverinfo="text", showlegend=False)
    return trace.update(customdata=[["reader", reader] for reader in ids])
