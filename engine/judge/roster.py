"""Whom a view or a list is for."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from engine.errors import InputError
from engine.judge.names import Names, as_texts
from engine.judge.submissions import Submissions
from engine.tables import Sources, Table
from engine.wording import quoted, say

Users: TypeAlias = Sources | Iterable[str | int]
"""Ids, or a roster as a table or file."""
_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".json", ".gz")


def members(log: Submissions, class_name: str = "", whole_log: bool = False) -> pd.Index:
    """Those on the roster, in its order; everybody if there is none, or for the `whole_log`. Or one class of them."""
    students = log.histories.users if whole_log or log.roster.empty else log.roster
    if not class_name:
        return students
    classes = log.students.reindex(students, columns=["class"])["class"]
    if not (classes == class_name).any():
        message = say("No student is in the class {name}. Choose another.", name=quoted([class_name]))
        raise InputError(message, culprit=("class_name",))
    return students[classes == class_name]


def are_files(given: Any) -> bool:
    """Whether these are tables or files, and not ids. Text is a path if it ends like one, or if that file exists."""
    if isinstance(given, list | tuple):
        return bool(given) and all(map(are_files, given))
    if isinstance(given, str):
        return Path(given).suffix.lower() in _ENDINGS or Path(given).is_file()
    return isinstance(given, os.PathLike | pd.DataFrame | Table) or hasattr(given, "read")


def students_called(typed: Any, log: Submissions) -> pd.Index:
    """Each as the log writes it, from an id or a name. An id that the log lacks stands for somebody new."""
    names = Names(log.histories.users, log.students.get("name"))
    called = as_texts(names.split(typed) if isinstance(typed, str) else typed)
    students = pd.Index(map(names.id_or_itself, called), dtype="str").unique()
    if students.empty:
        raise InputError(say("users names nobody. Give at least one id, or leave it out."), culprit=("users",))
    return students
