"""Lists as the table that users get."""

from string import Formatter
from typing import Any

import numpy as np
import pandas as pd

from engine.ranking.histories import Histories
from engine.ranking.top import Lists
from engine.settings import Setting
from engine.wording import say

LIST_LENGTH = Setting(3, say("List length"), say("How many recommendations each person gets."), low=1, high=100)


def list_table(queries: Histories, lists: Lists, user: str, item: str) -> pd.DataFrame:
    """A row for each listed item, in the order of `lists.items[lists.items >= 0]`."""
    users, ranks = np.nonzero(lists.items >= 0)
    return pd.DataFrame(
        {
            user: queries.users[users],
            "rank": ranks + 1,
            item: queries.items[lists.items[users, ranks]],
            "score": lists.scores[users, ranks].astype(float),
        }
    )


def _as_text(values: np.ndarray | pd.Index | pd.Series) -> pd.Series:
    """Counts or ids as a column of text, for building a reason on every row at once."""
    return pd.Series(values).astype("int64[pyarrow]" if values.dtype.kind == "i" else "str").astype("str")


def say_each(template: str, /, **columns: np.ndarray | pd.Index | pd.Series) -> pd.Series:
    """A whole message for every row at once, from columns of counts or of text.

    >>> say_each("{some} of {all} did", some=np.array([1, 2]), all=np.array([3, 4])).tolist()
    ['1 of 3 did', '2 of 4 did']
    """
    messages: Any = ""
    for literal, name, _, _ in Formatter().parse(template):
        messages = messages + literal + _as_text(columns[name]) if name else messages + literal
    return messages
