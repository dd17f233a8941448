"""The tab about where the class is stuck."""

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns, Tab
from campuslens.figures import classroom as figures
from campuslens.views.problems.columns import ABOUT_PROBLEM, PROBLEM, STUDENT, UNFINISHED
from engine.judge import ProblemStudy
from engine.judge.catalogue import labels
from engine.judge.headline import on_breaks
from engine.judge.picture import SOLVED
from engine.wording import say, say_count, together

_BARS = 10
_NEARLY_ALL = 0.99
_PICTURE_SIZES = (50, 150, 400, 1_000)
_SOLVED: Columns = {"solved": say("Solved")}
_PROBLEMS: Columns = {
    "unfinished": say("Not solved"),
    "tried": say("Tried"),
    **_SOLVED,
    "attempts": say("Attempts"),
    "difficulty": Column(say("Difficulty"), ".1f"),
    "chance": Column(say("Chance"), ".0%"),
    "verdicts": say("Commonest failures"),
}
_SEEN: Columns = {"last_seen": say("Last seen"), "days_since_seen": say("Days since")}
_STUDENTS: Columns = {
    **_SOLVED,
    "unfinished": say("Unfinished"),
    "attempts": say("Attempts"),
    "level": Column(say("Level"), ".1f"),
}


def show(study: ProblemStudy, out: Canvas) -> None:
    _as_of(study, out)
    if len(study.classroom().standing.attempts):
        out.subtabs("class view", study, _PARTS)
    else:
        out.hint(say("There is nothing to show of these students yet. Their lists are under “Lists to send”."))


def _as_of(study: ProblemStudy, out: Canvas) -> None:
    attempts, declared = study.submissions().attempts, out.declared["as_of"]
    options = {"help": declared.help, "width": 200}
    is_dated, chosen = attempts.clock.unit == "dates", out.get("as_of")
    if chosen is not None and isinstance(chosen, str) != is_dated:  # saved for a log with other times
        out.button(say("Show the whole log"), {"as_of": None})
    elif is_dated:
        first, last = attempts.clock.shown(attempts.span)
        out.date(declared.label, "as_of", first, last, **options)
    else:
        first, last = attempts.span
        span = say("{first:.15g} to {last:.15g}", first=first, last=last)
        label = say("As of day") if attempts.clock.has_days else say("As of time")
        out.control("number", label, "as_of", chosen, placeholder=span, **options)


def _filled(table: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that this log cannot fill."""
    return table.dropna(axis="columns", how="all")


def _problems(study: ProblemStudy, out: Canvas) -> None:
    room, facts = study.classroom(), study.catalogue()
    has_failures, top = room.standing.log.attempts.has_failures, room.obstacles.head(_BARS)
    table = _filled(room.problems.join(facts, on="problem"))
    if len(top):
        out.heading(say("The problems that hold up the most students"))
        chart = figures.obstacles(top, labels(facts, top["problem"]))
        out.chart(chart, "obstacles", lambda place: {"obstacle": top["problem"].iloc[int(place[0])]})
        _held_up(study, out)
    else:
        top = room.problems.nlargest(_BARS, "solved")
        out.heading(say("The problems that most students have solved"))
        out.chart(figures.obstacles(top, labels(facts, top["problem"]), SOLVED), "most solved")
        table = table.sort_values("solved", ascending=False, kind="stable")
    out.heading(say("Every problem"))
    out.table(table, {**PROBLEM, **(_PROBLEMS if has_failures else _SOLVED), **ABOUT_PROBLEM})
    if "difficulty" in table:
        out.caption(
            say(
                "Difficulty allows for how strong those who tried it were. Chance is that of an average student who "
                "tries it: one half at a difficulty of 0."
            )
        )
    out.table_download(say("Every problem"), "problems", lambda: table)


def _held_up(study: ProblemStudy, out: Canvas) -> None:
    if out.printed:
        return
    room = study.classroom()
    among = labels(study.catalogue(), room.obstacles["problem"].tolist())
    prompt = say("Choose a problem, or click its bar")
    if problem := out.select(say("Who has not solved"), "obstacle", among, placeholder=prompt, width=420):
        rows = room.unfinished[room.unfinished["problem"] == problem].join(room.standing.log.students, on="user")
        out.table(_filled(rows), {**STUDENT, **UNFINISHED})


def _students(study: ProblemStudy, out: Canvas) -> None:
    room = study.classroom()
    if len(room.daily):
        out.chart(figures.days(room), "days")
        out.caption(on_breaks(room) or "")
    table = _filled(room.students)
    if out.named:
        _to_talk_to(study, out)
        out.heading(say("Every student"))
        counts = _STUDENTS if room.standing.log.attempts.has_failures else _SOLVED
        out.table(table, {**STUDENT, **counts, **_SEEN})
        if "level" in table:
            out.caption(
                say("Level allows for how hard the problems were that a student tried. 0 is the log's average.")
            )
    out.table_download(say("Every student"), "students", lambda: table)


def _to_talk_to(study: ProblemStudy, out: Canvas) -> None:
    room = study.classroom()
    if len(stuck := room.stuck):
        out.heading(say("Stuck: {count:,}", count=len(stuck)))
        rows = _filled(stuck.join(study.catalogue(), on="problem").join(room.standing.log.students, on="user"))
        more = {"problems": say("Problems stuck on"), "link": ABOUT_PROBLEM["link"]}
        out.table(rows, {**STUDENT, **PROBLEM, **UNFINISHED, **more})
        out.table_download(
            say("Who is stuck"), "stuck", lambda: rows.drop(columns=["day", "came_back", "is_stuck"], errors="ignore")
        )
    if len(quiet := room.in_state("quiet").sort_values("days_since_seen", kind="stable")):
        out.heading(say("Gone quiet: {count:,}", count=len(quiet)))
        out.table(_filled(quiet), {**STUDENT, **_SEEN, **_SOLVED})
    if len(absent := room.in_state("absent")):
        out.heading(say("Submitted nothing: {count:,}", count=len(absent)))
        out.table(_filled(absent), STUDENT)


def _picture(study: ProblemStudy, out: Canvas) -> None:
    room = study.classroom()
    if len(room.problems) > _PICTURE_SIZES[0]:
        sizes = {
            size: say("The {count:,} most tried", count=size) for size in (*_PICTURE_SIZES, study.spec.picture_problems)
        }
        out.setting("picture_problems", labels=sizes, width=200)
    picture, log = study.picture(), room.standing.log
    students = labels(log.students, picture.students, "name") if out.named else None
    out.chart(
        figures.grid(picture, labels(log.problems, picture.problems), students, log.attempts.has_failures), "grid"
    )
    rows, columns = picture.cells.shape
    some_problems = say_count(
        "This problem, of {all:,}, makes up {share:.0%} of all that these students tried.",
        "These {count:,} problems, of {all:,}, make up {share:.0%} of all that these students tried.",
        columns,
        all=len(room.problems),
        share=min(picture.share, _NEARLY_ALL),
    )
    some_students = say("An even sample of {count:,} students is drawn.", count=rows)
    notes = {some_problems: columns < len(room.problems), some_students: rows < len(room.students)}
    out.caption(together(note for note, holds in notes.items() if holds))
    out.hint(say("Point at a cell for its student and problem. Drag to zoom in."))


_PARTS = (
    Tab("problems", say("Problems"), _problems),
    Tab("students", say("Students"), _students),
    Tab("picture", say("The whole class"), _picture),
)
