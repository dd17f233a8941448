"""Students and problems as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import pandas as pd

from engine.errors import InputError
from engine.tables.columns import id_text
from engine.wording import quoted, say

_SEPARATORS = re.compile(r"([,;，；、\n\t])")
_MOST_COMMAS_IN_A_TITLE = 6


def _loose(name: str) -> str:
    """Without what typing or a spreadsheet changes: case, width, spacing and leading zeros."""
    return re.sub(r"^0+(?=\d+$)", "", "".join(unicodedata.normalize("NFKC", name).casefold().split()))


def as_texts(typed: str | Iterable[object]) -> list[str]:
    """Numbers are written as a log's ids are, and blanks are passed over."""
    cells = pd.Series([typed] if isinstance(typed, str) else list(typed), dtype=object)
    return id_text(cells).dropna().tolist()


class Names:
    """Finds an id as it is written, or else by its loose spelling, or else by that of its title."""

    def __init__(self, ids: pd.Index, titles: pd.Series | None = None) -> None:
        self._ids = set(ids.tolist())
        self._by_spelling = _grouped(zip(ids.tolist(), ids.tolist(), strict=True))
        self._by_title = {} if titles is None else _grouped(titles.dropna().items())

    def candidates(self, name: str) -> list[str]:
        if name in self._ids:
            return [name]
        return self._by_spelling.get(_loose(name)) or self._by_title.get(_loose(name), [])

    def id_or_itself(self, name: str) -> str:
        found = self.candidates(name)
        if len(found) > 1:
            message = say("{name} may be any of {ids}. Give the exact id.", name=quoted([name]), ids=quoted(found))
            raise InputError(message)
        return found[0] if found else name

    def split(self, text: str) -> Iterator[str]:
        """The names in a typed list. A title may hold commas itself, and spaces may part ids."""
        if self.candidates(text):
            yield text
            return
        pieces = _SEPARATORS.split(text)
        while pieces:
            lengths = range(min(len(pieces), 2 * _MOST_COMMAS_IN_A_TITLE + 1), 0, -2)
            length = next((each for each in lengths if self.candidates("".join(pieces[:each]).strip())), 1)
            name, pieces = "".join(pieces[:length]).strip(), pieces[length + 1 :]
            is_several = not self.candidates(name) and all(map(self.candidates, name.split()))
            yield from name.split() if is_several else [name]


def _grouped(names: Iterable[tuple]) -> dict[str, list[str]]:
    ids: dict[str, list[str]] = {}
    for each, name in names:
        ids.setdefault(_loose(name), []).append(each)
    return ids


def find_problems(typed: str | Iterable[object], ids: pd.Index, titles: pd.Series | None = None) -> list[str]:
    """The ids of problems that are given by id or by title, each once.

    >>> find_problems("p2; hello, world  ", pd.Index(["P1", "P2"]), pd.Series({"P1": "Hello, World"}))
    ['P2', 'P1']
    """
    names = Names(ids, titles)
    entries = [name for text in as_texts(typed) for name in names.split(text)]
    if unknown := [name for name in entries if not names.candidates(name)]:
        raise InputError(say("No problem has the id or title {names}. Check the spelling.", names=quoted(unknown)))
    return list(dict.fromkeys(map(names.id_or_itself, entries)))
