"""Files and sheets that hold one person each. They are called after that person, whom no report may name."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from engine.tables.headers import candidates
from engine.tables.table import Table
from engine.tables.words import pattern
from engine.wording import say

_PEOPLE, _THINGS = ("student", "user", "reader"), ("problem", "book")
_MANY = 4


def without_names(whole: Table, parts: Sequence[Table], labels: Sequence[str], others: Sequence[str] = ()) -> Table:
    """If the `parts` are people, their `labels` go from the notes to `people`, and so do those of the `others`."""
    if len(parts) < 2 or not _are_people(parts, labels):
        return whole
    names = tuple(dict.fromkeys([*labels, *others]))
    notes = [note for note in whole.notes if not any(f"“{name}”" in note for name in names)]
    note = say("{count:,} files or sheets, of one person each, are read as one table.", count=len(parts))
    decisions = tuple(
        each._replace(question=replace(each.question, is_private=True))
        if each.question.option == "sheet" or each.question.file in names
        else each
        for each in whole.decisions
    )
    return replace(whole, notes=(note, *notes), decisions=decisions, people=(*whole.people, *names))


def _are_people(parts: Sequence[Table], labels: Sequence[str]) -> bool:
    """Where no column says whose the records are, the labels do, unless they only count years or pages."""
    people = [_first_column(part, _PEOPLE) for part in parts]
    if any(column is not None for column in people):
        return sum(column is not None and column.nunique() == 1 for column in people) > len(parts) / 2
    if sum(bool(pattern("person_label").fullmatch(label)) for label in labels) > len(parts) / 2:
        return True
    are_events = all(_first_column(parts[0], roles) is not None for roles in (_THINGS, ("time", "verdict")))
    return are_events and len({re.sub(r"\d", "", label) for label in labels}) >= _MANY


def _first_column(part: Table, roles: Sequence[str]) -> pd.Series | None:
    return next((part.cells[header] for role in roles for header in candidates(part, role)), None)
