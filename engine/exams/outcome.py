"""Who passed: by a pass mark, or by results in words."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import limits
from engine.errors import InputError, Question, blamed_on
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import FAIL, PASS, are_letters, failing_words, is_flag, marks_in, result_words
from engine.exams.gradebook.passing import graded
from engine.exams.gradebook.verdicts import all_pass, is_good, worrying_words
from engine.tables import Reading
from engine.tables.columns import places_among
from engine.tables.systems import matches
from engine.tables.words import words
from engine.wording import quoted, say, say_count

_A_FEW = 3


class Outcome(NamedTuple):
    """`concerns` are the results that are watched for together. A score is missing where a grade stands for it.

    `grades` are the file's own words, where they are summed up as pass and fail.
    """

    column: str
    results: pd.Series
    concerns: tuple[str, ...]
    scores: pd.Series | None = None
    pass_mark: float | None = None
    out_of: float | None = None
    lower_is_better: bool = False
    grades: pd.Series | None = None

    @property
    def is_pass_or_fail(self) -> bool:
        return list(self.results.cat.categories) == [PASS, FAIL] and self.concerns == (FAIL,)

    def of_rows(self, kept: np.ndarray) -> "Outcome":
        by_row = {name: each for name, each in self._asdict().items() if isinstance(each, pd.Series)}
        return Outcome(**self._asdict() | {name: each[kept].reset_index(drop=True) for name, each in by_row.items()})


class Grading(NamedTuple):
    """What the user has said about the result. `in_words` is whether its numbers are only codes.

    `out_of` is the maximum that the file states apart from the column itself.
    """

    pass_mark: float | None
    lower_is_better: bool | None
    concern: str | Collection[str] | None
    in_words: bool | None
    out_of: float | None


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
    if scores.nunique() < 2 and result_words(cells[column]).nunique() < 2:
        raise _all_alike(column)
    scores = _without_absent_zeros(cells, scores, reading)
    marks = graded(cells, column, scores, grading.pass_mark, grading.lower_is_better, grading.out_of, reading)
    results = _pass_or_fail(marks.failed)
    return Outcome(column, results, (FAIL,), marks.scores, marks.pass_mark, marks.out_of, marks.lower_is_better)


def _without_absent_zeros(cells: pd.DataFrame, scores: pd.Series, reading: Reading) -> pd.Series:
    """A register may give 0 to those who did not sit, and say so in a remark."""
    for header in (header for header in cells if says(header, "remark") and header != scores.name):
        is_absent = (scores == 0) & matches(cells[header], words("result_absent"))
        if count := int(is_absent.sum()):
            note = say_count(
                "{count} mark of 0 counts as no mark, since {column} says that the student did not sit.",
                "{count:,} marks of 0 count as no mark, since {column} says that the students did not sit.",
                count,
                column=quoted([header]),
            )
            reading.notes.append(note)
            scores = scores.mask(is_absent)
    return scores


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
    everybody_passed = all_pass(found, column)
    if len(found) < 2 and not everybody_passed:
        raise _all_alike(column)
    failing = [] if everybody_passed else failing_words(found, column) or None
    choices = {word: word for word in found}
    question = Question("concern", say("Results of concern"), choices, several=True, likeliest=[_worst(results)])
    if concern is not None:
        with blamed_on("concern"):
            concerns = _named_results([concern] if isinstance(concern, str) else list(concern), found, failing)
    else:
        concerns = [] if everybody_passed else worrying_words(found, column) or _stands_out(results, column, question)
    if len(concerns) == len(found):
        message = say("Not every result in {column} can be of concern. Choose some of them.", column=quoted([column]))
        raise InputError(message, question, () if concern is None else ("concern",))
    if concerns == failing:
        summary = say("fail with {results}", results=quoted(concerns, most=3)) if concerns else say("no result fails")
        reading.decide(question, concerns, summary)
        failed = results.isin(failing).astype(float).where(results.notna())
        return Outcome(column, _pass_or_fail(failed), (FAIL,), grades=results)
    reading.decide(question, concerns, say("watching for {results}", results=quoted(concerns, most=3)))
    return Outcome(column, results, tuple(concerns))


def _worst(results: pd.Series) -> str:
    """A guess: the last letter, or else the rarest word that is not known to be good."""
    if are_letters(results.cat.categories):
        return str(results.cat.categories[-1])
    counts = results.value_counts(sort=False)
    return str(min(counts.index, key=lambda word: (is_good(word), counts[word])))


def _stands_out(results: pd.Series, column: str, question: Question) -> list[str]:
    """Of unknown results, one that hardly anybody has is only counted. No finding rests on it, so none is asked."""
    counts = results.value_counts(sort=False)
    are_unknown = all(len(word) > 2 and not is_good(word) for word in counts.index)
    if are_unknown and counts.min() < _A_FEW <= counts.nsmallest(2).iloc[-1]:
        return [counts.idxmin()]
    message = say("It is not clear which results in {column} are of concern. Choose them.", column=quoted([column]))
    raise InputError(message, question)


def _named_results(names: list[str], found: pd.Index, failing: list[str] | None) -> list[str]:
    """The results that a user means, in any case. "fail" and "pass" stand for all those that do."""
    meant = set()
    for name, place in zip(names, places_among(pd.Series(names, dtype=object), found), strict=True):
        if place >= 0:
            meant.add(found[place])
        elif failing is not None and name in (PASS, FAIL):
            meant |= {word for word in found if (word in failing) == (name == FAIL)}
        else:
            message = say(
                "No student has the result {name}. The results are {results}.",
                name=quoted([name]),
                results=quoted(found),
            )
            raise InputError(message)
    if not meant and failing != []:
        raise InputError(say("Choose at least one result of concern."))
    return [word for word in found if word in meant]
