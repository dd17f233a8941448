"""The Tree tab: the drawing, pruned and unpruned, and the working behind each split."""

from collections import Counter

from campuslens.canvas import Canvas, Column, Columns, Tab
from campuslens.figures import charts
from campuslens.figures.tree import LEGEND, boxes, tree_dot, tree_svg
from engine.exams import Analysis, ExamStudy
from engine.exams.outline import Branch, Outline
from engine.tree import TreeSettings
from engine.wording import quoted, say, say_count

_MOST_BOXES, _MOST_CHOICES = 150, 500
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


def show(study: ExamStudy, out: Canvas) -> None:
    tabs = [Tab("drawing", say("The tree"), _drawing)]
    if _splits_of(study.analysis().outline):
        tabs.append(Tab("working", say("Why this split"), _why_this_split))
    out.subtabs("tree", study, tabs)


def _splits_of(outline: Outline) -> list[Branch]:
    return [branch for branch in outline.branches if branch.children][:_MOST_CHOICES]


def _deepest(root: Branch, most_boxes: int) -> int:
    """How many levels below `root` fit in so many boxes."""
    levels, pending = Counter[int](), [root]
    while pending:
        branch = pending.pop()
        levels[branch.depth - root.depth] += 1
        pending += branch.children
    fitting = [depth for depth in levels if sum(levels[above] for above in range(depth + 1)) <= most_boxes]
    return max(1, *fitting)


def _draw(analysis: Analysis, root: Branch, depth: int, out: Canvas) -> None:
    drawn = boxes(analysis, root, min(depth, _deepest(root, _MOST_BOXES)))
    out.drawing(tree_dot(drawn), lambda: tree_svg(drawn), scrolls=depth > 4)


def _drawing(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    outline, has_splits = analysis.outline, len(analysis.outline.branches) > 1
    if not has_splits and len(analysis.unpruned.branches) == 1:
        _no_tree(analysis, out)
        return
    with out.row():
        starts = {branch.number: branch.description for branch in _splits_of(outline)}
        root = outline.branches[out.select(say("Start from"), "root", starts, width=420) if has_splits else 0]
        fitting = _deepest(root if has_splits else analysis.unpruned.everybody, 40)
        depth = out.select(say("Levels"), "depth", range(1, 9), min(fitting, 4), width=100)
        both = not has_splits or out.toggle(say("Compare with the unpruned tree"), "unpruned")
    if not has_splits:
        out.write(say("Pruning leaves one leaf: no split of the unpruned tree holds up. Do not act on it."), "warning")
    elif not analysis.has_finding:
        out.write(say("This tree has not been shown to beat guessing. Do not act on it."), "warning")
    if both:
        out.heading(say_count("Pruned: {count} rule", "Pruned: {count:,} rules", len(outline.leaves)))
    _draw(analysis, root, depth, out)
    if both:
        grown = analysis.unpruned
        start = next((branch for branch in grown.branches if branch.conditions == root.conditions), grown.everybody)
        out.heading(say_count("Unpruned: {count} rule", "Unpruned: {count:,} rules", len(grown.leaves)))
        _draw(analysis, start, depth, out)
    out.caption(LEGEND)
    with out.row():
        top = (outline if has_splits else analysis.unpruned).everybody
        out.download(say("Image (SVG)"), "tree.svg", lambda: tree_svg(boxes(analysis, top)), "image/svg+xml")
        out.download(say("Graphviz (DOT)"), "tree.dot", lambda: tree_dot(boxes(analysis, top)).source, "text/plain")


def _no_tree(analysis: Analysis, out: Canvas) -> None:
    settings = analysis.settings
    if settings.is_tuned and not (settings.confidence or settings.min_leaf):
        out.write(say("No tree is drawn: with no finding behind it, it would show noise as a pattern."))
        note = say("It sets the confidence, under Expert settings. Clear that to come back.")
        out.button(say("Grow one anyway"), {"tree.confidence": TreeSettings.confidence, "unpruned": True}, help=note)
    else:
        out.write(say("No split is possible, even before pruning. Try a smaller minimum leaf."))
    _draw(analysis, analysis.outline.everybody, 1, out)


def _why_this_split(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    splits = {branch.nodes[0]: branch for branch in _splits_of(analysis.outline)}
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
