"""Who each row is about: the columns of ids, names and classes, and of courses or terms where students recur."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError, Question, blamed_on
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import amounts
from engine.tables import Table
from engine.tables.columns import id_text, is_coded, is_numeric, text
from engine.tables.dates import dates_like
from engine.tables.headers import candidates, find_column
from engine.tables.words import pattern
from engine.wording import quoted, say

_FEWEST_PEOPLE = 5
_MOST_OCCASIONS = 200


class Identity(NamedTuple):
    """Headers. An `occasion` is the course, task or term that sets a student's several rows apart."""

    student: str | None
    names: tuple[str, ...]
    group: str | None
    occasion: str | None = None
    namesakes_by: str | None = None

    @property
    def personal(self) -> list[str]:
        return list(dict.fromkeys([*filter(None, [self.student]), *self.names]))

    def ids(self, cells: pd.DataFrame) -> pd.Series:
        """Each row's student, missing where the file does not say."""
        if not self.student:
            return pd.Series(None, cells.index, dtype="str")
        ids = self.full_names(cells) if self.student in self.names else id_text(cells[self.student])
        assert ids is not None
        if not self.namesakes_by:
            return ids
        apart = text(cells[self.namesakes_by]).fillna("")
        return ids.mask(apart.groupby(ids).transform("nunique") > 1, ids + " (" + apart + ")")

    def index(self, cells: pd.DataFrame) -> pd.Index:
        """What to call each student: their id, or else their place among the records."""
        return pd.Index(self.ids(cells), name="student") if self.student else (cells.index + 1).rename("record")

    def full_names(self, cells: pd.DataFrame) -> pd.Series | None:
        if not self.names:
            return None
        first, *others = (id_text(cells[header]) for header in self.names)
        return (first.str.cat(others, sep=" ", na_rep="").str.strip().replace("", None) if others else first).rename(
            "name"
        )


def people_of(students: pd.Index) -> np.ndarray:
    """Each row's student, numbered from 0 in the order of their ids. A row without an id is a student of its own."""
    codes, known = pd.factorize(students, sort=True)
    return np.where(codes < 0, len(known) - 1 + np.cumsum(codes < 0), codes)


def student_question(cells: pd.DataFrame, likeliest: str | None = None) -> Question:
    choices = {header: header for header in cells} | {"": say("None")}
    return Question("student", say("Student"), choices, likeliest=likeliest)


def identify(table: Table, student: str | None, target: str | None = None) -> Identity:
    """`student` is the column that the user named: None to find it, and "" if there is none."""
    cells = table.cells.drop(columns=[target] if target else [])
    names, group = name_columns(cells), class_column(cells, table.origin)
    with blamed_on("student"):
        column = find_column(table, student) if student else None
    if student is None:
        column = _student_column(table, cells, names, group)
    identity = Identity(column, names, group)
    ids = identity.ids(table.cells)
    if not ids.dropna().duplicated().any():
        return identity
    identity = identity._replace(namesakes_by=_what_parts_namesakes(cells, identity, ids))
    occasion = _occasion_column(cells.drop(columns=identity.personal, errors="ignore"), identity.ids(table.cells))
    return identity._replace(occasion=occasion, group=None if group == occasion else group)


def name_columns(cells: pd.DataFrame) -> tuple[str, ...]:
    def first(kind: str) -> list[str]:
        named = (header for header in cells if says(header, kind))
        return [header for header in named if cells[header].nunique() > 2 and not is_numeric(cells[header], 0.5)][:1]

    full = [header for header in first("full_name") if not holds_ids(cells[header])]
    split = [*first("given_name"), *first("family_name")]
    unnamed = (header for header in cells if cells[header].nunique() > len(cells) / 2 and holds_names(cells[header]))
    return tuple(split if len(split) == 2 else full or split or list(unnamed)[:1])


