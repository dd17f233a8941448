"""Sex, ethnicity, nationality, religion and disability: which columns give them, and how each group fares."""

import numpy as np
import pandas as pd

from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import sorted_answers
from engine.tables.words import plain, words
from engine.wording import say

SMALLEST_GROUP = 10
_COLUMNS = ["attribute", "group", "students", "flagged", "share"]


def is_protected(cells: pd.Series) -> bool:
    if says(str(cells.name), "protected"):
        return True
    commonest = {plain(answer) for answer in cells.value_counts().index[:2]}
    return len(commonest) == 2 and commonest <= words("sexes")


def protected_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """Those columns, as answers."""
    found = {name: sorted_answers(column) for name, column in cells.items() if is_protected(column)}
    return pd.DataFrame(found, cells.index)


def flags_by_group(groups: pd.DataFrame, flagged: np.ndarray, people: np.ndarray) -> pd.DataFrame:
    """How many of each group are flagged. No row is of a few students, nor do the rows leave a few to be worked out."""
    rows = []
    for attribute, answers in groups.items():
        pooled = _pooled(answers.astype("str").fillna(say("(blank)")).to_numpy(), people)
        counts = pd.Series(flagged).groupby(pooled).agg(["size", "sum", "mean"])
        if len(counts) > 1:
            rows += [
                (attribute, *row) for row in counts.sort_values("size", ascending=False, kind="stable").itertuples()
            ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _pooled(answers: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Small groups as one, with the next smallest too if that is still small."""
    sizes = pd.Series(people).groupby(answers).nunique().sort_values(kind="stable")
    small = int((sizes < SMALLEST_GROUP).sum())
    if small and sizes.iloc[:small].sum() < SMALLEST_GROUP:
        small += 1
    return np.where(pd.Index(answers).isin(sizes.index[:small]), str(say("(smaller groups)")), answers)
