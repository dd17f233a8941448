"""How a column is read as a factor: as amounts, in bands, as answers, or as the choices of a question."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import isfinite
from numbers import Real

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import amounts, sorted_answers
from engine.tables.columns import answers, is_coded, numbers, places_among, present
from engine.tables.words import names_things, pattern, vocabulary
from engine.wording import quoted, say

ENOUGH_TO_JUDGE = 20
"""Among fewer students, columns may agree or differ by chance."""

MOST_ANSWERS = 200

_SEPARATORS = vocabulary("marks")["separators"]
_TICKS = pd.Index(["no", "yes"], dtype="str")
_MOST_CHOICES, _FEWEST_WHO_CHOSE = 30, 3


@dataclass(frozen=True, eq=False)
class Factor:
    """How a column is read: as numbers, as numbers in bands, or as `answers`, some of them merged.

    With `cuts`, it keeps the numbers that were cut as `unbanded`, to tell another scale by.
    One made from a `question` with several answers says whether its `choice` is among them.
    """

    name: str
    answers: pd.Index | None = None
    cuts: Sequence[float] = ()
    unbanded: pd.Series | None = None
    merged: Mapping[str, str] = field(default_factory=dict)
    question: str | None = None
    choice: str = ""
    separator: str = ""

    @property
    def column(self) -> str:
        return self.question or self.name

    def read(self, cells: pd.Series) -> pd.Series:
        if self.answers is not None:
            renamed = self.answers.map(lambda each: self.merged.get(each, each)) if self.merged else self.answers
            codes, names = renamed.factorize()
            places = self._ticks(cells) if self.question else places_among(cells, self.answers)
            return pd.Series(pd.Categorical.from_codes(np.append(codes, -1)[places], names), cells.index)
        values = numbers(cells)
        return pd.cut(values, [-np.inf, *self.cuts, np.inf], labels=band_names(self.cuts)) if self.cuts else values

    def _ticks(self, cells: pd.Series) -> np.ndarray:
        given = answers(cells).cat
        ticked = [self.choice in _choices_in(answer, self.separator) for answer in given.categories]
        return np.array([*ticked, -1])[given.codes]

    def banded(self, cuts: Sequence[float], values: pd.Series) -> "Factor":
        column = quoted([self.name])
        if self.answers is not None:
            raise InputError(say("{column} holds answers, not numbers, so it cannot be cut into bands.", column=column))
        are_numbers = np.ndim(np.array(cuts, object)) == 1 and all(isinstance(x, Real) and isfinite(x) for x in cuts)
        if not are_numbers or not any(values.min() <= cut < values.max() for cut in cuts):
            message = say(
                "The numbers in {column} run from {low} to {high}. Give a list of cuts inside that range.",
                column=column,
                low=number_text(values.min()),
                high=number_text(values.max()),
            )
            raise InputError(message)
        return replace(self, cuts=sorted({round(float(cut), 6) for cut in cuts}), unbanded=values)

    def merging(self, merged: Mapping[str, str]) -> "Factor":
        column = quoted([self.name])
        if self.answers is None:
            raise InputError(say("{column} holds numbers, so it has no answers to merge. Use bands.", column=column))
        if unknown := [answer for answer in merged if answer not in self.answers]:
            raise InputError(say("{column} has no answer {answers} to merge.", column=column, answers=quoted(unknown)))
        return replace(self, merged={answer: str(name) for answer, name in merged.items()})


def number_text(value: float) -> str:
    return np.format_float_positional(value, 6, trim="-")


def band_names(cuts: Sequence[float]) -> list[str]:
    """
    >>> band_names([2, 4.5])
    ['up to 2', 'over 2 to 4.5', 'over 4.5']
    """
    edges = [number_text(cut) for cut in cuts]
    return [
        say("up to {high}", high=edges[0]),
        *(say("over {low} to {high}", low=low, high=high) for low, high in pairwise(edges)),
        say("over {low}", low=edges[-1]),
    ]


def factors_for(name: str, cells: pd.Series, as_category: bool | None) -> list[Factor]:
    """One factor for a column; or, for a question with several answers, one for each choice."""
    if as_category is False and numbers(cells).isna().all():
        raise InputError(say("{column} holds no numbers, so it can only be read as answers.", column=quoted([name])))
    if as_category is False or (as_category is None and _holds_amounts(name, cells)):
        return [Factor(name)]
    given = sorted_answers(cells)
    written = "".join(given.cat.categories.tolist()) if as_category is None else ""
    for separator in _SEPARATORS:
        if separator in written and (choices := _choices(given, separator)):
            return [
                Factor(f"{name}: {choice}", _TICKS, question=name, choice=choice, separator=separator)
                for choice in choices
            ]
    return [Factor(name, given.cat.categories)]


def _holds_amounts(name: str, cells: pd.Series) -> bool:
    if (values := amounts(cells, share=0.6)) is None:
        return False
    if not values.hasnans and (values.to_numpy() % 1).any():
        return True
    counts = values.value_counts()
    if values.hasnans and len(words := present(cells[values.isna()])):
        # "absent" among marks is a blank, but "3+" or "none" on a short scale is an answer.
        on_short_scale = len(counts) <= 8 and len(cells) >= ENOUGH_TO_JUDGE
        return not (on_short_scale or words.str.contains(r"\d").sum() > len(cells) / 50)
    if len(counts) > min(MOST_ANSWERS if says(name, "codes") else 60, len(cells) / 5) or (counts.index % 1 != 0).any():
        return True
    return not (
        says(name, "codes") or names_things(name) or is_coded(pd.Series(cells.unique())) or _are_scattered(name, counts)
    )


def _are_scattered(name: str, counts: pd.Series) -> bool:
    """Amounts lie side by side, or at round numbers. Codes stand alone: many have 33 and 171, and none 32 or 170."""
    if len(counts) < 8 or says(name, "some_mark", "subject", "coursework", "question", "not_a_mark"):
        return False
    values, held = counts.index.to_numpy().astype(np.int64), counts.to_numpy()
    steps = (values - values.min()) // np.gcd.reduce(values - values.min())
    beside = np.maximum(*(pd.Series(held, steps).reindex(steps + side, fill_value=0).to_numpy() for side in (-1, 1)))
    is_odd = (values % 5 != 0) & (steps > 0) & (steps < steps.max())
    order = np.argsort(steps)
    gaps, jumps = np.diff(steps[order]), np.abs(np.diff(np.log(held[order])))
    is_sparse = len(steps) < 0.4 * steps.max() and gaps.max() >= 6 * np.median(gaps) and jumps.mean() > 1
    has_spike = (is_odd & (held >= 50 * np.maximum(beside, 1))).any()
    return bool((is_sparse or has_spike) and np.mean(values % 5 == 0) < 0.5)


def _choices(given: pd.Series, separator: str) -> list[str]:
    """The choices of a question with several answers: a few, which recur in different company."""
    counts = given.value_counts()
    mixes = [_choices_in(answer, separator) for answer in counts.index]
    company = Counter(choice for mix in mixes for choice in mix)
    chosen: Counter[str] = Counter()
    for mix, count in zip(mixes, counts, strict=True):
        chosen.update(dict.fromkeys(mix, count))
    # What few wrote may be their own words, which the report must not print.
    common = sorted(choice for choice, count in chosen.items() if count >= _FEWEST_WHO_CHOSE)
    recurring = [choice for choice in common if company[choice] > 1]
    # "Surname, Given name" always has two parts, and in "Yes, often" and "Yes, rarely" only the first recurs.
    is_evident = len({len(mix) for mix in mixes}) > 1 and len(recurring) >= max(2, 0.7 * len(common))
    covers = sum(chosen[choice] for choice in common) >= 0.8 * chosen.total()
    return common if len(common) <= _MOST_CHOICES and (separator == _SEPARATORS[0] or (is_evident and covers)) else []


def _choices_in(answer: str, separator: str) -> set[str]:
    """
    >>> sorted(_choices_in("Books (new, old), Videos", ","))
    ['Books (new, old)', 'Videos']
    """
    outside_brackets = rf"{re.escape(separator)}(?![^(（]*[)）])"
    return {choice.strip() for choice in re.split(outside_brackets, pattern("own_words").sub("", answer))} - {""}
