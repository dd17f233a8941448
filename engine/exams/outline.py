"""A tree in a teacher's terms: real head counts, plain conditions, blanks apart, and no empty branches."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from engine.exams.conditions import Condition, described, narrowed, readable_cut, short_scale
from engine.exams.modelling import Trainer
from engine.exams.verdicts import excess
from engine.lazy import cached_property
from engine.tree.nodes import LEAF, TOLERANCE, Nodes, parents, stops

_FEW_STUDENTS = 20


@dataclass(eq=False)
class Branch:
    """The rows that meet some conditions. `students` counts them, and `concerned` those with a result of concern.

    `nodes` are the tree's nodes that it stands for: several if they were tiny, and its parent's if it is blank.
    """

    number: int
    nodes: list[int]
    condition: Condition | None
    conditions: dict[str, Condition]
    depth: int
    students: int
    concerned: int
    prediction: str
    question: str | None
    children: list["Branch"] = field(default_factory=list)

    @property
    def risk(self) -> float:
        return self.concerned / self.students

    @property
    def pass_rate(self) -> float:
        return (self.students - self.concerned) / self.students

    @property
    def is_blank(self) -> bool:
        """Whether these are the rows that lack what the parent asks for."""
        return self.condition is not None and self.condition.is_blank

    @property
    def is_rule(self) -> bool:
        return not (self.children or self.is_blank)

    @property
    def description(self) -> str:
        return described(self.conditions.values())


class Outline:
    """The branches, each followed by all that lie below it. `nodes` holds the thresholds as they are printed."""

    def __init__(self, trainer: Trainer, nodes: Nodes) -> None:
        self._trainer, self._records = trainer, trainer.records
        reached = stops(nodes, trainer.values.take(trainer.rows, axis=1))
        self._stopped = np.zeros((len(nodes.attribute), len(trainer.labels)), int)
        np.add.at(self._stopped, (reached, self._records.results.codes[trainer.rows]), 1)
        self._rows_at = np.split(trainer.rows[np.argsort(reached, kind="stable")], self._stopped.sum(axis=1).cumsum())
        self._counts = _summed_upwards(nodes, self._stopped)
        self._distinct = {each: _distinct(trainer.values[each]) for each in set(nodes.attribute.tolist()) - {LEAF}}
        self.nodes = nodes._replace(threshold=self._printed(nodes))
        self.branches = self._branches()

    @property
    def everybody(self) -> Branch:
        return self.branches[0]

    @cached_property
    def leaves(self) -> list[Branch]:
        """The rules in the order of their numbers: the most worrying first."""
        return sorted((each for each in self.branches if each.is_rule), key=lambda leaf: leaf.pass_rate)

    @cached_property
    def rule_at(self) -> np.ndarray:
        """Each node's rule, or 0."""
        rules = np.zeros(len(self.nodes.attribute), int)
        for rule, leaf in enumerate(self.leaves, 1):
            rules[leaf.nodes] = rule
        return rules

    def excess(self, branch: Branch) -> int:
        return excess(branch.concerned, branch.students, self.everybody.concerned, self.everybody.students)

    def rows_of(self, branch: Branch) -> np.ndarray:
        """A branch's rows among the records."""
        parts, pending = [], [branch]
        while pending:
            below = pending.pop()
            pending += below.children
            if not below.children:
                parts += [self._rows_at[node] for node in below.nodes]
        return np.concatenate(parts)

    def _printed(self, nodes: Nodes) -> np.ndarray:
        thresholds = nodes.threshold.copy()
        for node in np.flatnonzero((nodes.attribute != LEAF) & ~np.isnan(thresholds)):
            distinct = self._distinct[nodes.attribute[node]]
            above = np.searchsorted(distinct, thresholds[node] + TOLERANCE)
            above = max(above, np.searchsorted(distinct, thresholds[node], "right"))
            thresholds[node] = readable_cut(*np.append(distinct[above - 1 : above + 1], np.inf)[:2].tolist())
        return thresholds

    def _branches(self) -> list[Branch]:
        branches: list[Branch] = []
        pending: list[tuple[Branch | None, list[int], Condition | None]] = [(None, [0], None)]
        while pending:
            branch = self._branch(len(branches), *pending.pop())
            branches.append(branch)
            if branch.question is not None:
                pending += reversed([(branch, *part) for part in self._parts(branch.nodes[0], branch.question)])
        return branches

    def _branch(self, number: int, parent: Branch | None, members: list[int], condition: Condition | None) -> Branch:
        is_blank = condition is not None and condition.is_blank
        counts = (self._stopped if is_blank else self._counts)[members].sum(axis=0)
        attribute = LEAF if is_blank else self.nodes.attribute[members[0]]
        branch = Branch(
            number,
            members,
            condition,
            narrowed(parent.conditions, condition) if parent and condition else {},
            parent.depth + 1 if parent else 0,
            int(counts.sum()),
            int(counts[self._records.concerns].sum()),
            self._prediction(counts),
            None if attribute == LEAF else self._trainer.attributes.names[attribute],
        )
        if parent:
            parent.children.append(branch)
        return branch

    def _prediction(self, counts: np.ndarray) -> str:
        """The commonest result of concern if most had one, or for the tuned tree if at risk; else of the others."""
        concerns = self._records.concerns
        worrying = 2 * counts[concerns].sum() > counts.sum() or (
            self._trainer.settings.is_tuned and self._worse(counts)
        )
        return self._trainer.labels[np.argmax(np.where(concerns == worrying, counts, -1))]

    def _worse(self, counts: np.ndarray) -> bool:
        concerns, everybody = self._records.concerns, self._counts[0]
        return bool(excess(counts[concerns].sum(), counts.sum(), everybody[concerns].sum(), everybody.sum()) > 0)

    def _parts(self, node: int, factor: str) -> Iterator[tuple[list[int], Condition]]:
        attribute, first = self.nodes.attribute[node], self.nodes.first_child[node]
        levels = self._trainer.attributes.levels[attribute]
        for group in self._sibling_groups(node):
            if levels is not None:
                yield group, Condition(factor, tuple(str(levels[child - first]) for child in group))
                continue
            scale, cut = Condition(factor, numbers=short_scale(self._distinct[attribute])), self.nodes.threshold[node]
            yield group, scale._replace(high=cut) if group[0] == first else scale._replace(low=cut)
        if self._stopped[node].any():
            yield [node], Condition(factor, is_blank=True)

    def _sibling_groups(self, node: int) -> list[list[int]]:
        """A node's children that hold students. Among many, the tiny leaves that say the same go together."""
        groups: dict[object, list[int]] = {}
        for child in self.nodes.children(node):
            counts = self._counts[child]
            tiny = (
                self.nodes.branches[node] > 4 and self.nodes.attribute[child] == LEAF and counts.sum() < _FEW_STUDENTS
            )
            if counts.any():
                groups.setdefault((self._worse(counts), self._prediction(counts)) if tiny else child, []).append(child)
        return list(groups.values())


def _summed_upwards(nodes: Nodes, stopped: np.ndarray) -> np.ndarray:
    counts, parent_of = stopped.copy(), parents(nodes)
    for node in range(len(counts) - 1, 0, -1):
        counts[parent_of[node]] += counts[node]
    return counts


def _distinct(values: np.ndarray) -> np.ndarray:
    return np.unique(values[~np.isnan(values)])
