"""Stand-ins for readers' ids. Results are computed on the true ids and relabelled last, so none of them changes."""

import pandas as pd

from engine.library.loading import LoanSource, loans_of
from engine.library.privacy import pseudonyms_in

_PERSONAL = ["name", "email"]


def pseudonyms(loans: LoanSource) -> pd.Series:
    """Each account's pseudonym, by its id. Other loans give other pseudonyms."""
    return pseudonyms_in(loans_of(loans).log)


def relabelled(table: pd.DataFrame, shown_ids: pd.Series) -> pd.DataFrame:
    """A table of readers under their `pseudonyms`, without names and emails. Ids that stand for themselves stay.

    Its rows are sorted afresh, for their order would tell that of the ids.
    """
    if shown_ids.index.equals(pd.Index(shown_ids)):
        return table
    hidden = table.drop(columns=_PERSONAL, errors="ignore").assign(reader=table["reader"].map(shown_ids).astype("str"))
    return hidden.sort_values("reader", kind="stable", ignore_index=True)
