"""Files and sheets that hold one person each. They are called after that person, whom no report may name."""

from collections.abc import Sequence
from dataclasses import replace

from engine.tables.headers import candidates
from engine.tables.table import Table
from engine.tables.words import pattern
from engine.wording import say

_PEOPLE, _THINGS = ("student", "user", "reader"), ("problem", "book")


def without_names(whole: Table, parts: Sequence[Table], labels: Sequence[str], others: Sequence[str] = ()) -> Table:
    """If the `parts` are people, their `labels` go from the notes to `people`, and so do those of the `others`."""
    if len(parts) < 2 or sum(map(_is_one_person, parts, labels)) <= len(parts) / 2:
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


def _is_one_person(part: Table, label: str) -> bool:
    """Where no column says whose the problems or books are, only the label can."""
    if people := [header for role in _PEOPLE for header in candidates(part, role)]:
        return bool(part.cells[people[0]].nunique() == 1)
    return any(candidates(part, role) for role in _THINGS) or bool(pattern("person_label").fullmatch(label))
