"""Wholes and their parts as stacked bars: groups by department, or departments by group."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from campuslens.figures.atlas import INK
from campuslens.figures.charts import translucent
from campuslens.figures.style import GREY, figure, plotly_text
from engine.wording import say


def parts_of_wholes(cells: pd.DataFrame, known: pd.Series, colours: Mapping[str, str], others: str) -> go.Figure:
    """`cells` has whole, part, readers, share and community. `known` is each whole's share that is in any part.

    The largest parts come first and carry their names. A click gives "group" and a cell's community.
    """
    cells = cells[cells["whole"].isin(known.index)].sort_values("share", ascending=False, kind="stable")
    names, rows = cells["part"].map(plotly_text), np.arange(len(known))
    sizes = [
        say("{count:,} readers ({share:.0%})", count=cell.readers, share=cell.share) for cell in cells.itertuples()
    ]
    parts = go.Bar(
        x=cells["share"],
        y=known.index.get_indexer(cells["whole"]),
        base=cells.groupby("whole")["share"].cumsum() - cells["share"],
        marker={"color": [_tint(colours.get(part, GREY)) for part in cells["part"]]},
        text=names.str.replace(" · ", "<br>"),
        textposition="inside",
        insidetextanchor="start",
        textangle=0,
        textfont_color=INK,
        hovertext=[f"<b>{name}</b><br>{size}" for name, size in zip(names, sizes, strict=True)],
        hoverinfo="text",
        customdata=[["group", community] for community in cells["community"].tolist()],
        showlegend=False,
    )
    told = cells.groupby("whole")["share"].sum().reindex(known.index, fill_value=0)
    rest = go.Bar(x=known - told, y=rows, base=told, name=others, marker_color=translucent(GREY), hoverinfo="skip")
    unknown = go.Bar(x=1 - known, y=rows, base=known, name=say("Not known"), hoverinfo="skip")
    unknown.update(marker={"color": "rgba(0,0,0,0)", "pattern": {"shape": "/", "fgcolor": GREY, "solidity": 0.1}})
    drawn = figure(parts, rest, *([unknown] if known.min() < 1 else []), height=100 + 42 * len(known), showlegend=True)
    drawn.update_traces(orientation="h", marker_line={"color": GREY, "width": 0.5})
    drawn.update_xaxes(range=[0, 1], tickformat=".0%", showgrid=False, fixedrange=True)
    labels = [plotly_text(whole, 26) for whole in known.index]
    drawn.update_yaxes(tickvals=rows, ticktext=labels, range=[len(rows) - 0.5, -0.5], showgrid=False, fixedrange=True)
    return drawn.update_layout(barmode="overlay", uniformtext={"mode": "hide", "minsize": 11}, yaxis_zeroline=False)


def _tint(colour: str) -> str:
    """Pale enough to write on in dark ink, in either theme."""
    return "#" + bytes((3 * channel + 2 * 255) // 5 for channel in bytes.fromhex(colour[1:])).hex()
