"""Whether a column tells people apart, by the look of its cells or by how its values recur."""

import numpy as np
import pandas as pd

from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import amounts, has_digits, some_values
from engine.tables.columns import is_coded, text
from engine.tables.dates import dates_like
from engine.tables.words import pattern

FEWEST_PEOPLE = 5


def people_of(students: pd.Index) -> np.ndarray:
    """Each row's student, numbered from 0 in the order of their ids. A row without an id is a student of its own."""
    codes, known = pd.factorize(students, sort=True)
    return np.where(codes < 0, len(known) - 1 + np.cumsum(codes < 0), codes)


def written_like(cells: pd.Series, kind: str, share: float = 0.8) -> bool:
    """Whether this share of the different cells match a pattern of the vocabulary."""
    values = pd.Series(cells.unique()).dropna().astype("str").sort_values()
    values = text(values.iloc[:: 1 + len(values) // 300]).dropna()
    return 0 < share * len(values) <= sum(map(bool, map(pattern(kind).fullmatch, values)))


def holds_ids(cells: pd.Series) -> bool:
    """Whether cells are written like student numbers or email addresses."""
    if cells.dtype.kind == "f" and (cells.to_numpy(float, na_value=np.nan) % 1 > 0).any():
        return False
    cells = pd.Series(cells.array.unique().dropna())
    if len(cells) < FEWEST_PEOPLE or (cells.dtype == "str" and cells.str.len().max() < 3):
        return False
    if (values := amounts(cells, share=0.9)) is None:
        return written_like(cells, "id_cell")
    if (values.dropna() % 1 != 0).any():
        return False
    # Incomes are round and vary in length; numbers that were given out in turn are neither.
    return is_coded(cells) or (1e4 <= values.min() > 0.8 * values.max() and (values % 10 == 0).mean() < 0.5)


def holds_names(cells: pd.Series) -> bool:
    """Whether cells are written like people's names. Those of schools and majors have capitals too."""
    if cells.dtype.kind in "iufbM" or all(has_digits([each]) for each in some_values(cells)):
        return False
    distinct = pd.Series(cells.array.unique().dropna())
    if len(distinct) < FEWEST_PEOPLE or says(str(cells.name), "course", "codes", "place"):
        return False
    if written_like(distinct, "chinese_name"):
        # Places may start with a surname too, but nearly all have two characters.
        return len(distinct) >= 20 or (text(distinct).str.len() > 2).mean() > 0.25
    is_many = len(distinct) >= min(8, cells.count() / 5)
    return is_many and written_like(distinct, "western_name") and not written_like(distinct, "institution", 0.2)


def names_people(header: str, cells: pd.Series) -> bool:
    """Whether a column holds somebody's name, by its header or its cells."""
    is_named = says(header, "given_name", "family_name", "person")
    return is_named or (says(header, "full_name") and cells.nunique() > 2) or holds_names(cells)


def looks_personal(cells: pd.Series) -> bool:
    is_other = says(str(cells.name), "course", "term", "class", "place", "codes", "person", "birth", "timestamp")
    return not is_other and (holds_ids(cells) or holds_names(cells)) and not dates_like(cells)


def once_in_each(people: pd.Series, occasions: pd.Series) -> bool:
    """Whether far fewer rows share both values than would by chance, as with students and their courses."""
    first, second = pd.factorize(people)[0], pd.factorize(occasions)[0]
    known = (first >= 0) & (second >= 0)
    first, second = first[known], second[known]

    def pairs(codes: np.ndarray) -> float:
        counts = pd.Series(codes).value_counts().to_numpy(float)
        return float(counts @ (counts - 1) / 2)

    by_chance = pairs(first) * pairs(second) / max(1, len(first) * (len(first) - 1) / 2)
    return by_chance >= 10 and pairs(first * (second.max() + 1) + second) <= 0.1 * by_chance - 1


def varies_within(cells: pd.Series, ids: pd.Series) -> float:
    """The share of the students with several rows for whom a column differs between them."""
    again = ids.duplicated(keep=False) & ids.notna()
    return float((cells[again].groupby(ids[again]).nunique() > 1).mean())
