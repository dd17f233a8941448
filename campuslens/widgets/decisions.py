"""Decisions about files in the open: the line above the answer, each file's preview, and questions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from campuslens.report.account import account, rows_used
from campuslens.results import Unfinished
from campuslens.tray import Tray
from campuslens.widgets import controls
from campuslens.widgets.text import markdown
from engine.errors import LAYOUT_OPTIONS, InputError, Question
from engine.spec import File
from engine.tables import ENCODINGS, Decision, Reading, Table
from engine.tables.columns import id_text
from engine.wording import quoted, say

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _MOST_PREVIEWS = 5, 60, 12
_ENCODING = Question("encoding", say("Encoding"), {name: name for name in ENCODINGS})
_HEADER_ROW = Question("header_row", say("Header row (0 for none)"), any_number=True)


class Decisions:
    """Controls for one tray. They know no option by name: each is built from its `Question`."""

    def __init__(self, tray: Tray, scope: str, table_of: Callable[[File], Table], named: bool) -> None:
        self._tray, self._scope, self._table_of, self._named = tray, scope, table_of, named

    def line(self, reading: Reading) -> None:
        """What was taken. Each part opens on its control."""
        with st.container(key=f"decided {self._scope}", horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.text(reading.headline)
            for question, value, summary in reading.decisions:
                if summary:
                    st.text("·")
                    with st.popover(markdown(summary), type="tertiary", key=self._key(question, "part")):
                        self.control(question, value, "line", width=340)

    def details(self, reading: Reading | None, is_open: bool = False) -> None:
        """The account of the reading, if there is one, and each file's first rows with the rest of the decisions."""
        files = self._tray.wanted.all_files
        simulated = all(file.simulated for file in files)
        label = _summary(files, reading, simulated)
        icon = ":material/science:" if simulated else ":material/description:"
        with st.expander(markdown(label), is_open, icon=icon, key=f"{self._scope} details {is_open}"):
            decisions = (
                [each for each in reading.decisions if each.question.option not in LAYOUT_OPTIONS] if reading else []
            )
            decisions = [each for each in decisions if self._named or not each.question.is_private]
            if reading and (lines := account(reading, self._named)):
                st.text("\n".join(f"• {line}" for line in lines))
            self._controls(each for each in decisions if not (each.question.file or each.summary))
            for file in self._previewed(files):
                own = [each for each in decisions if each.question.file == file.name]
                self._preview(file, own, reading.withheld if reading else frozenset())
            if self._tray.has_corrections:
                undo = self._tray.start_over
                st.button(say("Undo my corrections"), f"{self._scope} undo", icon=":material/undo:", on_click=undo)

    def ask(self, question: Question, message: str) -> None:
        """The question stays until Continue is pressed, and so do the answers before it."""
        self._tray.questions[question.path] = question
        with st.container(border=True, key=f"question {self._scope}"):
            st.info(markdown(message), icon=":material/help:")
            self._controls(Decision(each, None) for each in self._tray.questions.values() if each is not question)
            self._form(question, self._answer(question, question.likeliest), "asked", say("Continue"), "primary")

    def control(self, question: Question, value: Any, place: str, **options: Any) -> None:
        value = self._answer(question, value)
        key, change = self._key(question, place), lambda answer: self._give(question, answer)
        if question.several:
            self._form(question, value, place, say("Apply"), "secondary")
        elif question.any_number:
            controls.draw("number", question.prompt, key, value, change, **options)
        else:
            among = _choices(question, [value])
            controls.draw("select", question.prompt, key, value, change, among=among, **options)

    def _form(self, question: Question, value: Any, place: str, button: str, look: Any) -> None:
        """Picking one of several answers must not yet count as the answer."""
        key, label = f"{self._key(question, place)} {value!r}", markdown(question.prompt)
        with st.form(f"{key} form", border=False, width=480):
            if question.several:
                values = list(value) if isinstance(value, list | tuple) else [value] * (value is not None)
                st.multiselect(label, default=values, key=key, **controls.listed(_choices(question, values)))
            elif question.any_number:
                st.number_input(label, value=None if value is None else float(value), step=1.0, format="%g", key=key)
            else:
                among = _choices(question, [value])
                st.selectbox(
                    label, index=None if value is None else list(among).index(value), key=key, **controls.listed(among)
                )
            st.form_submit_button(button, type=look, on_click=lambda: self._give(question, st.session_state[key]))

    def _controls(self, decisions: Iterable[Decision], place: str = "details") -> None:
        with st.container(horizontal=True):
            for question, value, _ in decisions:
                self.control(question, value, place, width=200)

    def _previewed(self, files: Sequence[File]) -> Sequence[File]:
        if len(files) <= _MOST_PREVIEWS:
            return files
        return [st.selectbox(say("File"), files, format_func=lambda file: file.name, key=f"{self._scope} previewed")]

    def _preview(self, file: File, decisions: list[Decision], withheld: frozenset[str]) -> None:
        st.markdown(f"**{markdown(file.name)}**")
        try:
            table = self._table_of(file)
        except (InputError, Unfinished):
            layout = [Decision(replace(each, file=file.name), None) for each in (_ENCODING, _HEADER_ROW)]
        else:
            if self._named:
                st.dataframe(_first_rows(table, withheld), hide_index=True, placeholder="")
            else:
                st.caption(say("Its rows are not shown while pseudonyms are on."))
            layout = [each for each in table.decisions if each.question.option in LAYOUT_OPTIONS]
        self._controls([*layout, *decisions], "preview")

    def _file_of(self, question: Question) -> File | None:
        """The file whose layout a question is about, if it is about that."""
        if question.option not in LAYOUT_OPTIONS:
            return None
        files = self._tray.wanted.all_files
        return next((file for file in files if file.name == question.file), files[0])

    def _answer(self, question: Question, taken: Any) -> Any:
        file = self._file_of(question)
        given = getattr(file, question.option) if file else self._tray.answer_to(question.path)
        return taken if given is None else given

    def _give(self, question: Question, answer: Any) -> None:
        answer = None if answer == [] else int(answer) if isinstance(answer, float) and answer.is_integer() else answer
        if file := self._file_of(question):
            self._tray.lay_out(file, question.option, answer)
        else:
            self._tray.answer(question.path, answer)

    def _key(self, question: Question, place: str) -> str:
        return f"{self._scope}.{'/'.join(question.path)} {place} {question.file} {self._tray.stamp}"


def _first_rows(table: Table, withheld: frozenset[str]) -> pd.DataFrame:
    rows = table.cells.head(40 * _PREVIEW_ROWS)
    if withheld:
        rows = rows[~(rows.isin(withheld) | rows.apply(id_text).isin(withheld)).any(axis="columns")]
    return rows.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]


def _choices(question: Question, values: Iterable[Any]) -> dict[Any, str]:
    """With the present answer, which a control must be able to show even if it no longer applies."""
    return {**question.choices, **{each: str(each) for each in values if each not in (None, *question.choices)}}


def _summary(files: Sequence[File], reading: Reading | None, simulated: bool) -> str:
    names = quoted((file.name for file in files), 4)
    if reading is None:
        return say("{files}: see what was read, or correct it.", files=names)
    if simulated:
        return say("Simulated sample: {used}. Upload your own files on the left.", used=rows_used(reading))
    return say("{files}: {used}. See what was understood, or correct it.", files=names, used=rows_used(reading))
