"""Typing a column as a whole: ids, numbers or answers. Each also takes a DataFrame's typed column."""

import unicodedata
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from engine.errors import InputError
from engine.tables.strings import all_of, among, any_of, as_series, normalised, trimmed, whole, without
from engine.tables.words import MISSING, NO_ID, names_things
from engine.wording import quoted

_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_COMMA_THOUSANDS = r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"
_COMMA_DECIMAL = r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][-+]?\d+)?"
_SAMPLE = 200
_replace = pc.replace_substring_regex


def text(column: pd.Series) -> pd.Series:
    """Cells as trimmed text in one spelling of each character, with blanks missing."""
    return as_series(normalised(column), column)


def by_value(column: pd.Series, convert: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """Convert each distinct value once."""
    codes, values = pd.factorize(column)
    converted = convert(pd.Series(values, name=column.name))
    return pd.Series(converted.array.take(codes, allow_fill=True), index=column.index, name=column.name)


def _recoded(codes: np.ndarray, new_codes: np.ndarray, categories: pd.Index) -> pd.Categorical:
    return pd.Categorical.from_codes(np.append(new_codes, -1).astype(np.int32)[codes], categories, validate=False)


def ids(column: pd.Series) -> pd.Categorical:
    """Exact text, as categories in sorted order. Ids that a spreadsheet has rounded are refused."""
    codes, values = pd.factorize(column)
    names = normalised(values)
    if any_of(pc.match_substring_regex(names, r"""^[=']|\.0+$|[eE]\+\d+$""")):
        names = _without_spreadsheet_marks(names, str(column.name))
    names = without(names, among(names, NO_ID))
    categories = pc.unique(names).drop_null().sort()
    return _recoded(codes, pc.index_in(names, categories).fill_null(-1).to_numpy(), pd.Index(as_series(categories)))


def _without_spreadsheet_marks(names: pa.Array, header: str) -> pa.Array:
    if len(rounded := names.filter(whole(names, r"\d([.,]\d+)?[eE]\+\d+"))):
        raise InputError(
            f"A spreadsheet has rounded the ids in {quoted([header])} (such as {rounded[0]}), so they "
            "can no longer be told apart. Export the file again with that column as text."
        )
    names = _replace(names, r"""^="(.+)"$|^'(\d+)$""", r"\1\2")
    return _replace(names, r"\.0+$", "") if all_of(whole(names, r"-?\d+(\.0+)?")) else names


def numbers(column: pd.Series) -> pd.Series:
    """Floats, with NaN for what is not a number. The column as a whole decides what a comma means."""
    typed_already = is_numeric_dtype(column)
    values = column.to_numpy(dtype=float, na_value=np.nan) if typed_already else _floats(normalised(column))
    return pd.Series(np.where(np.isfinite(values), values, np.nan), index=column.index, name=column.name)


def _floats(cells: pa.Array) -> np.ndarray:
    if not (all_of(pc.ascii_is_decimal(cells)) or all_of(whole(cells, _NUMBER))):
        cells = _replace(pc.replace_substring(cells, "−", "-"), r"\s*[%分]$", "")
        cells = _replace(cells, r"[ '](\d{3})", r"\1")
        thousands = whole(cells, _COMMA_THOUSANDS)
        if any_of(pc.and_not(whole(cells, _COMMA_DECIMAL), thousands)):
            cells = pc.replace_substring(_replace(cells, r"\.(\d{3})\b", r"\1"), ",", ".")
        else:
            cells = pc.if_else(thousands, pc.replace_substring(cells, ",", ""), cells)
        cells = without(cells, pc.invert(whole(cells, _NUMBER)))
    return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)


def whole_if_possible(values: pd.Series) -> pd.Series:
    floats = values.to_numpy()
    return values.astype("int64") if ((np.floor(floats) == floats) & (np.abs(floats) < 2**53)).all() else values


def answers(column: pd.Series) -> pd.Series:
    """Categories in order of appearance. Spellings that differ in case or spaces take the commonest one."""
    codes, values = pd.factorize(column)
    keys = _answer_keys(values)
    groups = pc.index_in(keys, pc.unique(keys).drop_null()).fill_null(-1).to_numpy()
    by_use = np.argsort(-np.bincount(codes + 1, minlength=len(values) + 1)[1:], kind="stable")
    found, firsts = np.unique(groups[by_use], return_index=True)
    commonest = trimmed(values).take(by_use[firsts[found >= 0]]).to_pylist()
    categories = pd.Index([unicodedata.normalize("NFC", each) for each in commonest], dtype="str")
    return pd.Series(_recoded(codes, groups, categories), index=column.index, name=column.name)


def places_among(column: pd.Series, known: pd.Index) -> np.ndarray:
    """Which of the known answers each cell is, in any case or spacing; -1 for any other."""
    codes, values = pd.factorize(column)
    places = pc.index_in(_answer_keys(values), _answer_keys(known), skip_nulls=True)
    return np.append(places.fill_null(-1).to_numpy(), -1)[codes]


def _answer_keys(values: pd.Index) -> pa.Array:
    keys = _replace(pc.utf8_lower(normalised(values)), r"\s+|([a-z])\.$|。$", r"\1")
    return without(keys, among(keys, MISSING))


def present(column: pd.Series) -> pd.Series:
    """The cells that hold something other than a stand-in for "no value"."""
    return as_series(_present(column))


def _present(column: pd.Series) -> pa.Array:
    cells = normalised(column).drop_null()
    return cells.filter(pc.invert(among(pc.utf8_lower(cells), MISSING)))


def spread_sample(column: pd.Series) -> pd.Series:
    """A few hundred filled cells from all over a column: enough to tell its kind."""
    filled = np.flatnonzero(column.notna()) if column.hasnans else np.arange(len(column))
    return column.take(filled[:: max(1, len(filled) // _SAMPLE)])


def is_numeric(column: pd.Series, share: float = 1.0) -> bool:
    """Whether at least this share of the cells that hold something are numbers."""
    if is_numeric_dtype(column) or isinstance(column.dtype, pd.CategoricalDtype):
        return is_numeric_dtype(column) and not is_bool_dtype(column)
    cells = _present(column if share == 1 else spread_sample(column))
    return len(cells) > 0 and bool(np.mean(~np.isnan(_floats(cells))) >= share)


def is_coded(column: pd.Series) -> bool:
    """Whether digits are ids: a leading zero, or more digits than a float holds, would be lost."""
    return not is_numeric_dtype(column) and any_of(whole(normalised(column), r"0\d+|\d{16,}|\d\d+[eE]\d+"))


def typed(column: pd.Series) -> pd.Series:
    """Numbers if the whole column is numbers and they are not ids; otherwise the cells as they are."""
    if column.dtype != "str" or names_things(str(column.name)) or not is_numeric(column, share=0.99):
        return column
    values = numbers(column)
    if is_coded(column) or len(_present(column[values.isna()])):
        return column
    return whole_if_possible(values)
