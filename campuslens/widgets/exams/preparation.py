"""Saying what the result is, and which columns are factors."""

import streamlit as st

from campuslens.widgets.controls import Choices, parse_numbers
from campuslens.widgets.intake import Intake, Upload
from campuslens.widgets.text import caption, markdown
from engine import InputError, exams
from engine.exams.outcome import likeliest_target
from engine.tables import Table


def _controls(choices: Choices, table: Table, cohort: exams.Cohort | None) -> None:
    try:
        target = likeliest_target(table)
    except InputError:  # the page has said so
        target = None
    resets = ["pass_mark", "concern", "keep", "drop"]
    choices.select(
        "Result",
        "target",
        list(table.cells.columns),
        target,
        resets=resets,
        help="The column of final marks or results.",
    )
    if cohort is None or cohort.outcome.scores is not None:
        mark = cohort.outcome.pass_mark if cohort else None
        choices.widget(
            st.number_input,
            "Pass mark",
            "pass_mark",
            mark,
            value=None,
            step=1.0,
            format="%g",
            help="This mark or more passes.",
        )
        if cohort and choices.get("pass_mark") is None:
            st.caption("Assumed from the range of the marks. Change it if it is wrong.")
    elif not cohort.is_pass_or_fail:
        choices.select("Result to watch for", "concern", list(cohort.results.cat.categories), cohort.outcome.concern)
    if cohort:
        with st.expander(f"Factors: {len(cohort.factors)} used, {len(cohort.set_aside)} set aside"):
            _which_factors(choices, cohort)
            _regroup(choices, cohort)


def _which_factors(choices: Choices, cohort: exams.Cohort) -> None:
    dropped, kept = choices.get("drop", []), choices.get("keep", [])
    automatic = {name: reason for name, reason in cohort.set_aside.items() if name not in dropped}
    for name, reason in automatic.items():
        caption(f"{name} is set aside: {reason}.")
    if automatic or kept:
        choices.widget(st.multiselect, "Use after all", "keep", [], options=[*kept, *automatic])
    usable = [name for name in cohort.factors if name not in kept]
    note = "For example, marks that are not known early enough to act on."
    choices.widget(st.multiselect, "Leave out", "drop", [], options=[*dropped, *usable], help=note)


def _regroup(choices: Choices, cohort: exams.Cohort) -> None:
    name = st.selectbox(
        "Regroup a factor", list(cohort.factors), index=None, help="Cut numbers into bands, or merge answers."
    )
    if name is None:
        return
    factor = cohort.factors[name]

    def change(option: str, value: object) -> None:
        others = {other: each for other, each in choices.get(option, {}).items() if other != name}
        choices[option] = others | ({name: value} if value or value is False else {})
        st.rerun()

    if factor.answers is None:
        cuts = st.text_input("Cut at", ", ".join(f"{cut:g}" for cut in factor.cuts), placeholder="4, 8")
        if st.button("Cut into bands"):
            try:
                change("bands", list(parse_numbers("Cut at", cuts)))
            except InputError as error:
                st.error(markdown(error))
        if not factor.cuts and st.button("These numbers are codes"):
            change("categories", True)
        return
    answers = st.multiselect("Answers to merge", list(factor.answers))
    if st.button("Merge", disabled=len(answers) < 2):
        change("merge", dict(factor.merged) | dict.fromkeys(answers, " / ".join(answers)))
    if factor.merged and st.button("Separate them again"):
        change("merge", None)
    if not factor.merged and factor.answers.str.fullmatch(r"[-\d.,]+").any() and st.button("These numbers are amounts"):
        change("categories", False)


INTAKE = Intake(
    "exams",
    exams.prepare,
    {"student": "Student id"},
    Upload("marks", "Marks", "A row for each student, with a final mark or result.", "scores"),
    Upload("survey", "Survey (optional)", "Answers from the same students, with their ids.", "survey"),
    _controls,
)
