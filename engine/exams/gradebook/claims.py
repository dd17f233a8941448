"""Which column of numbers has the best claim to be the result, by its name and by what adds up to it."""

from enum import IntEnum
from itertools import pairwise

import pandas as pd

from engine.exams.gradebook.headers import place_in, says, spelled, stated_maximum
from engine.exams.gradebook.marks import agreement, is_flag
from engine.exams.gradebook.sums import Sums

SHORT_SCALE = 8
"""A column with no more different values than this holds grades or codes, rather than marks."""

RELATED, _ALIKE, _TWINS = 0.3, 0.9, 0.999
_FEW_OTHERS = 5
_ABOUT_SCHOOL = ("earlier", "coursework", "not_a_mark", "effort", "rank", "question")


class Claim(IntEnum):
    """How strongly a column of numbers claims to be the result."""

    NONE = 0
    SOME_MARK = 1
    THE_MARK = 2
    OVERALL = 3


def claim_of(header: str) -> Claim:
    if says(header, "earlier", "rank"):
        return Claim.NONE
    if says(header, "overall"):
        return Claim.OVERALL
    if says(header, "coursework", "question", "not_a_mark"):
        return Claim.NONE
    if says(header, "mark"):
        return Claim.THE_MARK
    return Claim.SOME_MARK if says(header, "subject", "some_mark", "numbered") else Claim.NONE


def leading_marks(marks: pd.DataFrame, order: list[str]) -> tuple[list[str], bool]:
    """The columns with the best claim, likeliest first, and whether the first is beyond doubt.

    `order` lists all the columns that could be the result, words included.
    """
    claims, wholes = _claims(marks)
    best = max(claims.values(), default=Claim.NONE)
    if not best:
        return _sole_mark(marks, order)
    first, *rivals = sorted(
        (header for header in reversed(marks.columns) if claims[header] == best),
        key=lambda header: (_preference(header), header not in wholes),
    )
    likeness = {header: agreement(marks[first], marks[header]) for header in marks if header != first}
    rivals = [each for each in rivals if likeness[each] < (_ALIKE if best == Claim.OVERALL else _TWINS)]
    if best == Claim.SOME_MARK:
        is_clear = _stands_alone(first, rivals, marks, first == order[-1], first in wholes)
    else:
        is_clear = not rivals or (first in wholes and not wholes.intersection(rivals))
    if best == Claim.OVERALL:
        # A total that leaves out the exam may be of the coursework alone, or of something else.
        least = _ALIKE if first in wholes else RELATED
        exams = [each for each in likeness if claims[each] == Claim.THE_MARK and marks[each].count() > 20]
        is_clear = is_clear and all(abs(likeness[each]) > least for each in exams)
    is_clear = is_clear and not _may_be_an_answer(first, marks[first], first == order[-1])
    twins = [first, *(header for header, alike in likeness.items() if alike >= _TWINS)]
    return [_as_percentage(marks[twins]), *rivals], is_clear


def _claims(marks: pd.DataFrame) -> tuple[dict[str, Claim], set[str]]:
    """Each column's claim, and those that others add up to. A whole takes over the claims of its parts."""
    claims = _without_bands({header: claim_of(header) for header in marks}, marks)
    sums = Sums(marks)
    suspects = [*sorted(claims, key=lambda header: -claims[header])[:8], *marks.columns[-3:]]
    wholes = {header: parts for header in dict.fromkeys(suspects) if (parts := sums.all_parts(header))}
    for whole, parts in wholes.items():
        if not says(whole, "not_a_mark", "earlier"):
            claims[whole] = max(Claim.SOME_MARK, *(claims[each] for each in (whole, *parts)))
    for whole, parts in wholes.items():
        claims |= {part: Claim.NONE for part in parts if whole not in wholes.get(part, ())}
    return claims, set(wholes)


def _stands_alone(header: str, rivals: list[str], marks: pd.DataFrame, is_last: bool, is_whole: bool) -> bool:
    """Whether the mark of some subject is the result, for want of an overall one."""
    if rivals:
        return is_last and _ends_a_series(marks[[*rivals[::-1], header]])
    # Among many other numbers, "Reading" may be an amount of reading.
    is_subject = says(header, "grade_points") or (says(header, "subject") and _count_unrelated(marks) <= _FEW_OTHERS)
    return is_whole or ((is_last or is_subject) and not _has_unnamed_peer(header, marks))


def _count_unrelated(marks: pd.DataFrame) -> int:
    return sum(not claim_of(header) and not says(header, *_ABOUT_SCHOOL) for header in marks)


def _may_be_an_answer(header: str, values: pd.Series, is_last: bool) -> bool:
    """A survey may ask how well one likes maths, or which grade one is in."""
    is_year = says(header, "school_year") and not is_last and values.dropna().isin(range(1, 14)).all()
    return says(header, "asked") or (is_year and values.nunique() <= SHORT_SCALE)


def _has_unnamed_peer(header: str, marks: pd.DataFrame) -> bool:
    """A subject that the vocabulary lacks shows itself by being on the same scale."""
    return any(
        marks[other].nunique() > SHORT_SCALE and 0.6 < marks[other].max() / marks[header].max() < 1.6
        for other in marks
        if other != header and not says(other, *_ABOUT_SCHOOL)
    )


def _preference(header: str) -> tuple[int, bool]:
    """The order of the vocabulary, and then a header with nothing after it, such as a grading period."""
    place = place_in("overall", header)
    return 100 if place is None else place, "(" in header


def _without_bands(claims: dict[str, Claim], marks: pd.DataFrame) -> dict[str, Claim]:
    """Beside real marks, a "grade" of a few values is a band of them, or the year of school if it comes first."""
    fine = [header for header, claim in claims.items() if claim and marks[header].nunique() > SHORT_SCALE]
    for header, claim in claims.items():
        if fine and header not in fine and Claim.NONE < claim < Claim.OVERALL and says(header, "either_way"):
            comes_first = marks.columns.get_loc(header) < marks.columns.get_loc(fine[0])
            is_band = any(abs(agreement(marks[header], marks[other])) > 0.7 for other in fine)
            claims[header] = Claim.NONE if comes_first or is_band else Claim.SOME_MARK
    return claims


def _sole_mark(marks: pd.DataFrame, order: list[str]) -> tuple[list[str], bool]:
    """With no name to go by: the only column that has a maximum, or the only numbers, if they end the table."""
    graded = [header for header in marks if not says(header, "not_a_mark") and not is_flag(marks[header])]
    capped = [header for header in graded if stated_maximum(header)]
    if len(capped) == 1:
        return capped, True
    others = [header for header in order if not says(header, "not_a_mark")]
    if len(graded) == 1 and graded == others[-1:] and len(others) <= 2 and marks[graded[0]].nunique() > SHORT_SCALE:
        return graded, not says(graded[0], "asked", "effort", "earlier")
    return [], False


def _ends_a_series(marks: pd.DataFrame) -> bool:
    """Whether these are the marks of period 1, 2, 3 and so on."""
    headers = list(marks.columns)
    numbered = all(says(header, "numbered") for header in headers) and len(headers) > 1
    return numbered and all(
        spelled(first) < spelled(second) and agreement(marks[first], marks[second]) > RELATED
        for first, second in pairwise(headers)
    )


def _as_percentage(twins: pd.DataFrame) -> str:
    """Points may be out of anything, so a twin that is a percentage or a mean is preferred."""
    first = twins.columns[0]
    shares = [header for header in twins if says(header, "percentage")]
    means = [header for header in twins if says(header, "average") and twins[header].max() <= 100 < twins[first].max()]
    return str([*shares, *means, first][0])
