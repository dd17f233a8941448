"""The exam tree, as DOT for the page and as SVG for reports and downloads."""

from dataclasses import dataclass

import graphviz

from campuslens.figures.dot import dot_text, left_to_right
from campuslens.figures.style import templates, wrapped
from engine.exams import Analysis, verdicts
from engine.exams.outline import Branch
from engine.exams.sentences import conclusion
from engine.wording import say

_WIDTH = 26
_ORANGE, _CREAM, _BLUE, _GREY = (240, 150, 70), (250, 246, 236), (125, 185, 228), "#e4e4e4"
_PALEST = 0.3
LEGEND = say(
    "Read from left to right. Orange groups did worse than the class, blue ones better, and grey ones cannot be "
    "judged. Boxes with a thick border are the rules."
)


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
        lines = [*_heading(study, branch), study.phrases.count(branch.students)]
        lines += wrapped(study.phrases.share(branch.concerned, branch.students), _WIDTH, 2)
        if not branch.children:
            lines += wrapped(say("→ {conclusion}", conclusion=conclusion(study, branch)), _WIDTH, 2)
        elif column == depth:
            lines.append(say("… splits further"))
        else:
            pending.extend((child, len(drawn)) for child in reversed(branch.children))
        drawn.append(Box(lines, _fill(study, branch), parent, column, branch.is_rule))
    return drawn


def _heading(study: Analysis, branch: Branch) -> list[str]:
    """A long name is cut short, so that the test after it is not."""
    if branch.condition is None:
        return [say("Training set") if study.has_training_set else study.phrases.everybody()]
    factor, test = branch.condition.factor, branch.condition.test
    name = wrapped(say("{factor}:", factor=factor), _WIDTH, 3)
    whole = wrapped(say("{factor}: {test}", factor=factor, test=test), _WIDTH, 2)
    return whole if len(whole) == 1 else [*name, *wrapped(test, _WIDTH, 4)]


def _fill(study: Analysis, branch: Branch) -> str:
    """The hue is the verdict's, and deeper the further from the class's rate. All are light enough for black text."""
    verdict, everybody = study.verdict(branch), study.outline.everybody
    if verdict == verdicts.AT_RISK:
        hue, distance = _ORANGE, 1 - branch.pass_rate / everybody.pass_rate
    elif verdict == verdicts.BETTER:
        hue, distance = _BLUE, 1 - branch.risk / everybody.risk
    elif verdict == verdicts.EVEN:
        hue, distance = _CREAM, 0
    else:
        return _GREY
    depth = _PALEST + (1 - _PALEST) * distance
    return "#" + "".join(f"{round(pale + (full - pale) * depth):02x}" for pale, full in zip(_CREAM, hue, strict=True))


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
