"""Columns that echo the result, and so explain nothing: its parts, totals, ranks and other forms."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
import pandas as pd

from engine.exams.coding import ENOUGH_TO_JUDGE
from engine.exams.forms import RANK, RESTATES, forms_of_result
from engine.exams.gradebook.claims import SHORT_SCALE, claim_of
from engine.exams.gradebook.headers import says, unadorned
from engine.exams.gradebook.marks import agreement, are_bands
from engine.exams.gradebook.sums import Sums
from engine.exams.outcome import Outcome
from engine.tables import Reason
from engine.tables.words import pattern
from engine.wording import say

PART = Reason("part", say("it is a part of the result"))
_SUBTOTAL = Reason("subtotal", say("it sums up or repeats parts of the result"))
_TOTAL = Reason("total", say("it is a total or an average of other marks"))
_INCLUDES = Reason("includes-result", say("it is a total or an average that includes the result"))

_GRADEBOOK_ITEM = pattern("gradebook_item")


def echoes(
    values: pd.DataFrame, outcome: Outcome, classes: pd.Series | None, outside: Collection[str]
) -> dict[str, Reason]:
    """The columns that echo the result, with why. Those from `outside` its gradebook are no parts by name alone."""
    forms = forms_of_result(values, outcome, classes)
    amounts = values.select_dtypes("number")
    whole: str | None = outcome.column
    if outcome.scores is not None:
        amounts = amounts.assign(**{outcome.column: outcome.scores})
    # A result in words has the forms and the parts of the marks that it was made from.
    elif whole := max((name for name in amounts if forms.get(name) == RESTATES), key=claim_of, default=None):
        forms = forms_of_result(values, outcome._replace(scores=amounts[whole]), classes) | forms
    sums = Sums(amounts)
    parts = sums.all_parts(whole) if whole else _decide_together(amounts, outcome)
    own = values[[name for name in values if name not in outside and name != whole and forms.get(name) != RANK]]
    parts += _parts_by_name(own, whole or outcome.column, amounts.get(whole), adds_up=bool(parts))
    leaves = [name for name in values if name in parts and not _is_subtotal(name, sums, few=len(parts) < 12)]
    twins = _twins(leaves, amounts) + _answers_marked(leaves, values)
    found = _totals(amounts, sums, parts, whole) | dict.fromkeys([*parts, *twins], _SUBTOTAL) | forms
    found |= {name: PART for name in leaves if name not in twins}
    return {name: found[name] for name in values if name in found}


def _is_subtotal(name: str, sums: Sums, few: bool) -> bool:
    is_sum = name in sums and (few or says(name, "average")) and bool(sums.parts(name))
    return is_sum or (says(unadorned(name), "total") and not says(name, "final_exam"))


def _twins(parts: list[str], amounts: pd.DataFrame) -> list[str]:
    """Other forms of the parts, such as their percentages. Each stands next to its part."""
    twins = []
    for first, second in pairwise(amounts.columns):
        if (first in parts or second in parts) and agreement(amounts[first], amounts[second]) > 0.9999:
            twins.append(second if first in parts else first)
    return twins


def _answers_marked(parts: list[str], values: pd.DataFrame) -> list[str]:
    """A quiz may give the answer to each question beside its "Points - question"."""
    return [question for part in parts if (question := part.partition(" - ")[2]) in values]


def _totals(amounts: pd.DataFrame, sums: Sums, parts: list[str], whole: str | None) -> dict[str, Reason]:
    """Totals and averages. One that is not named so is sought only at the end of the table."""
    found = {}
    for name in amounts.columns.difference([*parts, *filter(None, [whole])]):
        is_named = says(unadorned(name), "total", "average")
        if whole and (is_named or name in amounts.columns[-4:]) and whole in sums.all_parts(name):
            found[name] = _INCLUDES
        elif is_named and _totals_marks(name, amounts, sums, parts, whole):
            found[name] = _TOTAL
    return found


def _totals_marks(name: str, amounts: pd.DataFrame, sums: Sums, parts: list[str], whole: str | None) -> bool:
    """Total absences and last year's average are factors like any other."""
    if says(name, "earlier", "not_a_mark", "effort"):
        return False
    if says(name, "overall") or any(each in parts or claim_of(each) for each in sums.parts(name)):
        return True
    is_mark = says(name, "total") and says(name, "mark", "subject", "coursework", "some_mark")
    return bool(whole and is_mark and agreement(amounts[name], amounts[whole]) > (0.5 if parts else 0.7))


def _parts_by_name(values: pd.DataFrame, whole: str, scores: pd.Series | None, adds_up: bool) -> list[str]:
    """Dropped marks, curves and missing columns spoil the arithmetic, and then the headers must tell."""
    if not says(whole, "overall"):
        return [name for name in values if says(name, "question") and _GRADEBOOK_ITEM.search(name)]
    items = [name for name in values if _GRADEBOOK_ITEM.search(name) and not says(name, "earlier")]
    if adds_up:
        return items
    named = [name for name in values if says(name, "final_exam", "coursework", "question", "subject")]
    marks = values[[name for name in named if not says(name, "earlier", "not_a_mark", "grade_points")]]
    marks = marks.select_dtypes("number")
    # A "final grade" may be one exam's. It is a total if its header says so, or the other marks all but settle it.
    settle_it = scores is not None and marks.shape[1] > 1 and agreement(marks.rank().mean(axis="columns"), scores) > 0.9
    names = [name for name in marks if settle_it or says(whole, "summed") or says(name, "final_exam")]
    return items + [name for name in names if scores is None or agreement(marks[name], scores) > 0.2]


def _decide_together(amounts: pd.DataFrame, outcome: Outcome) -> list[str]:
    """The marks whose sum, or whose lowest, settles a result in words."""
    named = [name for name in amounts if claim_of(name)]
    unnamed = [
        name for name in amounts if not says(name, "not_a_mark", "earlier") and amounts[name].nunique() > SHORT_SCALE
    ]
    for names in (named, unnamed):
        marks = amounts[names].dropna()
        results = outcome.results[marks.index].cat.codes.to_numpy()
        if len(names) > 1 and len(marks) >= ENOUGH_TO_JUDGE and np.ptp(results):
            summaries = (marks.sum(axis="columns"), marks.min(axis="columns"))
            if any(are_bands(results, each.to_numpy()) for each in summaries):
                return names
    return []
