"""Which records of a catalogue are one work: its copies, and its editions."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.library.content import authors
from engine.tables.columns import by_value, id_text, text
from engine.tables.words import pattern

_ISBN = r"(?:^|\D)(97[89]\d{10}|\d{9}[\dX])(?:\D|$)"


def works_of(records: pd.DataFrame, titles_are_ids: bool = False) -> np.ndarray:
    """For each record, the place of the first that is the same work.

    Records are one work if they have one `record` number; or one ISBN; or one title and author. A title alone is not
    enough, unless the loans know books by nothing else. Volumes stay apart, though a set has one title or ISBN.
    """
    facts = records.reset_index(drop=True).reindex(
        columns=["record", "isbn", "title", "author", "volume", "call_number"]
    )
    title, volume = _words(facts["title"]), _volume(facts)
    author = first_authors(facts["author"][title.duplicated(keep=False)]).reindex(facts.index)
    keys = [
        id_text(facts["record"]).replace("0", None),
        title + "|" + volume + "|" + (author.fillna("") if titles_are_ids else author),
        _edition(facts["isbn"], title, volume),
    ]
    return _first_linked(keys)


def _words(cells: pd.Series) -> pd.Series:
    """Without case or punctuation, though C, C++ and C# differ."""
    words = text(cells).str.lower().str.replace(r"[^\pL\pM\pN+#]+", " ", regex=True).str.strip()
    return words.mask(words == "")


def first_authors(cells: pd.Series) -> pd.Series:
    """The first author's words in order, so that "Woolf, Virginia" is "Virginia Woolf"."""
    names = authors(text(cells))
    firsts = _words(names[~names.index.duplicated()]).dropna()
    return firsts.map(lambda name: " ".join(sorted(name.split()))).astype("str")


def _volume(facts: pd.DataFrame) -> pd.Series:
    shelved = text(facts["call_number"]).str.extract(pattern("volume_in_call_number"), expand=False)
    return _words(facts["volume"]).fillna(shelved).fillna("")


def _edition(cells: pd.Series, title: pd.Series, volume: pd.Series) -> pd.Series:
    """The same for the copies of an edition. A series may have one ISBN, so titles must agree as well."""
    isbn = _shared_isbns(cells)
    titles = title[isbn.index].fillna("")
    numerals = by_value(titles, lambda values: values.str.findall(pattern("volume_in_title")).map(" ".join))
    keys = isbn + "|" + volume[isbn.index] + "|" + numerals.astype("str")
    by_length = titles.mask(titles == "").iloc[np.argsort(titles.str.len().to_numpy(), kind="stable")]
    shortest = by_length.groupby(keys).transform("first").fillna("")[isbn.index]
    agrees = [short in full or not full for short, full in zip(shortest, titles, strict=True)]
    return keys.where(np.array(agrees, bool), keys + "|" + titles).reindex(cells.index)


def _shared_isbns(cells: pd.Series) -> pd.Series:
    """The nine digits that ISBN-10 and ISBN-13 share. Numbers that differ only in the check digit stay whole."""
    whole = id_text(cells).dropna().str.upper().str.replace("-", "").str.extract(_ISBN, expand=False).dropna()
    digits = whole.str[-10:-1]
    is_shared = digits.duplicated(keep=False) & ~digits.str.fullmatch("0+|9+")
    whole, digits = whole[is_shared], digits[is_shared]
    return digits.where(whole.groupby([digits, whole.str.len()]).transform("nunique") == 1, whole)


def _first_linked(keys: list[pd.Series]) -> np.ndarray:
    """Rows that share any key are linked, and so are the rows that those are linked to."""
    size = len(keys[0])
    places = pd.Series(np.arange(size))
    firsts = pd.concat([places.groupby(key).transform("first").dropna() for key in keys]).astype(int)
    links = coo_array((np.ones(len(firsts)), (firsts.index, firsts)), shape=(size, size))
    return places.groupby(connected_components(links, directed=False)[1]).transform("first").to_numpy()
