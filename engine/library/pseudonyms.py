"""Stand-ins for readers' ids. Results are computed on the true ids and relabelled last, so none of them changes."""

import hashlib

import numpy as np
import pandas as pd

from engine.library.loans import Loans, LoanSource, loans_of

_PERSONAL = ["name", "email"]


def pseudonyms(loans: LoanSource) -> pd.Series:
    """Each account's pseudonym, by its id.

    Accounts are numbered in the order of a keyed hash, whose key is a digest of all the loans. So the same loans give
    the same pseudonyms, and whoever lacks the loans can neither try out ids nor learn anything from the numbers.
    """
    loans = loans_of(loans)
    readers, key = loans.histories.users, _key(loans)
    digests = [hashlib.blake2b(reader.encode(), key=key, digest_size=16).hexdigest() for reader in readers]
    numbers = pd.Series(np.argsort(np.argsort(digests)) + 1, index=readers)
    return "anon-" + numbers.astype("str").str.zfill(len(str(len(readers))))


def _key(loans: Loans) -> bytes:
    rows = pd.util.hash_pandas_object(loans.log if loans.is_dated else loans.log[["reader", "book"]], index=False)
    return hashlib.blake2b(np.sort(rows.to_numpy()).tobytes()).digest()


def relabelled(table: pd.DataFrame, shown_ids: pd.Series) -> pd.DataFrame:
    """A table of readers under their `pseudonyms`, without names and emails. Ids that stand for themselves stay.

    Its rows are sorted afresh, for their order would tell that of the ids.
    """
    if shown_ids.index.equals(pd.Index(shown_ids)):
        return table
    hidden = table.drop(columns=_PERSONAL, errors="ignore").assign(reader=table["reader"].map(shown_ids).astype("str"))
    return hidden.sort_values("reader", kind="stable", ignore_index=True)
