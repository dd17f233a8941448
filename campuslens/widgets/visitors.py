"""Each browser tab's workspace: found again after a reload, and freed by a timer once the tab is gone."""

import asyncio
import gc
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import streamlit as st
from streamlit.runtime import Runtime, get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx

from campuslens.jobs import Pool
from campuslens.workspace import Workspace

KEEP_MINUTES = float(os.environ.get("CAMPUSLENS_KEEP_MINUTES", 15))
"""How long a workspace outlives its tab."""

# The token is in storage only between pages, for a browser copies that storage into a duplicated tab.
_TOKEN_SCRIPT = """
export default function ({ setStateValue }) {
  if (window.campusLensToken) return;
  const random = () => crypto.getRandomValues(new Uint32Array(8)).join("-");
  const hide = () => sessionStorage.removeItem("campuslens");
  const token = (window.campusLensToken = sessionStorage.getItem("campuslens") || random());
  hide();
  addEventListener("pageshow", hide);
  addEventListener("pagehide", () => sessionStorage.setItem("campuslens", token));
  setStateValue("token", token);
}
"""


@dataclass
class _Visitor:
    workspace: Workspace
    sessions: set[str] = field(default_factory=set)
    last_seen: float = field(default_factory=time.monotonic)


_POOL = Pool()
_VISITORS: dict[str, _Visitor] = {}


def session_id() -> str:
    context = get_script_run_ctx()
    assert context is not None
    return context.session_id


def greet() -> None:
    """Learn which tab this is. Until its browser has answered, the run ends here."""
    if st.context.url is None:  # driven without a browser, so there are no reloads to outlive
        st.session_state.setdefault("token", os.urandom(16).hex())
        return
    with st.container(key="token"):
        answer = st.components.v2.component("token", js=_TOKEN_SCRIPT)(key="tab token", on_token_change=lambda: None)
    if token := answer.get("token"):
        st.session_state["token"] = str(token)
    if "token" not in st.session_state:
        st.stop()
    workspace()


def workspace() -> Workspace:
    visitor = _VISITORS.setdefault(st.session_state["token"], _Visitor(Workspace(_POOL)))
    visitor.sessions.add(session_id())
    return visitor.workspace


@asynccontextmanager
async def freeing_by_timer(app: object) -> AsyncIterator[None]:
    """For the server's lifespan."""

    async def sweep_forever() -> None:
        while True:
            await asyncio.sleep(min(KEEP_MINUTES * 60 / 4, 10))
            _sweep(get_instance())

    timer = asyncio.create_task(sweep_forever())
    yield
    timer.cancel()


def _sweep(runtime: Runtime) -> None:
    """Left alone, Streamlit keeps a closed session's uploads and downloads for as long as the server is idle."""
    for token, visitor in list(_VISITORS.items()):
        for session in [each for each in list(visitor.sessions) if not runtime.is_active_session(each)]:
            runtime.close_session(session)
            visitor.sessions.discard(session)
        if visitor.sessions:
            visitor.last_seen = time.monotonic()
        elif time.monotonic() > visitor.last_seen + KEEP_MINUTES * 60:
            _VISITORS.pop(token).workspace.forget()
            gc.collect()
    runtime.media_file_mgr.remove_orphaned_files()
