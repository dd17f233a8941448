"""Unfinished work on a page: starting it, its progress, stopping it and going on."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from campuslens import warmup
from campuslens.jobs import Job
from campuslens.results import Results, Unfinished
from campuslens.widgets.text import markdown
from engine.wording import say, together

_REFRESH_SECONDS = 0.2


class Waiting:
    """The jobs that one run of a page is waiting for. A click ends the waiting, and never the job."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._bars: dict[Job, DeltaGenerator | None] = {}

    def show(self, unfinished: Unfinished, start: str | None = None) -> None:
        job, step = unfinished.job, unfinished.work.step
        if job is None:
            look: dict[str, Any] = {} if start else {"type": "primary", "icon": ":material/play_arrow:"}
            st.button(start or say("Run"), f"run {step}", on_click=self._results.wanted.add, args=(step,), **look)
        elif job not in self._bars:
            with self._row(job):
                if job.is_stopped:
                    self._bars[job] = None
                    st.info(markdown(say("Stopped: {doing}.", doing=job.doing)), icon=":material/pause:")
                    st.button(say("Go on"), f"go on {id(job)}", on_click=job.go_on)
                else:
                    self._bars[job] = st.progress(job.share, _status(job))
                    st.button(say("Stop"), f"stop {id(job)}", on_click=job.stop)

    def show_others(self) -> None:
        """Work that another tab began carries on."""
        for job in self._results.active():
            if job not in self._bars:
                with st.container(horizontal=True, vertical_alignment="center"):
                    note = say("Carrying on meanwhile: {doing}.", doing=job.doing)
                    st.caption(markdown(note), width="content")
                    st.button(say("Stop"), f"stop {id(job)}", on_click=job.stop, type="tertiary")

    def wait(self) -> None:
        """Called when all else is drawn. The page runs again as soon as a job has ended."""
        bars = {job: bar for job, bar in self._bars.items() if bar}
        if not bars:
            return
        while all(job.is_active for job in bars):
            for job, bar in bars.items():
                bar.progress(job.share, _status(job))
            next(iter(bars)).ended.wait(_REFRESH_SECONDS)
        st.rerun()

    def _row(self, job: Job) -> DeltaGenerator:
        state = "stopped" if job.is_stopped else "progress"
        return st.container(key=f"{state} {len(self._bars)}", horizontal=True, vertical_alignment="center")


def _status(job: Job) -> str:
    if job.is_waiting:
        return markdown(say("{doing}: waiting for other work to make room…", doing=job.doing))
    is_told = job.detail and job.detail != job.doing
    doing = (
        say("{doing}: {detail}", doing=job.doing, detail=job.detail) if is_told else say("{doing}…", doing=job.doing)
    )
    return markdown(together([doing, None if warmup.is_done() else warmup.EXPLANATION]))
