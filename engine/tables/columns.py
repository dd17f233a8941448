"""Typing a column as a whole: ids, numbers or answers. Each also takes a DataFrame's typed column."""

import unicodedata
from collections.abc import Callable
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from engine.errors import InputError
from engine.tables.strings import all_of, among, any_of, as_series, as_written, normalised, trimmed, whole, without
from engine.tables.words import MISSING, NO_ID, names_things, pattern
from engine.wording import quoted, say

_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_COMMA_THOUSANDS = r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"
_COMMA_DECIMAL = r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][-+]?\d+)?"
_SCIENTIFIC = r"-?\d([.,]\d+)?[eE]\+\d+"
_UNIT = pattern("number_unit").pattern
_OUT_OF = r"^(?P<mark>-?[\d.,]+) ?/ ?(?P<most>[1-9]\d{0,2}(?:[.,]\d+)?|1000)$"
_NULL = "NULL"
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


def ids(column: pd.Series, *, null_is_name: bool = False) -> pd.Categorical:
    """Exact text, as categories in sorted order. Ids that a spreadsheet has rounded are refused."""
    codes, values = pd.factorize(column)
    names = as_typed(as_written(values))
    if len(rounded := names.filter(whole(names, _SCIENTIFIC))):
        raise InputError(
            say(
                "A spreadsheet has rounded the ids in {column} (such as {example}), so they can no longer be told "
                "apart. Export the file again with that column as text.",
                column=quoted([column.name]),
                example=str(rounded[0]),
            )
        )
    names = without(names, among(names, NO_ID - {_NULL} if null_is_name else NO_ID))
    categories = pc.unique(names).drop_null().sort()
    return _recoded(codes, pc.index_in(names, categories).fill_null(-1).to_numpy(), pd.Index(as_series(categories)))


def null_is_a_name(cells: pd.DataFrame, header: str) -> bool:
    """Whether NULL is somebody's chosen name: it stands among names, in a table that has no other NULL."""
    has_null = [name for name, column in cells.items() if column.dtype == "str" and (column == _NULL).any()]
    return has_null == [header] and not is_numeric(cells[header], share=0.8)


def as_typed(names: pa.Array) -> pa.Array:
    """Undo what a spreadsheet does to a column of codes: ="007", 12.0, 1,001 and 1.001E+03."""
    if not any_of(pc.match_substring_regex(names, r"""^[=']|\d(\.0+|[, \xa0]\d{3}|[eE]\+\d+)$""")):
        return names
    names = _replace(names, r"""^="(.+)"$|^'(\d+)$""", r"\1\2")
    if not all_of(whole(names, rf"-?(\d+|[1-9]\d?\d?([, \xa0]\d{{3}})+)(\.0+)?|{_SCIENTIFIC}")):
        return names
    spelled = names.to_pylist()
    powers = {name: Decimal(name.replace(",", ".")) for name in names.filter(whole(names, _SCIENTIFIC)).to_pylist()}
    # Nothing was rounded if short numbers are written to their last digit, less only trailing zeros.
    forms = [value.as_tuple() for value in powers.values()]
    in_full = [form.exponent == 0 for form in forms]
    is_trimmed = any(in_full) and len({len(form.digits) for form in forms}) > 1
    intact = max(powers.values(), default=0) < 1e11 and (all(in_full) or is_trimmed)
    restored = {name: f"{value:f}" for name, value in powers.items() if intact}
    names = pa.array([restored.get(name, name) for name in spelled], pa.large_string())
    return pc.if_else(whole(names, _SCIENTIFIC), names, _replace(names, r"\.0+$|[, \xa0]", ""))


def id_text(column: pd.Series) -> pd.Series:
    """Like `text`, for ids that are only shown or compared."""
    return as_series(as_typed(as_written(column)), column)


def numbers(column: pd.Series) -> pd.Series:
    """Floats, with NaN for what is not a number. The column as a whole decides what a comma means."""
    typed_already = is_numeric_dtype(column)
    values = column.to_numpy(dtype=float, na_value=np.nan) if typed_already else _floats(normalised(column))
    return pd.Series(np.where(np.isfinite(values), values, np.nan), index=column.index, name=column.name)


def _floats(cells: pa.Array) -> np.ndarray:
    if not (all_of(pc.ascii_is_decimal(cells)) or all_of(whole(cells, _NUMBER))):
        cells = _replace(pc.replace_substring(cells, "−", "-"), _UNIT, "")
        if _common_maximum(cells):
            cells = _replace(cells, _OUT_OF, r"\1")
        cells = _replace(cells, r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2")
        cells = _replace(cells, r"[ '](\d{3})", r"\1")
        thousands = whole(cells, _COMMA_THOUSANDS)
        if any_of(pc.and_not(whole(cells, _COMMA_DECIMAL), thousands)) or _are_small(cells, thousands):
            cells = pc.replace_substring(_replace(cells, r"\.(\d{3})\b", r"\1"), ",", ".")
        else:
            cells = pc.if_else(thousands, pc.replace_substring(cells, ",", ""), cells)
        cells = without(cells, pc.invert(whole(cells, _NUMBER)))
    return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)


def out_of(column: pd.Series) -> float | None:
    """The maximum of marks that are written as "8 / 10"."""
    return None if is_numeric_dtype(column) else _common_maximum(normalised(column))


def _common_maximum(cells: pa.Array) -> float | None:
    """Marks share one maximum and stay near or below it. Dates such as 3/14 and years such as 2023/24 do not."""
    fractions = pc.extract_regex(cells.filter(pc.match_substring(cells, "/")), _OUT_OF).drop_null()
    if not len(fractions):
        return None
    marks, maxima = (_floats(pc.struct_field(fractions, part)) for part in ("mark", "most"))
    return float(maxima[0]) if np.ptp(maxima) == 0 and (marks <= 1.5 * maxima).all() else None


def _are_small(cells: pa.Array, thousands: pa.Array) -> bool:
    """Among 7 and 12, "7,250" is a decimal. Among 850 and 7.5, it is thousands."""
    others = cells.filter(pc.and_not(whole(cells, r"-?[\d.]+"), thousands))
    return any_of(thousands) and len(others) > 0 and all_of(whole(others, r"-?\d\d?"))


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
    commonest = as_typed(trimmed(values)).take(by_use[firsts[found >= 0]]).to_pylist()
    categories = pd.Index([unicodedata.normalize("NFC", each) for each in commonest], dtype="str")
    return pd.Series(_recoded(codes, groups, categories), index=column.index, name=column.name)


def places_among(column: pd.Series, known: pd.Index) -> np.ndarray:
    """Which of the known answers each cell is, in any case or spacing; -1 for any other."""
    codes, values = pd.factorize(column)
    places = pc.index_in(_answer_keys(values), _answer_keys(known), skip_nulls=True)
    return np.append(places.fill_null(-1).to_numpy(), -1)[codes]


def _answer_keys(values: pd.Index) -> pa.Array:
    keys = _replace(pc.utf8_lower(as_typed(normalised(values))), r"\s+|([a-z])\.$|。$", r"\1")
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
