"""What the Graphviz drawings share."""

from collections.abc import Iterable

import graphviz

from campuslens.figures.style import GREY, printable


def dot_text(lines: Iterable[str]) -> str:
    """A label in which backslashes, angle brackets and entities stay as typed."""
    return graphviz.nohtml("\\n".join(graphviz.escape(printable(line).replace("&", "&amp;")) for line in lines))


def left_to_right() -> graphviz.Digraph:
    """Read sideways, a graph stays legible far longer than top-down."""
    font = {"fontname": "Helvetica", "fontsize": "10.5"}
    return graphviz.Digraph(
        graph_attr={"rankdir": "LR", "bgcolor": "transparent", "ranksep": "0.3", "nodesep": "0.14"},
        node_attr={
            "shape": "box",
            "style": "rounded,filled",
            "color": GREY,
            "fontcolor": "#111111",
            "margin": "0.07,0.05",
            **font,
        },
        edge_attr={"color": GREY, "fontcolor": GREY, "arrowsize": "0.6", **font},
    )
