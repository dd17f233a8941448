"""Which of several tables are alike, and so are parts of one."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from engine.tables.columns import is_numeric, numbers, text
from engine.tables.keys import Key, is_incidental
from engine.tables.kinds import kind_of
from engine.tables.stacking import own_headers, same_columns
from engine.tables.table import Table
from engine.tables.words import pattern


def like_groups(tables: Sequence[Table], subjects: Sequence[str | None], apart: Collection[str]) -> list[list[int]]:
    """The places of the tables, in groups to be stacked. The files named in `apart` start groups of their own."""
    groups: list[list[int]] = []
    for place, table in enumerate(tables):
        fitting = [group for group in groups if table.file not in apart and subjects[group[0]] == subjects[place]]
        scores = [_likeness(tables[group[0]], table) for group in fitting]
        if any(scores):
            fitting[int(np.argmax(scores))].append(place)
        else:
            groups.append([place])
    return groups


def subjects_of(tables: Sequence[Table], labels: Sequence[str]) -> list[str | None]:
    """The school subject in each label, if like tables give the same people's marks in different subjects."""
    found = [match[0] if (match := pattern("school_subject").search(label)) else None for label in labels]
    for first, second in combinations([place for place, subject in enumerate(found) if subject], 2):
        ours, theirs = tables[first], tables[second]
        same = same_columns(own_headers(ours), theirs)
        if found[first] != found[second] and _same_people(ours, theirs, same) is not None:
            return found
    return [None] * len(tables)


def agree(ours: pd.Series, theirs: pd.Series) -> bool:
    """Whether two columns with a row for the same people say the same, wherever both say something."""
    known = (ours.notna() & theirs.notna()).to_numpy()
    first, second = ours[known], theirs[known]
    same = (text(first).str.lower() == text(second).str.lower()) | (numbers(first) == numbers(second))
    return bool(known.any() and same.mean() >= 0.9)


def is_matrix(table: Table) -> bool:
    """A matrix is whole by itself: its rows are its columns. Another is no more of it, whatever its headers."""
    rows, columns = table.cells.shape
    if rows < 3 or not 0 <= columns - rows <= 1:
        return False
    if columns > rows and set(table.cells.iloc[:, 0]) == set(table.cells.columns[1:]):
        return True
    return rows > 4 and not table.has_header and is_numeric(table.cells.iloc[:, -rows:].stack(), share=0.99)


def _likeness(ours: Table, theirs: Table) -> float:
    """The share of columns that both have, or 0 if they are not to be stacked."""
    if is_matrix(ours) or is_matrix(theirs):
        return 0
    if not ours.has_header:
        ours, theirs = theirs, ours
    model, headers = own_headers(ours), own_headers(theirs)
    same = same_columns(model, theirs)
    if not theirs.has_header:
        return float(bool(same) and all(_is_like(ours.cells[same[each]], theirs.cells[each]) for each in same))
    share, is_within = len(same) / max(len(model), len(headers)), len(same) == min(len(model), len(headers)) > 2
    if share == 1:
        return share
    if not (share > 0.5 or is_within) or _lacks_ids(ours, same.values()) or _lacks_ids(theirs, same):
        return 0
    if len({kind_of(ours), kind_of(theirs)} - {None}) > 1:
        return 0
    if _adds_to(ours, same.values()) and _adds_to(theirs, same):
        return 0 if _describe_the_same(ours, theirs, same) else share
    return 0 if _is_list_for(ours, theirs, same) else share


def _is_like(ours: pd.Series, theirs: pd.Series) -> bool:
    return not (ours.count() and theirs.count()) or is_numeric(ours, share=0.5) == is_numeric(theirs, share=0.5)


def _lacks_ids(table: Table, shared: Collection[str]) -> bool:
    """A table of averages has the headers of the marks, but not those of the people."""
    named = [header for header in own_headers(table) if Key(table.cells[header]).roles]
    return bool(named) and not set(named).intersection(shared)


def _adds_to(table: Table, shared: Collection[str]) -> bool:
    own = (Key(table.cells[header]) for header in own_headers(table) if header not in shared)
    return any(key.column.notna().mean() > 0.5 and not is_incidental(key) for key in own)


def _shared_ids(ours: Table, theirs: Table, same: dict[str, str]) -> list[tuple[Key, Key]]:
    pairs = [(Key(ours.cells[other]), Key(theirs.cells[header])) for header, other in same.items()]
    return [(first, second) for first, second in pairs if first.is_named]


def _same_people(ours: Table, theirs: Table, same: dict[str, str]) -> np.ndarray | None:
    """Their row for each of ours, if both have a row a person, and most people of the smaller are in the larger."""
    pairs = [pair for pair in _shared_ids(ours, theirs, same) if min(key.uniqueness for key in pair) > 0.9]
    # Every class may number its students from 1, so names say more than such numbers do.
    pairs = [pair for pair in pairs if not pair[0].is_serial] or pairs
    return next((_rows(first, second) for first, second in pairs if _mostly_shared(first, second)), None)


def _mostly_shared(first: Key, second: Key) -> bool:
    return first.shared(second) > min(len(first.values), len(second.values)) / 2


def _rows(ours: Key, theirs: Key) -> np.ndarray:
    our_codes, their_codes = ours.codes_with(theirs)
    firsts = pd.Series(their_codes[their_codes >= 0], np.flatnonzero(their_codes >= 0)).drop_duplicates()
    return np.append(firsts.index, -1)[pd.Index(firsts).get_indexer(our_codes)]


def _describe_the_same(ours: Table, theirs: Table, same: dict[str, str]) -> bool:
    """Each has columns of its own, and the shared ones agree. In another term, the shared marks would differ."""
    rows = _same_people(ours, theirs, same)
    if rows is None:
        return _is_list_for(ours, theirs, same)
    joined = theirs.cells.reindex(rows).reset_index(drop=True)
    compared = [header for header in same if not is_incidental(Key(theirs.cells[header]))]
    return all(
        agree(ours.cells[same[header]], joined[header]) for header in compared if joined[header].notna().mean() > 0.1
    )


def _is_list_for(ours: Table, theirs: Table, same: dict[str, str]) -> bool:
    """One names each thing once and the other again and again, as a catalogue and loans do."""
    for first, second in _shared_ids(ours, theirs, same):
        once, often = sorted([first, second], key=lambda key: -key.uniqueness)
        if len(once.column) >= 10 and once.uniqueness == 1 and often.uniqueness <= 0.5 and _mostly_shared(once, often):
            return True
    return False
