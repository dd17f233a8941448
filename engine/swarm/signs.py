"""Cells as ratings, and ratings as signs."""

from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.tables import Reading
from engine.tables.columns import by_value, numbers, text
from engine.tables.words import MISSING, vocabulary
from engine.wording import quoted, say

_WORDS = vocabulary("words")
_SIGNS = {
    word: sign
    for name, sign in (("positive_signs", 1.0), ("negative_signs", -1.0), ("neutral_signs", 0.0))
    for word in _WORDS[name]
}
_DASHES = dict.fromkeys(_WORDS["dashes"], -1.0)
_UNREADABLE = np.inf


def ratings_in(cells: pd.Series) -> np.ndarray | None:
    """Each cell's number, with 1 and -1 for words and NaN for blanks; None if many cells are none of these."""
    ratings = by_value(cells, _rated).to_numpy(float, copy=True)
    is_unread = ratings == _UNREADABLE
    if is_unread.sum() > np.isfinite(ratings).sum() / 20:
        return None
    ratings[is_unread] = np.nan
    return ratings


def _rated(values: pd.Series) -> pd.Series:
    figures, written = numbers(values), text(values).str.lower()
    is_in_words = (written == "+").any() or not figures.fillna(0).any()
    ratings = figures.fillna(written.map(_SIGNS | _DASHES if is_in_words else _SIGNS).astype(float))
    return ratings.mask(ratings.isna() & written.notna() & ~written.isin([*MISSING, *_DASHES]), _UNREADABLE)


def are_signs(ratings: np.ndarray) -> bool:
    """Whether they are only 1, 0 and -1, and not all of one kind of tie."""
    return bool((ratings == -1).any() and np.isin(ratings[~np.isnan(ratings)], (-1, 0, 1)).all())


def signs_of(cells: pd.Series, neutral: float | None, reading: Reading) -> np.ndarray:
    """1 above the neutral rating, -1 below it, 0 at it and NaN for blanks. It records the decision `neutral`."""
    ratings = ratings_in(cells)
    if ratings is None:
        raise _no_signs(cells, reading)
    low, high = pd.Series(ratings).agg(["min", "max"])
    usual = [0, (low + high) / 2] if 0 <= low < high else [0]
    choices = {each: say("{rating:g}", rating=each) for each in usual}
    question = Question("neutral", say("Neutral rating"), choices, any_number=True)
    if neutral is None and set(pd.Series(ratings).dropna().unique()) == {0, 1}:
        message = say(
            "The signs are 1 and 0. If 0 is a negative tie, choose 0.5 as neutral; if it is no tie, choose 0."
        )
        raise InputError(message, replace(question, likeliest=0.5))
    neutral = 0 if neutral is None else neutral
    if not (isinstance(neutral, Real) and (neutral == 0 or low <= neutral <= high)):
        message = say("The neutral rating must be from {low:g} to {high:g}, as the ratings are.", low=low, high=high)
        raise InputError(message, culprit=("neutral",))
    summary = say("ratings above {neutral:g} are positive", neutral=neutral)
    reading.decide(question, neutral, None if are_signs(ratings) and not neutral else summary)
    if neutral <= low < high:
        reading.notes.append(
            say(
                "The ratings run from {low:g} to {high:g}, so no edge is negative. If low ratings mean dislike, "
                "raise the neutral rating.",
                low=low,
                high=high,
            )
        )
    return np.sign(ratings - neutral)


def _no_signs(cells: pd.Series, reading: Reading) -> InputError:
    message = say(
        "The column {column} holds {examples}, not signs. Use 1 and -1, + and -, or ratings.",
        column=quoted([cells.name]),
        examples=quoted(cells[by_value(cells, _rated) == _UNREADABLE].unique(), 3),
    )
    question = next((each.question for each in reading.decisions if each.question.option == "sign"), None)
    return InputError(message, question if question and len(question.choices) > 3 else None)
