"""Signed networks and their communities, drawn still."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import plotly.graph_objects as go
from scipy.sparse import coo_array

from campuslens.figures.layout import Layout, by_friendship, pack_discs
from campuslens.figures.style import GREY, PALETTE, RED, figure, plotly_text
from engine.swarm import Partition, SignedNetwork
from engine.wording import say, say_count, together

MOST_NODES, MOST_EDGES, MOST_DISCS = 700, 1_200, 24
_DELEGATES = 320
BARE_AXIS = {"visible": False, "showgrid": False, "zeroline": False}
_EDGE_STYLES: dict[str, tuple[str, dict[str, Any]]] = {
    "friends": (say("Friends"), {"color": "rgba(138,143,152,0.6)", "width": 0.8}),
    "enemies": (say("Enemies"), {"color": "rgba(138,143,152,0.35)", "width": 0.7, "dash": "dot"}),
    "frustrated": (say("Frustrated"), {"color": RED, "width": 1.3}),
    "frustrated-friends": (say("Frustrated friends"), {"color": RED, "width": 1.5}),
    "frustrated-enemies": (say("Frustrated enemies"), {"color": RED, "width": 1.5, "dash": "dot"}),
    "now-friends": (say("Now friends"), {"color": "#009E73", "width": 1.5}),
    "now-enemies": (say("Now enemies"), {"color": "#009E73", "width": 1.5, "dash": "dot"}),
}


@dataclass(frozen=True, eq=False)
class Drawable:
    """As much of a partitioned network as can be drawn legibly. `members` number its nodes in the whole."""

    whole: Partition
    members: np.ndarray
    network: SignedNetwork
    layout: Layout

    @classmethod
    def of(cls, result: Partition, among: np.ndarray | None = None) -> Self:
        """All the nodes or some, and an even sample of the edges between them."""
        members = np.arange(len(result.communities)) if among is None else among
        if len(members) > MOST_NODES:
            members = _delegates(result, members)
        part = result.network.among(members)
        shown = np.random.default_rng(0).permutation(len(part.signs))[
            : MOST_EDGES if len(members) == len(result.communities) else 700
        ]
        part = SignedNetwork(part.nodes, part.sources[shown], part.targets[shown], part.signs[shown])
        labels = np.unique(result.communities[members], return_inverse=True)[1]
        return cls(result, members, part, by_friendship(part, labels, aspect=1.25))

    @property
    def omissions(self) -> str:
        """What the drawing leaves out; empty if nothing."""
        whole, part = self.whole.network, self.network
        if len(part.nodes) == len(whole.nodes) and len(part.signs) == len(whole.signs):
            return ""
        facts = {"nodes": len(whole.nodes), "drawn": len(part.signs), "edges": len(whole.signs)}
        drawn = say("Drawn: all {nodes:,} nodes, and {drawn:,} of {edges:,} edges.", **facts)
        if len(part.nodes) < len(whole.nodes):
            drawn = say(
                "Drawn: {some:,} well-connected of the {nodes:,} nodes, and {drawn:,} of {edges:,} edges.",
                some=len(part.nodes),
                **facts,
            )
        return together([drawn, say("Every figure counts the whole network.")])

    def lines(self, edges: np.ndarray) -> dict[str, np.ndarray]:
        """The x and y of some edges, with a gap after each."""
        ends = (
            self.layout.places[self.network.sources[edges]],
            self.layout.places[self.network.targets[edges]],
        )
        points = np.stack([*ends, np.full_like(ends[0], np.nan)], axis=1).reshape(-1, 2)
        return {"x": points[:, 0], "y": points[:, 1]}

    def edge_trace(self, kind: str, edges: np.ndarray) -> go.Scatter:
        crowd = 1 if kind != "frustrated" or len(self.network.signs) < 200 else 0.55
        name, line = _EDGE_STYLES[kind]
        return go.Scatter(**self.lines(edges), mode="lines", line=line, opacity=crowd, name=name, hoverinfo="skip")

    def node_trace(self, labels: np.ndarray, named: bool) -> go.Scatter:
        count = len(self.members)
        names = [plotly_text(name) for name in self.network.nodes] if named else None
        trace = go.Scatter(x=self.layout.places[:, 0], y=self.layout.places[:, 1], showlegend=False)
        trace.update(mode="markers+text" if count <= 45 and named else "markers", text=names, textposition="top center")
        marker = {
            **colours(labels),
            "size": float(np.clip(150 / np.sqrt(count), 6, 18)),
            "line": {"width": 0.6, "color": "white"},
        }
        return trace.update(marker=marker, hoverinfo="text" if named else "skip", cliponaxis=False)


def _delegates(result: Partition, among: np.ndarray) -> np.ndarray:
    """The best-connected nodes of the largest communities. Seats go by the root of size, so small ones show."""
    among = among[np.argsort(-np.diff(result.network.graph.starts)[among], kind="stable")]
    labels = result.communities[among]
    roots = np.sqrt(np.bincount(labels))
    roots[np.flatnonzero(roots)[MOST_DISCS:]] = 0
    seats = np.ceil(_DELEGATES * roots / roots.sum()).astype(int)
    return np.sort(np.concatenate([among[labels == each][: seats[each]] for each in np.flatnonzero(seats)]))


def colours(labels: np.ndarray, palette: Sequence[str] = PALETTE) -> dict[str, Any]:
    """A marker's colours as small numbers on a stepped scale, which keeps animation frames light."""
    steps = len(palette)
    scale = [[(number + edge) / steps, colour] for number, colour in enumerate(palette) for edge in (0, 1)]
    return {
        "color": (labels % steps).astype(np.uint8),
        "colorscale": scale,
        "cmin": -0.5,
        "cmax": steps - 0.5,
    }


