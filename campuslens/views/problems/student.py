"""The tab about one student, or somebody new."""

import pandas as pd

from campuslens.canvas import Canvas, Tab
from campuslens.figures.classroom import solves_over_time
from campuslens.views.problems.columns import ABOUT_PROBLEM, ADVICE, PROBLEM, UNFINISHED
from engine.judge import ProblemStudy
from engine.judge.catalogue import labels
from engine.judge.classroom import Classroom
from engine.wording import say, together


def show(study: ProblemStudy, out: Canvas) -> None:
    if not out.printed:
        out.subtabs("who", study, _PARTS)


def _in_the_class(study: ProblemStudy, out: Canvas) -> None:
    room, facts = study.classroom(), study.catalogue()
    if room.students.empty:
        return
    among = labels(room.standing.log.students, room.students["user"].tolist(), "name")
    student = out.select(say("Student"), "student", among, width=300, help=say("Type to search."))
    if (own := room.students.set_index("user").loc[student])["attempts"]:
        out.measures(_measures(own, room))
    else:
        out.write(say("This student has submitted nothing."))
    with out.part():
        lists = study.recommendations()
        out.heading(say("Try next"))
        _advice(lists[lists["user"] == student], out)
        messages = study.messages()
        out.write(together(messages.loc[messages["user"] == student, "message"]))
        if study.spec.as_of is not None:
            out.caption(say("The list is made from the whole log, including the days that came later."))
    if len(unfinished := room.unfinished[room.unfinished["user"] == student].join(facts, on="problem")):
        out.heading(say("Tried and not solved"))
        out.table(unfinished.dropna(axis="columns", how="all"), {**PROBLEM, **UNFINISHED, **ABOUT_PROBLEM})
    if len(solves := room.solves_of(student)):
        out.heading(say("Solves over time"))
        out.chart(solves_over_time(solves, labels(facts, solves["problem"]), room), "solves")
        out.heading(say("Solved, latest first"))
        out.table(solves[::-1].join(facts, on="problem"), {**PROBLEM, "time": say("Time"), **ABOUT_PROBLEM})


def _measures(own: pd.Series, room: Classroom) -> list[tuple[str, str, str]]:
    """Each beside the median of the classmates who have submitted."""
    shown = {"solved": (say("Solved"), ",.0f")}
    if room.standing.log.attempts.has_failures:
        shown |= {"unfinished": (say("Unfinished"), ",.0f"), "level": (say("Level"), "z.1f")}
    shown["days_since_seen"] = (say("Days since last seen"), ",.0f")
    medians = room.students.loc[room.students["attempts"] > 0, list(shown)].median()
    return [
        (label, format(own[name], form), say("Class median: {median}", median=format(medians[name], form)))
        for name, (label, form) in shown.items()
        if pd.notna(own[name])
    ]


def _advice(rows: pd.DataFrame, out: Canvas) -> None:
    if len(rows):
        out.table(rows, ADVICE)
    else:
        out.write(say("No problem is left that fits the choices under “Lists to send”."))


def _somebody_new(study: ProblemStudy, out: Canvas) -> None:
    recommender, facts = study.recommender(), study.catalogue()
    among, prompt = labels(facts, recommender.problems.tolist()), say("Type an id or a title")
    solved = out.several(say("The problems that they have solved, in order"), "newcomer", among, placeholder=prompt)
    out.heading(say("Try next") if solved else say("With none solved, start here"))
    _advice(study.wishes().for_newcomer(recommender, solved).join(facts, on="problem"), out)


_PARTS = (Tab("member", say("In the class"), _in_the_class), Tab("newcomer", say("Somebody new"), _somebody_new))
