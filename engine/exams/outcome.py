"""Who passed: by a pass mark, or by results in words."""

from collections.abc import Collection
from math import isfinite
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import limits
from engine.errors import InputError, Question, blamed_on
from engine.exams.coding import number_text
from engine.exams.gradebook.marks import (
    FAIL,
    PASS,
    are_letters,
    failed_by_word,
    failing_words,
    is_flag,
    marks_in,
    result_words,
    stated_maxima,
)
from engine.exams.gradebook.scale import direction_question, guess_scale, runs_downwards, usual_pass_mark
from engine.exams.gradebook.verdicts import gap_between, verdicts, worrying_words
from engine.tables import Reading
from engine.tables.columns import places_among
from engine.wording import quoted, say, say_count

_A_FEW = 3


class Outcome(NamedTuple):
    """`concerns` are the results that are watched for together. A score is missing where a grade stands for it."""

    column: str
    results: pd.Series
    concerns: tuple[str, ...]
    scores: pd.Series | None = None
    pass_mark: float | None = None
    out_of: float | None = None
    lower_is_better: bool = False

    def of_rows(self, kept: np.ndarray) -> "Outcome":
        scores = None if self.scores is None else self.scores[kept].reset_index(drop=True)
        return self._replace(results=self.results[kept].reset_index(drop=True), scores=scores)


class Grading(NamedTuple):
    """What the user has said about the result. `in_words` is whether its numbers are only codes."""

    pass_mark: float | None
    lower_is_better: bool | None
    concern: str | Collection[str] | None
    in_words: bool | None


def outcome_of(cells: pd.DataFrame, column: str, grading: Grading, reading: Reading) -> Outcome:
    """Each row's result, which is missing where it has none."""
    scores = None if grading.in_words else marks_in(cells[column])
    is_marked = grading.pass_mark is not None or grading.in_words is False
    if scores is not None and (is_marked or not is_flag(scores)):
        if grading.concern is not None:
            message = say("{column} holds marks, so the pass mark says who is of concern.", column=quoted([column]))
            raise InputError(message, culprit=("concern",))
        return _from_marks(cells, column, scores, grading, reading)
    for option in ("pass_mark", "lower_is_better"):
        if getattr(grading, option) is not None:
            message = say(
                "{column} holds words, so it has no pass mark or direction. Choose the results of concern.",
                column=quoted([column]),
            )
            raise InputError(message, culprit=(option,))
    return _from_words(cells[column], column, grading.concern, reading)


def _from_marks(cells: pd.DataFrame, column: str, scores: pd.Series, grading: Grading, reading: Reading) -> Outcome:
    by_word = failed_by_word(result_words(cells[column][scores.isna()])).reindex(scores.index)
    scores, out_of = _on_one_scale(cells, column, scores, reading)
    said = verdicts(cells.drop(columns=column)) if grading.pass_mark is None or grading.lower_is_better is None else []
    gap = next(filter(None, (gap_between(scores, each) for each in said if each.is_named or len(scores) >= 20)), None)
    downwards = grading.lower_is_better
    if downwards is None:
        downwards = gap.lower_is_better if gap else runs_downwards(cells, column, scores)

    guess, is_known = (out_of, True) if out_of else guess_scale(cells, column, scores)
    usual = usual_pass_mark(column, guess) if not downwards else float(scores.quantile(0.75, "lower"))
    out_of = guess if is_known and not downwards else out_of
    pass_mark = grading.pass_mark
    if pass_mark is None and gap and gap.lower_is_better == downwards:
        pass_mark = usual if is_known and not downwards and gap.holds(usual) else gap.roundest
    elif pass_mark is None and is_known and not downwards:
        pass_mark = usual

    question = _pass_mark_question(scores, usual, downwards)
    with blamed_on(*(() if grading.pass_mark is None else ("pass_mark",))):
        failed = _failed(scores, by_word, pass_mark, downwards, question)
    assert pass_mark is not None
    mark = number_text(pass_mark)
    if downwards:
        summary = say("pass at {mark} or less", mark=mark)
    elif out_of in (None, 100):
        summary = say("pass at {mark}", mark=mark)
    else:
        summary = say("pass at {mark} of {most}", mark=mark, most=number_text(out_of))
    reading.decide(question, float(pass_mark), summary)
    reading.decide(direction_question(), bool(downwards))
    for verdict in [each for each in said if each.is_named and each.worrying][:1]:
        if differ := int((abs(verdict.failed - failed) == 1).sum()):
            reading.notes.append(_disagreement(verdict.column, differ))
    return Outcome(column, _pass_or_fail(failed), (FAIL,), scores, float(pass_mark), out_of, bool(downwards))


def _on_one_scale(
    cells: pd.DataFrame, column: str, scores: pd.Series, reading: Reading
) -> tuple[pd.Series, float | None]:
    maxima = stated_maxima(cells, column, scores)
    if maxima is None or maxima.nunique() == 1:
        return scores, None if maxima is None else float(maxima.max())
    reading.notes.append(say("The marks are out of different amounts, so they are taken as percentages."))
    return (100 * scores / maxima).round(9), 100.0


