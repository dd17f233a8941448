"""Who has opted out. Where a column could be read in two ways the user is asked, and nobody is let in by a guess."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.tables import Reading, Table
from engine.tables.columns import by_value, id_text
from engine.tables.dates import dates_like
from engine.tables.keys import Key
from engine.tables.systems import code_word
from engine.tables.words import NO_ID, pattern, plain, words
from engine.wording import quoted, say, say_count

OptOutValues: TypeAlias = Mapping[str, Sequence[str]]
"""For a column's header, the cells that mean "leave this reader out". "" stands for a blank."""

_BLANK, _DATE, _OTHER, _NOBODY = "", "(date)", "(other)", "(nobody)"
_LABELS = {
    _BLANK: say("Blank, or not listed"),
    _DATE: say("Any date"),
    _OTHER: say("Anything else"),
}
_MOST_WORDS = 20


class Wishes(NamedTuple):
    """One column: a row for each `reader`, by number, and each `word` that it has for them.

    A list also gives its own `id` of each, and has those who borrowed nothing as reader -1.
    """

    header: str
    said: pd.DataFrame


def opt_out_columns(table: Table) -> list[str]:
    """The columns that may say who is to be left out, by their headers. Empty ones say nothing."""
    headers = [header for header in table.cells if _sense(header) and header != table.origin]
    is_koha = "borrowernumber" in map(plain, table.cells)  # whose "privacy" is 1 for all who never chose
    silent = {_BLANK, "1"} if is_koha else {_BLANK}
    return [
        header
        for header in headers
        if set(_words(table.cells[header])) - (silent if _sense(header) == "unclear" else {_BLANK})
    ]


def honoured(table: Table, columns: Mapping[str, str]) -> list[str]:
    """The column that has the role, and any other such. None if the user has said that there is none."""
    return list(dict.fromkeys([columns["opt_out"], *opt_out_columns(table)])) if "opt_out" in columns else []


def lists_opt_outs(table: Table) -> bool:
    """Whether it is called a list of those who opted out, and has no column that says which of them did."""
    return "refusal" in (_sense(table.sheet or ""), _sense(table.file)) and not any(map(_sense, table.cells))


def _sense(header: str) -> str | None:
    """What a yes means under this header. "No consent" is a refusal, so refusals are looked for first."""
    senses = ("refusal", "consent", "unclear")
    return next((sense for sense in senses if pattern(f"{sense}_header").search(plain(header))), None)


def _words(cells: pd.Series) -> pd.Series:
    """The cells as few enough words to ask about."""
    written = id_text(cells).str.lower()
    written = written.mask(written.isin([word.lower() for word in NO_ID])).fillna(_BLANK)
    if dates_like(cells):
        return written.mask(written.str.contains(r"[1-9]\d*\D+\d"), _DATE)
    if written.nunique() <= _MOST_WORDS:
        return written
    known = {_BLANK, *(word for name in ("ticked", "unticked", "refusing", "agreeing") for word in words(name))}
    return written.where(by_value(written, lambda values: values.map(code_word)).isin(known), _OTHER)


def own_wishes(cells: pd.Series, readers: pd.Categorical) -> Wishes:
    """From a column of the loans."""
    return Wishes(str(cells.name), pd.DataFrame({"reader": readers.codes, "word": _words(cells).array}))


def listed_wishes(cells: pd.Series, theirs: pd.Series, ours: pd.Series, readers: pd.Categorical) -> Wishes:
    """From a column of a list, whose key is `theirs`. Every row of a reader counts, however their id is typed."""
    keys = Key(pd.concat([id_text(ours), id_text(theirs)], ignore_index=True)).loose_codes
    borrowed = pd.DataFrame({"reader": readers.codes, "key": keys[: len(ours)]}).drop_duplicates()
    listed = pd.DataFrame({"key": keys[len(ours) :], "word": _words(cells).array, "id": theirs.astype("str").array})
    said = listed[listed["key"] >= 0].merge(borrowed, how="left").fillna({"reader": -1}).astype({"reader": int})
    return Wishes(str(cells.name), said.drop(columns="key"))


def opted_out(
    readers: pd.Categorical, wishes: Sequence[Wishes], given: OptOutValues | None, reading: Reading
) -> np.ndarray:
    """Which of `readers.categories` are left out. One refusal is enough, in any row of any column."""
    given = given or {}
    for header in sorted(given.keys() - {each.header for each in wishes}):
        message = say("opt_out_values names {column}, which is no opt-out column.", column=quoted([header]))
        raise InputError(message, culprit=("opt_out_values", header))
    is_out, withheld = np.zeros(len(readers.categories), bool), set[str]()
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
        said = said[(said["reader"] >= 0) & (said["word"] != _BLANK)]
        silent = np.setdiff1d(np.arange(readers), said["reader"])
        yield header, pd.concat([said, pd.DataFrame({"reader": silent, "word": _BLANK})])


def _question(header: str, readers: pd.Series) -> Question:
    """`readers` counts those with each word. At first every doubtful word is a refusal, unless that leaves nobody."""
    found = readers.index.tolist()
    doubted = [word for word in found if _refuses(word, _sense(header) or "unclear", found) is not False]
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


def _refuses(word: str, sense: str, found: Sequence[str]) -> bool | None:
    """Whether a cell is a refusal; None if that cannot be told."""
    code = "yes" if word == _DATE or pattern("tick_mark").fullmatch(word) else code_word(word)
    if code in words("refusing"):
        return True
    if code in words("agreeing"):
        return None if sense == "refusal" and code not in words("staying_in") else False
    if word == _BLANK:
        if sense != "consent":
            return False if sense == "refusal" or any(code_word(each) in words("refusing") for each in found) else None
        # Silence is no consent. But where nobody is marked as consenting, only the refusals may have been recorded.
        return any(_refuses(each, sense, found) is False for each in found if each != _BLANK) or None
    is_ticked = code in words("ticked")
    if sense == "unclear" or not (is_ticked or code in words("unticked")) or (sense, code) == ("consent", "x"):
        return None
    return is_ticked == (sense == "refusal")


def _evident(question: Question, header: str) -> list[str]:
    found = [word for word in question.choices if word != _NOBODY]
    verdicts = {word: _refuses(word, _sense(header) or "unclear", found) for word in found}
    if None in verdicts.values():
        message = say(
            "{column} may say who has opted out, but its cells could be read in two ways. Say who is to be left out.",
            column=quoted([header]),
        )
        raise InputError(message, question)
    return [word for word, refuses in verdicts.items() if refuses]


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
