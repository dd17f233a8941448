"""Comparing words as people type them, and the vocabulary of headers and cells.

Every file in `vocabulary/` may hold `[roles]`, the headers of each role, likeliest first; `[role_patterns]`, for
its other headers; `[words]`, named lists of what cells and headers may say; `[patterns]`, named regular expressions;
`[kinds]`, the kinds of table; and `[[systems]]`, the exports that are known,
as `systems.py` describes.
"""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from engine.wording import Message

_FILES = [
    tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted((files("engine.tables") / "vocabulary").iterdir(), key=lambda path: path.name)
]


def vocabulary(section: str) -> dict[str, Any]:
    """One section of the vocabulary, from all its files."""
    return {name: entry for file in _FILES for name, entry in file.get(section, {}).items()}


def plain(text: object) -> str:
    """A word without case, width, spaces or punctuation.

    >>> plain(" User_ＩＤ ")
    'userid'
    """
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(text)).casefold())


@cache
def words(name: str) -> frozenset[str]:
    """A named list of words, as `plain` writes them."""
    return frozenset(map(plain, vocabulary("words")[name]))


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(vocabulary("patterns")[name])


ROLE_HEADERS = {role: [plain(word) for word in headers] for role, headers in vocabulary("roles").items()}
HEADER_WORDS = frozenset(word for headers in ROLE_HEADERS.values() for word in headers if len(word) > 1)
MISSING = frozenset(vocabulary("words")["missing"])
NO_ID = frozenset(vocabulary("words")["no_id"])
SYSTEMS = [system for file in _FILES for system in file.get("systems", [])]

_ID_HEADER = pattern("id_header")
KEY_ROLES = ("student", "user", "reader", "book", "problem")
_NAMING = frozenset(word for role in (*KEY_ROLES, "source", "call_number") for word in ROLE_HEADERS[role])


def names_things(header: str) -> bool:
    """Whether a header says that its column holds ids or names, which stay text even if all digits."""
    return plain(header) in _NAMING or bool(_ID_HEADER.search(header))


def stock_message(text: str) -> Message:
    """A whole message that the vocabulary holds."""
    return Message(text, {})
