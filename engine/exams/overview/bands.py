"""How many students have each band of marks, or each result in words."""

import math

import numpy as np
import pandas as pd

from engine.exams.coding import number_text
from engine.exams.gradebook.marks import are_letters
from engine.exams.outcome import Outcome
from engine.tables.words import plain, vocabulary
from engine.wording import say

_BEST_FIRST = [plain(word) for word in vocabulary("marks")["results_best_first"]]
_SIGNS = {"*": 0, "+": 0, "-": 2, "−": 2}
_MOST_BANDS = 30


def bands(sat: pd.DataFrame, outcome: Outcome) -> pd.DataFrame:
    """band, students, passed and share, from the lowest mark or the best word. A band of marks has `low` and `high`.

    It holds its `low` and not its `high`, except that the last holds the maximum and any bonus marks above it.
    """
    marked = sat[sat["mark"].notna()]
    table = _of_marks(marked, outcome) if len(marked) else _of_words(sat)
    return table.assign(share=table["students"] / table["students"].sum())


def _of_words(sat: pd.DataFrame) -> pd.DataFrame:
    counts = sat.groupby("grade", observed=True)["passed"].agg(students="size", passed="sum").astype(int)
    grades = pd.Index(counts.index.tolist(), dtype="str")
    has_letters = are_letters(grades)

    def standing(grade: str) -> tuple[bool, int, str, int]:
        known = _BEST_FIRST.index(plain(grade)) if plain(grade) in _BEST_FIRST else len(_BEST_FIRST)
        letter = (plain(grade), _SIGNS.get(grade[-1], 1)) if has_letters else ("", 0)
        return not counts.loc[grade, "passed"], 0 if has_letters else known, *letter

    return counts.set_axis(grades).loc[sorted(grades, key=standing)].rename_axis("band").reset_index()


def _of_marks(marked: pd.DataFrame, outcome: Outcome) -> pd.DataFrame:
    marks = marked["mark"].to_numpy()
    are_whole = not (marks % 1).any()
    width = band_width(max(outcome.out_of or np.ptp(marks), 1e-6), are_whole)
    if (min(marks.max(), outcome.out_of or np.inf) - marks.min()) / width > _MOST_BANDS:
        width = band_width(np.ptp(marks), are_whole)
    is_single = are_whole and width == 1
    places = np.floor((marks / width).round(9)).astype(int)
    last = places.max()
    if outcome.out_of:
        last = math.floor(outcome.out_of) if is_single else math.ceil(round(outcome.out_of / width, 9)) - 1
    first = min(places.min(), last)
    places = np.minimum(places, last) - first
    lows = (np.arange(first, last + 1) * width).round(9)
    names = [_name(low, low + width, are_whole) for low in lows]
    if outcome.out_of and marks.max() > outcome.out_of:
        names[-1] = say("{low} and over", low=number_text(lows[-1]))
    elif outcome.out_of and not is_single:
        names[-1] = say("{low} to {high}", low=number_text(lows[-1]), high=number_text(outcome.out_of))
    return pd.DataFrame(
        {
            "band": names,
            "low": lows,
            "high": (lows + width).round(9),
            "students": np.bincount(places, minlength=len(lows)),
            "passed": np.bincount(places, marked["passed"], len(lows)).astype(int),
        }
    )


def band_width(scale: float, are_whole: bool) -> float:
    """A tenth of the scale, or else a round number that makes 15 bands at most.

    >>> [band_width(scale, True) for scale in (100, 150, 20, 8, 25, 710)], band_width(4, False)
    ([10.0, 15.0, 2.0, 1.0, 2.0, 50.0], 0.5)
    """
    tenth = scale / 10
    if tenth % 1 == 0 and (tenth <= 15 or tenth % 5 == 0):
        return float(tenth)
    least = scale / 15
    power = 10.0 ** math.floor(math.log10(least))
    width = next(round(step * power, 9) for step in (1, 2, 5, 10) if step * power >= least)
    return max(width, 1.0) if are_whole else width


def _name(low: float, high: float, are_whole: bool) -> str:
    if not are_whole:
        return say("{low} to under {high}", low=number_text(low), high=number_text(high))
    if high - low == 1:
        return number_text(low)
    return say("{low} to {high}", low=number_text(low), high=number_text(high - 1))
