"""The pass mark, and who is on which side of it."""

from math import ceil, isfinite
from numbers import Real
from typing import NamedTuple

import pandas as pd

from engine.errors import InputError, Question, blamed_on
from engine.exams.coding import number_text
from engine.exams.gradebook.claims import SHORT_SCALE
from engine.exams.gradebook.marks import failed_by_word, result_words, stated_maxima
from engine.exams.gradebook.scale import (
    direction_question,
    guess_scale,
    last_passing_grade,
    runs_downwards,
    usual_pass_mark,
)
from engine.exams.gradebook.verdicts import Verdict, lowest_band, stated_gap, verdicts
from engine.tables import Reading
from engine.tables.words import vocabulary
from engine.wording import quoted, say, say_count


class Graded(NamedTuple):
    """`failed` is 1 or 0, and missing for a student who has no result."""

    scores: pd.Series
    failed: pd.Series
    pass_mark: float
    out_of: float | None
    lower_is_better: bool


class _Guess(NamedTuple):
    """A pass mark that is not safe to assume is only offered."""

    pass_mark: float
    is_safe: bool
    out_of: float | None


def graded(
    cells: pd.DataFrame,
    column: str,
    scores: pd.Series,
    pass_mark: float | None,
    downwards: bool | None,
    out_of: float | None,
    reading: Reading,
) -> Graded:
    """The pass mark is the user's, or the one that the file's verdicts imply, or the usual one of the scale."""
    scores, stated = _on_one_scale(cells, column, _without_codes(scores, reading), reading)
    stated = stated or out_of
    said = verdicts(cells.drop(columns=column))
    gap = stated_gap(scores, said)
    if downwards is None:
        downwards = runs_downwards(cells, column, scores, gap)
    if downwards:
        guess = _Guess(last_passing_grade(column, scores), False, stated)
    else:
        guess = _by_scale(cells, column, scores, stated)
    if gap and gap.lower_is_better == downwards:
        agrees = guess.is_safe and gap.holds(guess.pass_mark)
        guess = guess._replace(pass_mark=guess.pass_mark if agrees else gap.roundest, is_safe=True)

    question = _question(scores, guess.pass_mark, downwards)
    with blamed_on(*(() if pass_mark is None else ("pass_mark",))):
        pass_mark = _checked(guess.pass_mark if pass_mark is None and guess.is_safe else pass_mark, scores, question)
        failed = _failed(cells[column], scores, pass_mark, downwards, question)
    reading.decide(question, pass_mark, _summary(pass_mark, guess.out_of, downwards))
    reading.decide(direction_question(), bool(downwards))
    _note_disagreement(said, failed, reading)
    return Graded(scores, failed, pass_mark, guess.out_of, bool(downwards))


def _without_codes(scores: pd.Series, reading: Reading) -> pd.Series:
    """Far below every other mark, -1 stands for none."""
    code = scores.min()
    others = scores[scores > code]
    if not (code in vocabulary("marks")["codes_for_no_mark"] and others.min() >= 0 and others.quantile(0.05) > 5):
        return scores
    reading.notes.append(say("A mark of {code} is taken to mean no mark.", code=number_text(code)))
    return scores.mask(scores == code)


def _on_one_scale(
    cells: pd.DataFrame, column: str, scores: pd.Series, reading: Reading
) -> tuple[pd.Series, float | None]:
    maxima = stated_maxima(cells, column, scores)
    if maxima is None or maxima.nunique() == 1:
        return scores, None if maxima is None else float(maxima.max())
    reading.notes.append(say("The marks are out of different amounts, so they are taken as percentages."))
    return (100 * scores / maxima).round(9), 100.0


def _by_scale(cells: pd.DataFrame, column: str, scores: pd.Series, stated: float | None) -> _Guess:
    scale, is_known = (stated, True) if stated else guess_scale(cells, column, scores)
    usual, out_of = usual_pass_mark(column, scale), scale if is_known else None
    # A grade of the file's own that starts below the usual pass mark may be a pass.
    if (band := lowest_band(scores, cells.drop(columns=column))) and band.passing < usual:
        return _Guess(band.roundest, False, out_of)
    if not is_known:
        return _Guess(usual if (scores.dropna() % 1).any() else ceil(usual), False, None)
    # A few values that would all pass may be on another scale, or be the years of school.
    are_few = scores.nunique() <= min(SHORT_SCALE, scores.count() / 4)
    return _Guess(usual, bool(stated or not are_few or scores.min() < usual), out_of)


def _question(scores: pd.Series, usual: float, downwards: bool) -> Question:
    """It offers the usual pass mark and the quartiles, as far as they divide the class."""

    def share_failing(mark: float) -> float:
        return float((scores > mark if downwards else scores < mark).sum() / scores.count())

    marks = [float(usual), *(float(f"{each:.2g}") for each in scores.quantile([0.25, 0.5, 0.75], "higher"))]
    best = float(scores.min() if downwards else scores.max())
    marks = [mark for mark in marks if 0 < share_failing(mark) < 1] or [best]
    likeliest = next((mark for mark in marks if share_failing(mark) < 0.7), marks[0])
    choices = {mark: number_text(mark) for mark in sorted(marks)}
    return Question("pass_mark", say("Pass mark"), choices, likeliest=likeliest, any_number=True)


def _range(scores: pd.Series) -> dict[str, str]:
    return {"column": quoted([scores.name]), "low": number_text(scores.min()), "high": number_text(scores.max())}


def _checked(pass_mark: float | None, scores: pd.Series, question: Question) -> float:
    if pass_mark is None:
        message = say("The marks in {column} run from {low} to {high}. Give the pass mark.", **_range(scores))
        raise InputError(message, question)
    if not isinstance(pass_mark, Real) or not isfinite(pass_mark):
        raise InputError(say("The pass mark must be a number."), question)
    return float(pass_mark)


def _failed(cells: pd.Series, scores: pd.Series, pass_mark: float, downwards: bool, question: Question) -> pd.Series:
    line = round(pass_mark, 9)
    failed = (scores > line if downwards else scores < line).astype(float)
    if scores.hasnans:
        failed = failed.where(scores.notna(), failed_by_word(result_words(cells[scores.isna()])))
    if failed.min() == 1:
        message = say(
            "The marks in {column} run from {low} to {high}, so with a pass mark of {mark} nobody passes. "
            "Set a pass mark inside that range, or choose another column.",
            mark=number_text(pass_mark),
            **_range(scores),
        )
        raise InputError(message, question)
    return failed


def _summary(pass_mark: float, out_of: float | None, downwards: bool) -> str:
    mark = number_text(pass_mark)
    if downwards:
        return say("pass at {mark} or less", mark=mark)
    if out_of is None or out_of == 100:
        return say("pass at {mark}", mark=mark)
    return say("pass at {mark} of {most}", mark=mark, most=number_text(out_of))


def _note_disagreement(said: list[Verdict], failed: pd.Series, reading: Reading) -> None:
    verdict = next((each for each in said if each.is_named and each.worrying), None)
    if verdict and (rows := int((abs(verdict.failed - failed) == 1).sum())):
        note = say_count(
            "{column} disagrees with the pass mark in {count} row. To go by it, choose it as the result.",
            "{column} disagrees with the pass mark in {count:,} rows. To go by it, choose it as the result.",
            rows,
            column=quoted([verdict.column]),
        )
        reading.notes.append(note)
