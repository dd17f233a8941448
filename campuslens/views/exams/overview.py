"""The Overview tab: the marks, classes and terms side by side, the questions, and the students."""

import pandas as pd
import plotly.graph_objects as go

from campuslens.canvas import Canvas, Column, Columns, Tab
from campuslens.figures import marks as figures
from campuslens.views.exams import questions
from engine.exams import ExamStudy, Overview
from engine.exams.coding import number_text
from engine.exams.overview import sentences
from engine.exams.overview.differences import FEWEST
from engine.exams.overview.sitting import Sitting
from engine.exams.phrases import percent
from engine.wording import quoted, say, together

_MOST_DRAWN, _MOST_PRINTED = 24, 100
_KINDS = {"group": say("Class"), "term": say("Term"), "course": say("Course")}
_WHO = {"student": say("Student"), "name": say("Name"), **_KINDS}


def show(study: ExamStudy, out: Canvas) -> None:
    sitting = study.cohort().sitting
    choices = {kind: getattr(study.spec.scope, kind) for kind in _KINDS}
    if any(choices.values()):
        out.write(say("This describes only {groups}.", groups=quoted(filter(None, choices.values()))))
    tabs = [
        (True, Tab("marks", say("Marks"), _marks)),
        (bool(sitting.headers), Tab("groups", say("Classes and terms"), _groups)),
        (bool(sitting.questions.headers), Tab("questions", say("Questions"), questions.show)),
        (out.printed, Tab("remarks", say("The teacher's remarks"), lambda study, out: out.write(study.spec.remarks))),
        (out.named, Tab("students", say("Students"), _students)),
    ]
    out.subtabs("overview", study, [tab for is_shown, tab in tabs if is_shown])


def controls(sitting: Sitting, out: Canvas) -> None:
    """What the Overview describes, and what the teacher adds to its report."""
    with out.fold(say("Exam analysis"), "analysis"):
        for kind in _KINDS:
            name = f"scope.{kind}"
            # A choice that the files no longer have stays on offer, so that it can be undone.
            among = [*(sitting.groups[kind].cat.categories if kind in sitting.groups else ()), out.get(name)]
            if labels := {each: each for each in among if each}:
                out.setting(name, labels={"": say("All"), **labels})
        if sitting.outcome.scores is not None or out.get("scope.out_of"):
            out.setting("scope.out_of", placeholder=f"{sitting.outcome.out_of or ''}".removesuffix(".0"), step=10.0)
        out.setting("title")
        out.setting("remarks")


def _marks(study: ExamStudy, out: Canvas) -> None:
    overview = study.overview()
    out.finding([sentences.summary(overview)])
    if overview.has_marks and out.printed:
        out.table(overview.marks.head(1), _columns(overview))
    elif overview.has_marks:
        out.measures(_measures(overview))
    out.chart(_histogram(overview), "histogram")
    columns: Columns = {
        "band": say("Marks") if overview.has_marks else say("Result"),
        "students": _counted(overview),
        "share": Column(say("Share"), ".1%"),
    }
    out.table(overview.bands[::-1] if overview.has_marks else overview.bands, columns, whole=True)
    out.caption(sentences.small_print(overview))
    if out.named and len(absent := overview.absent):
        out.heading(say("Absent, or without a result"))
        out.table(absent, {**_WHO, "noted": say("In the file")}, whole=True)
    with out.row():
        out.table_download(say("These figures"), "marks", lambda: overview.marks)
        out.table_download(say("The bands"), "bands", lambda: overview.bands)
        if overview.everybody["absent"]:
            out.table_download(say("The absent"), "absent", lambda: overview.absent)
    if not overview.sitting.questions.headers:
        out.hint(say("If the file has marks by question (Q1, Q2, …), each question is analysed too."))


def _counted(overview: Overview) -> str:
    return say("Students") if overview.sitting.rows["person"].is_unique else say("Results")


def _measures(overview: Overview) -> list[tuple[str, str, str]]:
    everybody = overview.everybody
    median, lowest, highest = (number_text(everybody[name]) for name in ("median", "lowest", "highest"))
    spread = "–" if pd.isna(everybody["sd"]) else sentences.mark_text(overview, everybody["sd"])
    measures: list[tuple[str, str, str]] = [
        (say("Mean"), sentences.mark_text(overview, everybody["mean"]), say("median {median}", median=median)),
        (say("Standard deviation"), spread, say("marks from {low} to {high}", low=lowest, high=highest)),
        (say("Pass rate"), percent(everybody["pass_rate"], 1), say("{passed:,} of {students:,}", **everybody)),
    ]
    if overview.excellent_from:
        excellent = say(
            "{count:,.0f} of {marks:,}", count=everybody["excellent"], marks=overview.bands["students"].sum()
        )
        measures.append((_excellent(overview), percent(everybody["excellent_rate"], 1), excellent))
    return measures


