"""The tab about the lists that a teacher sends."""

import pandas as pd

from campuslens.canvas import Canvas, Intake, Slot
from campuslens.figures import charts
from campuslens.views.problems.columns import ADVICE, STUDENT
from engine.judge import ProblemStudy
from engine.judge.catalogue import labels, problem_ids
from engine.judge.challenge import CHALLENGES
from engine.judge.topics import topics_of
from engine.ranking.metrics import DEFAULT, POPULAR
from engine.wording import say, say_count, together

_BARS, _FEWEST_TO_DRAW = 10, 3
_SENT = Intake(
    "sent",
    "sent_before",
    Slot(
        say("Earlier lists, or a file of problems"),
        say("Give back lists that you downloaded here, and nobody gets the same problem twice."),
    ),
)


def show(study: ProblemStudy, out: Canvas) -> None:
    study = _choices(study, out)
    lists, students = study.recommendations(), len(study.members())
    out.write(together([_served(lists, students, study.spec.list_length), study.wishes().note]))
    if lists.empty:
        return
    with out.part():
        _to_send(study, out)
    if out.named:
        out.heading(say("Why these problems"))
        out.table(lists, {**STUDENT, "rank": say("Rank"), **ADVICE})
    out.table_download(say("A row for each problem"), "recommendations", lambda: lists)
    _most_recommended(study, out)
    with out.part():
        out.write(_evidence(study.real_use()))


def _choices(study: ProblemStudy, out: Canvas) -> ProblemStudy:
    """Gives the study with any earlier lists. A choice that the files no longer offer stays, to be undone."""
    log, spec = study.submissions(), study.spec
    with out.row():
        out.setting("list_length", width=140)
        out.setting("challenge", labels=CHALLENGES, kind="switch")
        if topics := sorted({*topics_of(log.problems), *spec.topics}):
            out.setting("topics", labels={each: each for each in topics}, placeholder=say("Any topic"))
    with out.fold(say("Problems to leave out"), "leave out"):
        problems = labels(log.problems, [*problem_ids(log).tolist(), *spec.leave_out])
        out.setting("leave_out", labels=problems, placeholder=say("Type an id or a title"))
        out.setting("leave_out_typed")
        return out.files(_SENT, study) or study


def _served(lists: pd.DataFrame, students: int, length: int) -> str:
    full = int((lists["user"].value_counts() == length).sum())
    if full == students:
        return say_count(
            "{count} student has next problems to try.", "Each of {count:,} students has next problems to try.", full
        )
    return say(
        "Full lists: {full:,} of {students:,}. For the other students, too few unsolved problems fit these choices.",
        full=full,
        students=students,
    )


def _to_send(study: ProblemStudy, out: Canvas) -> None:
    out.setting("message")
    messages = study.messages()
    if not out.printed:
        out.caption(say("The first message reads:"))
        out.write(messages["message"].iloc[0])
    out.table_download(say("A row for each student"), "lists-to-send", lambda: messages)


def _most_recommended(study: ProblemStudy, out: Canvas) -> None:
    counts = study.recommendations()["problem"].value_counts().head(_BARS)
    if counts.iloc[0] >= _FEWEST_TO_DRAW:
        out.heading(say("Where the class goes next"))
        names = labels(study.catalogue(), counts.index).values()
        out.chart(charts.bars(names, counts, say("Students to whom it is recommended")), "most recommended")


def _evidence(scores: pd.DataFrame | None) -> str:
    if scores is None:
        return say("The log is too short to test the lists on earlier dates. Treat them as rough hints.")
    default, popular = (scores.set_index("id").loc[method.id] for method in (DEFAULT, POPULAR))
    test = say(
        "Tried at earlier dates in this log, {default:.1%} of the suggestions were among the student's next three "
        "solves, against {popular:.1%} for simply suggesting the most popular problems.",
        default=default["precision"],
        popular=popular["precision"],
    )
    tested = say_count(
        "That counts usual lists, for the {count} student who solved problems both before and after such a date.",
        "That counts usual lists, for the {count:,} students who solved problems both before and after such a date.",
        int(default["users"]),
    )
    is_clear = default["precision_low"] > popular["precision"]
    return together([test, tested, None if is_clear else say("On this log the suggestions are not clearly better.")])
