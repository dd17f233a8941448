"""The one flow from uploaded files to something that a page can analyse."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic

import streamlit as st

from campuslens.canvas import Intake, OwnStudy, Slot
from campuslens.report.account import line
from campuslens.results import Unfinished
from campuslens.tray import Tray
from campuslens.views import cards
from campuslens.widgets import transfer
from campuslens.widgets.decisions import Decisions
from campuslens.widgets.text import markdown
from campuslens.widgets.waiting import Waiting
from campuslens.workspace import Desk, Workspace
from engine.errors import InputError
from engine.spec import File, Inputs
from engine.wording import quoted, say, together

_FILES_IN_VIEW = 6


@dataclass(frozen=True)
class Reception(Generic[OwnStudy]):
    """Takes the files for one `Inputs` of a study's spec. Files that cannot be read cost nothing that was there."""

    intake: Intake
    study: OwnStudy
    workspace: Workspace
    desk: Desk
    waiting: Waiting

    @property
    def tray(self) -> Tray:
        return self.desk.trays[self.intake.field]

    @property
    def _scope(self) -> str:
        return f"{self.desk.page}.{self.intake.field}"

    def loaded(self) -> Any:
        """What the intake's step last gave; None if nothing."""
        return self.tray.settled and getattr(self._with(self.tray.settled), self.intake.step).known()

    def uploaders(self, places: Sequence[AbstractContextManager[Any]]) -> None:
        for place, slot, further in zip(places, (self.intake.main, self.intake.further), (False, True), strict=True):
            if slot:
                with place:
                    self._uploader(slot, further)

    def read(self) -> OwnStudy | None:
        """Show how the files were read. Gives the study whose results are to be shown, if any are."""
        tray = self.tray
        if not tray.wanted.files:
            tray.settled = None
            return None
        notice, taken = st.container(), st.container()  # always made, so that what follows keeps its place
        shows_results = False
        with notice:
            try:
                self._settle()
                shows_results = True
            except Unfinished as unfinished:
                self.waiting.show(unfinished)
            except InputError as error:
                shows_results = self._explain(error)
            self._say_what_changed()
        if loaded := self.loaded():
            with taken:
                if not tray.has_new_files:
                    self._decisions.line(loaded.reading)
                    self._decisions.details(loaded.reading)
                elif shows_results:
                    self._say_what_is_shown(loaded)
        return self._with(tray.settled) if shows_results and tray.settled and loaded else None

    @property
    def _decisions(self) -> Decisions:
        return Decisions(self.tray, self._scope, self.study.table, self.intake.shows_people(self.desk))

    def _with(self, inputs: Inputs) -> OwnStudy:
        return self.study.changed(**{self.intake.field: inputs})

    def _uploader(self, slot: Slot, further: bool) -> None:
        take = partial(self.workspace.take, place=partial(self.tray.add, further=further))
        kinds = say("Any number of CSV, Excel, JSON or text files.")
        transfer.uploader(slot.label, f"{self._scope} {further}", together([slot.help, kinds]), take, several=True)
        wanted, key = self.tray.wanted, f"files {self._scope} {further}"
        files = [file for file in (wanted.further if further else wanted.files) if not file.simulated]
        with st.container(key=key, gap=None, height=200 if len(files) > _FILES_IN_VIEW else "content"):
            if len(files) > 2:
                rest = (wanted.files, ()) if further else ((), wanted.further)
                label = say("Remove all {count}", count=len(files))
                st.button(
                    label, f"{key} all", icon=":material/close:", type="tertiary", on_click=self.tray.hold, args=rest
                )
            for file in files:
                self._remove_button(file, "list", type="tertiary")

    def _remove_button(self, file: File, place: str, **look: Any) -> None:
        label = markdown(say("Remove {file}", file=file.name))
        key = f"{self._scope} remove {file.name} {file.sha256} {place}"
        st.button(label, key, icon=":material/close:", on_click=self.tray.remove, args=(file,), **look)

    def _settle(self) -> None:
        """Read what the user has now, giving up the options that no longer apply to it."""
        tray = self.tray
        while True:
            inputs = tray.wanted  # a click may change it meanwhile
            try:
                getattr(self._with(inputs), self.intake.step)()
                break
            except InputError as error:
                if inputs is not tray.wanted or not tray.drop(error):
                    raise
        if tray.settle(inputs) and self.intake.field == "inputs":
            self.desk.forget_choices_about_files(type(self.study.spec))

    def _explain(self, error: InputError) -> bool:
        """Say what is wrong, with the ways out. Returns whether the earlier results can stay in view."""
        tray = self.tray
        if error.question and not error.culprit:
            self._decisions.ask(error.question, error.message)
        else:
            st.error(markdown(error.message), icon=":material/error:")
        with st.container(horizontal=True, vertical_alignment="center"):
            self._ways_out(error)
        if tray.has_new_files or not self.loaded():
            self._decisions.details(None, is_open=error.question is not None)
        if not tray.has_new_files:
            return False  # a result for these very files, but other answers, would pass for the new one
        is_sample = tray.settled and all(file.simulated for file in tray.settled.files)
        return not (error.question and (is_sample or error.question.hides_results))

    def _ways_out(self, error: InputError) -> None:
        tray, key = self.tray, f"{self._scope} way out"
        earlier = tray.settled.checksums if tray.settled else frozenset()
        new = [file for file in tray.wanted.all_files if file.sha256 not in earlier]
        for file in new[:4]:
            self._remove_button(file, "error")
        if 0 < len(instead := [file for file in new if file in tray.wanted.files]) < len(tray.wanted.files):
            label = say("Use {files} instead", files=quoted((file.name for file in instead), 2))
            st.button(markdown(label), f"{key} instead", on_click=tray.hold, args=(instead, []))
        if tray.settled not in (None, tray.wanted) and not new:
            st.button(say("Undo that change"), f"{key} back", icon=":material/undo:", on_click=tray.go_back)
        elif error.culprit:
            st.button(say("Undo that answer"), f"{key} undo", on_click=partial(tray.answer, error.culprit, None))
        for card in cards().values():
            if card.reads == getattr(error, "kind", None) and card.id != self.desk.page:
                st.page_link(f"pages/{card.id}.py", label=say("Go to {page}", page=card.name), icon=card.icon)

    def _say_what_changed(self) -> None:
        for reason in self.tray.undone:
            st.info(markdown(say("An earlier choice no longer applies, and is undone. {reason}", reason=reason)))
        if replaced := self.tray.replaced.all_files:
            with st.container(horizontal=True, vertical_alignment="center"):
                names = quoted(file.name for file in replaced)
                st.caption(
                    markdown(say("The earlier {files} gave way to a new file of that name.", files=names)),
                    width="content",
                )
                st.button(say("Keep both"), f"{self._scope} both", type="tertiary", on_click=self.tray.keep_both)

    def _say_what_is_shown(self, loaded: Any) -> None:
        files = self.tray.settled.all_files if self.tray.settled else ()
        if all(file.simulated for file in files):
            st.caption(say("Still showing the result for the simulated sample."))
        else:
            names = quoted(file.name for file in files)
            st.caption(
                markdown(say("Still showing the result for {files}: {line}", files=names, line=line(loaded.reading)))
            )
