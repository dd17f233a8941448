"""The call list: whom to see first this term and why, how far to trust it, and whom it falls on."""

from functools import partial

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns, Intake, Slot, Tab
from campuslens.figures import charts
from campuslens.views.exams.slips import slips, who
from engine.exams import ExamStudy, Outlook
from engine.exams.call_list.basis import protected_in
from engine.exams.call_list.calls import CallList, Record
from engine.exams.call_list.protected import SMALLEST_GROUP
from engine.exams.call_list.rehearsal import Rehearsal
from engine.exams.phrases import percent
from engine.wording import quoted, say, say_count, together

_MOST_ENTRIES, _MOST_BARS = 40, 20
_INTAKE = Intake(
    "term",
    "outlook",
    Slot(say("This term's students"), say("The same columns as the past marks, as far as they are known.")),
    Slot(say("Their surveys or judge's log (optional)"), say("With the same ids.")),
)
_STUDENTS: Columns = {
    "rank": say("Rank"),
    "student": say("Student"),
    "name": say("Name"),
    "class": say("Class"),
    "risk": Column(say("Risk"), ".0%", as_bar=True),
    "reasons": Column(say("Reasons"), wide=True),
    "needs": say("Lacks"),
}
_FIFTHS: Columns = {
    "fifth": say("Fifth, from the highest risk"),
    "students": Column(say("Past results"), "d"),
    "risk": Column(say("Stated risk"), ".0%"),
    "happened": Column(say("What happened"), ".0%"),
}
_GROUPS: Columns = {
    "attribute": say("Column"),
    "group": say("Group"),
    "students": Column(say("Students"), "d"),
    "flagged": Column(say("Flagged"), "d"),
    "share": Column(say("Share"), ".0%"),
}


def show(study: ExamStudy, out: Canvas) -> None:
    study = _with_what_applies(study, out)
    answer = out.block()
    with_term = out.files(_INTAKE, study)
    details = out.block()
    _bring_in(study, out)
    if with_term:
        with answer, out.part():
            _this_term(with_term, out)
    elif not study.spec.term.files:
        with answer, out.part():
            _rehearsal(study, out)
        with details:
            _rehearsal_checks(study, out)


def _with_what_applies(study: ExamStudy, out: Canvas) -> ExamStudy:
    """A column that was brought in may since have been left out of the factors."""
    if not study.spec.bring_in:
        return study
    protected = protected_in(study.analysis().cohort)
    out.desk.choices["bring_in"] = still = tuple(name for name in study.spec.bring_in if name in protected)
    return study.changed(bring_in=still)


def _bring_in(study: ExamStudy, out: Canvas) -> None:
    if protected := protected_in(study.analysis().cohort):
        with out.fold(say("Sex, ethnicity, nationality, religion and disability"), "protected"):
            out.setting("bring_in", labels={name: name for name in protected}, placeholder=say("None of them"))


def _this_term(study: ExamStudy, out: Canvas) -> None:
    outlook, calls = study.outlook(), study.call_list()
    out.finding([outlook.finding, calls.record.text if calls.record else ""])
    if not calls.record:
        out.caption(outlook.basis)
        return
    tabs = [Tab("list", say("Whom to see"), _list), Tab("everybody", say("Everybody"), _everybody)]
    out.subtabs("calls", study, [*tabs, *_checks(outlook, calls.record)])


def _rehearsal(study: ExamStudy, out: Canvas) -> None:
    rehearsal = study.rehearsal()
    record = rehearsal.top(study.spec.capacity)
    out.finding([rehearsal.finding, record.text if record else ""])
    if record:
        out.hint(rehearsal.wanted)
    else:
        out.caption(rehearsal.basis)


def _rehearsal_checks(study: ExamStudy, out: Canvas) -> None:
    if (rehearsal := study.rehearsal.known()) and (record := rehearsal.top(study.spec.capacity)):
        out.subtabs("rehearsal", study, _checks(rehearsal, record))


def _checks(result: Outlook | Rehearsal, record: Record) -> list[Tab]:
    trust = Tab("trust", say("How far to trust it"), partial(_trust, result, record))
    return [trust, Tab("groups", say("By group"), partial(_groups, result))] if len(result.groups) else [trust]


def _list(study: ExamStudy, out: Canvas) -> None:
    calls = study.call_list()
    with out.row():
        out.setting("capacity", width=170)
        out.table_download(say("This list"), "call-list", lambda: _shown(calls.table))
        out.download(say("Slips to print"), "slips.html", lambda: slips(calls), "text/html")
    if not out.named:
        return
    out.caption(say("Each student's own values, against the median of those who passed."))
    if len(calls.table) <= _MOST_ENTRIES:
        out.entries(_entries(calls))
    else:
        out.table(_shown(calls.table), _STUDENTS)
    out.caption(calls.note)


def _entries(calls: CallList) -> list[tuple[str, str]]:
    return [
        (
            say("{student}: risk {risk}", student=together(names, " · "), risk=percent(risk)),
            reasons or say("Nothing stands out."),
        )
        for names, risk, reasons in zip(who(calls.table), calls.table["risk"], calls.table["reasons"], strict=True)
    ]


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    return table[list(_STUDENTS)].dropna(axis="columns", how="all")


def _everybody(study: ExamStudy, out: Canvas) -> None:
    if not out.printed:
        ranked = _shown(study.outlook().table.sort_values("rank", kind="stable"))
        out.table(ranked, _STUDENTS)
        out.table_download(say("Every student's risk"), "risk", lambda: ranked)


def _trust(result: Outlook | Rehearsal, record: Record, study: ExamStudy, out: Canvas) -> None:
    backtest = result.evidence.backtest
    assert backtest
    out.setting("capacity", width=170)
    ways = [say("This ranking"), say("By {column} alone", column=quoted([record.column])), say("At random")]
    title = say_count("Needed help, of {count} picked", "Needed help, of {count:,} picked", record.picked)
    out.chart(charts.bars(ways, record.hits, title, ".1f", strong=[True, False, False]), "hits")
    out.write(
        say(
            "Of two past students, only one of whom needed help, it put that one first {auc:.0%} of the time. "
            "Chance gets 50%.",
            auc=backtest.auc,
        )
    )
    out.table(backtest.fifths, _FIFTHS)
    out.caption(together([result.basis, say("It holds only if the course is taught and marked much as it was.")]))


def _groups(result: Outlook | Rehearsal, study: ExamStudy, out: Canvas) -> None:
    groups = result.groups
    top = groups.head(_MOST_BARS)
    labels = [say("{column}: {group}", column=row.attribute, group=row.group) for row in top.itertuples()]
    title = say("Flagged this term") if isinstance(result, Outlook) else say("Would have been flagged")
    out.chart(charts.bars(labels, top["share"], title, ".0%"), "groups")
    out.table(groups, _GROUPS)
    out.caption(
        say(
            "Groups can differ even where their column plays no part, as other columns go with it. "
            "Groups of under {least} students are pooled.",
            least=SMALLEST_GROUP,
        )
    )