def _pass_mark_question(scores: pd.Series, usual: float, downwards: bool) -> Question:
    """It offers the usual pass mark and the quartiles, as far as they divide the class."""

    def share_failing(mark: float) -> float:
        return float((scores > mark if downwards else scores < mark).sum() / scores.count())

    marks = [usual, *(float(f"{each:.2g}") for each in scores.quantile([0.25, 0.5, 0.75], "higher"))]
    best = float(scores.min() if downwards else scores.max())
    marks = [mark for mark in marks if 0 < share_failing(mark) < 1] or [best]
    likeliest = next((mark for mark in marks if share_failing(mark) < 0.7), marks[0])
    choices = {mark: number_text(mark) for mark in sorted(marks)}
    return Question("pass_mark", say("Pass mark"), choices, likeliest=likeliest, any_number=True)


def _failed(
    scores: pd.Series, by_word: pd.Series, pass_mark: float | None, downwards: bool, question: Question
) -> pd.Series:
    """1 for each student who failed and 0 for each who passed. There must be some of both."""
    marks = {"column": quoted([scores.name]), "low": number_text(scores.min()), "high": number_text(scores.max())}
    if scores.nunique() < 2 and not (by_word == 1).any():
        raise _all_alike(str(scores.name))
    if pass_mark is None:
        message = say("The marks in {column} run from {low} to {high}. Give the pass mark.", **marks)
        raise InputError(message, question)
    if not isinstance(pass_mark, Real) or not isfinite(pass_mark):
        raise InputError(say("The pass mark must be a number."), question)
    line = round(pass_mark, 9)
    failed = (scores > line if downwards else scores < line).astype(float).where(scores.notna(), by_word)
    if failed.min() == 1:
        message = say(
            "The marks in {column} run from {low} to {high}, so with a pass mark of {mark} nobody passes. "
            "Set a pass mark inside that range, or choose another column.",
            mark=number_text(pass_mark),
            **marks,
        )
        raise InputError(message, question)
    if failed.max() == 0:
        message = say(
            "The marks in {column} run from {low} to {high}, so with a pass mark of {mark} everybody passes. "
            "Set a mark inside that range to see what goes with doing well, or choose another column.",
            mark=number_text(pass_mark),
            **marks,
        )
        raise InputError(message, question)
    return failed


def _disagreement(column: str, rows: int) -> str:
    return say_count(
        "{column} disagrees with the pass mark in {count} row. To go by it, choose it as the result.",
        "{column} disagrees with the pass mark in {count:,} rows. To go by it, choose it as the result.",
        rows,
        column=quoted([column]),
    )


def _pass_or_fail(failed: pd.Series) -> pd.Series:
    return pd.Series(pd.Categorical.from_codes(failed.fillna(-1).astype(int), [PASS, FAIL]))


def _all_alike(column: str) -> InputError:
    return InputError(
        say(
            "Every student has the same result in {column}, so there is nothing to tell apart. "
            "Choose another column, or add more students.",
            column=quoted([column]),
        )
    )


def _from_words(cells: pd.Series, column: str, concern: str | Collection[str] | None, reading: Reading) -> Outcome:
    results = result_words(cells)
    found = results.cat.categories
    if len(found) > limits.OUTCOMES.most:
        raise limits.OUTCOMES.error()
    if len(found) < 2:
        raise _all_alike(column)
    failing = failing_words(found, column)
    likeliest = [found[-1] if are_letters(found) else results.value_counts(sort=False).idxmin()]
    question = Question(
        "concern", say("Results of concern"), {word: word for word in found}, several=True, likeliest=likeliest
    )
    if concern is None:
        concerns = worrying_words(found, column) or _stands_out(results, column, question)
    else:
        with blamed_on("concern"):
            concerns = _named_results([concern] if isinstance(concern, str) else list(concern), found, failing)
    if len(concerns) == len(found):
        message = say("Not every result in {column} can be of concern. Choose some of them.", column=quoted([column]))
        raise InputError(message, question, () if concern is None else ("concern",))
    if concerns == failing:
        reading.decide(question, concerns, say("fail with {results}", results=quoted(concerns, most=3)))
        return Outcome(column, _pass_or_fail(results.isin(failing).astype(float).where(results.notna())), (FAIL,))
    reading.decide(question, concerns, say("watching for {results}", results=quoted(concerns, most=3)))
    return Outcome(column, results, tuple(concerns))


def _stands_out(results: pd.Series, column: str, question: Question) -> list[str]:
    """Of unknown results, one that hardly anybody has is only counted. No finding rests on it, so none is asked."""
    counts = results.value_counts(sort=False)
    if counts.min() < _A_FEW <= counts.nsmallest(2).iloc[-1] and min(map(len, counts.index)) > 2:
        return [counts.idxmin()]
    message = say("It is not clear which results in {column} are of concern. Choose them.", column=quoted([column]))
    raise InputError(message, question)


def _named_results(names: list[str], found: pd.Index, failing: list[str] | None) -> list[str]:
    """The results that a user means, in any case. "fail" and "pass" stand for all those that do."""
    meant = set()
    for name, place in zip(names, places_among(pd.Series(names, dtype=object), found), strict=True):
        if place >= 0:
            meant.add(found[place])
        elif failing and name in (PASS, FAIL):
            meant |= {word for word in found if (word in failing) == (name == FAIL)}
        else:
            message = say(
                "No student has the result {name}. The results are {results}.",
                name=quoted([name]),
                results=quoted(found),
            )
            raise InputError(message)
    if not meant:
        raise InputError(say("Choose at least one result of concern."))
    return [word for word in found if word in meant]
