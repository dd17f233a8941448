"""The tabs about the default recommendations."""

import re

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns
from campuslens.figures import charts
from engine.judge import ProblemStudy, Submissions
from engine.wording import say

_PROBLEM: Columns = {"problem": say("Problem"), "title": say("Title")}
_ADVICE: Columns = {**_PROBLEM, "reason": Column(say("Why"), wide=True), "rating": say("Rating"), "tags": say("Tags")}


def _labelled(table: pd.DataFrame, log: Submissions) -> pd.DataFrame:
    """With what further files say of each problem and student."""
    table = table.join(log.problems, on="problem")
    return table.join(log.students, on="user") if "user" in table else table


def for_the_class(study: ProblemStudy, out: Canvas) -> None:
    lists = _labelled(study.recommendations(), study.submissions())
    counts = lists["problem"].value_counts().head(10)
    titles = _labelled(counts.reset_index(), study.submissions())
    labels = (titles["problem"] + " " + titles["title"].fillna("")) if "title" in titles else counts.index
    out.heading(say("Where the class goes next"))
    out.chart(charts.bars(labels, counts, say("Students to whom it is recommended")), "most recommended")
    if out.named:
        out.heading(say("Every student's problems"))
        student = {"user": say("Student"), "name": say("Name"), "class": say("Class"), "rank": say("Rank")}
        out.table(lists, {**student, **_ADVICE}, whole=True)
    out.table_download(say("All recommendations"), "recommendations", lambda: lists)


def for_a_student(study: ProblemStudy, out: Canvas) -> None:
    if out.printed:
        return
    log, lists = study.submissions(), study.recommendations()
    solves, names = log.histories, log.students.get("name", pd.Series()).dropna().to_dict()
    students = {user: f"{user} {names[user]}" if user in names else user for user in solves.users.tolist()}
    student = out.select(say("Student"), "student", students, width=300, help=say("Type to search."))
    own = solves.of(solves.users.get_loc(student))
    history = pd.DataFrame({"problem": solves.items[solves.events[own]], "time": solves.times[own]})
    past, future = out.columns(2, 3)
    with past:
        out.heading(say("Latest of {count:,} solves", count=len(history)))
        out.table(_labelled(history.iloc[::-1].head(8), log), {**_PROBLEM, "time": say("Time")})
    with future:
        out.heading(say("Try next"))
        out.table(_labelled(lists[lists["user"] == student], log), _ADVICE)
        out.heading(say("Somebody new"))
        example = ", ".join(history["problem"].head(3))
        typed = out.typed(say("The problems that they have solved, in order"), "solved", placeholder=example)
        if entries := [entry.strip() for entry in re.split(r"[,;，；、]", typed) if entry.strip()]:
            solved = [part for entry in entries for part in ([entry] if entry in solves.items else entry.split())]
            out.table(_labelled(study.recommender().for_newcomer(solved), log), _ADVICE)
