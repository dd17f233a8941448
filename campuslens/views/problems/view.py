"""The Problems page's files, settings, answer and tabs."""

import pandas as pd

from campuslens.canvas import Canvas, Intake, Slot, Tab, View
from campuslens.views.problems import CARD, classroom, lists, research, rules, student
from engine.judge import ProblemSpec, ProblemStudy, Submissions, headline
from engine.judge.catalogue import EXAMPLE_PATTERN
from engine.wording import say, together

_METHOD = say(
    "Levels and difficulties are those of a Rasch model of which tried problems were solved, fitted on the whole log. "
    "Lists rest on each student's first accepted submission of each problem. The recommendations blend what students "
    "solved next, what similar students did, problem numbering, current trends, unfinished attempts, and any ratings "
    "and tags, with weights fitted on this log. "
    "They are tested by learning from the log up to several earlier dates, and comparing each student's three problems "
    "with the next three that the student solved. The heatmap and the rules are the association-rule method of Zhu "
    "Guojin and Ling Xiaochen."
)
_UNITS = {"solves": say("So many solves"), "days": say("So many days"), "uncut": say("A whole history")}
_HIDDEN = {"last 3": say("The last 3 solves, as in the paper"), "cut-off date": say("All after cut-off dates")}


def _controls(log: Submissions | None, out: Canvas) -> None:
    if log:
        _whom(log, out)
    out.setting("link_pattern", placeholder=EXAMPLE_PATTERN)
    with out.fold(say("Stuck and quiet"), "definitions"):
        out.setting("stuck_attempts")
        out.setting("quiet_days")
    with out.fold(say("Expert settings"), "expert"):
        out.caption(say("These change the heatmap, the rules and the comparison."))
        if out.setting("period_unit", labels=_UNITS) != "uncut":
            out.setting("period_length")
        out.setting("max_antecedent")
        out.setting("recent")
        learns = out.setting("learn_weight", resets=["support_weight"])
        out.setting("support_weight", disabled=learns)
        out.setting("hide", labels=_HIDDEN)
        out.setting("min_solves")
        out.setting("max_solves")


def _whom(log: Submissions, out: Canvas) -> None:
    """A class that the files no longer have stays on offer, so that it can be undone."""
    if 0 < len(log.roster) < len(log.histories.users):
        out.setting("whole_log")
    if classes := sorted({*log.students.get("class", pd.Series()).dropna(), out.get("class_name", "")} - {""}):
        out.setting("class_name", labels={"": say("All classes"), **{name: name for name in classes}})


def _answer(study: ProblemStudy, out: Canvas) -> None:
    with out.part():
        room = study.classroom()
        log, spec = room.standing.log, study.spec
        is_narrowed = not spec.whole_log and 0 < len(log.roster) < len(log.histories.users)
        roster = say("Only the students on the roster") if is_narrowed else None
        clock, today = room.standing.attempts.clock, room.standing.today
        is_timed = clock.has_days or spec.as_of is not None
        day = say("As of {day}", day=clock.in_words(today)) if is_timed else None
        out.caption(together([roster, spec.class_name, day], " · "))
        out.finding(headline.finding(room))


_TABS = (
    Tab("class", say("The class"), classroom.show),
    Tab("recommendations", say("Lists to send"), lists.show),
    Tab("student", say("A student"), student.show),
    Tab("heatmap", say("F1 heatmap"), research.heatmap),
    Tab("rules", say("Rules"), rules.show),
    Tab("comparison", say("Compare methods"), research.compare_methods),
)

VIEW = View(
    CARD,
    ProblemStudy,
    ProblemSpec,
    Intake(
        "inputs",
        "submissions",
        Slot(
            say("Submission log"),
            say("A row for each submission, with student, problem, time and verdict; or a scoreboard."),
        ),
        Slot(
            say("Roster or list of problems (optional)"),
            say("A roster narrows the page to its students. A list gives titles, tags, ratings and links."),
        ),
    ),
    _controls,
    _answer,
    tabs=lambda study: _TABS,
    method=lambda study: _METHOD,
)
