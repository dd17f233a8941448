"""The one group that a finding names."""

import numpy as np

from engine.exams.outline import Branch, Outline
from engine.exams.records import HANDFUL, Records

LEAST_STUDENTS = 20
_LEAST_ERRORS = 2


def has_too_few(records: Records) -> bool:
    """Whether no finding is even attempted."""
    sides = records.students(records.concerned), records.students(~records.concerned)
    return records.students(records.everyone) < LEAST_STUDENTS or min(sides) <= HANDFUL


def headline_group(outline: Outline, records: Records) -> Branch | None:
    """The group that is most clearly worse than the others, unless that rests on a handful inside it or outside."""
    everybody, everyone = outline.everybody, outline.rows_of(outline.everybody)
    passing = everyone[~records.concerned[everyone]]

    def standard_errors(branch: Branch) -> float:
        spread = branch.students * (everybody.students - branch.students) * everybody.risk * everybody.pass_rate
        return outline.excess(branch) / (spread * everybody.students) ** 0.5

    def is_broad(branch: Branch) -> bool:
        rows = outline.rows_of(branch)
        sides = rows[records.concerned[rows]], np.setdiff1d(passing, rows, assume_unique=True)
        return min(map(records.students, sides)) > HANDFUL

    worse = [branch for branch in outline.branches if not branch.is_blank and outline.excess(branch) > 0]
    clear = [branch for branch in worse if standard_errors(branch) >= _LEAST_ERRORS]
    return next(filter(is_broad, sorted(clear, key=standard_errors, reverse=True)), None)
