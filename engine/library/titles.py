"""What a title and an author's name say of the work, once what they say of the edition is taken off."""

import re

import numpy as np
import pandas as pd

from engine.library.spelling import HAN, folded, pieces
from engine.tables.columns import by_value, text
from engine.tables.words import pattern, vocabulary, words

_PATTERNS = vocabulary("patterns")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()  # noqa: SIM905
_NUMERALS = {word: number for row in (_ROMAN, "一二三四五六七八九十", "上中下") for number, word in enumerate(row, 1)}


def _without(cells: pd.Series, *names: str) -> pd.Series:
    for name in names:
        cells = cells.str.replace(_PATTERNS[name], " ", regex=True).str.strip()
    return cells


def authors(cells: pd.Series) -> pd.Series:
    """A row for each author who is somebody, without dates or words such as "editor".

    >>> authors(pd.Series(["Ng, Ann, 1950-; (美)王明 主编", "Anonymous"])).tolist()
    ['Ng, Ann', '王明']
    """
    names = pieces(text(cells), r"\s*[;|、]\s*")
    names = names[~names.str.fullmatch(_PATTERNS["no_author"])]
    names = _without(names, "before_author", "after_author", "author_role")
    names = names.str.replace(_PATTERNS["author_trade"], r"\1", regex=True)
    return names[~names.str.fullmatch(_PATTERNS["no_author"]) & (names != "")]


def name_keys(names: pd.Series) -> pd.Series:
    """Each name's words in order, so that "Woolf, Virginia" is "Virginia Woolf"."""

    def keys(distinct: pd.Series) -> pd.Series:
        return folded(distinct).map(lambda name: " ".join(sorted(name.split())), na_action="ignore").astype("str")

    return by_value(names, keys)


def title_and_author(titles: pd.Series, cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each title without its statement of responsibility, which stands in for a missing author.

    Other text after a slash, such as the name of a part, stays.

    >>> titles = pd.Series(["Tides / by Ann Ng", "Works / Early poems"])
    >>> [column.tolist() for column in title_and_author(titles, pd.Series([None, "Ng"]))]
    [['Tides', 'Works / Early poems'], ['Ann Ng', 'Ng']]
    """
    titles, cells = _without(text(titles), "after_title"), text(cells)
    slashed = titles[titles.str.contains("/", regex=False)]
    parts = slashed.str.extract(rf"^(.+?)(?:\s+/\s*|(?<=[{HAN})])/)([^/]+)$").dropna().astype("str")
    statement, author = parts[1].str.replace(r"\s*;.*|\.$", "", regex=True), cells[parts.index]
    surnames = folded(author.str.replace(r",.*", "", regex=True)).fillna("").str.replace(".* ", "", regex=True)
    names_author = [name in said.split() for name, said in zip(surnames, folded(statement).fillna(""), strict=True)]
    is_name = statement.str.match(_PATTERNS["personal_name"]) & author.isna()
    is_statement = statement.str.contains(_PATTERNS["responsibility"]) | is_name | np.array(names_author, bool)
    named = statement[is_statement].str.replace(r"(?i)^(?:.*\s)?(?:by|par|von|por)\s", "", regex=True)
    return parts[0][is_statement].reindex(titles.index).fillna(titles), cells.fillna(named)


def title_keys(titles: pd.Series) -> pd.Series:
    """The same for the editions of a title, and different for its volumes.

    >>> title_keys(pd.Series(["The Tides, vol. 2 (3rd ed.)", "TIDES : volume II", "潮汐（第2版）"])).tolist()
    ['tides 2', 'tides 2', '潮汐']
    """
    titles = text(titles)
    bare = _without(titles, "edition_note").mask(titles.str.contains(_PATTERNS["volume_note"]), titles)
    keys = _without(folded(bare), "folded_edition", "folded_article")
    numbered = keys[keys.str.count(_PATTERNS["folded_volume_word"]) > 0]
    keys[numbered.index] = numbered.str.replace(pattern("folded_volume_word"), _numeral, regex=True)
    keys = keys.str.replace(r"(\d) (000)\b", r"\1\2", regex=True)
    keys = keys.str.replace(f" *([{HAN}]) *", r"\1", regex=True).str.replace(" +", " ", regex=True)
    return keys.mask(keys == "").fillna(folded(titles[keys == ""]))


def _numeral(match: re.Match[str]) -> str:
    return str(_NUMERALS.get(match[1], match[1]))


def likeness_keys(titles: pd.Series) -> pd.Series:
    """The same for titles that a reader would take for one book, though a cataloguer might not.

    >>> likeness_keys(pd.Series(["Le nouveau Robert [1]", "Robert : 2023/2024"])).tolist()
    ['robert', 'robert']
    """
    keys = _without(title_keys(_without(text(titles), "year_of_issue")), "folded_newness")
    return keys.str.replace(r" 1\b", "", regex=True)


def is_generic(keys: pd.Series) -> pd.Series:
    """Which of these `title_keys` many different books have."""
    return keys.str.replace(" ", "").isin(words("generic_titles"))


def volumes(facts: pd.DataFrame) -> pd.Series:
    """The volume that a column of its own or the call number gives, or ""."""
    facts = facts.reindex(columns=["volume", "call_number"])
    shelved = text(facts["call_number"]).dropna().str.extract(pattern("volume_in_call_number"), expand=False)
    written = folded(facts["volume"]).dropna().str.replace(pattern("folded_volume_word"), _numeral, regex=True)
    return written.reindex(facts.index).fillna(shelved).fillna("")


def series_and_number(keys: pd.Series) -> pd.DataFrame:
    """For the titles with one number in them: the `series`, which is all before it, and that `number`.

    >>> series_and_number(pd.Series(["tides 2 the ebb", "潮汐下册", "tides"])).to_numpy().tolist()
    [['tides', 2], ['潮汐', 3]]
    """
    numeral = _PATTERNS["folded_volume"]
    spaced = keys.dropna().str.replace("([上中下])$", r" \1", regex=True)
    spaced = _without(spaced, "folded_ordinal")
    parts = spaced[spaced.str.contains(numeral)].str.extract(rf"^(.*?[^\d\s]) ?第?({numeral})").dropna().astype("str")
    written = parts[1][~parts[1].isin(_ROMAN)].str.rstrip("册卷辑集部")  # Henry V is no volume
    numbers = written.map(_NUMERALS).fillna(pd.to_numeric(written.where(written.str.fullmatch(r"[0-9]{1,3}"))))
    return pd.DataFrame({"series": parts[0], "number": numbers}).dropna().astype({"number": int})
