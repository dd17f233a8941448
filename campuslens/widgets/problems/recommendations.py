"""The tabs about the default recommendations."""

import re
from functools import partial

import pandas as pd
import streamlit as st

from campuslens.report.problems import most_recommended
from campuslens.widgets import results
from campuslens.widgets.comparison import comparison_chart, comparison_table
from campuslens.widgets.problems.study import ProblemStudy
from engine import judge
from engine.settings import SEED

_MEASURES = {
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "hit_rate": "Hit rate",
    "users_served": "Coverage",
}
_REASON = st.column_config.TextColumn("Why", width="large")


def for_the_class(lists: pd.DataFrame) -> None:
    st.subheader("Where the class goes next", anchor=False)
    results.chart(most_recommended(lists), "most recommended")
    st.subheader("Every student's problems", anchor=False)
    results.table(lists.drop(columns="score"), user=st.column_config.Column("Student"), reason=_REASON)
    results.table_download("All recommendations", "recommendations", lambda: lists)


def for_a_student(study: ProblemStudy, lists: pd.DataFrame) -> None:
    solves, choices = study.log.histories, study.loaded.choices
    student = choices.select("Student", "student", solves.users.tolist(), width=300, help="Type to search.")
    own = solves.of(solves.users.get_loc(student))
    history = pd.DataFrame({"problem": solves.items[solves.events[own]], "time": solves.times[own]})
    past, future = st.columns([2, 3])
    with past:
        st.subheader(f"Latest of {len(history):,} solves", anchor=False)
        results.table(history.iloc[::-1].head(8))
    with future:
        st.subheader("Try next", anchor=False)
        results.table(lists.loc[lists["user"] == student, ["problem", "reason"]], reason=_REASON)
        st.subheader("Somebody new", anchor=False)
        example = ", ".join(history["problem"].head(3))
        typed = choices.widget(
            st.text_input, "The problems that they have solved, in order", "solved", "", placeholder=example
        )
        if names := [name.strip() for name in re.split(r"[,;，；、]", typed) if name.strip()]:
            solved = [part for name in names for part in ([name] if name in solves.items else name.split())]
            results.table(study.recommender().for_newcomer(solved)[["problem", "reason"]], reason=_REASON)


def compare_methods(study: ProblemStudy) -> None:
    measure = study.loaded.choices.switch("Measure", "compared", _MEASURES, label_visibility="collapsed")
    notes = {
        "last 3": (
            "Each student's last 3 solves hidden",
            "The paper's test. Classmates' later solves stay in training, which flatters every method.",
        ),
        "cut-off date": (
            "Trained before a date, tested after",
            "Closer to real use: the last fifth of the log is hidden, and each student's next 3 solves are predicted.",
        ),
    }
    for hide, (title, note) in notes.items():
        st.subheader(title, anchor=False)
        st.caption(f"{note} Thresholds are chosen on validation, and whiskers are 95% intervals.")
        protocol = judge.Protocol(hide, study.protocol.min_solves, study.protocol.max_solves)
        compare = partial(judge.compare, study.log, protocol, None, SEED.default)
        scores = study.loaded.memory.get(f"Comparing methods ({hide})", protocol, compare)
        comparison_chart(scores, measure, _MEASURES, f"compare {hide}")
        comparison_table(scores, _MEASURES)
