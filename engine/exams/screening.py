"""Which columns may serve as factors, and how each is read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from engine.errors import InputError
from engine.exams.outcome import Outcome
from engine.tables.columns import answers, is_coded, is_numeric, numbers, places_among, present
from engine.tables.dates import dates_like, times
from engine.tables.words import ROLE_HEADERS, names_things, plain
from engine.wording import quoted

_NAME = re.compile(r"(first|last|given|family|full|sur|student|user|nick)?name|.*姓名.*|名字")
_TIMESTAMP = re.compile(r".*(date|timestamp|downloaded|created|updated|submitted|时间|日期).*|time")
_SURVEY_TOOL = {"所用时间", "来源", "来源详情", "来自ip"}
_OTHER_TOTAL = re.compile(r".*(current|final)(score|points|grade)|.*total.*|总分|总评.*|绩点|排名|名次|rank")
# Whole numbers under such a header are codes for categories, not amounts.
_CODES = re.compile(
    r"(?i)\b(status|mode|course|occupation|qualification|na[tc]ionality|code|type|major|campus|section)\W*$"
    r"|(专业|班级|院系|代码|民族)$"
)
_ENOUGH_TO_JUDGE = 20


@dataclass(frozen=True, eq=False)
class Factor:
    """How a column is read: as numbers, as numbers in bands, or as `answers`, some of them merged."""

    name: str
    answers: pd.Index | None = None
    cuts: Sequence[float] = ()
    merged: Mapping[str, str] = field(default_factory=dict)

    def read(self, cells: pd.Series) -> pd.Series:
        if self.answers is not None:
            codes, names = pd.factorize(self.answers.map(lambda answer: self.merged.get(answer, answer)))
            places = places_among(cells, self.answers)
            return pd.Series(pd.Categorical.from_codes(np.append(codes, -1)[places], names), cells.index)
        if not self.cuts:
            return numbers(cells)
        return pd.cut(numbers(cells), [-np.inf, *self.cuts, np.inf], labels=band_names(self.cuts))

    def banded(self, cuts: Sequence[float]) -> "Factor":
        if self.answers is not None:
            raise InputError(f"{quoted([self.name])} holds answers, not numbers, so it cannot be cut into bands.")
        return replace(self, cuts=sorted(set(cuts)))

    def merging(self, merged: Mapping[str, str]) -> "Factor":
        known = [] if self.answers is None else self.answers
        if unknown := [answer for answer in merged if answer not in known]:
            raise InputError(f"{quoted([self.name])} has no answer {quoted(unknown)} to merge.")
        return replace(self, merged=dict(merged))


def number_text(value: float) -> str:
    return np.format_float_positional(value, 6, trim="-")


def band_names(cuts: Sequence[float]) -> list[str]:
    """
    >>> band_names([2, 4.5])
    ['up to 2', 'over 2 to 4.5', 'over 4.5']
    """
    edges = [number_text(cut) for cut in cuts]
    return [
        f"up to {edges[0]}",
        *(f"over {low} to {high}" for low, high in pairwise(edges)),
        f"over {edges[-1]}",
    ]


def factor_for(name: str, cells: pd.Series, as_category: bool | None) -> Factor:
    if as_category is None:
        as_category = not _holds_amounts(name, cells)
    return Factor(name, answers(cells).cat.categories if as_category else None)


def _holds_amounts(name: str, cells: pd.Series) -> bool:
    if not is_numeric(cells, share=0.6):
        return False
    values = numbers(cells)
    distinct = values.nunique()
    if values.hasnans and len(words := present(cells[values.isna()])):
        # "absent" among marks is a blank, but "3+" or "none" on a short scale is an answer.
        on_short_scale = distinct <= 8 and len(cells) >= _ENOUGH_TO_JUDGE
        return not (on_short_scale or words.str.contains(r"\d").sum() > len(cells) / 50)
    is_code = bool(_CODES.search(name)) or names_things(name) or is_coded(cells)
    return not (is_code and distinct <= min(60, len(cells) / 5) and (values.dropna() % 1 == 0).all())


def reason_to_set_aside(name: str, cells: pd.Series, values: pd.Series, outcome: Outcome) -> str | None:
    """Why a column, read as `values`, would mislead the tree; None if it would not."""
    filled, distinct, key = values.count(), values.nunique(), plain(name)
    amounts = values.dtype != "category"
    if distinct < 2:
        return "it is the same for everybody" if distinct else "it is empty"
    if _NAME.fullmatch(key):
        return "it is a name"
    if key in _SURVEY_TOOL:
        return "the survey tool added it"
    if dates_like(cells) or (amounts and _TIMESTAMP.fullmatch(key) and times(values).dtype.kind == "M"):
        return "it is a date or time"
    if amounts:
        all_differ = distinct == filled and (values.dropna() % 1 == 0).all()
        counts_rows = all_differ and _ENOUGH_TO_JUDGE <= filled == values.max() - values.min() + 1
        named_so = distinct > filled / 5 and (names_things(name) or is_coded(cells))
        identifies = counts_rows or named_so or (all_differ and values.min() >= 1e6)
    else:
        identifies = distinct > max(3, filled / 2) or distinct > 200
    if identifies:
        return "it identifies students, or is free text"
    return "it restates the result" if _restates(key, values, outcome) else None


def _restates(key: str, column: pd.Series, outcome: Outcome) -> bool:
    """Whether a column is the result in another form: a flag, a letter, a percentage, a rank or a twin total."""
    known, amounts = column.notna().to_numpy(), column.dtype != "category"
    values = (column.to_numpy() if amounts else column.array.codes)[known]
    results = outcome.results.array.codes[known]
    scores = None if outcome.scores is None else outcome.scores.to_numpy()[known]
    named_as_total = bool(_OTHER_TOTAL.fullmatch(key))
    named_as_result = named_as_total or key in ROLE_HEADERS["score"]
    # Among a handful of students anything may agree by chance, so there the header must speak too.
    enough = named_as_result or len(values) >= _ENOUGH_TO_JUDGE
    if scores is not None and amounts and len(values) > 2 and np.ptp(scores):
        likeness = abs(np.corrcoef(values, scores)[0, 1])
        if likeness > 0.5 and enough:
            likeness = max(likeness, abs(np.corrcoef(rankdata(values), rankdata(scores))[0, 1]))
        if likeness > (0.9 if named_as_total else 0.997 if enough else 0.99999):
            return True
    if not enough or not np.ptp(results):
        return False
    if scores is None and amounts and named_as_result and _are_bands(results, values):
        return True  # the marks from which the result was made
    levels, distinct = pd.factorize(values)
    if len(distinct) > min(30, max(2, len(values) / 4)):
        return False
    if scores is not None and _are_bands(levels, scores):
        return True
    # A flag may disagree for a few students, as after a resit.
    width = int(results.max()) + 1
    table = np.bincount(levels * width + results, minlength=len(distinct) * width).reshape(-1, width)
    astray = len(values) - min(table.max(axis=0).sum(), table.max(axis=1).sum())
    return astray <= (0.1 if named_as_result else 0.03) * table.sum(axis=0).min()


def _are_bands(labels: np.ndarray, amounts: np.ndarray) -> bool:
    """Whether each label has a range of amounts to itself."""
    lows, highs = np.full(labels.max() + 1, np.inf), np.full(labels.max() + 1, -np.inf)
    np.minimum.at(lows, labels, amounts)
    np.maximum.at(highs, labels, amounts)
    order = np.argsort(lows)
    return bool((highs[order][:-1] < lows[order][1:]).all())
