"""This term's students, read as the past ones were."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError, Question, blamed_on
from engine.exams.call_list.protected import protected_columns
from engine.exams.coding import Factor
from engine.exams.cohort import Cohort
from engine.exams.gradebook.activity import LogChoices, is_log
from engine.exams.gradebook.people import people_of
from engine.exams.gradebook.roll import Roll, call_roll, logs_apart, open_gradebook, with_further_files
from engine.exams.gradebook.rows import a_row_each, headline
from engine.tables import Reading, Sources, Table, open_each
from engine.tables.columns import answers, numbers
from engine.tables.headers import candidates, column_choices, find_column
from engine.tables.joins import JoinOn
from engine.tables.words import pattern, plain
from engine.wording import quoted, say

_FEWEST_TO_COMPARE = 8


@dataclass(frozen=True, eq=False)
class Term:
    """Students in file order. `values` and `parts` hold those of the cohort's columns that this term has too.

    It lacks the `absent` ones, of which the `empty` are there but blank. `spare` has the columns that are new,
    and `groups` the protected ones. `cohort` is the past one, with its log's activity as of this term's day.
    """

    values: pd.DataFrame
    parts: pd.DataFrame
    students: pd.Index
    names: pd.Series | None
    absent: tuple[str, ...]
    empty: tuple[str, ...]
    spare: pd.DataFrame
    reading: Reading
    classes: pd.Series | None
    groups: pd.DataFrame
    cohort: Cohort
    has_results: bool


def read_term(
    cohort: Cohort,
    source: Sources,
    survey: Sources | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    student: str | None = None,
    join_on: JoinOn | None = None,
    log_day: int | None = None,
    log_reading: Mapping[str, Any] | None = None,
) -> Term:
    """Read students who have no result yet. `columns` gives a factor's or a part's header, or "" if there is none."""
    source, survey = logs_apart(source, survey)
    table, reading = open_gradebook(source, join_on)
    if cohort.log and is_log(table):
        survey = [table, *open_each([] if survey is None else survey)]
        table, reading = _those_in(table, join_on)
    if student is None:
        student = _matching([cohort.reading.columns.get("student", "")], table).popitem()[1] or None
    result = _matching([cohort.outcome.column], table)[cohort.outcome.column]
    roll = call_roll(table, student, result, reading)
    if cohort.course and result and roll.identity.occasion:
        roll = roll.having(a_row_each(roll.cells, roll.identity, result, cohort.course, reading))
    in_log = LogChoices(log_day, log_reading, latest=_latest_day(cohort))
    roll = with_further_files(roll, survey, np.ones(len(roll.cells), bool), None, join_on, in_log, reading)
    if roll.log:
        cohort = _as_of(cohort, roll.log.day)

    factors = {name: cohort.reader(name) for name in cohort.known_early}
    by_hand = _matched_by_hand(columns or {}, factors, roll.table)
    by_name = _matching([factor.column for factor in factors.values()], roll.table)
    headers = {name: by_hand.get(name, by_name[factor.column]) for name, factor in factors.items()}
    read, empty = {}, []
    for name, header in headers.items():
        if header:
            values = factors[name].read(roll.cells[header])
            if not (filled := _filled(roll.cells[header], values)) or _is_unmarked(cohort, name, values):
                empty.append(name)
            elif name in by_hand or not (doubt := _difference(cohort, name, values, roll.cells[header], filled)):
                read[name] = values
            elif name != cohort.reading.columns.get("class"):
                reading.notes.append(doubt)
        reading.decide(_question(name, roll.table), header if name in read or name in empty else "")

    students = roll.identity._replace(a_row_each=roll.identity.may_have_namesakes).labels(roll.cells)
    reading.headline = headline(people_of(students), roll.classes)
    known = pd.DataFrame(read, roll.cells.index)
    is_part = known.columns.isin(cohort.parts.columns)
    absent = tuple(name for name in factors if name not in read)
    spare = _spare(cohort, roll, [*headers.values(), result])
    values, parts = known.loc[:, ~is_part], known.loc[:, is_part]
    groups = protected_columns(roll.cells.drop(columns=roll.identity.personal))
    # A gradebook keeps a running total, so only a result beside all its parts shows that the term is over.
    has_all = not any(name in absent for name in cohort.parts)
    has_results = bool(result in roll.cells and has_all and answers(roll.cells[result]).notna().mean() > 0.5)
    names, classes = roll.names, roll.classes
    return Term(
        values, parts, students, names, absent, tuple(empty), spare, reading, classes, groups, cohort, has_results
    )


def _those_in(log: Table, join_on: JoinOn | None) -> tuple[Table, Reading]:
    """A log that comes without a list of students stands for one."""
    users = log.cells[candidates(log, "user")[0]].dropna().drop_duplicates()
    table, reading = open_gradebook(users.to_frame("student"), join_on)
    reading.notes.append(say("Only those in the log are listed. To see who has submitted nothing, give a roster too."))
    return table, reading


def _latest_day(cohort: Cohort) -> int:
    if cohort.log is None:
        return sys.maxsize
    return cohort.log.day if cohort.log.is_chosen else cohort.log.reach


def _as_of(cohort: Cohort, day: int) -> Cohort:
    """The past students as they stood so many days into their own term."""
    if (log := cohort.log) is None or log.day == day:
        return cohort
    with blamed_on("log_day"):
        if day > log.reach:
            raise InputError(say("The past log ends on day {reach} of its term. Choose no later day.", reach=log.reach))
        activity = log.activity(day).rename(columns=log.headers)
    used = {name: factor for name, factor in cohort.factors.items() if name in activity}
    values = cohort.values.assign(**{name: factor.read(activity[name]).array for name, factor in used.items()})
    banded = {name: replace(factor, unbanded=activity[name]) for name, factor in used.items() if factor.cuts}
    return replace(cohort, values=values, factors={**cohort.factors, **banded}, log=replace(log, day=day))


def _is_unmarked(cohort: Cohort, name: str, values: pd.Series) -> bool:
    """Some gradebooks show 0 for work that is not yet marked."""
    past = cohort.past_amounts(name)
    if past is None or values.dtype == "category" or values.count() < _FEWEST_TO_COMPARE:
        return False
    return bool((values.dropna() == 0).mean() >= 0.8 and (past == 0).mean() < 0.3)


def _question(name: str, table: Table) -> Question:
    choices = column_choices(table) | {"": say("Not known yet")}
    return Question("columns", say("{column} is", column=quoted([name])), choices, within=(name,))


def _matching(names: list[str], table: Table) -> dict[str, str]:
    """The header for each name, or "": in any case or spacing, and whatever number a system gave it this term."""

    def stem(header: str) -> str:
        return plain(pattern("header_numbering").sub("", header))

    found = {name: name if name in table.cells else "" for name in names}
    for key in (plain, stem):
        free = [header for header in table.cells if header not in found.values()]
        headers, theirs = {key(header): header for header in free}, Counter(map(key, free))
        ours = Counter(key(name) for name, header in found.items() if not header)
        for name in found:
            if not found[name] and key(name) and ours[key(name)] == theirs[key(name)] == 1:
                found[name] = headers[key(name)]
    return found


def _matched_by_hand(columns: Mapping[str, str], factors: Mapping[str, Factor], table: Table) -> dict[str, str]:
    matched: dict[str, str] = {}
    for entry, header in columns.items():
        with blamed_on("columns", entry):
            names = [name for name, factor in factors.items() if entry in (name, factor.question)]
            if not names:
                message = say("{column} is no factor of the past students.", column=quoted([entry]))
                raise InputError(message)
            matched |= dict.fromkeys(names, find_column(table, header) if header else "")
    return matched


def _filled(cells: pd.Series, values: pd.Series) -> int:
    """How many cells were read as values, or hold something else than a stand-in for "no value"."""
    return int(values.count() + (answers(cells[values.isna()]).count() if values.hasnans else 0))


def _difference(cohort: Cohort, name: str, values: pd.Series, cells: pd.Series, filled: int) -> str | None:
    """A note, if a column plainly does not hold what the past one of its name did."""
    column = quoted([cells.name])
    if filled < _FEWEST_TO_COMPARE:
        return None
    if values.count() < filled / 2:
        return say("{column} is not used: most of its answers are unlike any that past students gave.", column=column)
    if (past := cohort.past_amounts(name)) is None:
        return None
    values = numbers(cells) if values.dtype == "category" else values
    is_higher = (values.dropna() > 1.5 * past.max()).mean() > 0.25 and past.max() > 0
    is_lower = values.max() < past.quantile(0.1) and values.max() <= 0.5 * past.max()
    if not (is_higher or is_lower):
        return None
    return say(
        "{column} is not used: it is on another scale, up to {now:g} where it went up to {before:g}. "
        "Put it on the past scale, or match it by hand to use it as it is.",
        column=column,
        now=values.max(),
        before=past.max(),
    )


def _spare(cohort: Cohort, roll: Roll, matched: list[str]) -> pd.DataFrame:
    """The columns that the past file did not have at all. Those worked out from a log were not renamed."""
    known = [*matched, *_matching(list(cohort.reasons), roll.table).values(), *roll.identity.personal, *roll.added]
    known += roll.log.headers.values() if roll.log else ()
    return roll.cells.drop(columns=[*known, roll.identity.group, roll.table.origin], errors="ignore")
