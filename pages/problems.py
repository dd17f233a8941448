"""Which problem next: a judge's log in, recommendations and the paper's rules out."""

from functools import partial

import streamlit as st

from campuslens.report import problems as words
from campuslens.widgets import results, text
from campuslens.widgets.intake import take
from campuslens.widgets.problems import recommendations, rules, thresholds
from campuslens.widgets.problems.study import INTAKE, ProblemStudy, method_controls

st.title(words.TITLE, anchor=False)
loaded = take(INTAKE)
with st.sidebar.expander("Expert settings"):
    study = ProblemStudy(loaded, *method_controls())

lists, scores = study.recommendations(), study.quick_test()
text.finding(words.finding(loaded.value, lists, scores))
take_away = st.container()

results.tabs(
    "problems",
    {
        "Recommendations": partial(recommendations.for_the_class, lists),
        "A student": partial(recommendations.for_a_student, study, lists),
        "F1 heatmap": partial(thresholds.heatmap, study),
        "Rules": partial(rules.show, study),
        "Compare methods": partial(recommendations.compare_methods, study),
    },
)
with take_away:
    report = partial(words.report, loaded.value, lists, scores, study.sweep_later(), study.settings)
    results.take_away("problems", loaded, report, study.code())
