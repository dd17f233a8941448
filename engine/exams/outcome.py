"""Which column is the result, and who passed."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import limits
from engine.errors import InputError
from engine.tables import Table
from engine.tables.columns import answers, is_coded, is_numeric, numbers
from engine.tables.dates import dates_like
from engine.tables.roles import candidates, find_column, looks_like
from engine.tables.words import names_things, plain
from engine.wording import quoted

PASS, FAIL = "pass", "fail"
_PASSING = {
    "pass",
    "passed",
    "p",
    "yes",
    "y",
    "true",
    "1",
    "通过",
    "通過",
    "及格",
    "合格",
    "是",
    "优秀",
    "良好",
    "中等",
}
_FAILING = {
    "fail",
    "failed",
    "f",
    "no",
    "n",
    "false",
    "0",
    "不通过",
    "未通过",
    "不通過",
    "不及格",
    "不合格",
    "否",
}
_ABSENT = {"absent", "abs", "ex", "缺考", "缓考", "免考", "旷考"}
_WORRYING = {"dropout", "withdrawn", "low", "l", "poor", "退学", "差"} | _FAILING
# (top of a scale, its usual pass mark)
_SCALES = [(1, 0.6), (5, 3), (10, 6), (20, 10), (110, 60), (150, 90)]


class Outcome(NamedTuple):
    """`results` is missing where a student has none. `concerns` are the results that are watched for together."""

    column: str
    results: pd.Series
    concerns: tuple[str, ...]
    scores: pd.Series | None = None
    pass_mark: float | None = None
    out_of: float | None = None
    lower_is_better: bool = False

    @property
    def concern(self) -> str:
        return self.concerns[0]


def outcome_of(
    table: Table, target: str | None, pass_mark: float | None, concern: str | Collection[str] | None
) -> Outcome:
    column = find_column(table, target) if target else likeliest_target(table)
    cells = table.cells[column]
    scores = numbers(cells)
    is_flag = pass_mark is None and scores.dropna().isin([0, 1]).all()
    if is_numeric(cells.astype("str") if cells.dtype == "category" else cells, share=0.5) and not is_flag:
        return _from_scores(column, scores, pass_mark)
    return _from_words(column, answers(cells), concern)


def likeliest_target(table: Table) -> str:
    """A column named like a result, or else the last one that could be one."""
    if hint := _wrong_page(table):
        raise InputError(f"Exams needs one row of marks for each student, which {table.name} does not have.{hint}")
    if named := candidates(table, "score"):
        return named[0]
    for header in reversed(table.cells.columns):
        cells = table.cells[header]
        usable = cells.nunique() > 1 and not (names_things(header) or dates_like(cells) or is_coded(cells))
        if usable and (is_numeric(cells, share=0.5) or cells.nunique() <= limits.OUTCOMES.most):
            return str(header)
    raise InputError(
        f"No column of marks or results was found in {table.name}, which has {quoted(table.cells.columns)}."
    )


def _wrong_page(table: Table) -> str:
    """A log has the columns of another study, and the same people on row after row."""
    people = [header for role in ("user", "reader", "source") for header in candidates(table, role)]
    repeats = bool(people) and all(table.cells[header].nunique() < 0.7 * len(table.cells) for header in people)
    return looks_like(table, among=("problems", "readers", "swarm")) if repeats else ""


def _from_scores(column: str, scores: pd.Series, pass_mark: float | None) -> Outcome:
    low, high = scores.min(), scores.max()
    if pass_mark is None:
        pass_mark = next((mark for top, mark in _SCALES if high <= top), None)
    if pass_mark is None or not low < pass_mark <= high:
        who = (
            ""
            if pass_mark is None
            else f" With a pass mark of {pass_mark:g}, {'nobody' if pass_mark > high else 'everybody'} passes."
        )
        raise InputError(
            f"The marks in {quoted([column])} run from {low:g} to {high:g}.{who} "
            "Set a pass mark inside that range, or choose another column."
        )
    codes = np.where(scores.isna(), -1, scores < pass_mark)
    results = pd.Series(pd.Categorical.from_codes(codes, [PASS, FAIL]))
    return Outcome(column, results, (FAIL,), scores, float(pass_mark))


def _from_words(column: str, results: pd.Series, concern: str | Collection[str] | None) -> Outcome:
    results = results.cat.remove_categories([word for word in results.cat.categories if plain(word) in _ABSENT])
    words = {word: plain(word) for word in results.cat.categories}
    if len(words) > limits.OUTCOMES.most:
        raise InputError(f"{quoted([column])} cannot be the result. {limits.OUTCOMES.error()}")
    # "Yes" under "Dropout" is no pass, so bare flags count only under a header that speaks of passing.
    flags = {"yes", "y", "true", "1", "是", "no", "n", "false", "0", "否"}
    header = plain(column)
    means_passing = any(word in header for word in ("pass", "通过", "及格", "合格", "result")) and not any(
        word in header for word in ("不", "未", "not")
    )
    if set(words.values()) <= _PASSING | _FAILING and (means_passing or not flags & set(words.values())):
        named = results.map({word: PASS if key in _PASSING else FAIL for word, key in words.items()})
        results = named.astype(pd.CategoricalDtype([PASS, FAIL])).cat.remove_unused_categories()
    counts = results.value_counts()
    if len(counts) < 2:
        raise InputError(
            f"Every student has the same result in {quoted([column])} ({quoted(counts.index) or 'none'}), so there is "
            "nothing to tell apart. Choose another column, or add more students."
        )
    concerns = (concern,) if isinstance(concern, str) else tuple(concern or ())
    if unknown := [each for each in concerns if each not in counts.index]:
        raise InputError(f"No student has the result {quoted(unknown)}. The results are {quoted(counts.index)}.")
    worrying = [word for word in counts.index if plain(word) in _WORRYING - flags]
    return Outcome(column, results, concerns or tuple(sorted(worrying)) or (counts.idxmin(),))
