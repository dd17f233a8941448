"""What the cells of a column of marks hold: numbers, letters or words, and out of how much."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from engine.exams.gradebook.headers import says, spelled, stated_maximum
from engine.tables.columns import answers, by_value, is_numeric, numbers, present, text
from engine.tables.words import pattern, plain, words

PASS, FAIL = "pass", "fail"
PASSES, FAILS, WORRIES = words("result_passes"), words("result_fails"), words("result_worries")
YES, NO = words("result_yes"), words("result_no")
_SAMPLE, _MOST_TO_LIST = 1_000, 1_000
_ABSENT = words("result_absent")
_LETTER, _FAILING_LETTER = pattern("letter_grade"), pattern("failing_letter")


def amounts(cells: pd.Series, share: float = 0.5) -> pd.Series | None:
    """A column's numbers, if at least this share of what it holds are numbers."""
    if is_numeric_dtype(cells) or cells.dtype == "category":
        return numbers(cells) if is_numeric(cells) and cells.count() else None
    sample = some_values(cells)
    if not has_digits(sample) or (len(sample) > _SAMPLE / 2 and numbers(pd.Series(sample)).isna().all()):
        return None
    codes, distinct = pd.factorize(cells)
    values = pd.Series(np.append(numbers(pd.Series(distinct)), np.nan)[codes], cells.index, name=cells.name)
    others = len(present(cells[values.isna()])) if values.hasnans else 0
    return values if values.count() >= max(1, share * (values.count() + others)) else None


