"""Small helpers for messages."""

from collections.abc import Iterable
from itertools import islice


def quoted(values: Iterable[object], most: int = 8) -> str:
    """List a few values in a message, each cut to a readable length.

    >>> quoted("abc", most=2)
    '“a”, “b”, …'
    """
    texts = [str(value) for value in islice(values, most + 1)]
    shown = ", ".join(f"“{text if len(text) <= 60 else text[:59] + '…'}”" for text in texts[:most])
    return f"{shown}, …" if len(texts) > most else shown


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "edge"), counted(1200, "community", "communities")
    ('1 edge', '1,200 communities')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
