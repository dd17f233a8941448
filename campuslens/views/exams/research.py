"""For those who want to check the tree: its settings, its accuracy, and the working behind each split."""

from campuslens.canvas import Canvas, Column, Columns
from campuslens.figures import charts
from campuslens.views.exams.findings import splits_of
from engine.exams import Analysis, ExamStudy
from engine.exams.scores import Scores
from engine.exams.settings import PAPER_TEST_SHARE
from engine.tree import TreeSettings
from engine.wording import quoted, say

_METHODS = {"tuned": say("Tuned for teachers"), "paper": say("Plain C4.5, as in the paper")}
_MISSING = {
    "spread": say("Spread over the branches"),
    "drop": say("Drop the row"),
    "commonest": say("Use the commonest value"),
}
_MEASURES = {"balanced_accuracy": say("Balanced accuracy"), "leaves": say("Leaves")}
_WORKING: Columns = {
    "attribute": say("Factor"),
    "cut": Column(say("Cut"), "g"),
    "entropy": Column(say("Entropy"), ".4f"),
    "expected_information": Column(say("Expected information"), ".4f"),
    "gain": Column(say("Gain"), ".4f"),
    "split_information": Column(say("Split information"), ".4f"),
    "gain_ratio": Column(say("Gain ratio"), ".4f"),
    "allowed": say("Allowed"),
    "chosen": say("Chosen"),
}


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


def why_this_split(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    splits = {branch.nodes[0]: branch for branch in splits_of(analysis.outline)}
    node = out.setting("node", labels={node: branch.description for node, branch in splits.items()})
    if node != study.spec.node:  # it was picked in another tree
        out.desk.choices.pop("node", None)
    steps, branch = study.changed(node=node).working(), splits[node]
    facts = {"count": analysis.phrases.count(branch.students), "factor": quoted([branch.question])}
    out.write(say("Among {group} ({count}), the split is by {factor}.", group=branch.description, **facts))
    top = steps[steps["allowed"]].head(10)
    out.chart(charts.bars(top["attribute"], top["gain_ratio"], say("Gain ratio"), ".4f", strong=top["chosen"]), "gains")
    out.table(steps, _WORKING)
    out.caption(
        say(
            "Gain is entropy minus expected information, less a charge for blanks and for trying many cuts. Gain ratio "
            "is gain over split information. C4.5 takes the best ratio among the allowed factors of at least average "
            "gain; pruning may since have moved a split up the tree."
        )
    )
    if analysis.settings.is_tuned:
        out.caption(say("Here students are weighted so that every result counts the same."))
