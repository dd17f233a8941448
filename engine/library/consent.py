"""Who has opted out. Where a column could be read in two ways the user is asked, and nobody is let in by a guess."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.library.refusals import BLANK, DATE, OTHER, verdicts, words_in
from engine.tables import Reading
from engine.tables.columns import by_value, id_text
from engine.tables.keys import Key
from engine.tables.systems import code_word
from engine.tables.words import plain
from engine.wording import quoted, say, say_count

OptOutValues: TypeAlias = Mapping[str, Sequence[str]]
"""For a column's header, the cells that mean "leave this reader out". "" stands for a blank."""

_NOBODY = "(nobody)"
_LABELS = {
    BLANK: say("Blank, or not listed"),
    DATE: say("Any date"),
    OTHER: say("Anything else"),
}


class Wishes(NamedTuple):
    """One column: a row for each `reader`, by number, and each `word` that it has for them.

    A list also gives its own `id` of each, and has those who borrowed nothing as reader -1.
    """

    header: str
    said: pd.DataFrame


def own_wishes(cells: pd.Series, readers: pd.Categorical) -> Wishes:
    """From a column of the loans."""
    return Wishes(str(cells.name), pd.DataFrame({"reader": readers.codes, "word": words_in(cells).array}))


def listed_wishes(cells: pd.Series, theirs: pd.Series, ours: pd.Series, readers: pd.Categorical) -> Wishes:
    """From a column of a list, whose key is `theirs`. Every row of a reader counts, however their id is typed."""
    both = pd.concat([id_text(ours), id_text(theirs)], ignore_index=True)
    keys, bare = Key(both).loose_codes, by_value(both, _bare)
    # An id that is nobody's as it stands is compared without its punctuation and padding: "S-42" may be "S0042".
    owners = pd.Series(keys[: len(ours)]).groupby(bare.array[: len(ours)]).first()
    keys = np.where(np.isin(keys, keys[: len(ours)]), keys, bare.map(owners).fillna(pd.Series(keys))).astype(int)
    borrowed = pd.DataFrame({"reader": readers.codes, "key": keys[: len(ours)]}).drop_duplicates()
    listed = pd.DataFrame({"key": keys[len(ours) :], "word": words_in(cells).array, "id": theirs.astype("str").array})
    said = listed[listed["key"] >= 0].merge(borrowed, how="left").fillna({"reader": -1}).astype({"reader": int})
    return Wishes(str(cells.name), said.drop(columns="key"))


def _bare(ids: pd.Series) -> pd.Series:
    return ids.map(plain).astype("str").str.replace(r"(^|\D)0+(\d)", r"\1\2", regex=True)


def opted_out(
    readers: pd.Categorical,
    wishes: Sequence[Wishes],
    given: OptOutValues | None,
    known: Sequence[str],
    reading: Reading,
) -> np.ndarray:
    """Which of `readers.categories` are left out: those `known` to be, and any with a refusal in any row or column."""
    given = given or {}
    for header in sorted(given.keys() - {each.header for each in wishes}):
        message = say("opt_out_values names {column}, which is no opt-out column.", column=quoted([header]))
        raise InputError(message, culprit=("opt_out_values", header))
    is_out, withheld = readers.categories.isin(known), set(known)
    for header, said in _by_header(wishes, len(is_out)):
        question = _question(header, said["word"].value_counts().sort_index())
        refusals = _given(question, given[header]) if header in given else _evident(question, header)
        refused = said.loc[said["word"].isin(refusals), "reader"].unique()
        is_out[refused] = True
        for listed in (each.said for each in wishes if each.header == header and "id" in each.said):
            withheld |= set(listed.loc[listed["word"].isin(refusals), "id"])
        summary = say_count(
            "{count} reader opted out in {column}",
            "{count:,} readers opted out in {column}",
            len(refused),
            column=quoted([header]),
        )
        reading.decide(question, tuple(refusals) or (_NOBODY,), summary)
    if is_out.any():
        spellings = Key(readers.categories.to_series()).loose_codes
        is_out = np.isin(spellings, spellings[is_out])
    reading.withheld = frozenset([*withheld, *readers.categories[is_out]])
    return is_out


def _by_header(wishes: Sequence[Wishes], readers: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """A reader has a blank only if no row says anything of them."""
    for header in dict.fromkeys(each.header for each in wishes):
        said = pd.concat([each.said[["reader", "word"]] for each in wishes if each.header == header]).drop_duplicates()
        said = said[(said["reader"] >= 0) & (said["word"] != BLANK)]
        silent = np.setdiff1d(np.arange(readers), said["reader"])
        yield header, pd.concat([said, pd.DataFrame({"reader": silent, "word": BLANK})])


def _question(header: str, readers: pd.Series) -> Question:
    """`readers` counts those with each word. At first every doubtful word is a refusal, unless that leaves nobody."""
    found = readers.index.tolist()
    doubted = [word for word, refuses in verdicts(header, found).items() if refuses is not False]
    choices = {
        word: say_count("{word} ({count} reader)", "{word} ({count:,} readers)", count, word=_LABELS.get(word, word))
        for word, count in zip(found, readers, strict=True)
    }
    return Question(
        "opt_out_values",
        say("Leave out readers whose {column} is", column=quoted([header])),
        {**choices, _NOBODY: say("None of these: leave nobody out")},
        several=True,
        likeliest=[word for word in doubted if doubted != found or word != readers.idxmax()],
        within=(header,),
        hides_results=True,
    )


def _evident(question: Question, header: str) -> list[str]:
    found = [word for word in question.choices if word != _NOBODY]
    meant = verdicts(header, found)
    if None in meant.values():
        message = say(
            "{column} may say who has opted out, but its cells could be read in two ways. Say who is to be left out.",
            column=quoted([header]),
        )
        raise InputError(message, question)
    return [word for word, refuses in meant.items() if refuses]


def _given(question: Question, answer: str | Sequence[str]) -> list[str]:
    typed = {code_word(word) for word in (answer if isinstance(answer, list | tuple) else [answer])}
    if unknown := typed - set(map(code_word, question.choices)):
        message = say(
            "No reader has {cells} in {column}. Choose among its cells.",
            cells=quoted(sorted(unknown)),
            column=quoted(question.within),
        )
        raise InputError(message, question, question.path)
    return [word for word in question.choices if code_word(word) in typed and word != _NOBODY]
