"""What marks are out of, which way they run, and where they pass."""

import math

import pandas as pd

from engine.errors import InputError, Question
from engine.exams.gradebook.claims import claim_of
from engine.exams.gradebook.headers import says, stated_maximum
from engine.exams.gradebook.marks import agreement, amounts
from engine.exams.gradebook.sums import Sums
from engine.exams.gradebook.verdicts import Gap
from engine.tables.words import vocabulary
from engine.wording import quoted, say

_CUSTOMS = vocabulary("marks")
_PASS_MARKS = {each["out_of"]: each["pass_mark"] for each in _CUSTOMS["pass_marks"]}
_USUAL_SHARE = 0.6
# A scale is taken for granted if the best mark is in its range: (above, up to, the scale).
_SCALES = [(0.6, 1, 1), (8, 10, 10), (16, 20, 20), (60, 105, 100)]
_MOST_GRADES = 6
_SEVERAL = 4


def usual_pass_mark(column: str, out_of: float) -> float:
    if says(column, "grade_points") and out_of == _CUSTOMS["grade_points"]["out_of"]:
        return float(_CUSTOMS["grade_points"]["pass_mark"])
    return float(_PASS_MARKS.get(out_of, round(_USUAL_SHARE * out_of, 6)))


def last_passing_grade(column: str, scores: pd.Series) -> float:
    """A guess, where lower is better."""
    usual = _CUSTOMS["last_passing_grade"]
    is_grade = says(column, "either_way") and usual < scores.max() <= _MOST_GRADES
    return float(usual if is_grade else scores.quantile(0.75, "lower"))


def guess_scale(cells: pd.DataFrame, column: str, scores: pd.Series) -> tuple[float, bool]:
    """What marks are out of when the file does not say, and whether that is beyond reasonable doubt."""
    best = scores.max()
    if says(column, "grade_points"):
        usual = _CUSTOMS["grade_points"]
        return (usual["out_of"], True) if best <= usual["a_plus"] else (_rounded_up(best), False)
    if 400 < best <= 710 and any(says(header, "college_english") for header in cells):
        return 710, says(column, "college_english")
    others = _other_numbers(cells, column)
    for header in others:
        if says(header, "percentage") and agreement(scores, others[header]) > 0.9999 and others[header].max() > 1:
            return float(f"{100 * scores.sum() / others[header][scores.notna()].sum():.3g}"), True
    parts = Sums(others.assign(**{column: scores})).parts(column)
    if parts and abs((others[parts].sum(axis="columns") - scores).median()) < 0.01:
        stated = [stated_maximum(part) for part in parts]
        maxima = [most or _rounded_up(others[part].max()) for part, most in zip(parts, stated, strict=True)]
        is_hundred = not all(stated) and best <= 100 and 85 <= sum(maxima) <= 115
        is_known = all(stated) or set(maxima) == {1} or _are_full_marks(others[parts].max())
        return (100, True) if is_hundred else (sum(maxima), is_known)
    if 100 < best <= 150 and says(column, "out_of_150"):
        return (150, True) if best > 120 else (120, False)
    scale = next((scale for above, most, scale in _SCALES if above < best <= most), None)
    return (scale, True) if scale else (_rounded_up(best), False)


def _are_full_marks(best: pd.Series) -> bool:
    """The best marks of several questions would not all be round, or all the same, unless they were the maxima."""
    are_round = all(mark == _rounded_up(mark) for mark in best)
    return len(best) >= _SEVERAL and are_round and (best.nunique() == 1 or not (best % 5).any())


def _rounded_up(best: float) -> float:
    """
    >>> [_rounded_up(best) for best in (0.8, 3.6, 18, 37, 93, 144, 612)]
    [1, 4, 20, 40, 100, 150, 650]
    """
    step = 1 if best <= 8 else 5 if best <= 50 else 10 if best <= 80 else 50
    return max(1, math.ceil(best / step) * step)


def _other_numbers(cells: pd.DataFrame, column: str) -> pd.DataFrame:
    read = {header: amounts(cells[header]) for header in cells if header != column}
    return pd.DataFrame({header: each for header, each in read.items() if each is not None}, cells.index)


def direction_question(likeliest: bool | None = None) -> Question:
    choices = {False: say("Higher is better"), True: say("Lower is better")}
    return Question("lower_is_better", say("Direction"), choices, likeliest=likeliest)


def runs_downwards(cells: pd.DataFrame, column: str, scores: pd.Series, gap: Gap | None) -> bool:
    """Whether lower is better. A short scale of grades may run either way, so the other columns must tell."""
    if gap:
        return gap.lower_is_better
    if says(column, "rank", "lower_is_better"):
        return True
    is_short = 1 < scores.max() <= _MOST_GRADES and not stated_maximum(column)
    if not is_short or not says(column, "either_way") or says(column, "grade_points"):
        return False
    others = _other_numbers(cells, column)
    signs = {header: sign for header in others if (sign := _sign_of(header, others[header]))}
    votes = [sign * agreement(scores, others[header]) for header, sign in signs.items()]
    if abs(strongest := max(votes, key=abs, default=0.0)) > max(0.3, 3 / math.sqrt(scores.count())):
        return strongest < 0
    raise InputError(
        say("It is not clear whether a higher or a lower {column} is better. Say which.", column=quoted([column])),
        direction_question(likeliest=strongest < 0),
    )


def _sign_of(header: str, values: pd.Series) -> int:
    """1 if more is known to be better, -1 if worse, and 0 if there is no telling."""
    if says(header, "lower_is_better", "rank"):
        return -1
    is_mark = (claim_of(header) or says(header, "coursework")) and values.max() > _MOST_GRADES
    return int(bool(is_mark or says(header, "grade_points", "effort")))
