"""Comparing words as people type them, and the vocabulary of headers and cells."""

import re
import tomllib
import unicodedata
from importlib.resources import files

_vocabulary = tomllib.loads((files("engine.tables") / "vocabulary.toml").read_text(encoding="utf-8"))


def plain(text: object) -> str:
    """A word without case, width, spaces or punctuation.

    >>> plain(" User_ＩＤ ")
    'userid'
    """
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(text)).casefold())


ROLE_HEADERS = {role: [plain(word) for word in words] for role, words in _vocabulary["roles"].items()}
HEADER_WORDS = frozenset(word for words in ROLE_HEADERS.values() for word in words if len(word) > 1)
MISSING = frozenset(_vocabulary["cells"]["missing"])
NO_ID = frozenset(_vocabulary["cells"]["no_id"])
SUMMARY = frozenset(plain(word) for word in _vocabulary["cells"]["summary"])
SYSTEMS = _vocabulary["systems"]

_ID_ENDING = re.compile(
    r"(?i:(^|[\W_])(id|ids|uid|pid|isbn|key|barcode|phone|mobile|email|ip)\W*$)|[a-z](ID|Id)$"
    r"|学号|學號|编号|編號|序号|证号|證號|证件|身份证|考号|条码|账号|手机|电话|邮箱"
)
_NAMING = frozenset(
    word
    for role in ("user", "problem", "reader", "book", "student", "source", "call_number")
    for word in ROLE_HEADERS[role]
)


def names_things(header: str) -> bool:
    """Whether a header says that its column holds ids or names, which stay text even if all digits."""
    return plain(header) in _NAMING or bool(_ID_ENDING.search(header))
