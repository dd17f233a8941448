"""Times, decided for a column as a whole."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from engine.errors import InputError, Question
from engine.tables.columns import (
    by_value,
    is_numeric,
    numbers,
    present,
    spread_sample,
    text,
    whole_if_possible,
)
from engine.tables.strings import any_of, trimmed, whole
from engine.tables.words import pattern
from engine.wording import quoted, say

DATE_ORDERS = {
    "day-first": say("Day, month, year"),
    "month-first": say("Month, day, year"),
    "year-first": say("Year, month, day"),
}
_AS_YEAR_FIRST = {"day-first": r"\3-\2-\1\4", "month-first": r"\3-\1-\2\4", "year-first": r"\1-\2-\3\4"}
_SHORT_DATE = r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})($|[ T,])"
_MONTH_NAME = pattern("month_name").pattern
_RESPELLINGS = [
    (r"\s*(星期|周)[一二三四五六日天]", ""),
    (r"\s*[年月]\s*(\d)", r"-\1"),
    (r"[日号]\s*", " "),
    (r"\s*[时点分]\s*(\d)", r":\1"),
    (r"[年月分秒]", ""),
    (r"(下午|晚上)\s*([\d:]+)", r"\2 PM"),
    (r"(上午|凌晨)\s*([\d:]+)", r"\2 AM"),
    (r"^(\d{4})[/.](\d{1,2})[/.]", r"\1-\2-"),
    (r"^(\d{4}-\d\d-\d\d)(\d\d:)", r"\1 \2"),
    (r"(\d), (\d+:)", r"\1 \2"),
    # Read literally, "GMT+8" means eight hours behind; people mean ahead.
    (r"\s*(GMT|UTC)([-+])(\d)($|:)", r" \g<2>0\3\4"),
    (r"\s*(GMT|UTC)([-+])", r" \2"),
    (r"\s*(GMT|UTC)$|\s*\(.*\)$", ""),
]
# Numbers in one of these ranges are instants: (lowest, highest, unit, origin).
_INSTANTS = [
    (25_569, 60_000, "D", "1899-12-30"),
    (3e8, 4e9, "s", "unix"),
    (3e11, 4e12, "ms", "unix"),
    (3e14, 4e15, "us", "unix"),
]
_RUN_TOGETHER = [(19e6, 21e6, "%Y%m%d"), (19e12, 21e12, "%Y%m%d%H%M%S")]


def times(column: pd.Series, date_order: str | None = None) -> pd.Series:
    """Timestamps (in UTC if the file gives zones), or plain numbers that only give the order."""
    if date_order not in (None, *DATE_ORDERS):
        message = say(
            "date_order must be one of {orders}, not {given}.", orders=quoted(DATE_ORDERS), given=quoted([date_order])
        )
        raise InputError(message, culprit=("date_order",))
    if is_datetime64_any_dtype(column):
        return column if column.dt.tz is None else column.dt.tz_convert(None)
    if is_numeric(column, share=0.8):
        return _from_numbers(numbers(column))
    stamps = _from_text(column, date_order)
    unread = present(column[stamps.isna()])
    if stamps.isna().all() and unread.empty:
        raise InputError(say("There are no times in {column}. Choose another column.", column=quoted([column.name])))
    if len(unread) > max(1, stamps.count() / 20) or stamps.isna().all():
        raise InputError(
            say(
                "The times in {column} cannot be read (such as {example}). "
                "Write them like 2024-03-25 09:05, or choose another column.",
                column=quoted([column.name]),
                example=quoted(unread[:1]),
            )
        )
    return stamps


def dates_like(column: pd.Series) -> bool:
    """Whether most cells are written as dates, whatever the order of day and month."""
    if is_datetime64_any_dtype(column) or is_numeric_dtype(column):
        return is_datetime64_any_dtype(column)
    sample = spread_sample(column)
    if not any_of(whole(trimmed(sample), r".*\d[^\d]+\d[\s\S]*")):
        return False
    cells = present(sample)
    dated = cells.str.contains(r"^\d{1,4}\s*[-/.年]\s*\d{1,2}\s*[-/.月]\s*\d{1,4}")
    named = cells.str.contains(_MONTH_NAME + r"[a-z]*\W+\d") & (cells.str.len() < 45)
    return len(cells) > 0 and (dated | (named & cells.str.contains(r"\d+\D+\d"))).mean() > 0.7


def _from_numbers(values: pd.Series) -> pd.Series:
    # Databases write 0 for "no time".
    dated = values.where(values != 0)
    low, high = dated.min(), dated.max()
    for lowest, highest, form in _RUN_TOGETHER:
        if lowest <= low and high <= highest:
            stamps = _parsed(text(dated), form)
            if stamps.count() == dated.count():
                return stamps
    for lowest, highest, unit, origin in _INSTANTS:
        if lowest <= low and high <= highest:
            step = pd.Timedelta(1, unit) / pd.Timedelta(1, "us")
            # A spreadsheet's fraction of a day is good to the second only.
            grain = 1e6 if unit == "D" else 1.0
            elapsed = (np.round(dated.to_numpy() * step / grain) * grain).astype("timedelta64[us]")
            start = np.datetime64("1970-01-01" if origin == "unix" else origin, "us")
            return pd.Series(start + elapsed, index=values.index, name=values.name)
    return whole_if_possible(values)


def _parsed(cells: pd.Series, form: str) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):
        stamps = pd.to_datetime(cells, format=form, errors="coerce", utc=True, cache=False)
    return stamps.dt.tz_convert(None).astype("datetime64[us]")


def _from_text(column: pd.Series, date_order: str | None) -> pd.Series:
    cells = text(column)
    standard = cells.str.match(r"\d{4}-\d\d-\d\d($|[ T])")
    stamps = _parsed(cells.where(standard), "ISO8601")
    if (others := cells[stamps.isna() & cells.notna()]).empty:
        return stamps
    return stamps.fillna(by_value(others, lambda values: _respelled(values, date_order)))


def _respelled(cells: pd.Series, date_order: str | None) -> pd.Series:
    for spelling, replacement in _RESPELLINGS:
        cells = cells.str.replace(spelling, replacement, regex=True)
    if (short := cells.str.match(_SHORT_DATE)).any():
        order = date_order or _date_order(cells[short])
        cells = cells.str.replace(_SHORT_DATE, _AS_YEAR_FIRST[order], regex=True)
        cells = cells.mask(short, cells.str.replace(r"^([0-6]\d-)", r"20\1", regex=True))
        cells = cells.mask(short, cells.str.replace(r"^(\d\d-)", r"19\1", regex=True))
    cells = cells.str.strip()
    stamps = _parsed(cells.where(cells.str.match(r"\d{4}")), "ISO8601")
    wordy = cells.str.contains(_MONTH_NAME + r"|^\d{4}-.*[ap]m") & cells.str.contains(r"\d+\D+\d\d")
    return stamps.fillna(_parsed(cells[stamps.isna() & wordy], "mixed"))


def _date_order(cells: pd.Series) -> str:
    """The only order that makes every cell a date; failing that, ask."""
    dates = cells.str.replace(r"[ T,].*", "", regex=True).drop_duplicates()
    first, second, third = (dates.str.extract(_SHORT_DATE)[part].astype(int) for part in range(3))
    possible = {
        "day-first": second.max() <= 12,
        # Nobody writes month.day.year with dots.
        "month-first": first.max() <= 12 and not (dates.str.contains(".", regex=False).all() and second.max() <= 12),
        "year-first": second.max() <= 12 and third.max() <= 31 and first.nunique() < third.nunique(),
    }
    orders = [order for order, fits in possible.items() if fits]
    if len(orders) == 1 or (orders == ["day-first", "month-first"] and first.equals(second)):
        return orders[0]
    column, example = quoted([cells.name]), quoted(dates[:1])
    if not orders:
        raise InputError(
            say("The dates in {column} mix day-first and month-first. Write them like 2024-03-25.", column=column)
        )
    raise InputError(
        say(
            "Day and month cannot be told apart in {column} (such as {example}). Say which comes first.",
            column=column,
            example=example,
        ),
        order_question(orders),
    )


def order_question(orders: Sequence[str] = tuple(DATE_ORDERS)) -> Question:
    choices = {order: DATE_ORDERS[order] for order in orders}
    return Question("date_order", say("How dates are written"), choices, likeliest=orders[0])


def order_used(column: pd.Series, date_order: str | None) -> str | None:
    """The order in which `times` reads dates such as 03/04/2024; None if the column has none."""
    if is_datetime64_any_dtype(column) or is_numeric_dtype(column):
        return None
    cells = text(column)
    short = cells[cells.str.match(_SHORT_DATE)]
    return (date_order or _date_order(short)) if len(short) else None
