"""Columns that echo the result, and so explain nothing: its parts, totals, ranks and other forms."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from engine.exams.coding import ENOUGH_TO_JUDGE
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import agreement
from engine.exams.gradebook.sums import Sums
from engine.exams.gradebook.target import Claim, claim_of
from engine.exams.outcome import Outcome
from engine.tables import Reason
from engine.tables.words import pattern
from engine.wording import say

PART = Reason("part", say("it is a part of the result"))
_SUBTOTAL = Reason("subtotal", say("it sums up parts of the result"))
_TOTAL = Reason("total", say("it is a total or an average of other marks"))
_INCLUDES = Reason("includes-result", say("it is a total or an average that includes the result"))
_RANK = Reason("rank", say("it is a rank, which restates the marks"))
_RESTATES = Reason("restates", say("it restates the result"))
_BLANKS = Reason("blanks-restate", say("it is filled in only for some results, so it restates them"))

_GRADEBOOK_ITEM = pattern("gradebook_item")


def echoes(
    values: pd.DataFrame, outcome: Outcome, classes: pd.Series | None, outside: Collection[str]
) -> dict[str, Reason]:
    """The columns that echo the result, with why. Those from `outside` its gradebook are no parts by name alone."""
    amounts = values.select_dtypes("number")
    found = {name: reason for name in values if (reason := _form_of_result(name, values[name], outcome, classes))}
    # A result in words has the parts of the marks that it was made from.
    if outcome.scores is None:
        sources = [name for name in amounts if found.get(name) == _RESTATES and not says(name, "rank")]
        whole = max(sources, key=claim_of, default=None)
    else:
        whole, amounts = outcome.column, amounts.assign(**{outcome.column: outcome.scores})
    sums = Sums(amounts)
    parts = sums.all_parts(whole) if whole else _decide_together(amounts, outcome)
    own = [name for name in values if name not in outside and name not in found]
    parts += _parts_by_name(values[own], whole or outcome.column, amounts.get(whole), adds_up=bool(parts))
    for name in amounts:
        is_total = says(name, "total", "average")
        if name == whole or found.get(name) in (_RESTATES, _RANK):
            continue
        if name in parts:
            is_sum = (is_total or len(parts) < 12) and bool(sums.parts(name))
            found[name] = _SUBTOTAL if is_sum or says(name, "total") else PART
        elif whole and (is_total or name in amounts.columns[-4:]) and whole in sums.all_parts(name):
            found[name] = _INCLUDES
        elif is_total and _totals_marks(name, amounts, sums, parts, whole):
            found[name] = _SUBTOTAL if parts else _TOTAL
    found |= {name: PART for name in parts if name not in amounts}
    return found | dict.fromkeys(
        _twins(amounts[[name for name in amounts if found.get(name) == PART]], amounts), _SUBTOTAL
    )


def _twins(parts: pd.DataFrame, amounts: pd.DataFrame) -> list[str]:
    """Other forms of the parts, such as their percentages. Each stands next to its part."""
    headers = list(amounts.columns)
    twins: list[str] = []
    for name in parts:
        place = headers.index(name)
        for other in headers[max(0, place - 1) : place] + headers[place + 1 : place + 2]:
            if name not in twins and agreement(amounts[name], amounts[other]) > 0.9999 and other != headers[-1]:
                twins.append(other)
    return twins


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
    kinds = ("final_exam", "coursework", "question", "subject") if says(whole, "summed") else ("final_exam",)
    named = [name for name in values if says(name, *kinds) and not says(name, "earlier", "not_a_mark", "grade_points")]
    marks = values[named].select_dtypes("number")
    return items + [name for name in marks if scores is None or agreement(marks[name], scores) > 0.2]


def _decide_together(amounts: pd.DataFrame, outcome: Outcome) -> list[str]:
    """The marks whose sum, or whose lowest, settles a result in words."""
    marks = amounts[[name for name in amounts if claim_of(name)]].dropna()
    if marks.shape[1] < 2 or len(marks) < ENOUGH_TO_JUDGE:
        return []
    results = outcome.results[marks.index].cat.codes.to_numpy()
    summaries = (marks.sum(axis="columns"), marks.min(axis="columns"))
    return list(marks) if np.ptp(results) and any(_are_bands(results, each.to_numpy()) for each in summaries) else []


def _form_of_result(name: str, column: pd.Series, outcome: Outcome, classes: pd.Series | None) -> Reason | None:
    """Whether a column is the result in another form: a flag, a letter, a percentage, a rank or a twin total."""
    known, is_amount = column.notna().to_numpy(), column.dtype != "category"
    is_current = not says(name, "earlier")
    if is_amount and is_current and says(name, "rank"):
        return _RANK
    results = outcome.results.cat.codes.to_numpy()
    if len(known) >= ENOUGH_TO_JUDGE and not known.all() and _same_groups(known.astype(int), results, 0.0):
        return _BLANKS
    values = (column.to_numpy() if is_amount else column.cat.codes.to_numpy())[known]
    is_named = is_current and (says(name, "verdict", "derived") or claim_of(name) >= Claim.THE_MARK)
    # Among a handful of students anything may agree by chance, so there the header must speak too.
    is_enough = is_named or len(values) >= ENOUGH_TO_JUDGE
    if is_amount and outcome.scores is not None and _follows(name, column, outcome.scores, classes, is_enough):
        return _RESTATES
    if not is_enough or not np.ptp(results[known]):
        return None
    if is_amount and outcome.scores is None and _is_source(name, column, outcome):
        return _RESTATES
    levels, distinct = pd.factorize(values)
    if len(distinct) > min(30, max(2, len(values) / 4)):
        return None
    if outcome.scores is not None and _grades(levels, outcome.scores.to_numpy()[known], is_named):
        return _RESTATES
    # A flag may disagree for a few students, as after a resit.
    restates = _same_groups(levels, results[known], 0.1 if is_named else 0.03, one_way=is_named)
    return _RESTATES if restates else None


def _follows(name: str, column: pd.Series, scores: pd.Series, classes: pd.Series | None, is_enough: bool) -> bool:
    likeness = abs(agreement(column, scores))
    if likeness > 0.5 and is_enough:
        ours, theirs = column.where(scores.notna()), scores.where(column.notna())
        likeness = max(likeness, abs(agreement(ours.rank(), theirs.rank())))
        if classes is not None and likeness > 0.7:
            likeness = max(likeness, abs(agreement(ours.groupby(classes).rank(), theirs.groupby(classes).rank())))
    is_twin = says(name, "overall", "derived") or (says(name, "total") and not says(name, "coursework"))
    is_twin = is_twin and not says(name, "earlier", "numbered", "coursework")
    return likeness > (0.9 if is_twin else 0.997 if is_enough else 0.99999)


def _is_source(name: str, marks: pd.Series, outcome: Outcome) -> bool:
    """Whether these are the marks from which a result in words was made."""
    known = marks.notna().to_numpy()
    claim = claim_of(name)
    if claim and _are_bands(outcome.results.cat.codes.to_numpy()[known], marks.to_numpy()[known]):
        return True
    is_final = claim >= Claim.THE_MARK or (claim and says(name, "derived") and not says(name, "either_way"))
    least = 0.25 if claim >= Claim.THE_MARK and not says(name, "average") else 0.7
    return bool(is_final) and _explained(outcome.results.cat.codes.to_numpy()[known], marks.to_numpy()[known]) > least


def _grades(levels: np.ndarray, scores: np.ndarray, is_named: bool) -> bool:
    """Whether levels are bands of the marks; under a header that says so, with some exceptions."""
    levels, scores = levels[~np.isnan(scores)], scores[~np.isnan(scores)]
    if len(levels) < 2 or not np.ptp(levels):
        return False
    return _are_bands(levels, scores) or (is_named and _explained(levels, scores) > 0.55)


def _explained(labels: np.ndarray, amounts: np.ndarray) -> float:
    """The share of the amounts' variance that lies between the labels."""
    means = np.bincount(labels, amounts) / np.maximum(np.bincount(labels), 1)
    return float(means[labels].var() / max(amounts.var(), 1e-12))


def _same_groups(levels: np.ndarray, results: np.ndarray, astray: float, one_way: bool = False) -> bool:
    """Whether each level has one result and each result one level, but for a share of the rarest result."""
    width = int(results.max()) + 1
    table = np.bincount(levels * width + results, minlength=(levels.max() + 1) * width).reshape(-1, width)
    in_place = table.max(axis=1).sum() if one_way else min(table.max(axis=0).sum(), table.max(axis=1).sum())
    totals = table.sum(axis=0)
    return bool(len(levels) - in_place <= astray * totals[totals > 0].min())


def _are_bands(labels: np.ndarray, amounts: np.ndarray) -> bool:
    """Whether each label has a range of amounts to itself."""
    ranges = pd.Series(amounts).groupby(labels).agg(["min", "max"]).sort_values("min").to_numpy()
    return bool((ranges[:-1, 1] < ranges[1:, 0]).all())
