"""The Exams page's files, settings, answer and tabs."""

from campuslens.canvas import Canvas, Intake, Slot, Tab, View
from campuslens.views.exams import CARD, findings, preparation, research, this_term
from engine.exams import Cohort, ExamSpec, ExamStudy
from engine.wording import say

_METHODS = {
    "tuned": say(
        "A C4.5 decision tree in which every result weighs the same, with its size chosen by cross-validation. Its "
        "score comes from outer folds: each student is predicted by a tree that was neither grown nor tuned on them. "
        "Head counts and rates are real, not weighted."
    ),
    "paper": say(
        "Plain C4.5 as in Cheng Daidi's paper, grown on a random part of the students and tested on the rest."
    ),
}


def _controls(cohort: Cohort | None, out: Canvas) -> None:
    if cohort:
        preparation.factor_controls(cohort, out)
    with out.fold(say("Expert settings"), "expert"):
        research.method_controls(out)


def _answer(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    out.finding([analysis.finding, analysis.evidence])


def _tabs(study: ExamStudy) -> list[Tab]:
    """Those that have something to show."""
    analysis = study.analysis()
    has_factors = not (analysis.has_too_few or analysis.factors.empty)
    has_splits = has_factors and len(analysis.outline.branches) > 1
    tabs = [
        (has_splits, Tab("tree", say("Tree"), findings.tree)),
        (has_splits, Tab("rules", say("Rules"), findings.rules)),
        (has_factors, Tab("factors", say("Factors"), findings.factors)),
        (True, Tab("students", say("Students"), findings.students)),
        (not analysis.has_too_few, Tab("term", say("This term"), this_term.show)),
        (has_factors, Tab("accuracy", say("Accuracy"), research.accuracy)),
        (has_splits, Tab("working", say("Why this split"), research.why_this_split)),
    ]
    return [tab for is_shown, tab in tabs if is_shown]


VIEW = View(
    CARD,
    ExamStudy,
    ExamSpec,
    Intake(
        "inputs",
        "cohort",
        Slot(say("Marks"), say("Past classes or terms, with a final mark or result.")),
        Slot(say("Surveys or a roster (optional)"), say("More about the same students, with their ids.")),
    ),
    _controls,
    _answer,
    _tabs,
    method=lambda study: _METHODS[study.spec.tree.method],
)