def _excellent(overview: Overview) -> str:
    return say("{mark} and over", mark=number_text(overview.excellent_from or 0))


def _histogram(overview: Overview) -> go.Figure:
    outcome = overview.sitting.outcome
    sides = [say("Failed"), say("Passed")] if outcome.is_pass_or_fail else [say("Of concern"), say("Others")]
    titles = [outcome.column, _counted(overview)]
    if (line := overview.pass_line) is None or outcome.pass_mark is None:
        return figures.histogram(overview.bands, sides, titles)
    label = say("pass mark {mark}", mark=number_text(outcome.pass_mark))
    return figures.histogram(overview.bands, sides, titles, (line, label))


def _columns(overview: Overview) -> Columns:
    form = f".{overview.decimals}f"
    marks = {
        "mean": Column(say("Mean"), form),
        "median": Column(say("Median"), "g"),
        "sd": Column(say("SD"), form),
        "lowest": Column(say("Lowest"), "g"),
        "highest": Column(say("Highest"), "g"),
    }
    return {
        "students": say("Sat"),
        "absent": say("Absent"),
        **(marks if overview.has_marks else {}),
        "pass_rate": Column(sentences.rate_name(overview), ".1%"),
        **({"excellent_rate": Column(_excellent(overview), ".1%")} if overview.excellent_from else {}),
    }


def _groups(study: ExamStudy, out: Canvas) -> None:
    overview = study.overview()
    kinds = [kind for kind, comparison in overview.comparisons.items() if len(comparison.table) > 1]
    for kind in kinds:
        _compare(overview, kind, out)
    if not kinds:
        out.hint(say("There is only one class or term here, so there is nothing to set beside it."))
        return
    out.caption(
        say(
            "Whiskers are 95% intervals. Each group is tested against all the others, allowing for how many are "
            "compared; an orange diamond differs by more than chance. That does not show why: classes differ in who "
            "joins them, and terms in their papers."
        )
    )


def _compare(overview: Overview, kind: str, out: Canvas) -> None:
    whole = overview.side_by_side(kind)
    # The figures of one or two students are their own results.
    table = whole if out.named else whole[(whole["students"] >= FEWEST) | (whole.index == 0)]
    groups = table.iloc[1:].query("students > 0")
    drawn = groups.sort_values(["differs", "students"], ascending=False, kind="stable").head(_MOST_DRAWN).sort_index()
    by_column = say("By {column}", column=quoted([overview.sitting.headers[kind]]))
    out.heading(say("By class") if kind == "group" else by_column)
    out.finding([sentences.differences(overview, kind)])
    mean = figures.Panel("mean", say("Mean"), f".{overview.decimals}f", overview.everybody["mean"])
    rate = figures.Panel("pass_rate", sentences.rate_name(overview), ".1%", overview.everybody["pass_rate"])
    if len(drawn):
        out.chart(figures.side_by_side(drawn, drawn[kind], [mean, rate] if overview.has_marks else [rate]), kind)
    out.table(table, {kind: _KINDS[kind], **_columns(overview)}, whole=len(table) <= _MOST_PRINTED)
    hidden = say("Groups of fewer than {least} students are not listed.", least=FEWEST)
    cut = say(
        "The chart has {drawn} of {groups:,}: those that differ, then the largest.",
        drawn=len(drawn),
        groups=len(groups),
    )
    notes = [hidden if len(table) < len(whole) else None, cut if len(drawn) < len(groups) else None]
    out.caption(together([sentences.unplaced(overview, kind), *notes]))
    out.table_download(say("With intervals"), f"marks-by-{kind}", lambda: whole)


def _students(study: ExamStudy, out: Canvas) -> None:
    if out.printed:
        columns: Columns = {"mark": Column(say("Mark"), "g"), "grade": say("Result")}
        out.table(study.overview().sitting.listing(sat=True), {**_WHO, **columns}, whole=True)
        return
    table = study.cohort().listing()
    out.caption(say("Everybody who has a result, with the factors that the tree may use."))
    out.table(table, whole=True)
    out.table_download(say("These students"), "students", lambda: table)
