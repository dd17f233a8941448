"""Who each row is about: the columns of ids, names and classes, and of courses or terms where students recur."""

from itertools import chain, islice, repeat
from typing import NamedTuple

import pandas as pd

from engine.errors import InputError, Question, blamed_on
from engine.exams.gradebook.claims import Claim, claim_of
from engine.exams.gradebook.headers import place_in, says
from engine.exams.gradebook.marks import amounts
from engine.exams.gradebook.people import (
    FEWEST_PEOPLE,
    holds_ids,
    holds_names,
    looks_personal,
    once_in_each,
    varies_within,
    written_like,
)
from engine.exams.gradebook.verdicts import reads_as_result
from engine.tables import Table
from engine.tables.columns import id_text, is_numeric, text
from engine.tables.dates import dates_like
from engine.tables.headers import candidates, find_column
from engine.wording import quoted, say

_MOST_OCCASIONS = 200


class Identity(NamedTuple):
    """Headers. An `occasion` is the course, task or term that sets a student's several rows apart.

    Students who share an id or a name differ in the column `namesakes_by`, or have `a_row_each`.
    """

    student: str | None
    names: tuple[str, ...]
    group: str | None
    occasion: str | None = None
    namesakes_by: str | None = None
    a_row_each: bool = False

    @property
    def personal(self) -> list[str]:
        return list(dict.fromkeys([*filter(None, [self.student]), *self.names]))

    def ids(self, cells: pd.DataFrame) -> pd.Series:
        """Each row's student, missing where the file does not say."""
        if not self.student:
            return pd.Series(None, cells.index, dtype="str")
        ids = self.full_names(cells) if self.student in self.names else id_text(cells[self.student])
        assert ids is not None
        if self.namesakes_by:
            apart = text(cells[self.namesakes_by]).fillna("")
            ids = ids.mask(apart.groupby(ids).transform("nunique") > 1, ids + " (" + apart + ")")
        if self.a_row_each:
            # They are numbered by what their rows hold, so that the order of the file does not matter.
            places = pd.util.hash_pandas_object(cells, index=False).groupby(ids).rank(method="first")
            ids = ids.mask(ids.duplicated(keep=False), ids + " (" + places.astype("Int64").astype("str") + ")")
        return ids

    @property
    def may_have_namesakes(self) -> bool:
        """Whether nothing but a name says whose each row is."""
        return self.student in self.names and not self.occasion

    def labels(self, cells: pd.DataFrame) -> pd.Index:
        """What to call each student: their id, or else their place among the records."""
        return pd.Index(self.ids(cells), name="student") if self.student else (cells.index + 1).rename("record")

    def full_names(self, cells: pd.DataFrame) -> pd.Series | None:
        if not self.names:
            return None
        first, *others = (id_text(cells[header]) for header in self.names)
        names = first.str.cat(others, sep=" ", na_rep="").str.strip() if others else first
        return names.mask(names == "").rename("name")


def student_question(cells: pd.DataFrame, likeliest: str | None = None) -> Question:
    choices = {header: header for header in cells} | {"": say("None")}
    return Question("student", say("Student"), choices, likeliest=likeliest)


def identify(table: Table, student: str | None, target: str | None) -> Identity:
    """`student` is the column that the user named: None to find it, and "" if there is none."""
    cells = table.cells.drop(columns=[target] if target else [])
    names, group = name_columns(cells), class_column(table.cells, table.origin, target)
    with blamed_on("student"):
        column = find_column(table, student) if student else None
    if student is None:
        column = _student_column(table, cells, names, group)
    identity = Identity(column, names, group)
    ids = identity.ids(table.cells)
    if not ids.dropna().duplicated().any():
        return identity
    identity = identity._replace(namesakes_by=_what_parts_namesakes(cells, identity, ids))
    others = cells.drop(columns=[*identity.personal, identity.namesakes_by], errors="ignore")
    occasion = _occasion_column(others, identity.ids(table.cells), table.origin)
    return identity._replace(occasion=occasion, group=None if group == occasion else group)


def name_columns(cells: pd.DataFrame) -> tuple[str, ...]:
    def first(kind: str) -> list[str]:
        named = (header for header in cells if says(header, kind))
        varied = (header for header in named if cells[header].nunique() >= min(3, len(cells)))
        return [header for header in varied if not is_numeric(cells[header], 0.5)][:1]

    full = [header for header in first("full_name") if not holds_ids(cells[header])]
    given, family = first("given_name"), first("family_name")
    # Beside one half of a name, a "Name" of one word is the other half.
    half = [header for header in full if (given or family) and not holds_names(cells[header])]
    split = [*(given or half), *(family or half)]
    if named := split if len(split) == 2 else full or given or family:
        return tuple(named)
    in_words = cells.select_dtypes(exclude="number")
    unnamed = (header for header, each in in_words.items() if each.nunique() > len(cells) / 2 and holds_names(each))
    return tuple(map(str, islice(unnamed, 1)))