def _canvas(*traces: go.Scatter, height: int) -> go.Figure:
    return figure(*traces, height=height, xaxis=BARE_AXIS, yaxis={**BARE_AXIS, "scaleanchor": "x"}, hovermode="closest")


def still(drawable: Drawable, flipped: bool = False, named: bool = True, height: int = 500) -> go.Figure:
    """The final communities. Once `flipped`, the frustrated edges have their new signs."""
    labels = drawable.whole.communities[drawable.members]
    frustrated, positive = drawable.network.frustrated(labels), drawable.network.signs > 0
    state = "now" if flipped else "frustrated"
    traces = [
        drawable.edge_trace("enemies", ~positive & ~frustrated),
        drawable.edge_trace("friends", positive & ~frustrated),
        drawable.edge_trace(f"{state}-friends", frustrated & (positive != flipped)),
        drawable.edge_trace(f"{state}-enemies", frustrated & (positive == flipped)),
    ]
    return _canvas(*traces, drawable.node_trace(labels, named), height=height)


def overview(result: Partition, names: Sequence[str]) -> go.Figure:
    """The largest communities as discs, joined by the strongest ties between them."""
    network, labels = result.network, result.communities
    sizes = np.bincount(labels)[:MOST_DISCS]
    radii = np.maximum(np.sqrt(sizes), np.sqrt(sizes[0]) / 9)
    centres = pack_discs(radii, radii[0] / 1.5, aspect=1.6)
    ends = np.sort([labels[network.sources], labels[network.targets]], axis=0)
    between = (ends[0] != ends[1]) & (ends[1] < len(sizes))
    ties = coo_array((np.ones(between.sum()), ends[:, between]), shape=(len(sizes),) * 2).tocsr().tocoo()
    drawn = _canvas(height=500)
    for tie in np.argsort(-ties.data)[:40]:
        x, y = centres[[ties.row[tie], ties.col[tie]]].T
        line = {"color": GREY, "width": 0.7 + 5 * ties.data[tie] / ties.data.max(), "dash": "dot"}
        drawn.add_shape(type="line", x0=x[0], x1=x[1], y0=y[0], y1=y[1], line=line, layer="below", opacity=0.6)
    for number, ((x, y), radius) in enumerate(zip(centres, radii, strict=True)):
        box = {"x0": x - radius, "x1": x + radius, "y0": y - radius, "y1": y + radius}
        drawn.add_shape(type="circle", **box, fillcolor=PALETTE[number % len(PALETTE)], line_width=0, layer="below")
    counts = [say_count("{count} node", "{count:,} nodes", size) for size in sizes]
    hover = [f"{plotly_text(name)}<br>{count}" for name, count in zip(names, counts, strict=False)]
    texts = [
        f"<b>{number}</b>" + f"<br>{counts[number]}" * int(size > sizes[0] / 8) for number, size in enumerate(sizes)
    ]
    drawn.add_scatter(
        x=centres[:, 0],
        y=centres[:, 1],
        text=texts,
        hovertext=hover,
        hoverinfo="text",
        mode="text",
        textfont_color="white",
    )
    corners = np.vstack([centres - radii[:, None], centres + radii[:, None]])
    drawn.add_scatter(x=corners[:, 0], y=corners[:, 1], mode="markers", marker_opacity=0, hoverinfo="skip")
    return drawn.update_layout(showlegend=False)
