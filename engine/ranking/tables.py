"""Lists as the table that users get."""

import numpy as np
import pandas as pd

from engine.ranking.histories import Histories
from engine.ranking.top import Lists
from engine.settings import Spec

LIST_LENGTH = Spec(3, "List length", "How many recommendations each person gets.", low=1, high=100)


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


def as_text(values: np.ndarray | pd.Index) -> pd.Series:
    """Counts or ids as a column of text, for building a reason on every row at once."""
    return pd.Series(values).astype("int64[pyarrow]" if values.dtype.kind == "i" else "str").astype("str")