def class_column(cells: pd.DataFrame, origin: str | None = None, target: str | None = "") -> str | None:
    """`target` is the result's column: "" if the table has none, and None if it is still to be found."""

    def is_class(header: str) -> bool:
        if header == origin:
            return written_like(cells[header], "class_label") or written_like(cells[header], "class_code")
        return says(header, "class") and not (target is None and _may_be_the_result(cells, header))

    named = [header for header in cells if header != target and is_class(header)]
    named.sort(key=lambda header: place_in("class", header) or 0)
    return next((header for header in named if 0 < cells[header].nunique() <= max(2, len(cells) / 2)), None)


def _may_be_the_result(cells: pd.DataFrame, header: str) -> bool:
    """A table made for data mining ends with its result, as "class". A gradebook has a mark for that."""
    if header != cells.columns[-1] or not says(header, "label") or written_like(cells[header], "class_label"):
        return False
    return reads_as_result(cells[header]) or not any(claim_of(each) >= Claim.THE_MARK for each in cells)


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
    if best and best not in names and not (says(best, "row_id") and cells[best].is_unique):
        return best
    unnamed = _unnamed_ids(cells)
    if best in names:
        # An id with no header to say so has about as many values as the names.
        return next((each for each in unnamed if 1 <= cells[each].nunique() / cells[best].nunique() < 1.2), best)
    return _recurring_people(cells.drop(columns=[group] if group else [])) or best or next(iter(unnamed), None)


def _unnamed_ids(cells: pd.DataFrame) -> list[str]:
    """Columns that look like ids or names. The further to the right, the more of their values must differ."""
    rows = len(cells)
    fewest = chain([min(10, rows / 5), rows / 5, rows / 5], repeat(0.9 * rows))
    return [
        header
        for place, (header, least) in enumerate(zip(cells, fewest, strict=False))
        if (place < 3 or cells[header].dtype == "str")
        and cells[header].nunique() >= least
        and looks_personal(cells[header])
    ]


def _recurring_people(cells: pd.DataFrame) -> str | None:
    """A column that, whatever its header, has each value once in each course or term."""
    distinct = cells.nunique()
    most = min(_MOST_OCCASIONS, len(cells) / FEWEST_PEOPLE)
    occasions = [header for header in cells if 1 < distinct[header] <= most and not says(header, "class")]
    suspects = [
        header
        for place, header in enumerate(cells)
        if FEWEST_PEOPLE <= distinct[header] <= 0.7 * len(cells)
        and not says(header, "course", "term", "class", "place", "codes", "rank", "timestamp")
        and (not is_numeric(cells[header], 0.5) or holds_ids(cells[header]) or (place == 0 and distinct[header] >= 20))
        and not dates_like(cells[header])
    ]
    for header in sorted(suspects, key=lambda header: (not looks_personal(cells[header]), -distinct[header])):
        rows_each = cells[header].count() / distinct[header]
        others = (other for other in occasions if other != header and distinct[other] >= rows_each / 1.2)
        if other := next((each for each in others if once_in_each(cells[header], cells[each])), None):
            # Each course also has each student once. The students are those who come first and are more.
            if other in suspects[: suspects.index(header)] and not looks_personal(cells[header]):
                message = say(
                    "It is not clear which of {columns} says who the student is. Choose the column.",
                    columns=quoted([other, header]),
                )
                raise InputError(message, student_question(cells, likeliest=other))
            return str(header)
    return None


def _what_parts_namesakes(cells: pd.DataFrame, identity: Identity, ids: pd.Series) -> str | None:
    """Each class or school may number its students from 1, and two classes may each have a 张伟."""
    group = identity.group if identity.group and varies_within(cells[identity.group], ids) > 0.8 else None
    if identity.student in identity.names:
        return group if ids.nunique() > 0.8 * ids.count() else None
    if (names := identity.full_names(cells)) is not None:
        return (group or identity.names[-1]) if varies_within(names, ids) > 0.8 else None
    traits = [header for header in cells if says(header, "sex", "birth") and varies_within(cells[header], ids) > 0.25]
    if traits and not group:
        others = (
            header
            for header in cells
            if not says(header, "course", "term") and cells[header].nunique() < len(cells) / 5
        )
        return next((header for header in others if once_in_each(ids, cells[header])), None)
    return group if traits or ids.str.len().max() <= 3 else None


def _occasion_column(cells: pd.DataFrame, ids: pd.Series, origin: str | None) -> str | None:
    """A course comes before a term, and a column that says so before one that only behaves so."""
    few = [
        header
        for header in cells
        if 1 < cells[header].nunique() <= len(cells) / 2
        and not (says(header, "attempt", "timestamp") or _holds_marks(header, cells[header]))
    ]
    named = [
        *sorted((header for header in few if says(header, "course")), key=lambda each: _is_code(each, cells[each])),
        *(header for header in few if says(header, "term") or header == origin),
    ]
    found = next((header for header in named if varies_within(cells[header], ids) > 0.3), None)
    return found or next((header for header in few if once_in_each(ids, cells[header])), None)


def _is_code(header: str, cells: pd.Series) -> bool:
    return says(header, "course_code") or holds_ids(cells)


def _holds_marks(header: str, cells: pd.Series) -> bool:
    """A header such as "Exam" may stand over the names of exams, or over their marks."""
    if (values := amounts(cells)) is None:
        return False
    return bool((values.dropna() % 1 != 0).any()) or (
        says(header, "mark", "coursework") and not says(header, "not_a_mark")
    )
