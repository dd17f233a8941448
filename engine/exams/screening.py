"""Which columns serve as factors, which are parts of the result, and why the rest are set aside."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError, blamed_on
from engine.exams.coding import ENOUGH_TO_JUDGE, MOST_ANSWERS, Factor, factors_for
from engine.exams.echoes import PART, echoes
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import has_digits
from engine.exams.gradebook.people import holds_ids, names_people, written_like
from engine.exams.gradebook.roll import Roll
from engine.exams.outcome import Outcome
from engine.exams.timing import LATE, late_among
from engine.tables import Reading, Reason, Table
from engine.tables.columns import is_coded, numbers, present
from engine.tables.dates import dates_like, times
from engine.tables.headers import find_column
from engine.tables.words import names_things, pattern, plain
from engine.wording import quoted, say, say_count

_GROUP = 10
_DROPPED = Reason("dropped", say("it was left out on request"))
_EMPTY = Reason("empty", say("it is empty"))
_CONSTANT = Reason("constant", say("it is the same for everybody"))
_STUDENT = Reason("student", say("it identifies students"))
_NAME = Reason("name", say("it is a name"))
_IDENTIFIES = Reason("identifies", say("it identifies students, or is free text"))
_ADDED = Reason("survey-tool", say("the survey tool added it"))
_QUESTION = Reason("question", say("it is a question of the exam"))
_DATE = Reason("date", say("it is a date or time"))


class Choices(NamedTuple):
    """What the user has said about the factors. Each is an option of `prepare`."""

    keep: Collection[str]
    drop: Collection[str]
    categories: Mapping[str, bool]
    bands: Mapping[str, Sequence[float]]
    merge: Mapping[str, Mapping[str, str]]


class Screened(NamedTuple):
    factors: dict[str, Factor]
    values: pd.DataFrame
    parts: pd.DataFrame
    reasons: dict[str, Reason]


def screen(
    roll: Roll, outcome: Outcome, people: np.ndarray, questions: Collection[str], choices: Choices, reading: Reading
) -> Screened:
    table = roll.table
    factors = _factors(roll, outcome.column, people, choices)
    personal = {header: _NAME if header in roll.identity.names else _STUDENT for header in roll.identity.personal}
    read = {name: each.read(table.cells[each.column]) for name, each in factors.items() if name not in personal}
    values = pd.DataFrame(read, table.cells.index)
    reasons = personal | {
        name: reason for name, each in read.items() if (reason := _unusable(factors[name], each, roll, people))
    }
    # A mark that is the same for everybody may still be needed to make the others add up.
    steady = [name for name, reason in reasons.items() if reason == _CONSTANT and values[name].dtype != "category"]
    usable = values[[name for name in values if name not in reasons or name in steady]]
    reasons = _late(factors, choices) | echoes(usable, outcome, roll.classes, roll.outside) | reasons
    reasons |= dict.fromkeys(questions, _QUESTION)
    reasons = _as_chosen({name: reasons[name] for name in factors if name in reasons}, factors, roll, choices)

    parts = values[[name for name, reason in reasons.items() if reason in (PART, LATE)]]
    used = {name: factor for name, factor in factors.items() if name not in reasons}
    for name, factor in used.items():
        _note_words(factor, table.cells[factor.column], values[name], reading)
    for name, factor in _generalised(used, values, table, reasons, choices).items():
        used[name], values[name] = factor, factor.read(table.cells[factor.column])
    return Screened(used, values[list(used)], parts, reasons)


def _late(factors: Mapping[str, Factor], choices: Choices) -> dict[str, Reason]:
    """Not those that the user has regrouped, which are plainly wanted."""
    wanted = set(map(plain, [*choices.categories, *choices.bands, *choices.merge]))
    return {name: LATE for name in late_among(factors) if plain(name) not in wanted}


def _factors(roll: Roll, result: str, people: np.ndarray, choices: Choices) -> dict[str, Factor]:
    table, group = roll.table, roll.identity.group
    found = {header: [Factor(header)] for header in roll.identity.personal}
    for header in table.cells.columns.drop([result, *found]):
        if header == group or _numbers_groups(header, table.cells[header], people):
            found[header] = factors_for(header, table.cells[header], True)
    for name, is_category in choices.categories.items():
        with blamed_on("categories", name):
            header = find_column(table, name)
            found[header] = factors_for(header, table.cells[header], bool(is_category))
    return {
        factor.name: factor
        for header in table.cells.columns.drop(result)
        for factor in found.get(header) or factors_for(header, table.cells[header], None)
    }


def _numbers_groups(header: str, cells: pd.Series, people: np.ndarray) -> bool:
    """Whether a column holds the ids of schools or the like, which are no amounts. "High school" may be a mark."""
    is_named = names_things(header) or (says(header, "place") and not says(header, "earlier"))
    return is_named and not (numbers(cells) % 1).any() and _are_groups(header, cells, people)


def _are_groups(header: str, values: pd.Series, people: np.ndarray) -> bool:
    """Whether most values are each shared by many students, as schools are, however many there may be."""
    if says(header, "place"):
        return not _tells_apart(values, people, 0.4)
    sizes = pd.Series(people).groupby(pd.factorize(values)[0]).nunique().drop(-1, errors="ignore")
    return sizes.median() >= _GROUP and not says(header, "student_id") and not written_like(values, "email_cell")


def _unusable(factor: Factor, values: pd.Series, roll: Roll, people: np.ndarray) -> Reason | None:
    """Why a column can be no factor, whatever the result."""
    header, distinct = factor.column, values.nunique()
    cells, is_amount = roll.table.cells[header], factor.answers is None
    if distinct < 2:
        return _CONSTANT if distinct else _EMPTY
    if header in roll.added:
        return _ADDED
    if factor.question:
        return None
    if header in (roll.identity.occasion, roll.identity.group) and distinct <= MOST_ANSWERS:
        return _IDENTIFIES if _tells_apart(values, people, 0.5) else None
    if not is_amount and names_people(header, cells):
        return _NAME
    if _is_a_time(header, cells, values):
        return _DATE
    are_ids = distinct >= 10 and not says(header, "course", "term", "class", "codes") and holds_ids(cells)
    if is_amount:
        identifies = are_ids or _numbers_people(header, cells, values, people)
    elif are_ids or distinct > MOST_ANSWERS:
        identifies = not _are_groups(header, values, people)
    else:
        identifies = _tells_apart(values, people, 0.4)
    return _IDENTIFIES if identifies else None


def _is_a_time(header: str, cells: pd.Series, values: pd.Series) -> bool:
    if values.dtype != "category":
        return says(header, "timestamp") and times(values).dtype.kind == "M"
    answers = values.cat.categories.tolist()
    return has_digits(answers) and (dates_like(cells) or all(map(pattern("duration").fullmatch, answers)))


def _tells_apart(values: pd.Series, people: np.ndarray, share: float) -> bool:
    """Whether this share of the students have a value to themselves, however many rows each has."""
    codes, distinct = pd.factorize(values)
    fewest_students = np.count_nonzero(codes >= 0) / np.bincount(people).max()
    if len(distinct) <= max(3, share * fewest_students):
        return False
    return len(distinct) > share * len(pd.unique((people * len(distinct) + codes)[codes >= 0]))


def _numbers_people(header: str, cells: pd.Series, values: pd.Series, people: np.ndarray) -> bool:
    if says(header, "row_number") or names_things(header) or is_coded(cells):
        return _tells_apart(values, people, 0.2)
    if (values.to_numpy() % 1 > 0).any() or says(header, "rank"):
        return False
    # So many amounts in so narrow a range would not all differ.
    distinct, span = values.nunique(), values.max() - values.min() + 1
    counts_rows = distinct >= ENOUGH_TO_JUDGE and (distinct == span or distinct**2 > 30 * span)
    return (counts_rows or values.min() >= 1e6) and _tells_apart(values, people, 0.99)


def _as_chosen(
    reasons: dict[str, Reason], factors: dict[str, Factor], roll: Roll, choices: Choices
) -> dict[str, Reason]:
    """The reasons, less the columns to keep and with those to drop."""
    dropped = set()
    for entry in choices.drop:
        with blamed_on("drop", entry):
            dropped |= set(_meant(entry, factors, roll.table))
    for entry in choices.keep:
        with blamed_on("keep", entry):
            for name in _meant(entry, factors, roll.table):
                if name in dropped:
                    raise InputError(say("{column} cannot be both kept and left out.", column=quoted([name])))
                if name in roll.identity.personal or reasons.get(name) == _EMPTY:
                    raise _not_a_factor(name, reasons[name])
                reasons.pop(name, None)
    return reasons | {name: _DROPPED for name in factors if name in dropped}


def _meant(entry: str, factors: Mapping[str, Factor], table: Table) -> list[str]:
    """The factors that a user means: the one of that name, or all the choices of a question."""
    if entry in factors:
        return [entry]
    header = find_column(table, entry)
    if names := [name for name, factor in factors.items() if factor.column == header]:
        return names
    raise InputError(say("{column} is the result, so it is no factor.", column=quoted([header])))


def _not_a_factor(name: str, reason: Reason) -> InputError:
    return InputError(say("{column} is no factor: {reason}.", column=quoted([name]), reason=reason.text))


def _generalised(
    factors: dict[str, Factor], values: pd.DataFrame, table: Table, reasons: dict[str, Reason], choices: Choices
) -> dict[str, Factor]:
    """The factors that are cut into bands, or have answers merged."""
    every = factors | {name: Factor(name) for name in reasons}
    changed = {}
    options: dict[str, Mapping[str, Any]] = {"bands": choices.bands, "merge": choices.merge}
    for option, entries in options.items():
        for entry, how in entries.items():
            with blamed_on(option, entry):
                for name in _meant(entry, every, table):
                    if name in reasons:
                        raise _not_a_factor(name, reasons[name])
                    factor = factors[name]
                    changed[name] = factor.banded(how, values[name]) if option == "bands" else factor.merging(how)
    for entry in choices.categories:
        if reason := reasons.get(name := find_column(table, entry)):
            with blamed_on("categories", entry):
                raise _not_a_factor(name, reason)
    return changed


def _note_words(factor: Factor, cells: pd.Series, values: pd.Series, reading: Reading) -> None:
    if factor.answers is None and values.hasnans and (words := len(present(cells[values.isna()]))):
        note = say_count(
            "In {column}, {count} cell is not a number, and counts as blank.",
            "In {column}, {count:,} cells are not numbers, and count as blank.",
            words,
            column=quoted([factor.name]),
        )
        reading.notes.append(note)
