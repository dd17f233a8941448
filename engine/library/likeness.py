"""Knowing a group again after more loans have come, by the books that set it apart.

A key is Charikar's SimHash of those books: the more alike two groups are, the more bits their keys share. No reader's
id goes into it.
"""

import hashlib
import re
from collections.abc import Iterable

import numpy as np

from engine.library.communities import Communities
from engine.library.topics import distinctive, members_with

_BOOKS, _BYTES = 500, 64
_KEY = re.compile(f"[0-9a-f]{{{2 * _BYTES}}}")
_LEAST_COSINE = 0.75


def group_keys(found: Communities) -> list[str]:
    borrowers = members_with(found, found.people.matrix())
    borrowers.data -= 0.9  # what one member alone borrowed says little of a group
    lists, keys = distinctive(found, borrowers, _BOOKS, fewest=0), []
    for books, weights in zip(lists.items, lists.scores, strict=True):
        ids = found.people.items[books[books >= 0]]
        signs = 2.0 * _bits([hashlib.blake2b(book.encode(), digest_size=_BYTES).hexdigest() for book in ids]) - 1
        keys.append(np.packbits(weights[books >= 0] @ signs > 0).tobytes().hex())
    return keys


def same_groups(keys: Iterable[str], earlier: Iterable[str]) -> list[str]:
    """For each key, the earlier one that is of the same group, or "". The likest are paired first, one to one."""
    now, then = list(keys), sorted(key for key in earlier if _KEY.fullmatch(str(key)))
    cosines = np.cos(np.pi * (_bits(now)[:, None] != _bits(then)).mean(axis=2))
    paired = [""] * len(now)
    while cosines.max(initial=0) >= _LEAST_COSINE:
        group, key = np.unravel_index(cosines.argmax(), cosines.shape)
        paired[group] = then[key]
        cosines[group] = cosines[:, key] = 0
    return paired


def _bits(keys: list[str]) -> np.ndarray:
    return np.unpackbits(np.frombuffer(bytes.fromhex("".join(keys)), np.uint8)).reshape(len(keys), 8 * _BYTES)
