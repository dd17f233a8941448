"""Lists with a row for each student, written to be sent."""

import re

import pandas as pd

from engine.errors import InputError
from engine.wording import say

MESSAGE = say("Hello {name}, please try these next: {problems}", name="{name}", problems="{problems}")
_PLACES = re.compile(r"\{(name|problems)\}")


def messages(lists: pd.DataFrame, message: str = MESSAGE) -> pd.DataFrame:
    """From the table of `recommend`, a row for each student: user, name, problems, links and a message.

    The message is one line, for a spreadsheet puts quotes round a cell of several when it is copied.
    """
    if "{problems}" not in message:
        raise InputError(say("The message needs {place}, where the problems go.", place="{problems}"))
    lists = lists.reindex(columns=lists.columns.union(["name", "title", "link"], sort=False))
    problems, titles, links = (lists[column].astype("str") for column in ("problem", "title", "link"))
    named = problems + (" " + titles.where(titles != problems)).fillna("")
    entries = "(" + lists["rank"].astype("str") + ") " + named + (" " + links).fillna("")

    table = lists.drop_duplicates("user").filter(["user", "name", "class", "email"]).set_index("user")
    table["problems"] = _joined(problems, lists["user"], "; ")
    table["links"] = _joined(links, lists["user"], " ")
    names = table["name"].astype("str").fillna(table.index.to_series())
    listed = _joined(entries, lists["user"], "  ").reindex(table.index)
    table["message"] = [_filled(message, name=name, problems=own) for name, own in zip(names, listed, strict=True)]
    return table.reset_index()


def _joined(cells: pd.Series, students: pd.Series, separator: str) -> pd.Series:
    return (cells.dropna() + separator).groupby(students).sum().str.removesuffix(separator)


def _filled(message: str, **places: str) -> str:
    return _PLACES.sub(lambda found: places[found[1]], message)
