"""What was understood of a file and what was set aside, with the means to correct it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from campuslens.widgets.text import markdown
from campuslens.widgets.upload import File
from engine.tables import ENCODINGS, Reading, Table
from engine.tables.layout import TOP_ROWS
from engine.wording import counted, quoted

_NONE = ""


def show(files: list[File], table: Table | None, reading: Reading | None, roles: Mapping[str, str]) -> None:
    """`table` and `reading` are those of the first file, as far as it could be read."""
    main = files[0]
    if reading is None:
        _questions(main)
    label = markdown(_summary(files, reading))
    icon = ":material/science:" if main.simulated else ":material/description:"
    with st.expander(label, icon=icon, key=f"{main.slot} preview"):
        if reading:
            _account(reading)
            _questions(main)
        if table is not None:
            _roles(main, table, reading, roles)
            st.dataframe(table.cells.iloc[:5, :60], hide_index=True, placeholder="")
        _layout(main, table)
        for file in files[1:]:
            st.text(f"How {quoted([file.name])} is read")
            _layout(file, None)
        if main.choices:
            st.button("Undo my corrections", icon=":material/undo:", on_click=main.choices.clear)


def _summary(files: list[File], reading: Reading | None) -> str:
    name = "Simulated sample" if files[0].simulated else " + ".join(file.name for file in files)
    if reading is None:
        return f"{name}: see how it was read, and correct that"
    used = reading.rows - sum(reading.set_aside.values())
    counts = f"{used:,} of {reading.rows:,} rows used" if reading.set_aside else counted(used, "row")
    if files[0].simulated:
        return f"{name}: {counts}. Upload your own file on the left."
    return f"{name}: {counts}. See what was understood, or correct it."


def _account(reading: Reading) -> None:
    lines = [f"Recognised as an export from {reading.system}."] if reading.system else []
    lines += [f"Set aside, {reason}: {count:,}" for reason, count in reading.set_aside.items()]
    lines += reading.notes
    lines += [f"{kind.text}: {len(ids):,} ({quoted(ids)})" for kind, ids in reading.people.items()]
    st.text("\n".join(f"• {line}" for line in lines) or "Every row is used.")


def _questions(file: File) -> None:
    for option, question in file.questions.items():
        answers: dict[str, Any] = {"options": list(question.choices), "format_func": question.choices.get, "width": 480}
        if question.several:
            file.choices.widget(st.multiselect, question.prompt, option, [], **answers)
        else:
            file.choices.widget(st.selectbox, question.prompt, option, None, index=None, **answers)


def _roles(file: File, table: Table, reading: Reading | None, roles: Mapping[str, str]) -> None:
    headers: pd.Index = table.cells.columns
    with st.container(horizontal=True):
        for role, label in roles.items():
            found = reading.columns.get(role, _NONE) if reading else _NONE
            file.choices.select(
                label,
                role,
                [_NONE, *headers],
                found if found in headers else _NONE,
                format_func=lambda header: header or ("(none)" if reading else "(choose)"),
                resets=list(file.questions),
                width=190,
            )


def _layout(file: File, table: Table | None) -> None:
    """Changing how a file is laid out changes its columns, so the other corrections are forgotten."""
    corrections = [name for name in file.choices if name not in file.layout]
    with st.container(horizontal=True):
        if table and table.sheets:
            file.choices.select(
                "Sheet", "sheet", table.sheets, table.sheet, resets=[*corrections, "header_row"], width=190
            )
        else:
            file.choices.select(
                "Encoding",
                "encoding",
                [_NONE, *ENCODINGS],
                table and table.encoding,
                format_func=lambda encoding: encoding or "(detect)",
                resets=corrections,
                width=190,
                help="If the text looks garbled, try another. Chinese files are mostly gb18030 or big5.",
            )
        if table is None or table.header_row is not None:
            file.choices.widget(
                st.number_input,
                "Header row",
                "header_row",
                table and table.header_row,
                resets=corrections,
                value=None,
                min_value=0,
                max_value=TOP_ROWS,
                placeholder="(detect)",
                width=190,
                help="The row that holds the columns' names. 0 means that there is none.",
            )
