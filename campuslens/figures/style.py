"""Colours that colour-blind people can tell apart on light and dark, and users' text made safe."""

import html
import re
import textwrap
from typing import Any

import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader
from markupsafe import Markup

BLUE, ORANGE, RED, GREY = "#2E8FCB", "#E69F00", "#D55E00", "#8A8F98"
# From the palettes of Okabe and Ito, and of Paul Tol. Labels always go with them.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#999933"),
    *("#7B68C8", "#AA4466", "#44AA99", "#A6761D", "#8A8F98", "#EE8866"),
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    """Without the control characters that XML and DOT cannot hold."""
    return _NOT_XML.sub("", str(text))


def plotly_text(text: object, width: int | None = None) -> str:
    """Plotly reads tags in labels, and %{...} in hover templates."""
    lines = wrapped(text, width) if width else [str(text)]
    return "<br>".join(html.escape(line, quote=False).replace("%{", "%&#123;") for line in lines)


def wrapped(text: object, width: int, most_lines: int = 3) -> list[str]:
    """Lines of about `width` Latin letters. A Chinese character is nearly two."""
    text = printable(text)
    wide = sum(ord(character) > 0x2E7F for character in text) / max(len(text), 1)
    lines = textwrap.wrap(text, round(width / (1 + 0.9 * wide))) or [""]
    return lines if len(lines) <= most_lines else [*lines[: most_lines - 1], lines[most_lines - 1][:-1] + "…"]


def templates(package: str) -> Environment:
    """Templates of HTML or XML, in which every value is escaped."""
    return Environment(
        loader=PackageLoader(package, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value,
    )


def figure(*traces: Any, height: int = 380, **layout: Any) -> go.Figure:
    """A figure without a template: Streamlit and the report each bring their own."""
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0}
    margin = {"l": 10, "r": 10, "t": 30, "b": 10}
    drawn = go.Figure(traces, layout={"template": {}, "height": height, "margin": margin, "legend": legend})
    drawn.update_layout(font_size=13, xaxis_automargin=True, yaxis_automargin=True)
    return drawn.update_layout(**layout)
