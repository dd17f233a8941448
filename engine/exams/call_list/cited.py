"""The rule of the tree that each of this term's students meets."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from engine.exams.conditions import described
from engine.exams.explanation import Explanation
from engine.exams.outline import Branch
from engine.tree.nodes import stops

_KINDS = {"prediction": "str", "rule": "Int64", "if": "str"}


def rules_met(study: Explanation, known: pd.DataFrame) -> pd.DataFrame:
    """Missing for those who lack what the tree asks about, and for all if it has no finding."""
    cited: list[tuple] = []
    places = np.full(len(known), -1)
    if study.has_finding:
        outline, attributes = study.outline, study.trainer.attributes
        values = attributes.encode(known.reindex(columns=attributes.names))
        by_name = dict(zip(attributes.names, values, strict=True))
        for rule, rows in known.groupby(outline.rule_at[stops(outline.nodes, values)]).indices.items():
            if rule:
                leaf, places[rows] = outline.leaves[rule - 1], len(cited)
                theirs = {name: by_name[name][rows] for name in leaf.conditions}
                cited.append((leaf.prediction, rule, _wording(leaf, theirs)))
    table = pd.DataFrame([*cited, (None, None, None)], columns=list(_KINDS)).astype(_KINDS)
    return table.iloc[places].reset_index(drop=True)


def _wording(leaf: Branch, students: Mapping[str, np.ndarray]) -> str:
    """The rule's words, but "is 3" becomes "is over 2" again if one of these students has a 4."""
    return described(
        condition if set(condition.numbers).issuperset(students[name]) else condition._replace(numbers=())
        for name, condition in leaf.conditions.items()
    )
