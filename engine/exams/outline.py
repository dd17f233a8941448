"""A tree in a teacher's terms: real head counts, plain conditions, and no empty branches."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.exams.cohort import Cohort
from engine.exams.factors import rate_columns
from engine.exams.screening import number_text
from engine.lazy import cached_property
from engine.tree import C45Classifier
from engine.tree.nodes import LEAF, Nodes, descend, majorities, parents

_FEW_STUDENTS = 20


class Condition(NamedTuple):
    """A factor is one of some answers, or else lies above `low` and up to `high`.

    `numbers` are all the values of a short scale, so that "over 0" can be worded as "1".
    """

    factor: str
    answers: tuple[str, ...] = ()
    low: float = -np.inf
    high: float = np.inf
    numbers: tuple[float, ...] = ()

    @property
    def test(self) -> str:
        """
        >>> Condition("hours", low=2, high=4.5).test
        'over 2 and at most 4.5'
        """
        if len(inside := [number for number in self.numbers if self.low < number <= self.high]) == 1:
            return number_text(inside[0])
        bounds = {"over": self.low, "at most": self.high}
        limits = [f"{word} {number_text(bound)}" for word, bound in bounds.items() if np.isfinite(bound)]
        return " or ".join(self.answers) or " and ".join(limits)

    def __str__(self) -> str:
        return f"“{self.factor}” is {self.test}"


@dataclass(eq=False)
class Branch:
    """A group of students. `nodes` are the tree's nodes that it stands for: several, if they were tiny."""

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
    def pass_rate(self) -> float:
        return 1 - self.concerned / self.students

    @property
    def description(self) -> str:
        return " and ".join(map(str, self.conditions.values())) or "everybody"


@dataclass(frozen=True, eq=False)
class Outline:
    """The branches, each after its parent; the leaves among them are the rules.

    A student with a blank counts in the leaf that most of their weight reaches. `leaf_of` gives that
    leaf for each of the cohort's `rows`, and `risks` the actual rate of concern at each node.
    """

    branches: list[Branch]
    rows: np.ndarray
    leaf_of: np.ndarray
    risks: np.ndarray

    @cached_property
    def leaves(self) -> list[Branch]:
        """The rules in the order of their numbers: the most worrying first."""
        return sorted((each for each in self.branches if not each.children), key=lambda leaf: leaf.pass_rate)

    def rules(self) -> pd.DataFrame:
        leaves = self.leaves
        students = np.array([leaf.students for leaf in leaves])
        wording = {"if": [leaf.description for leaf in leaves], "then": [leaf.prediction for leaf in leaves]}
        table = pd.DataFrame({"rule": np.arange(1, len(leaves) + 1), **wording})
        return table.join(rate_columns(students, students - np.array([leaf.concerned for leaf in leaves])))


def outline_of(tree: C45Classifier, nodes: Nodes, cohort: Cohort, rows: np.ndarray) -> Outline:
    _, leaf_of = descend(nodes, tree.encode(cohort.values.iloc[rows]), np.zeros((len(nodes.attribute), 0)))
    counts = np.zeros((len(nodes.attribute), 2), int)
    np.add.at(counts, leaf_of, np.column_stack([np.ones(len(rows), int), cohort.concerned[rows]]))
    parent_of = parents(nodes)
    for node in range(len(counts) - 1, 0, -1):
        counts[parent_of[node]] += counts[node]
    predictions = tree.labels_[majorities(nodes)].tolist()
    names, risks = tree.attributes_.names, np.full(len(counts), np.nan)

    branches: list[Branch] = []
    pending: list[tuple[list[int], Condition | None, Branch | None]] = [([0], None, None)]
    while pending:
        members, condition, parent = pending.pop()
        node, (students, concerned) = members[0], counts[members].sum(axis=0).tolist()
        conditions = _narrowed(parent.conditions, condition) if parent and condition else {}
        question = None if nodes.attribute[node] == LEAF else names[nodes.attribute[node]]
        depth = parent.depth + 1 if parent else 0
        branch = Branch(
            len(branches),
            members,
            condition,
            conditions,
            depth,
            students,
            concerned,
            predictions[node],
            question,
        )
        branches.append(branch)
        risks[members] = concerned / students
        if parent:
            parent.children.append(branch)
        for group in reversed(_sibling_groups(nodes, node, counts[:, 0], predictions)):
            pending.append((group, _condition(tree, cohort, nodes, node, group), branch))
    for node in np.flatnonzero(np.isnan(risks)).tolist():
        risks[node] = risks[parent_of[node]]
    return Outline(branches, rows, leaf_of, risks)


def _sibling_groups(nodes: Nodes, node: int, students: np.ndarray, predictions: list[str]) -> list[list[int]]:
    """A node's children that hold students. Among many, the tiny leaves that predict alike go together."""
    groups: dict[object, list[int]] = {}
    for child in nodes.children(node):
        tiny = nodes.branches[node] > 4 and nodes.attribute[child] == LEAF and students[child] < _FEW_STUDENTS
        if students[child]:
            groups.setdefault(predictions[child] if tiny else child, []).append(child)
    return list(groups.values())


def _condition(tree: C45Classifier, cohort: Cohort, nodes: Nodes, parent: int, children: list[int]) -> Condition:
    attribute = nodes.attribute[parent]
    name, levels = tree.attributes_.names[attribute], tree.attributes_.levels[attribute]
    taken = [child - nodes.first_child[parent] for child in children]
    if levels is not None:
        return Condition(name, tuple(levels[taken]))
    numbers = cohort.values[name].dropna().unique()
    condition = Condition(name, numbers=tuple(numbers) if len(numbers) <= 30 else ())
    return condition._replace(**{"low" if taken[0] else "high": nodes.threshold[parent]})


def _narrowed(conditions: dict[str, Condition], new: Condition) -> dict[str, Condition]:
    """A factor that is tested again keeps one condition."""
    old = conditions.get(new.factor, new)
    return conditions | {new.factor: new._replace(low=max(old.low, new.low), high=min(old.high, new.high))}
