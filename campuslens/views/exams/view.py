"""The Exams page's files, settings, answer and tabs."""

from contextlib import suppress

from campuslens.canvas import Canvas, Intake, Slot, Tab, View
from campuslens.results import Unfinished
from campuslens.views.exams import CARD, findings, overview, preparation, research, this_term, tree
from engine.errors import InputError
from engine.exams import Cohort, ExamSpec, ExamStudy
from engine.wording import say, together

_COMPARING = say(
    "Intervals are Student's for a mean and Wilson's for a rate. A class or term differs if it stands apart from the "
    "rest both by Welch's test and against students dealt at random, at 5% after Holm's correction. All of them "
    "at once are tested by Brown and Forsythe's analysis of variance."
)
_RANKING = say(
    "A call list's risks are a calibrated mean of logistic regressions, boosted trees and random forests, learnt from "
    "the columns that this term already has, and tested on past students whom they had not seen."
)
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
        overview.controls(cohort.sitting, out)
        preparation.factor_controls(cohort, out)
    with out.fold(say("Expert settings"), "expert"):
        research.method_controls(out)


def _answer(study: ExamStudy, out: Canvas) -> None:
    if out.printed:
        out.heading(study.spec.title)
    with out.part():
        analysis = study.analysis()
        out.finding([analysis.finding, analysis.evidence])
    # A report holds only what has been computed, and it must hold the exam analysis whichever tab is open.
    for step in (study.overview, study.paper):
        with suppress(Unfinished, InputError):
            step()


def _tabs(study: ExamStudy) -> list[Tab]:
    """Those that may have something to show. They do not wait for the tree."""
    analysis = study.analysis.known()
    can_learn = analysis is None or not (analysis.has_too_few or analysis.factors.empty)
    tabs = [
        (True, Tab("overview", say("Overview"), overview.show)),
        (True, Tab("term", say("Call list"), this_term.show)),
        (can_learn, Tab("tree", say("Tree"), tree.show)),
        (can_learn, Tab("rules", say("Rules"), findings.rules)),
        (True, Tab("factors", say("Factors"), findings.factors)),
        (can_learn, Tab("accuracy", say("Accuracy"), research.accuracy)),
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
        Slot(
            say("Surveys, a roster or a judge's log (optional)"), say("More about the same students, with their ids.")
        ),
    ),
    _controls,
    _answer,
    _tabs,
    method=lambda study: together([_COMPARING, _METHODS[study.spec.tree.method], _RANKING], "\n"),
)
