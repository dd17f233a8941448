"""What a frame from `load_loans` brings with it when it is passed on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.library.details import About, Detail
from engine.library.loans import LoanFrame, Loans
from engine.tables import Sources, each_of
from engine.wording import say


def origins_of(source: Sources) -> list[Loans]:
    parts = each_of(source)
    return list(dict.fromkeys(origin for part in parts if isinstance(part, LoanFrame) for origin in part.origins))


def unchanged_origin(source: Sources) -> Loans | None:
    """The loans that a frame was made of, if it is still just as it was made."""
    if not isinstance(source, LoanFrame):
        return None
    return next((each for each in source.origins if len(each.log) == len(source) and each.frame.equals(source)), None)


def catalogues_behind(origins: Sequence[Loans], books: pd.Categorical) -> list[Detail]:
    """Their catalogues, as further files of loans of these `books`.

    Loans that came without one give none, so a book whose loans were filtered out is not known from them.
    """
    files = []
    for origin in origins:
        if origin.never_lent.empty and origin.holdings.columns.difference(["copies"]).empty:
            continue
        facts = origin.catalogue.join(origin.holdings).reset_index(drop=True)
        ids = origin.catalogue.index
        rows = np.append(ids.get_indexer(books.categories), -1)[books.codes]
        if (rows >= 0).any():
            unlent = np.setdiff1d(np.arange(len(ids)), rows)
            files.append(Detail(say("the catalogue"), About.BOOKS, facts, pd.Series(ids), rows, unlent))
    return files
