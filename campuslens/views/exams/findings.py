"""The tabs that a teacher reads: the tree, its rules, the factors and the students."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns
from campuslens.figures import charts
from campuslens.figures.tree import LEGEND, boxes, tree_dot, tree_svg
from engine.exams import Analysis, ExamStudy
from engine.exams.outline import Branch, Outline
from engine.exams.records import HANDFUL
from engine.wording import say, say_count

_MOST_BOXES, _MOST_RULES, _MOST_BARS, _MOST_CHOICES = 150, 100, 15, 500


def splits_of(outline: Outline) -> list[Branch]:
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


def tree(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    outline = analysis.outline
    with out.row():
        starts = {branch.number: branch.description for branch in splits_of(outline)}
        root = outline.branches[out.select(say("Start from"), "root", starts, width=420)]
        depth = out.select(say("Levels"), "depth", range(1, 9), min(_deepest(root, 40), 4), width=100)
        both = out.toggle(say("Compare with the unpruned tree"), "unpruned")
    if not analysis.has_finding:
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
        top = outline.everybody
        out.download(say("Image (SVG)"), "tree.svg", lambda: tree_svg(boxes(analysis, top)), "image/svg+xml")
        out.download(say("Graphviz (DOT)"), "tree.dot", lambda: tree_dot(boxes(analysis, top)).source, "text/plain")


def _rates(
    analysis: Analysis, names: Iterable[object], rates: pd.DataFrame, overall: float, key: str, out: Canvas
) -> None:
    counts = map(analysis.phrases.count, rates["students"])
    labels = [say("{name} ({count})", name=name, count=count) for name, count in zip(names, counts, strict=True)]
    title = say("{rate}, with its 95% interval", rate=analysis.rate_name)
    interval, baseline = (rates["low"], rates["high"]), (overall, say("overall"))
    out.chart(charts.bars(labels, rates["pass_rate"], title, ".0%", interval=interval, baseline=baseline), key)


def rules(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    table, sentences = analysis.rules, analysis.rule_sentences
    with out.block(430 if len(table) > 5 else None):
        for rule in sentences if out.printed else sentences[:_MOST_RULES]:
            out.write(f"{rule.rule}.  {rule.condition}\n{rule.outcome}")
    out.caption(analysis.rules_note)
    shown = table.head(_MOST_BARS)
    names = [say("Rule {number}", number=number) for number in shown["rule"]]
    _rates(analysis, names, shown, analysis.outline.everybody.pass_rate, "rules", out)
    if not out.printed:
        wording = {
            number: f"{number}. {condition}" for number, condition in zip(table["rule"], table["if"], strict=True)
        }
        number = out.select(say("List the students of a rule"), "rule", wording)
        out.table(analysis.students_of(number).reset_index(allow_duplicates=True))
    elif out.named:
        covered = [analysis.students_of(number).iloc[:, -1:].assign(rule=number) for number in table["rule"]]
        out.table(pd.concat(covered).reset_index(allow_duplicates=True), whole=True)
    out.table_download(say("All rules"), "rules", lambda: table.assign(then=[rule.outcome for rule in sentences]))


def factors(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    top, title = analysis.factors.head(12), say("Share of the uncertainty about the result that it removes")
    out.heading(say("Each factor on its own, strongest first"))
    interval = top["low"], top["high"]
    out.chart(
        charts.bars(top["factor"], top["strength"], title, ".1%", interval=interval, strong=top["beats_chance"]),
        "factors",
    )
    out.caption(say("Grey factors do no better than shuffled results. Whiskers are 95% intervals."))
    name = out.select(say("Look inside a factor"), "factor", analysis.factors["factor"].tolist(), width=420)
    rates = analysis.pass_rates(name)
    rates = rates.loc[rates["students"].nlargest(25).index.sort_values()]
    if out.printed:
        out.heading(name)
    if not out.named:  # the rate of one or two students is their own result
        rates = rates[rates["students"] >= HANDFUL]
    _rates(analysis, rates["value"], rates, 1 - analysis.cohort.concerned.mean(), "rates", out)
    out.table_download(say("All factors"), "factors", lambda: analysis.factors)


def students(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    if out.named:
        table = analysis.table.reset_index(allow_duplicates=True)
        if analysis.cohort.names is not None:
            table.insert(1, say("name"), analysis.cohort.names.to_numpy(), allow_duplicates=True)
        out.caption(say("{count}, as they were analysed.", count=analysis.phrases.count(len(table))))
        out.table(table, whole=True)
        out.table_download(say("These students"), "students", lambda: table)
    if set_aside := analysis.cohort.set_aside:
        out.heading(say("Columns that are no factors"))
        columns: Columns = {"column": say("Column"), "why": Column(say("Why"), wide=True)}
        out.table(pd.DataFrame(set_aside.items(), columns=list(columns)), columns, whole=True)
