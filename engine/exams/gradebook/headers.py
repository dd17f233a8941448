"""What the header of a column in a gradebook says. The words are in `vocabulary/marks.toml`."""

import re
import unicodedata

from engine.tables.words import pattern, vocabulary


def _as_whole_words(entry: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{entry})(?![a-z])")


_ENTRIES = vocabulary("mark_headers")
_KINDS = {kind: _as_whole_words("|".join(entries)) for kind, entries in _ENTRIES.items()}
_ADORNMENT, _MAXIMUM = pattern("header_adornment"), pattern("header_maximum")
_JOINTS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=\d)(?=\D)|(?<=\D)(?=\d)")


def spelled(header: str) -> str:
    """A header as words in lower case.

    >>> spelled("FinalScore_2(%)")
    'final score 2 percent'
    """
    words = _JOINTS.sub(" ", unicodedata.normalize("NFKC", header)).replace("%", " percent ")
    return " ".join(re.findall(r"[^\W_]+", words.casefold()))


def unadorned(header: str) -> str:
    """
    >>> unadorned("3、Essay [Total Pts: 100]")
    'Essay'
    """
    return _ADORNMENT.sub("", header)


def _forms(header: str) -> set[str]:
    return {spelled(form) for form in {header, unadorned(header)}} - {""}


def place_in(kind: str, header: str) -> int | None:
    """Which entry of a kind a header first matches."""
    forms = _forms(header)
    entries = map(_as_whole_words, _ENTRIES[kind])
    return next((place for place, entry in enumerate(entries) if any(map(entry.search, forms))), None)


def says(header: str, *kinds: str) -> bool:
    """Whether a header is of any of these kinds, with or without its brackets and numbering.

    >>> says("Course total (Real)", "overall"), says("Total absences", "overall")
    (True, False)
    """
    return any(_KINDS[kind].search(form) for form in _forms(header) for kind in kinds)


def stated_maximum(header: str) -> float | None:
    """
    >>> stated_maximum("Grade/8.00"), stated_maximum("总分（满分750）"), stated_maximum("Essay")
    (8.0, 750.0, None)
    """
    found = _MAXIMUM.search(header)
    return float(next(filter(None, found.groups())).replace(",", ".")) if found else None
