"""Call numbers: which scheme a column of them follows, and the classes that they stand for."""

import pandas as pd

from engine.tables.columns import text
from engine.tables.words import vocabulary
from engine.wording import say

SCHEMES = {
    "dewey": say("Dewey"),
    "congress": say("Library of Congress"),
    "chinese": say("Chinese Library Classification"),
    "other": say("Another scheme"),
}
_FORMS, _CLASSES = vocabulary("schemes"), vocabulary("shelves")


def scheme_of(calls: pd.Series) -> str:
    """The scheme that fits clearly best. F830 alone is Chinese finance or American history, so is "other".

    >>> scheme_of(pd.Series(["F830", "I247.5"])), scheme_of(pd.Series(["F830", "PS3601"]))
    ('chinese', 'congress')
    """
    calls = _written(calls).drop_duplicates()
    fits = pd.DataFrame({scheme: calls.str.match(_FORMS[scheme]["mark"]) for scheme in _CLASSES}, dtype=bool)
    telling = pd.DataFrame({scheme: calls.str.contains(_FORMS[scheme]["telltale"]) for scheme in _CLASSES}, dtype=bool)
    evidence = (fits.mean() + (fits & telling).mean() / 2).nlargest(2)
    is_clear = len(calls) and fits[evidence.index[0]].mean() > 0.3 and evidence.iloc[0] - evidence.iloc[1] > 0.02
    return evidence.index[0] if is_clear else "other"


def shelved(calls: pd.Series, scheme: str) -> tuple[pd.Series, pd.Series]:
    """Each call number's main class by name, and the ever finer starts of its class mark."""
    marks = _written(calls).str.extract(_FORMS[scheme]["mark"], expand=False).dropna().str.replace(" ", "")
    classes = _CLASSES.get(scheme, {})
    names = marks.str[:2].map(lambda start: classes.get(start) or classes.get(start[:1]))
    return names.dropna(), pd.concat([marks[marks.str.len() >= length].str[:length] for length in (2, 3, 4, 6)])


def _written(calls: pd.Series) -> pd.Series:
    return text(calls).dropna().str.upper()
