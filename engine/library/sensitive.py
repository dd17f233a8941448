"""Which books are about the subjects that a library keeps out of suggestions and reasons."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.shelves import shelved
from engine.library.spelling import HAN, folded
from engine.wording import quoted, say


def books_about(books: pd.DataFrame, subjects: str | Iterable[str], scheme: str | None = None) -> np.ndarray:
    """Which books have one of these as whole words in a subject, in the name of their shelf, or in their title.

    It errs on the side of discretion: "health" takes in "Mental health". `scheme` is that of the call numbers.

    >>> books_about(pd.DataFrame({"subject": ["Santé mentale", "Santería", "心理健康"]}), ["sante", "健康"]).tolist()
    [True, False, True]
    """
    subjects = [subjects] if isinstance(subjects, str) else list(subjects)
    found = np.zeros(len(books), bool)
    if not subjects:
        return found
    books = books.reset_index(drop=True)
    columns = [books[role] for role in ("subject", "title") if role in books]
    if scheme and "call_number" in books:
        columns.append(shelved(books["call_number"], scheme)[0])
    columns = [_spaced(column) for column in columns]
    for subject, phrase in zip(subjects, _spaced(pd.Series(subjects)), strict=True):
        having = [cells.index[cells.str.contains(phrase, regex=False)] for cells in columns if pd.notna(phrase)]
        if not any(map(len, having)):
            message = say("No book is about {subject}. Check its spelling, or take it out.", subject=quoted([subject]))
            raise InputError(message, culprit=("without_subjects",))
        found[np.concatenate(having)] = True
    return found


def _spaced(cells: pd.Series) -> pd.Series:
    """With a space on both sides of every word. Each Chinese character counts as one."""
    return (" " + folded(cells).str.replace(f"([{HAN}])", r" \1 ", regex=True) + " ").str.replace(" +", " ", regex=True)
