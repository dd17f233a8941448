"""Uploaded files, kept in the visitor's session and nowhere else."""

import io
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

import streamlit as st
from starlette.formparsers import MultiPartParser

from campuslens.site import sample_bytes, sample_name
from campuslens.widgets.controls import Choices
from campuslens.widgets.text import markdown
from campuslens.widgets.work import Memory
from engine import limits
from engine.errors import Question
from engine.tables import Table, open_table

# Streamlit's web server would pass any upload over 1 MB through a temporary file.
MultiPartParser.spool_max_size = 2 * limits.FILE_MEGABYTES.most * limits.MEGABYTE

LAYOUT_OPTIONS = ("sheet", "encoding", "header_row")


@dataclass(eq=False)
class File:
    """A file, how the user said to read it, and what they were asked about it."""

    slot: str
    name: str
    data: bytes = field(repr=False)
    simulated: bool = False
    questions: dict[str, Question] = field(default_factory=dict)
    serial: UUID = field(default_factory=uuid4)

    def __post_init__(self) -> None:
        self.choices = Choices(self.slot)
        self.memory = Memory(keep=1)

    @property
    def layout(self) -> dict[str, Any]:
        return {name: self.choices[name] for name in LAYOUT_OPTIONS if self.choices.get(name) not in (None, "")}

    def table(self) -> Table:
        def read(_: object) -> Table:
            stream = io.BytesIO(self.data)
            stream.name = self.name
            return open_table(stream, **self.layout)

        return self.memory.get(f"Reading the {self.slot.split('.')[-1]}", self.layout, read)


def sample_file(slot: str, sample: str) -> File:
    key = f"{slot} sample"
    if key not in st.session_state or st.session_state[key].name != sample_name(sample):
        st.session_state[key] = File(slot, sample_name(sample), sample_bytes(sample), simulated=True)
    return st.session_state[key]


def put_file(slot: str, file: File | None) -> None:
    """Hand a page a file, or none, in place of what its uploader holds."""
    st.session_state[f"{slot} file"] = file
    st.session_state[f"{slot} resets"] = st.session_state.get(f"{slot} resets", 0) + 1


def uploaded_file(slot: str, label: str, help: str) -> File | None:
    """An uploader whose file survives a switch of page. Any ending is let in, so that the reader can explain."""
    key = f"{slot} uploader {st.session_state.get(f'{slot} resets', 0)}"

    def copy() -> None:
        upload = st.session_state[key]
        st.session_state[f"{slot} file"] = upload and File(slot, upload.name, upload.getvalue())

    showing = st.file_uploader(label, key=key, on_change=copy, help=f"{help} CSV, TSV, Excel or JSON, also gzipped.")
    file = st.session_state.get(f"{slot} file")
    if file and not showing:
        remove = markdown(f"Remove {file.name}")
        st.button(
            remove,
            f"{slot} remove",
            icon=":material/close:",
            type="tertiary",
            on_click=put_file,
            args=(slot, None),
        )
    return file
