"""Nothing that is said about loans may rest on so few readers that it gives one of them away."""

import hashlib

import numpy as np
import pandas as pd

FEWEST_READERS = 5


def can_be_told(some: np.ndarray, among: np.ndarray | int) -> np.ndarray:
    """Whether "some of so many" is safe. The rest count too: 5 of 6, told to the sixth, is all the others."""
    return np.minimum(some, among - some) >= FEWEST_READERS


def pseudonyms_in(log: pd.DataFrame) -> pd.Series:
    """A pseudonym for each reader of a log of loans, by their id.

    Readers are numbered in the order of a keyed hash, whose key is a digest of all the loans. So the same loans give
    the same pseudonyms, and whoever lacks the loans can neither try out ids nor learn anything from the numbers.
    """
    lasting = log if log["time"].dtype.kind == "M" else log[["reader", "book"]]  # other times may be row numbers
    key = hashlib.blake2b(np.sort(pd.util.hash_pandas_object(lasting, index=False).to_numpy()).tobytes()).digest()
    readers = log["reader"].cat.categories
    digests = [hashlib.blake2b(reader.encode(), key=key, digest_size=16).hexdigest() for reader in readers]
    numbers = pd.Series(np.argsort(np.argsort(digests)) + 1, index=readers)
    return "anon-" + numbers.astype("str").str.zfill(len(str(len(readers))))
