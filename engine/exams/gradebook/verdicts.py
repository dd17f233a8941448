"""The file's own word on who passed, and the pass mark that it implies."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import limits
from engine.exams.coding import ENOUGH_TO_JUDGE
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import (
    FAILS,
    NO,
    PASSES,
    WORRIES,
    YES,
    are_bands,
    are_letters,
    failing_words,
    is_flag,
    marks_in,
    result_words,
)
from engine.tables.words import pattern, plain, words

_BAD = FAILS | WORRIES
_GOOD = PASSES | words("result_honours")
_LOW = words("result_low")
_FIRST_ROWS = 200


class Verdict(NamedTuple):
    """A column of results in words. `worrying` are those known to be of concern, and may be none."""

    column: str
    results: pd.Series
    worrying: list[str]
    is_named: bool

    @property
    def failed(self) -> pd.Series:
        return self.results.isin(self.worrying).astype(float).where(self.results.notna())

    @property
    def is_letters(self) -> bool:
        return are_letters(self.results.cat.categories)

    @property
    def standing(self) -> tuple[bool, bool, bool]:
        """Its claim to be the result: the lower, the better."""
        return not self.is_named, not self.worrying, self.is_letters

    @property
    def tells_more_than_marks(self) -> bool:
        """No mark says that a student withdrew."""
        return len(self.worrying) > 1 and any(plain(word) in WORRIES for word in self.worrying)


def is_good(word: str) -> bool:
    return plain(word) in _GOOD


def all_pass(results: pd.Index, header: str) -> bool:
    """Whether each result is known to be a pass. Letters and flags are known only by their header."""
    if all(plain(word) in YES for word in results):
        return len(results) > 0 and failing_words(results, header) == []
    letters = results[results.str.fullmatch(pattern("passing_letter").pattern)]
    known = letters if len(letters) > 1 and says(header, "overall", "mark", "verdict") else []
    return all(is_good(word) or word in known for word in results)


def worrying_words(results: pd.Index, header: str) -> list[str]:
    """The results that are of concern, as far as their words and their header tell."""
    if failing := failing_words(results, header):
        return failing
    if are_letters(results) and "f" in map(plain, results):
        return [word for word in results if pattern("worrying_letter").fullmatch(word) or plain(word) in _BAD]
    keys = {word: plain(word) for word in results}
    if set(keys.values()) <= YES | NO:
        return [word for word, key in keys.items() if key in YES] if says(header, "failing") else []
    # A low mark is a worry, but a low risk is not.
    low = _LOW if says(header, "overall", "mark", "verdict", "label", "status") else frozenset()
    return [word for word, key in keys.items() if key in _BAD | low and (len(key) > 1 or not key.isascii())]


def reads_as_result(cells: pd.Series) -> bool:
    """Whether a column called "class" or "label" holds a flag or a word of concern. Classes may be A to F."""
    if (scores := marks_in(cells)) is not None:
        return is_flag(scores) and scores.nunique() == 2
    found = result_words(cells).cat.categories
    return not are_letters(found) and bool(worrying_words(found, "label") or set(map(plain, found)) <= YES | NO)


def verdicts(cells: pd.DataFrame) -> list[Verdict]:
    """The columns that could be the result in words: those named so first, then from the right."""
    found = []
    for header in reversed(cells.columns):
        column, is_named = cells[header], says(header, "verdict", "overall", "mark")
        if not (is_named or _mentions_failing(column)) or says(header, "earlier") or _are_marks(column):
            continue
        results = result_words(column)
        worrying = worrying_words(results.cat.categories, header)
        # Yes and no, or letters, could be about anything.
        speaks = any(plain(word) in _BAD and len(word) > 1 for word in worrying)
        is_named = is_named or (speaks and says(header, "label", "status"))
        if 0 < len(results.cat.categories) <= limits.OUTCOMES.most and (is_named or speaks):
            found.append(Verdict(header, results, worrying, is_named))
    return sorted(found, key=lambda each: each.standing)


def _mentions_failing(cells: pd.Series) -> bool:
    values = () if cells.dtype.kind in "iuf" else cells.unique().tolist()
    return len(values) <= 2 * limits.OUTCOMES.most and any(
        len(word) > 1 and word in _BAD for word in map(plain, values)
    )


def _are_marks(cells: pd.Series) -> bool:
    scores = marks_in(cells)
    return scores is not None and not is_flag(scores)


class Gap(NamedTuple):
    """The failing mark and the passing mark that are nearest to each other."""

    failing: float
    passing: float

    @property
    def lower_is_better(self) -> bool:
        return self.passing < self.failing

    def holds(self, pass_mark: float) -> bool:
        return pass_mark == self.passing or min(self) < pass_mark < max(self)

    @property
    def roundest(self) -> float:
        """
        >>> Gap(38.5, 41).roundest, Gap(67, 68).roundest
        (40.0, 68.0)
        """
        towards = np.ceil if self.lower_is_better else np.floor
        marks = (float(towards(self.passing / step) * step) for step in (10, 5, 1, 0.5))
        return next((mark for mark in marks if self.holds(mark)), float(self.passing))


def stated_gap(scores: pd.Series, said: list[Verdict]) -> Gap | None:
    """The first gap that a verdict shows. One that is not named as such may fit a few students by chance."""
    gaps = (gap_between(scores, each) for each in said if each.is_named or len(scores) >= ENOUGH_TO_JUDGE)
    return next(filter(None, gaps), None)


def lowest_band(scores: pd.Series, cells: pd.DataFrame) -> Gap | None:
    """Where the lowest grade ends, if a column grades the marks in words of which that one may mean a fail."""
    marks, most = scores.to_numpy(), min(limits.OUTCOMES.most, scores.count() / 5)
    if scores.count() < ENOUGH_TO_JUDGE:
        return None
    in_words = cells.select_dtypes(exclude="number")
    for column in (each for header, each in in_words.items() if not says(str(header), "question")):
        # A look at the first rows rules out nearly every column.
        if all(_are_grades_of(column.array[:rows].factorize()[0], marks[:rows]) for rows in (_FIRST_ROWS, None)):
            ranges = scores.groupby(column, observed=True).agg(["min", "max"]).dropna().sort_values("min")
            if 1 < len(ranges) <= most and _may_fail(str(ranges.index[0])):
                return Gap(ranges["max"].iloc[0], ranges["min"].iloc[1])
    return None


def _may_fail(grade: str) -> bool:
    return not (is_good(grade) or plain(grade) in _LOW or pattern("ordinary_letter").fullmatch(grade))


def _are_grades_of(codes: np.ndarray, marks: np.ndarray) -> bool:
    both = (codes >= 0) & ~np.isnan(marks)
    return not both.any() or are_bands(codes[both], marks[both])


def gap_between(scores: pd.Series, verdict: Verdict) -> Gap | None:
    """Where the marks divide those who failed from those who passed, if they do so without exception."""
    failed, passed = scores[verdict.failed == 1].dropna(), scores[verdict.failed == 0].dropna()
    if failed.empty or passed.empty or len(failed) + len(passed) < scores.count() / 2:
        return None
    if failed.max() < passed.min():
        return Gap(failed.max(), passed.min())
    return Gap(failed.min(), passed.max()) if passed.max() < failed.min() else None
