"""Long work: its progress, stopping it, and remembering its results in the visitor's own session."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from campuslens import warmup
from campuslens.widgets.text import markdown
from engine import InputError
from engine.progress import Progress

Result = TypeVar("Result")
_QUIET_SECONDS, _REFRESH_SECONDS = 0.6, 0.15


class Memory:
    """The latest few results under each name, with the settings that gave them.

    A memory belongs to one reading of one file, so a result can never be shown for another.
    """

    def __init__(self, keep: int = 3) -> None:
        self._keep = keep
        self._results: dict[str, dict[str, Any]] = {}
        self._stopped: tuple[str, str] | None = None

    def get(self, doing: str, settings: object, compute: Callable[[Progress], Result]) -> Result:
        """`doing` names the work to the user. An `InputError` is remembered too, and raised again."""
        key, results = repr(settings), self._results.setdefault(doing, {})
        place = st.empty()  # always made, so that what follows keeps its place from run to run
        if key not in results:
            while len(results) >= self._keep:
                del results[next(iter(results))]
            with place.container(key=f"working {doing}"):
                results[key] = self._run(doing, key, compute)
            place.empty()
        result = results[key] = results.pop(key)
        if isinstance(result, InputError):
            raise InputError(str(result), result.question)
        return result

    def _run(self, doing: str, key: str, compute: Callable[[Progress], Result]) -> Result | InputError:
        if self._stopped == (doing, key):
            st.info(f"Stopped: {doing.lower()}. Change a setting, or start it again.")
            st.button("Start again", on_click=self._stop, args=(None,))
            st.stop()
        shown: list[Any] = []
        due = time.monotonic() + _QUIET_SECONDS
        controls = st.empty()

        def progress(done: float, step: str) -> None:
            nonlocal due
            if time.monotonic() < due:
                return
            due = time.monotonic() + _REFRESH_SECONDS
            if not shown:
                row = controls.container(key=f"progress {doing}", horizontal=True, vertical_alignment="bottom")
                shown.append(row.empty())
                row.button("Stop", key=f"stop {doing}", on_click=self._stop, args=((doing, key),))
            # Any call to Streamlit is also where a click on Stop takes effect.
            shown[0].progress(min(max(done, 0.0), 1.0), markdown(step))

        with st.spinner(f"{doing}… {'' if warmup.is_done() else warmup.EXPLANATION}"):
            try:
                return compute(progress)
            except InputError as error:
                return InputError(str(error), error.question)  # without the traceback, which holds the data

    def _stop(self, work: tuple[str, str] | None) -> None:
        self._stopped = work
