"""The parts of a report, and rendering them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from campuslens.figures.style import templates
from engine.tables import Reading

_SHARES = ("precision", "recall", "rate", "low", "high", "covered", "served", "strength", "risk")


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    figure: go.Figure | None = None
    svg: str = ""
    table: pd.DataFrame | None = None


@dataclass(frozen=True)
class Report:
    """`individuals` are the sections that name people; they are left out unless asked for."""

    title: str
    finding: Sequence[str]
    sections: Sequence[Section]
    method: str
    settings: Mapping[str, object]
    reading: Reading
    individuals: Sequence[Section] = ()


def render(report: Report, files: str, simulated: bool, with_individuals: bool) -> bytes:
    sections = [*report.sections, *(report.individuals if with_individuals else ())]
    page = templates(__package__).get_template("report.html")
    return page.render(
        report=report,
        files=files,
        simulated=simulated,
        people=report.reading.people if with_individuals else {},
        counts={kind: len(ids) for kind, ids in report.reading.people.items()},
        sections=sections,
        plotly=Markup(get_plotlyjs()),
        chart=_chart,
        drawing=Markup,
        rows=_rows,
    ).encode()


def _chart(figure: go.Figure) -> Markup:
    """Plotly writes the figure as JSON in which `<` and `>` are escaped."""
    printed = go.Figure(figure).update_layout(template="plotly_white", width=760)
    return Markup(
        printed.to_html(include_plotlyjs=False, full_html=False, auto_play=False, config={"displayModeBar": False})
    )


def _rows(table: pd.DataFrame) -> list[list[object]]:
    def written(column: pd.Series) -> pd.Series:
        if column.dtype.kind != "f":
            return column.astype(object).where(column.notna(), "")
        return column.map(("{:.1%}" if str(column.name).endswith(_SHARES) else "{:.4g}").format)

    return table.apply(written).to_numpy().tolist()
