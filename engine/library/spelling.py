"""Catalogue text as it is compared: without the differences that cataloguers make and readers do not see."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.tables.columns import text

HAN = "\u3400-\u9fff"
_SPELLED_OUT = {"ß": "ss", "œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"}


def folded(cells: pd.Series) -> pd.Series:
    """Words without case, accents, width or punctuation, though C, C++ and C# differ. Missing if there are none.

    >>> folded(pd.Series(["L'Œuvre, éditée", "Ｃ++ /"])).tolist()
    ['l oeuvre editee', 'c++']
    """
    decomposed = pc.utf8_normalize(pa.array(text(cells), pa.large_string()), "NFKD")
    words = pd.Series(pd.array(decomposed, dtype="str"), index=cells.index).str.lower()
    words = words.str.replace("[\u0300-\u036f]+", "", regex=True)
    for letter, letters in _SPELLED_OUT.items():
        words = words.str.replace(letter, letters, regex=False)
    words = words.str.replace(r"[^\pL\pM\pN+#]+", " ", regex=True).str.strip()
    return words.mask(words == "")


def pieces(cells: pd.Series, separator: str) -> pd.Series:
    """A row for each piece of a cell, indexed like the cell."""
    cells = cells.dropna()
    split = pc.split_pattern_regex(pa.array(cells, pa.large_string()), separator)
    owners = cells.index[pc.list_parent_indices(split).to_numpy()]
    return pd.Series(pd.array(pc.list_flatten(split), dtype="str"), index=owners)
