"""The Problems page's files, settings, answer and tabs."""

import pandas as pd

from campuslens.canvas import Canvas, Intake, Slot, Tab, View
from campuslens.views.problems import CARD, lists, research, rules
from engine.judge import ProblemSpec, ProblemStudy
from engine.ranking.metrics import DEFAULT, POPULAR
from engine.wording import say, say_count, together

_METHOD = say(
    "Each student's first accepted submission of each problem is kept. The recommendations blend what students "
    "solved next, what similar students did, problem numbering and current trends, with weights fitted on this log. "
    "They are tested by learning from the log up to several earlier dates, and comparing each student's three problems "
    "with the next three that the student solved. The heatmap and the rules are the association-rule method of Zhu "
    "Guojin and Ling Xiaochen."
)
_UNITS = {"solves": say("So many solves"), "days": say("So many days"), "uncut": say("A whole history")}
_HIDDEN = {"last 3": say("The last 3 solves, as in the paper"), "cut-off date": say("All after cut-off dates")}


def _controls(log: object, out: Canvas) -> None:
    with out.fold(say("Expert settings"), "expert"):
        out.caption(say("These change the heatmap, the rules and the comparison. The recommendations need none."))
        if out.setting("period_unit", labels=_UNITS) != "uncut":
            out.setting("period_length")
        out.setting("max_antecedent")
        out.setting("recent")
        learns = out.setting("learn_weight", resets=["support_weight"])
        out.setting("support_weight", disabled=learns)
        out.setting("hide", labels=_HIDDEN)
        out.setting("min_solves")
        out.setting("max_solves")


def _answer(study: ProblemStudy, out: Canvas) -> None:
    students, served = len(study.submissions().histories.users), study.recommendations()["user"].nunique()
    answer = say_count(
        "{count} student has next problems to try.", "Each of {count:,} students has next problems to try.", students
    )
    if served < students:
        answer = say(
            "{served:,} of {students:,} students have next problems to try; the others have solved all there are.",
            served=served,
            students=students,
        )
    beginners = int((study.submissions().histories.lengths == 0).sum())
    first_steps = say_count("{count} of them has no solve yet.", "{count:,} of them have no solve yet.", beginners)
    out.finding([together([answer, first_steps if beginners and served == students else None])])
    with out.part():
        out.write(_evidence(study.real_use()))


def _evidence(scores: pd.DataFrame | None) -> str:
    if scores is None:
        return say("The log is too short to test them on earlier dates. Treat them as rough hints.")
    default, popular = (scores.set_index("id").loc[method.id] for method in (DEFAULT, POPULAR))
    test = say(
        "Tried at earlier dates in this log, {default:.1%} of the suggestions were among the student's next three "
        "solves, against {popular:.1%} for simply suggesting the most popular problems.",
        default=default["precision"],
        popular=popular["precision"],
    )
    tested = say_count(
        "That counts the {count} student who solved problems both before and after such a date.",
        "That counts the {count:,} students who solved problems both before and after such a date.",
        int(default["users"]),
    )
    is_clear = default["precision_low"] > popular["precision"]
    return together([test, tested, None if is_clear else say("On this log the suggestions are not clearly better.")])


_TABS = (
    Tab("recommendations", say("Recommendations"), lists.for_the_class),
    Tab("student", say("A student"), lists.for_a_student),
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
        Slot(say("Roster or list of problems (optional)"), say("Names by student id, or titles by problem id.")),
    ),
    _controls,
    _answer,
    tabs=lambda study: _TABS,
    method=lambda study: _METHOD,
)
