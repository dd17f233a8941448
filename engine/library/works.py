"""Which records of a catalogue are one work: its copies, and its editions."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.library.spelling import HAN, folded, pieces
from engine.library.titles import authors, is_generic, name_keys, title_and_author, title_keys, volumes
from engine.tables.columns import by_value, id_text, text
from engine.tables.words import pattern

_FACTS = ["record", "isbn", "title", "author", "subject", "volume", "call_number"]
# A title of so many words is unlikely to be two books' by chance. Two Chinese characters count as a word.
_DISTINCTIVE = 4


def works_of(records: pd.DataFrame, titles_are_ids: bool = False) -> np.ndarray:
    """For each record, the place of the first that is the same work.

    Records are one work if they have one `record` number; or one ISBN; or one title and author; and so are the
    records that those are one work with. Volumes stay apart, though a set has one title or ISBN.
    """
    facts = records.reset_index(drop=True).reindex(columns=_FACTS)
    title, author = title_and_author(facts["title"], facts["author"])
    facts = facts.assign(title=title_keys(title), written=folded(title), author=author, volume=volumes(facts))
    keys = [id_text(facts["record"]).replace("0", None), _by_isbn(facts), _as_written(facts)]
    return _first_linked([*keys, *_by_title(facts, titles_are_ids)], len(facts))


def first_authors(cells: pd.Series) -> pd.Series:
    """The first author of each cell that has one, as `name_keys` writes it."""
    names = authors(cells)
    return name_keys(names[~names.index.duplicated()]).dropna()


def _as_written(facts: pd.DataFrame) -> pd.Series:
    """Keys for one author's titles of the very same words, though one has them in brackets, as if they were a note."""
    twins = facts[facts["written"].duplicated(keep=False)]
    return twins["written"] + "|" + twins["volume"] + "|" + first_authors(twins["author"])


def _by_title(facts: pd.DataFrame, titles_are_ids: bool) -> list[pd.Series]:
    """Keys for the records of one title and author.

    One with no author joins the only author that its title has, unless the title is generic. Where no record has an
    author, it takes a long title or the same first subject.
    """
    titles = (facts["title"] + "|" + facts["volume"]).dropna()
    titles = titles[titles.duplicated(keep=False)]
    facts = facts.loc[titles.index]
    names = name_keys(authors(facts["author"])).dropna()
    signed = titles[names.index] + "|" + _fullest(names, titles[names.index])
    works = pd.Series(_first_linked([signed], titles.index.to_numpy().max(initial=0) + 1))[signed.index]
    rivals = works.groupby(titles[signed.index].array).nunique().reindex(titles, fill_value=0).to_numpy()

    is_own = ~is_generic(facts["title"])
    length = facts["title"].str.count(rf"[^\s{HAN}]+") + facts["title"].str.count(f"[{HAN}]") / 2
    is_open, is_sole, is_long = is_own & (rivals == 0), is_own & (rivals == 1), length >= _DISTINCTIVE
    is_unsigned = ~titles.index.isin(signed.index)
    subject = folded(text(facts["subject"][is_open]).str.replace(r"(?s)(?:[;|]|--).*", "", regex=True))
    return [
        signed,
        titles[((is_open | is_sole) & is_long) | (is_unsigned & titles_are_ids)],
        titles[is_sole] + "|" + facts["written"],  # "Mother" need not be "The mother : a novel"
        titles[is_open] + "|" + subject,
    ]


def _fullest(names: pd.Series, titles: pd.Series) -> pd.Series:
    """Under one title, "Eliot" and "T. Eliot" become "Thomas Eliot", unless another Eliot fits as well."""
    pairs = list(zip(titles.tolist(), names.tolist(), strict=True))
    holders: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    fullest = {}
    for title, name in sorted(set(pairs), key=lambda pair: (-len(pair[1]), pair)):
        known = [holders[title, word] for word in name.split() if len(word) > 1]
        fitting = [other for other in min(known, key=len, default=[]) if _is_short_for(name, other)]
        fullest[title, name] = fitting[0] if len(fitting) == 1 else name
        if not fitting:
            for others in known:
                others.append(name)
    return pd.Series([fullest[pair] for pair in pairs], index=names.index, dtype="str")


def _is_short_for(name: str, other: str) -> bool:
    """Whether each word is one of the other's, or the initial of one. Middle initials may be left over."""
    own, others = name.split(), other.split()
    initials = {word for word in own if len(word) == 1}
    rest = [word for word in others if word not in own or len(word) == 1]
    has_words = set(own) - initials <= set(others)
    return has_words and (not initials or not rest or any(word[0] in initials for word in rest))


def _by_isbn(facts: pd.DataFrame) -> pd.Series:
    """Keys for the records of one ISBN. A series may have one too: then titles must agree as well.

    It is taken for a series' if it has three unlike titles, or two by different authors.
    """
    isbn = _shared_isbns(facts["isbn"])
    records = facts.loc[isbn.index].reset_index(drop=True)
    titles = records["title"].fillna("")
    numerals = by_value(titles, lambda values: values.str.findall(pattern("folded_volume")).map(" ".join))
    keys = isbn.reset_index(drop=True) + "|" + records["volume"] + "|" + numerals.astype("str")
    by_length = records["title"].iloc[np.lexsort([titles.to_numpy(), titles.str.len().to_numpy()])]
    shortest = by_length.groupby(keys).transform("first").fillna("").sort_index()
    differs = np.array([bool(full) and short not in full for short, full in zip(shortest, titles, strict=True)], bool)
    unlike = titles.where(differs).groupby(keys).transform("nunique")
    people = first_authors(records["author"][unlike == 1]).reindex(keys.index).groupby(keys).transform("nunique")
    return keys.mask(differs & ((unlike > 1) | (people > 1)), keys + "|" + titles).set_axis(isbn.index)


def _shared_isbns(cells: pd.Series) -> pd.Series:
    """A row for each ISBN that several records have, as the nine digits that its long and short forms share.

    Numbers that differ only in the check digit stay whole.
    """
    written = text(id_text(cells)).str.upper().str.replace("[-‐‑–]", "", regex=True)
    written = written.str.replace(r"\b(97[89] )?(\d{1,5}) (\d{2,7}) (\d{1,6}) ([\dX])\b", r"\1\2\3\4\5", regex=True)
    whole = pieces(written.str.replace(r"\b(97[89]) ", r"\1", regex=True), r"[^\dX]+")
    whole = whole[whole.str.fullmatch(r"97[89]\d{10}|\d{9}[\dX]")]
    digits = whole.str[-10:-1]
    is_shared = digits.duplicated(keep=False) & ~digits.str.fullmatch("0+|9+")
    whole, digits = whole[is_shared], digits[is_shared]
    return digits.where(whole.groupby((digits + whole.str.len().astype("str")).array).transform("nunique") == 1, whole)


def _first_linked(keys: list[pd.Series], size: int) -> np.ndarray:
    """Rows that share any key are linked, and so are the rows that those are linked to. A row may have several."""
    known = [key.dropna() for key in keys]
    rows = np.concatenate([key.index.to_numpy(int) for key in known])
    firsts = np.concatenate(
        [key.index.to_series().groupby(key.array).transform("first").to_numpy(int) for key in known]
    )
    links = coo_array((np.ones(len(rows)), (rows, firsts)), shape=(size, size))
    return (
        pd.Series(np.arange(size)).groupby(connected_components(links, directed=False)[1]).transform("first").to_numpy()
    )
