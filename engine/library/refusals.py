"""Which columns are about opting out, and which of their cells are refusals."""

from collections.abc import Mapping, Sequence

import pandas as pd

from engine.tables import Table
from engine.tables.columns import by_value, id_text
from engine.tables.dates import dates_like
from engine.tables.systems import code_word
from engine.tables.words import MISSING, NO_ID, pattern, plain, words

BLANK, DATE, OTHER = "", "(date)", "(other)"
_MOST_WORDS = 20


def opt_out_columns(table: Table) -> list[str]:
    """The columns that may say who is to be left out. An empty one does only under "consent"."""
    is_koha = "borrowernumber" in map(plain, table.cells)
    return [header for header, cells in table.cells.items() if header != table.origin and _holds_wishes(cells, is_koha)]


def honoured(table: Table, columns: Mapping[str, str]) -> list[str]:
    """The column that has the role, and any other such. None if the user has said that there is none."""
    return list(dict.fromkeys([columns["opt_out"], *opt_out_columns(table)])) if "opt_out" in columns else []


def lists_opt_outs(table: Table) -> bool:
    """Whether it is called a list of those who opted out, and has no column that says which of them did."""
    is_called_so = "refusal" in (_stated_sense(table.sheet or ""), _stated_sense(table.file))
    return is_called_so and not any(map(_stated_sense, table.cells)) and not opt_out_columns(table)


def _says(name: str, text: str) -> bool:
    return bool(pattern(name).search(plain(text)))


def _holds_wishes(cells: pd.Series, is_koha: bool) -> bool:
    header = str(cells.name)
    if sense := _stated_sense(header):
        # Koha exports these columns whether or not a library uses them, with a "privacy" of 1 for all who never chose.
        unused = {BLANK, "1"} if is_koha and sense == "unclear" else {BLANK}
        return bool(set(words_in(cells)) - unused) or (_sense(header) == "consent" and not is_koha)
    if _says("mailing_word", header) and not _says("delivery_word", header):
        said = words_in(cells)
        said = said[said != BLANK]
        if said.isin([word for word in said.unique() if _is_an_answer(word)]).mean() > 0.5:
            return True
    return _says("remark_header", header) and any(_says("refusing_remark", cell) for cell in cells.dropna().unique())


def _stated_sense(header: str) -> str | None:
    """Refusals are looked for first, as "No consent" is one."""
    return next((sense for sense in ("refusal", "consent", "unclear") if _says(f"{sense}_header", header)), None)


def _sense(header: str) -> str:
    """What a yes means under this header.

    >>> [_sense(header) for header in ("No newsletter", "Wants emails", "Email marketing", "不希望接收推荐", "Notes")]
    ['refusal', 'consent', 'unclear', 'refusal', 'remark']
    """
    stated = _stated_sense(header)
    if not _says("mailing_word", header):
        return stated or ("remark" if _says("remark_header", header) else "unclear")
    if _says("denying_word", header):
        return "refusal"
    return stated or ("consent" if _says("willing_word", header) else "unclear")


def _is_an_answer(word: str) -> bool:
    is_listed = any(code_word(word) in words(name) for name in ("ticked", "unticked", "refusing", "agreeing"))
    return is_listed or any(pattern(mark).fullmatch(word) for mark in ("tick_mark", "cross_mark"))


def words_in(cells: pd.Series) -> pd.Series:
    """The cells as few enough words to ask about."""
    written = id_text(cells).str.lower()
    written = written.mask(written.isin([*MISSING - {"?"}, *map(str.lower, NO_ID)])).fillna(BLANK)
    if dates_like(cells):
        return written.mask(written.str.contains(r"[1-9]\d*\D+\d"), DATE)
    if written.nunique() <= _MOST_WORDS:
        return written

    def is_telling(word: str) -> bool:
        return word == BLANK or _is_an_answer(word) or _says("refusing_remark", word)

    return written.where(by_value(written, lambda values: values.map(is_telling)).isin([True]), OTHER)


def verdicts(header: str, found: Sequence[str]) -> dict[str, bool | None]:
    """Whether each of the words that are found under a header is a refusal; None if that cannot be told."""
    sense = _sense(header)
    if sense != "remark":
        return {word: _refuses(word, sense, found) for word in found}
    refuses = {word: _says("refusing_remark", word) for word in found}
    # Remarks without a refusal are here only because the user chose them. A phrase may also deny one: "not opted out".
    is_plain = {word: plain(word) in words("refusing") for word in found}
    return {word: (is_plain[word] or None) if refuses[word] or not any(refuses.values()) else False for word in found}


def _refuses(word: str, sense: str, found: Sequence[str]) -> bool | None:
    code = "yes" if word == DATE or pattern("tick_mark").fullmatch(word) else code_word(word)
    if code in words("refusing"):
        return True
    if code in words("agreeing"):
        return None if sense == "refusal" and code not in words("staying_in") else False
    if word == BLANK:
        if sense != "consent":
            return False if sense == "refusal" or any(code_word(each) in words("refusing") for each in found) else None
        # Silence is no consent. But where nobody is marked as consenting, only the refusals may have been recorded.
        return any(_refuses(each, sense, found) is False for each in found if each != BLANK) or None
    if pattern("cross_mark").fullmatch(word):
        # A cross is a tick, unless there are ticks too.
        has_ticks = any(pattern("tick_mark").fullmatch(each) for each in found)
        return sense == "consent" if has_ticks and sense != "unclear" else sense == "refusal" or None
    is_ticked = code in words("ticked")
    if sense == "unclear" or not (is_ticked or code in words("unticked")):
        return None
    return is_ticked == (sense == "refusal")
