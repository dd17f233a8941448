"""Typing a column as a whole: ids, numbers or answers. Each also takes a DataFrame's typed column."""

import unicodedata
from collections.abc import Callable

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_float_dtype, is_numeric_dtype

from engine.errors import InputError, quoted
from engine.tables.words import MISSING, NO_ID, names_things
from engine.tables.workbook import cell_text

_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_COMMA_THOUSANDS = r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"
_COMMA_DECIMAL = r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][-+]?\d+)?"
_SAMPLE = 200


def text(column: pd.Series) -> pd.Series:
    """Cells as trimmed text in one spelling of each character, with blanks missing."""
    if is_float_dtype(column) or column.dtype == object:
        column = column.map(cell_text, na_action="ignore")
    cells = column.astype("str")
    if not cells.str.isascii().all():
        cells = cells.str.normalize("NFKC").str.replace("[\u200b\ufeff]", "", regex=True)
    cells = cells.str.strip()
    return cells.mask(cells == "")


def by_value(column: pd.Series, convert: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """Convert each distinct value once."""
    codes, values = pd.factorize(column)
    converted = convert(pd.Series(values, name=column.name))
    return pd.Series(converted.array.take(codes, allow_fill=True), index=column.index, name=column.name)


def ids(column: pd.Series) -> pd.Categorical:
    """Exact text, as categories in sorted order. Ids that a spreadsheet has rounded are refused."""
    codes, values = pd.factorize(column)
    names = text(pd.Series(values))
    if names.str.contains(r'^["=\']|\.0+$|[eE]\+\d+$').any():
        names = _without_spreadsheet_marks(names, str(column.name))
    merged, categories = pd.factorize(names.mask(names.isin(NO_ID)), sort=True)
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], categories, validate=False)


def _without_spreadsheet_marks(names: pd.Series, header: str) -> pd.Series:
    if len(rounded := names[names.str.fullmatch(r"\d([.,]\d+)?[eE]\+\d+")]):
        raise InputError(
            f"A spreadsheet has rounded the ids in {quoted([header])} (such as {rounded.iloc[0]}), so they "
            "can no longer be told apart. Export the file again with that column as text."
        )
    names = names.str.replace(r"""^="(.*)"$|^'(\d+)$""", r"\1\2", regex=True)
    if names.dropna().str.fullmatch(r"-?\d+(\.0+)?").all():
        return names.str.replace(r"\.0+$", "", regex=True)
    return names


def numbers(column: pd.Series) -> pd.Series:
    """Floats, with NaN for what is not a number. The column as a whole decides what a comma means."""
    if is_numeric_dtype(column):
        values = column.astype("float64")
    elif column.dtype == "str" and column.str.fullmatch(_NUMBER).all():
        values = column.astype("float64[pyarrow]").astype("float64")
    else:
        values = by_value(column, _parse_numbers)
    return values.where(np.isfinite(values))


def _parse_numbers(values: pd.Series) -> pd.Series:
    cells = text(values).str.replace("−", "-").str.replace(r"\s*[%分]$", "", regex=True)
    cells = cells.str.replace(r"(\d)[ '](\d{3})", r"\1\2", regex=True)
    if (cells.str.fullmatch(_COMMA_DECIMAL) & ~cells.str.fullmatch(_COMMA_THOUSANDS)).any():
        cells = cells.str.replace(r"\.(\d{3})\b", r"\1", regex=True).str.replace(",", ".")
    else:
        cells = cells.mask(cells.str.fullmatch(_COMMA_THOUSANDS), cells.str.replace(",", ""))
    return cells.where(cells.str.fullmatch(_NUMBER)).astype("float64")


def answers(column: pd.Series) -> pd.Series:
    """Categories in order of appearance. Spellings that differ in case or spaces take the commonest one."""
    if is_float_dtype(column) or column.dtype == object:
        column = column.map(cell_text, na_action="ignore")
    codes, values = pd.factorize(column)
    spellings = pd.Series(values).astype("str").str.strip()
    keys = _answer_keys(spellings)
    groups, _ = pd.factorize(keys.mask(keys.isin(MISSING)))
    uses = pd.Series(np.bincount(codes[codes >= 0], minlength=len(values)))
    commonest = spellings[uses[groups >= 0].groupby(groups[groups >= 0]).idxmax()]
    categories = pd.Index([unicodedata.normalize("NFC", each) for each in commonest], dtype="str")
    merged = pd.Categorical.from_codes(np.append(groups, -1)[codes], categories)
    return pd.Series(merged, index=column.index, name=column.name)


def as_answers_of(column: pd.Series, known: pd.Index) -> pd.Series:
    """Cells respelled as the known answers; any other answer is missing."""
    spelling = dict(zip(_answer_keys(known.to_series()), known, strict=True))
    return by_value(column, lambda values: _answer_keys(values).map(spelling).astype(pd.CategoricalDtype(known)))


def _answer_keys(cells: pd.Series) -> pd.Series:
    return text(cells).str.lower().str.replace(r"\s+|(\pL)[.。]$", r"\1", regex=True)


def present(column: pd.Series) -> pd.Series:
    """The cells that hold something other than a stand-in for "no value"."""
    cells = text(column).dropna()
    return cells[~cells.str.lower().isin(MISSING)]


def spread_sample(column: pd.Series) -> pd.Series:
    """A few hundred filled cells from all over a column: enough to tell its kind."""
    filled = column.dropna()
    return filled.iloc[:: max(1, len(filled) // _SAMPLE)]


def is_numeric(column: pd.Series, share: float = 1.0) -> bool:
    """Whether at least this share of the cells that hold something are numbers."""
    if is_numeric_dtype(column) or isinstance(column.dtype, pd.CategoricalDtype):
        return is_numeric_dtype(column) and not is_bool_dtype(column)
    cells = present(column if share == 1 else spread_sample(column))
    return len(cells) > 0 and numbers(cells).notna().mean() >= share


def is_coded(column: pd.Series) -> bool:
    """Whether digits are ids: a leading zero, or more digits than a float holds, would be lost."""
    return not is_numeric_dtype(column) and bool(text(column).str.fullmatch(r"0\d+|\d{16,}|\d\d+[eE]\d+").any())


def typed(column: pd.Series) -> pd.Series:
    """Numbers if the whole column is numbers and they are not ids; otherwise the cells as they are."""
    if column.dtype != "str" or names_things(str(column.name)):
        return column
    if not is_numeric(spread_sample(column)) or is_coded(column) or not is_numeric(column):
        return column
    values = numbers(column)
    return values.astype("int64") if ((values % 1 == 0) & (values.abs() < 2**53)).all() else values
