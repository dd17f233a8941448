"""What goes with passing: marks and a survey in, a tree, its rules and the students at risk out."""

from functools import partial

import streamlit as st

from campuslens.report import exams as words
from campuslens.snippets import Code, call, script
from campuslens.widgets import results, text
from campuslens.widgets.exams import findings, preparation, research, this_term
from campuslens.widgets.intake import take
from engine import InputError, exams

st.title(words.TITLE, anchor=False)
loaded = take(preparation.INTAKE)
with st.sidebar.expander("Expert settings"):
    settings = research.method_controls()

try:
    analyse = partial(exams.analyse, loaded.value, **settings)
    study = loaded.memory.get("Growing and testing the tree", settings, lambda progress: analyse(progress=progress))
except InputError as error:
    st.error(text.markdown(error))
    st.stop()

text.finding(words.finding(study))
code = script(
    "from engine import exams",
    cohort=loaded.code("exams.prepare"),
    study=call("exams.analyse", Code("cohort"), **settings),
)
results.take_away("exams", loaded, partial(words.report, study), code)

tabs = {
    "Tree": findings.tree,
    "Rules": findings.rules,
    "Factors": findings.factors,
    "This term": this_term.show,
    "Accuracy": research.accuracy,
    "Why this split": research.why_this_split,
    "Students": findings.students,
}
if study.has_too_few:
    tabs = {"Students": findings.students}
elif len(study.outline.leaves) == 1:
    tabs = {name: tabs[name] for name in ("Factors", "Accuracy", "Students")}
results.tabs("exams", {name: partial(draw, study, loaded) for name, draw in tabs.items()})
