"""The exam tree, as DOT for the page and as SVG for reports and downloads."""

from dataclasses import dataclass

import graphviz
import numpy as np

from campuslens.figures.dot import dot_text, left_to_right
from campuslens.figures.style import templates, wrapped
from engine.exams import Analysis
from engine.exams.outline import Branch
from engine.wording import counted

_WIDTH = 26
_FAILING, _EVEN, _PASSING = (240, 150, 70), (250, 246, 236), (125, 185, 228)


@dataclass
class Box:
    """A branch as drawn. `parent` is a place in the list of boxes."""

    lines: list[str]
    fill: str
    parent: int | None
    column: int
    is_rule: bool
    y: float = 0


def boxes(study: Analysis, root: Branch, depth: int | None = None) -> list[Box]:
    """The branches from `root` down to `depth` questions further, each after its parent."""
    drawn: list[Box] = []
    pending: list[tuple[Branch, int | None]] = [(root, None)]
    while pending:
        branch, parent = pending.pop()
        column = branch.depth - root.depth
        heading = f"{branch.condition.factor}: {branch.condition.test}" if branch.condition else "All students"
        lines = [*wrapped(heading, _WIDTH, 4), counted(branch.students, "student")]
        if study.cohort.is_pass_or_fail:
            lines[-1] += f", {branch.pass_rate:.0%} passed"
        else:
            lines += wrapped(f"{1 - branch.pass_rate:.0%} {study.cohort.outcome.concern}", _WIDTH, 1)
        if not branch.children:
            lines += wrapped(f"→ {study.verdict(branch.prediction)}", _WIDTH, 1)
        elif column == depth:
            lines.append("… splits further")
        else:
            pending.extend((child, len(drawn)) for child in reversed(branch.children))
        drawn.append(Box(lines, _fill(branch.pass_rate), parent, column, not branch.children))
    return drawn


def _fill(pass_rate: float) -> str:
    """Orange through cream to blue, always light enough for black text."""
    channels = zip(_FAILING, _EVEN, _PASSING, strict=True)
    return "#" + "".join(f"{round(float(np.interp(pass_rate, [0, 0.5, 1], channel))):02x}" for channel in channels)


def tree_dot(drawn: list[Box]) -> graphviz.Digraph:
    graph = left_to_right()
    for number, box in enumerate(drawn):
        graph.node(str(number), dot_text(box.lines), fillcolor=box.fill, penwidth="2" if box.is_rule else "0.7")
        if box.parent is not None:
            graph.edge(str(box.parent), str(number))
    return graph


def tree_svg(drawn: list[Box]) -> str:
    """Laid out here, because users do not have Graphviz's `dot` program."""
    step = 16 * max(len(box.lines) for box in drawn) + 22
    children: list[list[Box]] = [[] for _ in drawn]
    for box in drawn[1:]:
        children[box.parent or 0].append(box)
    ends = [box for box, own in zip(drawn, children, strict=True) if not own]
    for row, box in enumerate(ends):
        box.y = (row + 0.5) * step
    for box, own in zip(drawn[::-1], children[::-1], strict=True):
        box.y = (own[0].y + own[-1].y) / 2 if own else box.y
    columns = 1 + max(box.column for box in drawn)
    return templates(__package__).get_template("tree.svg").render(boxes=drawn, columns=columns, height=len(ends) * step)