def class_column(cells: pd.DataFrame, origin: str | None = None) -> str | None:
    """A last column called "class" may be a result instead."""
    named = [header for header in cells if says(header, "class") and header != origin]
    if named and named[-1] == cells.columns[-1] and says(named[-1], "label"):
        named = named if _mostly(cells[named[-1]], "class_label") else named[:-1]
    is_class = origin is not None and origin in cells and not _mostly(cells[origin], "term_label")
    if is_class or (origin is not None and origin in cells and _mostly(cells[origin], "class_label")):
        named.append(origin)
    return next((header for header in named if 0 < cells[header].nunique() <= max(2, len(cells) / 2)), None)


def _mostly(cells: pd.Series, kind: str, share: float = 0.8) -> bool:
    """Whether most of the different cells are written in some way."""
    values = cells.dropna().drop_duplicates().astype("str").sort_values()
    values = text(values.iloc[:: 1 + len(values) // 300]).dropna()
    return len(values) > 0 and np.mean([bool(pattern(kind).fullmatch(value)) for value in values]) >= share


def holds_ids(cells: pd.Series) -> bool:
    """Whether cells are written like student numbers or email addresses."""
    cells = cells.dropna().drop_duplicates()
    if len(cells) < _FEWEST_PEOPLE or cells.astype("str").str.len().max() < 3:
        return False
    if (values := amounts(cells, share=0.9)) is None:
        return _mostly(cells, "id_cell")
    whole = values.dropna()
    if (whole % 1 != 0).any():
        return False
    # Incomes are round and vary in length; numbers that were given out in turn are neither.
    return is_coded(cells) or (1e4 <= whole.min() > whole.max() / 2 and (whole % 10 == 0).mean() < 0.5)


def holds_names(cells: pd.Series) -> bool:
    """Whether cells are written like people's names. Majors and cities have capitals too, but are shared by many."""
    if cells.dtype.kind in "iufbM" or (distinct := cells.nunique()) < _FEWEST_PEOPLE:
        return False
    if says(str(cells.name), "course", "class", "codes"):
        return False
    # Places may start with a surname too, but nearly all have two characters.
    if _mostly(cells, "chinese_name") and (
        distinct >= 20 or (text(cells.drop_duplicates()).str.len() > 2).mean() > 0.25
    ):
        return True
    return distinct >= cells.count() / 5 and _mostly(cells, "western_name")


def _student_column(table: Table, cells: pd.DataFrame, names: tuple[str, ...], group: str | None) -> str | None:
    listed = [header for header in candidates(table, "student") if header in cells]
    named = [header for header in cells if says(header, "student_id")]
    # A bare "id" may number the rows, and two students may share a name.
    found = sorted(
        dict.fromkeys([*listed, *named, *names[:1]]),
        key=lambda header: (header in names, header not in named and header not in listed[:1], says(header, "row_id")),
    )
    found = [header for header in found if cells[header].nunique() >= min(3, len(cells) / 2)]
    fullest = max((cells[header].count() for header in found), default=0)
    best = next((header for header in found if cells[header].count() >= 0.9 * fullest >= 0.3 * len(cells)), None)
    if best and not (says(best, "row_id") and cells[best].is_unique):
        return best
    return _recurring_people(cells.drop(columns=[group] if group else [])) or best or _unnamed_ids(cells)


def _unnamed_ids(cells: pd.DataFrame) -> str | None:
    def could_be(header: str) -> bool:
        column = cells[header]
        return not says(header, "timestamp") and column.nunique() >= len(column) / 5 and _is_personal(column)

    return next(filter(could_be, cells.columns[:3]), None)


def _is_personal(cells: pd.Series) -> bool:
    is_other = says(str(cells.name), "course", "term", "class", "codes", "person", "birth")
    return not is_other and not dates_like(cells) and (holds_ids(cells) or holds_names(cells))


def _recurring_people(cells: pd.DataFrame) -> str | None:
    """A column that, whatever its header, has each value once in each course or term."""
    distinct = cells.nunique()
    occasions = [
        header
        for header in cells
        if 1 < distinct[header] <= min(_MOST_OCCASIONS, len(cells) / _FEWEST_PEOPLE) and not says(header, "class")
    ]
    suspects = [
        header
        for place, header in enumerate(cells)
        if _FEWEST_PEOPLE <= distinct[header] <= 0.7 * len(cells)
        and not says(header, "course", "term", "class", "codes", "rank", "timestamp")
        and not dates_like(cells[header])
        and (not is_numeric(cells[header], 0.5) or holds_ids(cells[header]) or (place == 0 and distinct[header] >= 20))
    ]
    for header in sorted(suspects, key=lambda header: (not _is_personal(cells[header]), -distinct[header])):
        people, crowd = pd.factorize(cells[header])[0], cells[header].count() / distinct[header]
        others = (other for other in occasions if other != header and distinct[other] >= crowd / 1.2)
        if other := next((each for each in others if _once_in_each(people, pd.factorize(cells[each])[0])), None):
            # Each course also has each student once. The students are those who come first and are more.
            if other in suspects[: suspects.index(header)] and not _is_personal(cells[header]):
                message = say(
                    "It is not clear which of {columns} says who the student is. Choose the column.",
                    columns=quoted([other, header]),
                )
                raise InputError(message, student_question(cells, likeliest=other))
            return str(header)
    return None


def _once_in_each(people: np.ndarray, occasions: np.ndarray) -> bool:
    """Whether far fewer rows share both values than would by chance."""
    known = (people >= 0) & (occasions >= 0)
    people, occasions = people[known], occasions[known]

    def pairs(codes: np.ndarray) -> float:
        counts = pd.Series(codes).value_counts().to_numpy(float)
        return float(counts @ (counts - 1) / 2)

    by_chance = pairs(people) * pairs(occasions) / max(1, len(people) * (len(people) - 1) / 2)
    return by_chance >= 10 and pairs(people * (occasions.max() + 1) + occasions) <= 0.1 * by_chance - 1


def _varies_within(cells: pd.Series, ids: pd.Series) -> float:
    """The share of the students with several rows for whom a column differs between them."""
    again = ids.duplicated(keep=False) & ids.notna()
    return float((cells[again].groupby(ids[again]).nunique() > 1).mean())


def _what_parts_namesakes(cells: pd.DataFrame, identity: Identity, ids: pd.Series) -> str | None:
    """Each class may number its students from 1, and two classes may each have a 张伟."""
    names = identity.full_names(cells)
    is_name = identity.student in identity.names
    group = identity.group if identity.group and _varies_within(cells[identity.group], ids) > 0.8 else None
    if names is not None and not is_name:
        return (group or identity.names[-1]) if _varies_within(names, ids) > 0.8 else None
    if is_name:
        return group if ids.nunique() > 0.8 * ids.count() else None
    is_seat = ids.str.len().max() <= 3
    return group if group and is_seat and (says(group, "class") or _mostly(cells[group], "class_label")) else None


def _occasion_column(cells: pd.DataFrame, ids: pd.Series) -> str | None:
    """A course comes before a term, and a column that says so before one that only behaves so."""
    few = [
        header
        for header in cells
        if 1 < cells[header].nunique() <= len(cells) / 2 and not says(header, "attempt", "timestamp")
    ]
    named = [
        *sorted((header for header in few if says(header, "course")), key=lambda header: holds_ids(cells[header])),
        *(header for header in few if says(header, "term")),
    ]
    for header in named:
        if not _holds_marks(cells[header]) and _varies_within(cells[header], ids) > 0.3:
            return str(header)
    people = pd.factorize(ids)[0]
    return next((str(header) for header in few if _once_in_each(people, pd.factorize(cells[header])[0])), None)


def _holds_marks(cells: pd.Series) -> bool:
    """ "Exam" may head the names of exams, or their marks."""
    return (
        says(str(cells.name), "mark", "coursework")
        and not says(str(cells.name), "not_a_mark")
        and is_numeric(cells, 0.5)
    )


def names_people(header: str, cells: pd.Series) -> bool:
    """Whether a column holds somebody's name, by its header or its cells."""
    is_named = says(header, "given_name", "family_name", "person") or (
        says(header, "full_name") and cells.nunique() > 2
    )
    return is_named or holds_names(cells)
