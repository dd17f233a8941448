"""For those who want to check the tree: its settings and its accuracy."""

from campuslens.canvas import Canvas
from campuslens.figures import charts
from engine.exams import Analysis, ExamStudy
from engine.exams.scores import Scores
from engine.exams.settings import PAPER_TEST_SHARE
from engine.tree import TreeSettings
from engine.wording import say

_METHODS = {"tuned": say("Tuned for teachers"), "paper": say("Plain C4.5, as in the paper")}
_MISSING = {
    "spread": say("Spread over the branches"),
    "drop": say("Drop the row"),
    "commonest": say("Use the commonest value"),
}
_MEASURES = {"balanced_accuracy": say("Balanced accuracy"), "leaves": say("Leaves")}


def method_controls(out: Canvas) -> None:
    is_papers = out.setting("tree.method", labels=_METHODS, resets=["tree.test_share"]) == "paper"
    out.setting("tree.confidence", placeholder=f"{TreeSettings.confidence}" if is_papers else say("tuned"))
    out.setting("tree.min_leaf", placeholder=f"{TreeSettings.min_leaf}" if is_papers else say("tuned"), step=1.0)
    out.setting("tree.missing", labels=_MISSING, placeholder=say("As the method does"))
    if is_papers:
        out.setting("tree.test_share", placeholder=f"{PAPER_TEST_SHARE:.3f}")
    out.setting("tree.seed")


def accuracy(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    if analysis.scores is None:
        out.write(say("No student was held out, so there is no score. Raise the share of test students."), "warning")
    else:
        _scores(analysis, analysis.scores, out)
    if out.toggle(say("Sweep confidence × minimum leaf"), "sweep") or out.printed:
        _sweep(study, out)


def _scores(analysis: Analysis, scores: Scores, out: Canvas) -> None:
    chance = say("± {margin:.0%}; any guess gets {chance:.0%}", margin=scores.margin, chance=scores.chance)
    majority = say("always guessing the commonest result gets {share:.0%}", share=scores.majority_accuracy)
    out.measures(
        [
            (say("Balanced accuracy"), f"{scores.balanced_accuracy:.0%}", chance),
            (say("Plain accuracy"), f"{scores.accuracy:.0%}", majority),
        ]
    )
    out.caption(
        say(
            "Measured on {count}, each predicted by a tree that had not seen that student. Balanced accuracy is the "
            "mean share found of each result.",
            count=analysis.phrases.count(int(scores.students.sum())),
        )
    )
    if analysis.settings.confidence or analysis.settings.min_leaf:
        out.caption(say("Settings that were picked by looking at this score flatter it."))
    confusion = scores.confusion.rename(columns=lambda result: say("Predicted {result}", result=result))
    out.table(confusion.rename_axis(say("Actual result")).reset_index())


def _sweep(study: ExamStudy, out: Canvas) -> None:
    with out.row():
        out.setting("confidences")
        out.setting("min_leaves")
        measure = out.switch(say("Measure"), "measure", _MEASURES)
    cells, tree, counts = study.sweep(), study.analysis().tree, measure == "leaves"
    axes = {"confidence": say("Confidence"), "min_leaf": say("Minimum leaf")}
    marks = [(say("This tree"), (tree.confidence, tree.min_leaf))]
    figure = charts.heatmap(cells, axes, measure, ".1f" if counts else ".3f", lower_is_better=counts, marks=marks)
    out.heatmap(figure, "tree sweep", cells, [f"tree.{name}" for name in axes])
    out.caption(say("{measure}, by five-fold cross-validation.", measure=_MEASURES[measure]))
    out.hint(say("Click a cell to apply it, or type its values under Expert settings."))
