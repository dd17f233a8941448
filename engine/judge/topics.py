"""The topics in a problem's tags."""

import pandas as pd

_SEPARATORS = r"[,;|，；、]"
_WRAPPING = " \t[]{}'\""


def topics_of(problems: pd.DataFrame) -> pd.Series:
    """A row for each topic of each problem, by the problem's id.

    >>> topics_of(pd.DataFrame({"tags": ["dp; number theory", "['dp']", None]}, ["a", "b", "c"])).tolist()
    ['dp', 'number theory', 'dp']
    """
    tags = problems["tags"].dropna() if "tags" in problems else pd.Series(dtype="str")
    topics = tags.str.split(_SEPARATORS, regex=True).explode().astype("str").str.strip(_WRAPPING)
    return topics[topics != ""].rename("topic")
