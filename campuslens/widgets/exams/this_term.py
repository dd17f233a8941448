"""Applying the tree to students who have no result yet."""

import streamlit as st

from campuslens.widgets import results
from campuslens.widgets.intake import Loaded
from campuslens.widgets.text import caption
from campuslens.widgets.upload import uploaded_file
from engine.errors import InputError
from engine.exams import Analysis, Cohort
from engine.wording import quoted


def show(study: Analysis, loaded: Loaded[Cohort]) -> None:
    if not study.has_finding:
        raise InputError("This tree has not been shown to beat guessing, so it cannot say who is at risk.")
    st.text(
        f"Upload this term's students to see who may need help. The tree asks about {quoted(study.tested_factors, 20)}."
    )
    first, second = st.columns(2)
    with first:
        students = uploaded_file(
            "exams.new students", "This term's students", "A row for each student. No result is needed."
        )
    with second:
        survey = uploaded_file("exams.new survey", "Their survey, if it is a separate file", "With the same ids.")
    if students is None:
        return
    tables = students.table(), survey.table() if survey else None
    key = study.settings, students.serial, survey and survey.serial
    risks = loaded.memory.get("Applying the rules", key, lambda _: study.risk(*tables))
    flagged = int((risks["prediction"] == study.cohort.outcome.concern).sum())
    risks = risks.assign(prediction=risks["prediction"].map(study.verdict)).sort_values(
        "risk", ascending=False, kind="stable"
    )
    st.subheader(f"{flagged:,} of {len(risks):,} students may need help", anchor=False)
    caption(f"Risk is the share of past students under the same rule who {study.cohort.verb}.")
    results.table(risks, risk=st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent", step=0.01))
    results.table_download("Every student's risk", "risk", lambda: risks)
