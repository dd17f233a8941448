"""Showing results and taking them away: tabs, charts, tables and downloads."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from campuslens.report.document import Report, render
from campuslens.widgets.intake import Loaded
from campuslens.widgets.text import markdown
from engine import InputError
from engine.tables import to_csv, to_workbook

_MOST_ROWS = 2_000
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def tabs(page: str, contents: Mapping[str, Callable[[], None]]) -> None:
    """Only the open tab is computed. If it cannot be, it says why."""
    for tab, draw in zip(st.tabs(list(contents), key=f"{page} tab", on_change="rerun"), contents.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    draw()
                except InputError as error:
                    st.warning(markdown(error), icon=":material/info:")


def chart(figure: go.Figure, key: str, **options: Any) -> None:
    config = {
        "displaylogo": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "sendChartToCloud"],
    }
    st.plotly_chart(figure, key=key, config=config, **options)


def clickable_heatmap(figure: go.Figure, key: str, apply: Callable[[float, float], None]) -> None:
    """Calls `apply` with the row and column of a cell that is clicked."""

    def clicked() -> None:
        for point in st.session_state[key]["selection"]["points"][:1]:
            apply(float(point["customdata"][0]), float(point["customdata"][1]))

    chart(figure, key, on_select=clicked, selection_mode="points")


def table(frame: pd.DataFrame, **columns: Any) -> None:
    """A table whose headers are our own, and are written as prose unless `columns` labels them."""
    config = {name: dict(columns.get(name, {})) for name in frame.columns}
    for name, column in config.items():
        column["label"] = column.get("label") or name.replace("_", " ").capitalize()
    users_table(frame, config)


def users_table(frame: pd.DataFrame, config: Any = None) -> None:
    """The first rows of a table, with its headers as they are."""
    shown = frame.head(_MOST_ROWS)
    st.dataframe(shown, hide_index=True, column_config=config, placeholder="")
    if len(frame) > len(shown):
        st.caption(f"The first {len(shown):,} of {len(frame):,} rows. A download holds them all.")


def download(label: str, name: str, build: Callable[[], bytes | str], mime: str, **options: Any) -> None:
    """The file is built on the click, where the session is out of reach: `build` must hold its data."""
    options = {"icon": ":material/download:"} | options
    st.download_button(label, build, name, mime, key=f"download {name}", on_click="ignore", **options)


def table_download(label: str, stem: str, build: Callable[[], pd.DataFrame]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        download(f"{label} (Excel)", f"{stem}.xlsx", lambda: to_workbook(build()), _WORKBOOK)
        warning = "For programs. A spreadsheet may drop an id's leading zeros when it opens a CSV file."
        download(
            "CSV",
            f"{stem}.csv",
            lambda: to_csv(build()),
            "text/csv",
            type="tertiary",
            icon=None,
            help=warning,
        )


def take_away(page: str, loaded: Loaded[Any], report: Callable[[], Report], code: str) -> None:
    """The report, and the Python that reproduces the result."""
    with st.container(horizontal=True, vertical_alignment="center"):
        button = st.container(width="content")
        note = "A report is for sharing, so it names nobody unless this is ticked."
        named = loaded.choices.widget(st.checkbox, "List individuals in it", "individuals", False, help=note)
        names, simulated = loaded.names, loaded.simulated
        with button:
            download(
                "Download report",
                f"{page}-report.html",
                lambda: render(report(), names, simulated, named),
                "text/html",
            )
        st.space("stretch")
        with st.popover("Python", icon=":material/code:", type="tertiary"):
            st.code(code, language="python")
