"""Books that are not one work, but are kin: the volumes of a set, and titles that a reader would not tell apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.library.spelling import folded
from engine.library.titles import is_generic, likeness_keys, series_and_number, title_and_author, title_keys, volumes
from engine.library.works import first_authors
from engine.ranking.histories import Histories
from engine.ranking.top import Lists
from engine.tables.words import vocabulary

_PATTERNS = vocabulary("patterns")
# A title that more books have only fills the column.
_MOST_ALIKE = 50


class Kinship(NamedTuple):
    """Books with one number in `titles` look alike, unless they have two in `authors`. In both, -1 is none.

    `sequels` links each book to its next volume.
    """

    titles: np.ndarray
    authors: np.ndarray
    sequels: csr_array

    def without_look_alikes(self, readers: Histories, lists: Lists) -> Lists:
        """Score 0 for each book that looks like one of its reader's own, or like one earlier in the list."""
        own = np.flatnonzero(self.titles[readers.events] >= 0)
        rows, places = np.nonzero((lists.items >= 0) & (self.titles[lists.items] >= 0))
        listed = self._met(rows, lists.items[rows, places], places)
        earlier = pd.concat([self._met(readers.owners[own], readers.events[own], -1), listed])
        earlier = earlier.drop_duplicates(["reader", "title", "author"])
        pairs = listed.merge(earlier, on=["reader", "title"], suffixes=("", "_before"))
        alike = pairs.query("place_before < place and (author == author_before or author < 0 or author_before < 0)")
        scores = lists.scores.copy()
        scores[alike["reader"], alike["place"]] = 0
        return Lists(lists.items, scores)

    def _met(self, readers: np.ndarray, books: np.ndarray, places: np.ndarray | int) -> pd.DataFrame:
        facts = {"title": self.titles[books], "author": self.authors[books]}
        return pd.DataFrame({"reader": readers, "place": places, **facts})


def kinship_of(books: pd.DataFrame, keeps_records_apart: bool = False) -> Kinship:
    """A library that `keeps_records_apart` has said that like titles are different books."""
    facts = books.reset_index(drop=True).reindex(columns=["title", "author", "volume", "call_number"])
    title, author = title_and_author(facts["title"], facts["author"])
    author, volume = first_authors(author).reindex(facts.index), volumes(facts)
    looks = _looks(title, author) + "|" + volume
    looks = looks.where(looks.map(looks.value_counts()).between(2, _MOST_ALIKE) & (not keeps_records_apart))
    return Kinship(pd.factorize(looks)[0], pd.factorize(author)[0], _sequels(title, author, volume))


def _looks(title: pd.Series, author: pd.Series) -> pd.Series:
    """A title looks like its author's only other that adds a subtitle. A generic one must have the same author."""
    keys = likeness_keys(title)
    subtitled = title[title.str.contains(":", regex=False) & author.notna()]
    mains = likeness_keys(subtitled.str.replace(":.*", "", regex=True))
    works = mains + "|" + author[mains.index]
    has_no_number = ~keys[mains.index].str.contains(_PATTERNS["folded_volume"])
    keys.update(mains[works.isin((keys + "|" + author).dropna()) & ~works.duplicated(keep=False) & has_no_number])
    return keys.mask(is_generic(keys), keys + "|" + author)


def _sequels(title: pd.Series, author: pd.Series, volume: pd.Series) -> csr_array:
    """A number in a title marks a volume if a word says so, or if the books have one author."""
    is_marked = (folded(title).str.count(_PATTERNS["folded_volume_word"]) > 0) | title.str.contains("[册卷]")
    keys = (title_keys(title) + " " + volume).str.strip()
    numbered = series_and_number(keys[is_marked | author.notna() | (volume != "")])
    numbered = numbered.assign(author=author[numbered.index].fillna(""), book=numbered.index)
    identity = ["series", "author", "number"]
    pairs = numbered.assign(number=numbered["number"] + 1).merge(numbered.drop_duplicates(identity), on=identity)
    return csr_array((np.ones(len(pairs), np.float32), (pairs["book_x"], pairs["book_y"])), shape=(len(title),) * 2)
