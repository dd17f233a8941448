"""Files coming in and going out, without passing through the disk or reaching another visitor."""

import secrets
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from campuslens.widgets.text import markdown
from campuslens.workspace import Upload
from engine import limits
from engine.tables import to_csv, to_workbook
from engine.wording import say

# Streamlit's web server would pass any upload over 1 MB through a temporary file.
MultiPartParser.spool_max_size = 2 * limits.FILE_MEGABYTES.most * limits.MEGABYTE

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def uploader(label: str, key: str, help: str, take: Callable[[list[Upload]], None], several: bool) -> None:
    """Hands each pick to `take` as names and contents, and is then empty again: the workspace holds the files.

    Any ending is let in, so that the reader can explain.
    """
    picks = f"{key} picks"
    widget = f"{key} {st.session_state.get(picks, 0)}"

    def picked() -> None:
        uploads = st.session_state[widget] if several else [st.session_state[widget]]
        # Until a run has ended, the browser goes on reporting a pick whose files have been taken and deleted.
        if not (uploads := [upload for upload in uploads or () if isinstance(upload, UploadedFile)]):
            return
        st.session_state[picks] = st.session_state.get(picks, 0) + 1
        take([(upload.name, upload.getvalue()) for upload in uploads])
        if context := get_script_run_ctx():
            for upload in uploads:
                context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]

    st.file_uploader(markdown(label), key=widget, on_change=picked, accept_multiple_files=several, help=markdown(help))


def download(label: str, name: str, build: Callable[[], bytes | str], mime: str, **options: Any) -> None:
    """The file is built on the click, where the session is out of reach: `build` must hold its data."""
    # An address is a hash of the type and of samples of the content, which two files could otherwise share.
    unique = f"{mime}; id={secrets.token_hex(16)}"
    options = {"icon": ":material/download:"} | options
    st.download_button(markdown(label), build, name, unique, key=f"download {name}", on_click="ignore", **options)


def table_download(label: str, stem: str, build: Callable[[], pd.DataFrame]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        exact = say("{table} (Excel, ids exact)", table=label)
        download(exact, f"{stem}.xlsx", lambda: to_workbook(build()), _WORKBOOK)
        changes = say(
            "For programs. Text that starts like a formula gets an apostrophe in front, and a spreadsheet may drop "
            "an id's leading zeros."
        )
        download(
            say("CSV"), f"{stem}.csv", lambda: to_csv(build()), "text/csv", type="tertiary", icon=None, help=changes
        )