def some_values(cells: pd.Series) -> list[str]:
    """The different cells among some from all over a column: enough to rule out a kind, and quick."""
    filled = cells.array.dropna()
    return list(map(str, filled[:: 1 + len(filled) // _SAMPLE].unique().tolist()))


def has_digits(texts: list[str]) -> bool:
    return bool(re.search(r"\d", "".join(texts)))


def marks_in(cells: pd.Series) -> pd.Series | None:
    """The numbers of a column of marks, in which grades may stand for any of them; None for results in words."""
    cells = cells.astype("str") if cells.dtype == "category" else cells
    if (values := amounts(cells, share=0.1)) is None:
        return None
    others = result_words(cells[values.isna()]).dropna() if values.hasnans else None
    if others is not None and failed_by_word(others).isna().sum() > values.count():
        return None
    # A formula that shows 60 may be stored as 59.99999999999999.
    return values.round(9)


def is_flag(values: pd.Series) -> bool:
    return bool(values.dropna().isin([0, 1]).all())


def sorted_answers(cells: pd.Series) -> pd.Series:
    """Answers as categories whose order and spelling do not depend on the order of the rows."""
    found = answers(cells)
    if cells.dtype in ("str", object) and len(found.cat.categories) < cells.nunique():
        # Of spellings that are equally common, the first is taken.
        found = answers(cells.sort_values(key=lambda each: each.astype("str"))).reindex(cells.index)
    if cells.dtype == "category" and cells.cat.ordered:
        order = answers(pd.Series(cells.dropna().unique().sort_values())).cat.categories
        if set(order) == set(found.cat.categories):
            return found.cat.reorder_categories(order)
    given = found.cat.categories
    order = given.argsort() if len(given) > _MOST_TO_LIST else _natural_order(given.tolist())
    codes = np.append(np.argsort(order), -1)[found.array.codes]
    return pd.Series(pd.Categorical.from_codes(codes, given.take(order), validate=False), cells.index, name=cells.name)


def _natural_order(texts: list[str]) -> list[int]:
    """
    >>> _natural_order(["Class 10", "class 9"])
    [1, 0]
    """
    keys = [([word.zfill(12) if word.isdecimal() else word for word in spelled(each).split()], each) for each in texts]
    return sorted(range(len(keys)), key=keys.__getitem__)


def result_words(cells: pd.Series) -> pd.Series:
    """Results as categories, missing for those who were absent."""
    results = sorted_answers(cells)
    absent = [word for word in results.cat.categories if plain(word) in _ABSENT]
    # Among letters AB is a grade, and anywhere else an absence.
    grades = [word for word in absent if _LETTER.fullmatch(word) and are_letters(results.cat.categories.drop(absent))]
    return results.cat.remove_categories([word for word in absent if word not in grades])


def are_letters(results: pd.Index) -> bool:
    """Whether results are letter grades, with perhaps a few others such as W. A lone A may stand for absent."""
    letters = sum(map(bool, map(_LETTER.fullmatch, results)))
    return letters >= 2 and letters >= 0.7 * len(results)


def failing_words(results: pd.Index, header: str = "") -> list[str] | None:
    """Which results fail, if each is known either to pass or to fail. A flag is known only by its header."""
    keys = {word: plain(word) for word in results}
    if set(keys.values()) <= YES | NO:
        means_passing = says(header, "passing") and not says(header, "failing")
        return [word for word, key in keys.items() if key in NO] if means_passing else None
    failing = [word for word, key in keys.items() if key in FAILS or _FAILING_LETTER.fullmatch(word)]
    others = [word for word in keys if word not in failing]
    # Without an F, there is no telling which letters pass.
    known = all(keys[word] in PASSES or (failing and _LETTER.fullmatch(word)) for word in others)
    return failing if known else None


def failed_by_word(results: pd.Series) -> pd.Series:
    """1 for a word that fails, 0 for one that passes, and missing for any other."""
    found = results.cat.categories
    letters = [word for word in found if _LETTER.fullmatch(word)]
    meaning = {plain(word): float(bool(_FAILING_LETTER.fullmatch(word))) for word in letters if len(letters) > 1}
    meaning |= dict.fromkeys(PASSES, 0.0) | dict.fromkeys(FAILS, 1.0)
    by_code = [meaning.get(plain(word), np.nan) for word in found]
    return pd.Series(np.append(by_code, np.nan)[results.cat.codes], results.index)


def stated_maxima(cells: pd.DataFrame, column: str, scores: pd.Series) -> pd.Series | None:
    """What each mark is out of, where its cell, its header or another column says so."""
    stated = [] if cells[column].dtype != "str" else _maxima_in_cells(cells[column])
    in_header = 100.0 if says(column, "percentage") and scores.max() > 1 else stated_maximum(column)
    stated += [pd.Series(in_header, cells.index)] if in_header else []
    stated += [numbers(cells[header]) for header in cells if header != column and _gives_maximum(header, column)]
    for maxima in stated:
        maxima = maxima.where(maxima > 0)[scores.notna()]
        # Bonus marks may pass the maximum, but not often; and a maximum is the same for many.
        if (scores.dropna() <= maxima).mean() > 0.9 and maxima.nunique() <= max(1, len(maxima) / 5):
            return maxima.reindex(cells.index)
    return None


def _maxima_in_cells(cells: pd.Series) -> list[pd.Series]:
    def maxima(values: pd.Series) -> pd.Series:
        written = text(values)
        fractions = written.str.extract(pattern("cell_maximum"))[0].astype(float)
        return fractions.mask(written.str.endswith("%"), 100.0)

    return [by_value(cells, maxima)] if cells.str.contains("[/%／％]").any() else []


def _gives_maximum(header: str, column: str) -> bool:
    stem = spelled(column).removesuffix(" numerator")
    return says(header, "maximum") or (spelled(header).startswith(stem) and says(header, "its_maximum"))


def agreement(first: pd.Series, second: pd.Series) -> float:
    """Correlation over the rows that have both; 0 where there is none to measure."""
    ours, theirs = first.to_numpy(float), second.to_numpy(float)
    if (blank := np.isnan(ours + theirs)).any():
        ours, theirs = ours[~blank], theirs[~blank]
    if len(ours) <= 2 or not np.ptp(ours) or not np.ptp(theirs):
        return 0.0
    ours, theirs = ours - ours.mean(), theirs - theirs.mean()
    return float(ours @ theirs / np.sqrt((ours @ ours) * (theirs @ theirs)))


def are_bands(labels: np.ndarray, amounts: np.ndarray) -> bool:
    """Whether each label has a range of amounts to itself."""
    lows, highs = np.full(labels.max() + 1, np.inf), np.full(labels.max() + 1, -np.inf)
    np.minimum.at(lows, labels, amounts)
    np.maximum.at(highs, labels, amounts)
    order = np.argsort(lows)[: np.count_nonzero(lows <= highs)]
    return bool((highs[order[:-1]] < lows[order[1:]]).all())
