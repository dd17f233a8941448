"""Each question's difficulty and discrimination, and the reliability of the paper as a whole."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd

from engine.errors import InputError, blamed_on
from engine.exams.coding import ENOUGH_TO_JUDGE, number_text
from engine.exams.gradebook.headers import unadorned
from engine.exams.overview.sitting import Sitting
from engine.tables import Reason, Table
from engine.tables.headers import find_column
from engine.wording import quoted, say

TAIL = 0.27
HARD, EASY, WEAK = 0.3, 0.9, 0.2
_OFTEN_BLANK = 0.25

BACKWARDS = Reason("backwards", say("weaker students did better on it, so check its answer key"))
BLANK = Reason("blank", say("many left it blank. Was it optional, or did time run out?"))
TOO_HARD = Reason("hard", say("it was very hard"))
TOO_EASY = Reason("easy", say("nearly everybody got it, so it tells little"))
UNTELLING = Reason("weak", say("it hardly tells stronger students from weaker ones"))


@dataclass(frozen=True, eq=False)
class Paper:
    """`questions` has a row for each, and none if the file has no marks by question.

    It counts the `students` who have a mark for any question, and takes their blanks as 0. Those `left_out` have a
    result and no such mark. `reliability` is Cronbach's alpha, or None where all totals are the same. It `is_pooled`
    over several terms or courses, whose papers may have differed.
    """

    questions: pd.DataFrame
    students: int
    left_out: int
    reliability: float | None
    doubts: Mapping[str, Reason]
    is_pooled: bool

    @classmethod
    def of(cls, sitting: Sitting, maxima: Mapping[str, float]) -> Self:
        """`maxima` take the place of what the file states, and of the best mark where it states nothing."""
        given = sitting.questions.marks[sitting.sat].dropna(how="all")
        stated = {**sitting.questions.maxima, **_checked(maxima, sitting.questions.marks)}
        table = _statistics(given, stated)
        can_judge = len(given) >= ENOUGH_TO_JUDGE
        doubts = {row["question"]: why for _, row in table.iterrows() if can_judge and (why := _doubt(row, len(given)))}
        table["second_look"] = [doubts[name].text if name in doubts else "" for name in table["question"]]
        occasions = sitting.groups.loc[given.index].drop(columns="group", errors="ignore")
        left_out, is_pooled = int(sitting.sat.sum()) - len(given), bool((occasions.nunique() > 1).any())
        return cls(table, len(given), left_out, alpha(given.fillna(0).to_numpy()), doubts, is_pooled)

    @property
    def labels(self) -> dict[str, str]:
        """Each question's header without its maximum, where that still tells them apart."""
        short = {name: unadorned(name) for name in self.questions["question"]}
        return short if len(set(short.values()) - {""}) == len(short) else {name: name for name in short}

    @property
    def assumed(self) -> list[str]:
        """The questions whose best mark stands in for a maximum."""
        return self.questions.loc[self.questions["is_assumed"], "question"].tolist()

    @property
    def out_of(self) -> float:
        return float(self.questions["maximum"].sum())

    def overall(self, measure: str) -> float:
        """The "difficulty" or the "discrimination" of the whole paper."""
        return float(self.questions[measure] @ self.questions["maximum"] / self.out_of)


def alpha(marks: np.ndarray) -> float | None:
    """Cronbach's, for a row a student and a column a question.

    >>> alpha(np.array([[0, 0], [1, 1], [2, 2]]))
    1.0
    """
    questions = marks.shape[1]
    if questions < 2 or len(marks) < 2 or (spread := marks.sum(axis=1).var()) < 1e-12:
        return None
    return float(questions / (questions - 1) * (1 - marks.var(axis=0).sum() / spread))


def top_weights(totals: np.ndarray) -> np.ndarray:
    """Each student's weight in the mean of the top 27%. Those who tie for its last places share them equally.

    >>> top_weights(np.array([9, 7, 7, 5, 4, 3, 2])).tolist()
    [0.5, 0.25, 0.25, 0.0, 0.0, 0.0, 0.0]
    """
    size = max(1, round(TAIL * len(totals)))
    edge = np.sort(totals)[-size]
    above, level = totals > edge, totals == edge
    return (above + level * (size - above.sum()) / level.sum()) / size


def _checked(maxima: Mapping[str, float], marks: pd.DataFrame) -> dict[str, float]:
    checked: dict[str, float] = {}
    for entry, most in maxima.items():
        with blamed_on("maxima", entry):
            name = find_column(Table(marks, say("the marks by question")), entry)
            if not isinstance(most, Real) or not 0 < float(most) < math.inf or most < marks[name].max():
                message = say(
                    "The maximum of {question} must be a number above 0, and at least its best mark, {best}.",
                    question=quoted([name]),
                    best=number_text(marks[name].fillna(0).max()),
                )
                raise InputError(message)
        checked[name] = float(most)
    return checked


def _statistics(given: pd.DataFrame, stated: Mapping[str, float]) -> pd.DataFrame:
    given = given if len(given) else given[[]]
    marks = given.fillna(0).astype(float)
    totals = marks.sum(axis="columns").round(9).to_numpy()
    maximum = pd.Series(stated, marks.columns, float).fillna(np.ceil(marks.max()).clip(lower=1))
    top, bottom = (top_weights(each) @ marks if len(marks) else marks.mean() for each in (totals, -totals))
    rest = marks.rsub(totals, axis="index")
    products = ((marks - marks.mean()) * (rest - rest.mean())).mean()
    spreads = marks.std(ddof=0) * rest.std(ddof=0)
    table = pd.DataFrame(
        {
            "difficulty": marks.mean() / maximum,
            "discrimination": (top - bottom) / maximum,
            "correlation": products / spreads.where(spreads > 1e-9),
            "mean": marks.mean(),
            "maximum": maximum,
            "is_assumed": ~marks.columns.isin(list(stated)),
            "unanswered": given.isna().sum(),
        }
    )
    return table.rename_axis("question").reset_index()


def _doubt(question: pd.Series, students: int) -> Reason | None:
    """A long question with marks for partial answers spreads students little, so its correlation may clear it."""
    if question["correlation"] < -2 / math.sqrt(students) or question["discrimination"] < -WEAK / 2:
        return BACKWARDS
    if question["unanswered"] > _OFTEN_BLANK * students:
        return BLANK
    if question["difficulty"] < HARD:
        return TOO_HARD
    if question["discrimination"] < WEAK and not question["correlation"] >= 0.3:
        return TOO_EASY if question["difficulty"] > EASY else UNTELLING
    return None
