"""Applying what was learnt to students who have no result yet."""

from campuslens.canvas import Canvas, Column, Columns, Intake, Slot
from engine.exams import ExamStudy
from engine.wording import say

_INTAKE = Intake(
    "term",
    "outlook",
    Slot(say("This term's students"), say("The same columns as the past marks, as far as they are known.")),
    Slot(say("Their surveys (optional)"), say("With the same ids.")),
)
_COLUMNS: Columns = {
    "rank": say("Rank"),
    "student": say("Student"),
    "record": say("Row"),
    "name": say("Name"),
    "risk": Column(say("Risk"), ".0%", as_bar=True),
    "verdict": say("Verdict"),
    "if": Column(say("Because"), wide=True),
    "needs": say("Lacks"),
}


def show(study: ExamStudy, out: Canvas) -> None:
    out.hint(say("Upload this term's students to see who may need help. No result is needed."))
    if not (with_term := out.files(_INTAKE, study)):
        return
    outlook = with_term.outlook()
    out.finding([outlook.finding, outlook.study.evidence])
    ranked = outlook.table.sort_values("rank", kind="stable")
    if out.named:
        out.table(ranked.dropna(axis="columns", how="all"), _COLUMNS, whole=True)
    out.table_download(say("Every student's risk"), "risk", lambda: ranked)
