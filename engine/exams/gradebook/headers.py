"""What the header of a column in a gradebook says. The words are in `vocabulary/marks.toml`."""

import re
import unicodedata

from engine.tables.words import pattern, vocabulary

_KINDS = {
    kind: [re.compile(rf"(?<![a-z])(?:{entry})(?![a-z])") for entry in entries]
    for kind, entries in vocabulary("mark_headers").items()
}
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
    return next((place for place, entry in enumerate(_KINDS[kind]) if any(map(entry.search, forms))), None)


def says(header: str, *kinds: str) -> bool:
    """Whether a header is of any of these kinds, with or without its brackets and numbering.

    >>> says("Course total (Real)", "overall"), says("Total absences", "overall")
    (True, False)
    """
    return any(entry.search(form) for form in _forms(header) for kind in kinds for entry in _KINDS[kind])


def stated_maximum(header: str) -> float | None:
    """
    >>> stated_maximum("Grade/8.00"), stated_maximum("总分（满分750）"), stated_maximum("Essay")
    (8.0, 750.0, None)
    """
    found = _MAXIMUM.search(header)
    return float(next(filter(None, found.groups())).replace(",", ".")) if found else None
