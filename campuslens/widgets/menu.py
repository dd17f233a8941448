"""Saving, opening and forgetting the whole workspace."""

from functools import partial

import streamlit as st

from campuslens import saving
from campuslens.widgets import transfer
from campuslens.widgets.text import markdown
from campuslens.widgets.visitors import KEEP_MINUTES
from campuslens.workspace import Upload, Workspace
from engine.errors import InputError
from engine.wording import say

_OUTCOME = "workspace outcome"


def workspace_menu(workspace: Workspace) -> None:
    def open_saved(uploads: list[Upload]) -> None:
        try:
            st.session_state[_OUTCOME] = st.success, saving.open_saved(workspace, uploads[0][1])
        except InputError as error:
            st.session_state[_OUTCOME] = st.error, error.message

    def forget() -> None:
        workspace.forget()
        st.session_state[_OUTCOME] = st.success, say("Your files, settings and results are gone from the server.")

    with st.expander(say("Save or open your work"), key="workspace"):
        if saving.fits_in_a_file(workspace):
            save = partial(saving.save_workspace, workspace)
            transfer.download(say("Save workspace"), "campuslens-workspace.zip", save, "application/zip")
            st.caption(say("It holds your files, and so personal records. Keep it as safe as you keep them."))
        else:
            st.caption(say("Your files together are too large for one workspace. Remove some, or save the settings."))
        save = partial(saving.save_settings, workspace)
        transfer.download(say("Save settings"), "campuslens-settings.json", save, "application/json")
        st.caption(say("Settings alone hold no records, and carry over to your next files."))
        note = say("A workspace takes the place of everything that is here now.")
        transfer.uploader(say("Open a workspace or settings"), "saved", note, open_saved, several=False)
        st.button(say("Forget my files"), icon=":material/delete:", on_click=forget)
        st.caption(say("They also go {minutes:g} minutes after you close this tab.", minutes=KEEP_MINUTES))
    if _OUTCOME in st.session_state:
        show, outcome = st.session_state.pop(_OUTCOME)
        show(markdown(outcome))
