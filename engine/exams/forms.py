"""The result in another form: a flag, a letter, a percentage, a rank or a twin total."""

import numpy as np
import pandas as pd

from engine.exams.coding import ENOUGH_TO_JUDGE
from engine.exams.gradebook.claims import SHORT_SCALE, Claim, claim_of
from engine.exams.gradebook.headers import says, unadorned
from engine.exams.gradebook.marks import agreement, are_bands
from engine.exams.outcome import Outcome
from engine.tables import Reason
from engine.wording import say

RANK = Reason("rank", say("it is a rank, which restates the marks"))
RESTATES = Reason("restates", say("it restates the result"))
_BLANKS = Reason("blanks-restate", say("it is filled in only for some results, so it restates them"))


def forms_of_result(values: pd.DataFrame, outcome: Outcome, classes: pd.Series | None) -> dict[str, Reason]:
    return {name: reason for name in values if (reason := _form_of_result(name, values[name], outcome, classes))}


def _form_of_result(name: str, column: pd.Series, outcome: Outcome, classes: pd.Series | None) -> Reason | None:
    known, is_amount = column.notna().to_numpy(), column.dtype != "category"
    is_current = not says(name, "earlier")
    if is_amount and is_current and says(name, "rank"):
        return RANK
    if says(name, "override"):
        return RESTATES
    results = outcome.results.cat.codes.to_numpy()
    # Only those who failed have a mark for the resit, though not all of them sit it.
    astray = 0.4 if says(name, "derived") else 0.0
    could_tell = len(known) >= ENOUGH_TO_JUDGE and not known.all() and np.ptp(results)
    if could_tell and _same_groups(known.astype(int), results, astray):
        return _BLANKS
    values = (column.to_numpy() if is_amount else column.cat.codes.to_numpy())[known]
    is_named = is_current and (says(name, "verdict", "derived") or claim_of(name) >= Claim.THE_MARK)
    # Among a handful of students anything may agree by chance, so there the header must speak too.
    is_enough = is_named or len(values) >= ENOUGH_TO_JUDGE
    if is_amount and outcome.scores is not None and _follows(name, column, outcome.scores, classes, is_enough):
        return RESTATES
    if not is_enough:
        return None
    if is_amount and _is_source(name, column, outcome):
        return RESTATES
    levels, distinct = pd.factorize(values)
    if len(distinct) > min(30, max(2, len(values) / 4)):
        return None
    if outcome.scores is not None and _grades(levels, outcome.scores.to_numpy()[known], is_named):
        return RESTATES
    # A flag may disagree for a few students, as after a resit.
    astray = 0.1 if is_named else 0.03
    restates = np.ptp(results[known]) and _same_groups(levels, results[known], astray, one_way=is_named)
    return RESTATES if restates else None


def _follows(name: str, column: pd.Series, scores: pd.Series, classes: pd.Series | None, is_enough: bool) -> bool:
    likeness = abs(agreement(column, scores))
    if likeness > 0.5 and is_enough:
        ours, theirs = column.where(scores.notna()), scores.where(column.notna())
        likeness = max(likeness, abs(agreement(ours.rank(), theirs.rank())))
        if classes is not None and likeness > 0.7:
            likeness = max(likeness, abs(agreement(ours.groupby(classes).rank(), theirs.groupby(classes).rank())))
    if says(name, "earlier", "numbered", "coursework") or not says(unadorned(name), "overall", "derived", "total"):
        return likeness > (0.997 if is_enough else 0.99999)
    return likeness > (0.5 if says(name, "earned") else 0.9)


def _is_source(name: str, marks: pd.Series, outcome: Outcome) -> bool:
    """Whether these are the marks from which a result in words, or in a few grades, was made."""
    if outcome.scores is None:
        grades = outcome.results.cat.codes.to_numpy()
    elif says(outcome.column, "either_way") and outcome.scores.nunique() <= _most_grades(outcome.scores):
        grades = pd.factorize(outcome.scores)[0]
    else:
        return False
    known = marks.notna().to_numpy() & (grades >= 0)
    grades, amounts, claim = grades[known], marks.to_numpy()[known], claim_of(name)
    if not claim or len(grades) < 2 or not np.ptp(grades):
        return False
    # A verdict may rest on attendance or a resit too, so the course's own mark need not settle it.
    is_own = claim >= Claim.THE_MARK and not says(name, "average")
    is_final = claim >= Claim.THE_MARK or says(name, "grade_points")
    return are_bands(grades, amounts) or (is_final and _explained(grades, amounts) > (0.1 if is_own else 0.6))


def _most_grades(scores: pd.Series) -> int:
    """A scale that ends at 6 may have grades between the whole numbers, such as 1.3 and 1.7."""
    return 2 * SHORT_SCALE if scores.max() <= 6 else SHORT_SCALE


def _grades(levels: np.ndarray, scores: np.ndarray, is_named: bool) -> bool:
    """Whether levels are bands of the marks; under a header that says so, with some exceptions."""
    levels, scores = levels[~np.isnan(scores)], scores[~np.isnan(scores)]
    if len(levels) < 2 or not np.ptp(levels):
        return False
    return are_bands(levels, scores) or (is_named and _explained(levels, scores) > 0.55)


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
