"""What a log's times are: dates, numbers of days, or only an order."""

from dataclasses import dataclass
from datetime import date
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.tables import Reading
from engine.tables.dates import times as read_times
from engine.tables.words import pattern, plain
from engine.wording import quoted, say

Until: TypeAlias = date | np.datetime64 | str | float | None
"""A date, a date as text, or one of the log's own numbers. That whole day is included."""

_UNITS = {"days": say("Numbers of days"), "order": say("Only an order")}
_MOST_DAYS = 3_660
_FEWEST_ROWS_A_DAY = 2
_EPOCH = np.datetime64("1970-01-01")


@dataclass(frozen=True)
class Clock:
    """`unit` is "dates", "days" or "order"."""

    unit: str

    @property
    def has_days(self) -> bool:
        return self.unit != "order"

    def days(self, times: np.ndarray) -> np.ndarray:
        """Each time's day as a whole number, or its place in an order. NaN where it is not known."""
        if self.unit == "dates":
            return (times.astype("datetime64[D]") - _EPOCH) / np.timedelta64(1, "D")
        return np.floor(times.astype(float)) if self.has_days else times.astype(float)

    def shown(self, days: np.ndarray) -> Any:
        """Days as the log writes them."""
        return pd.to_datetime(days, unit="D").date if self.unit == "dates" else days

    def in_words(self, day: float) -> str:
        if self.unit == "dates":
            return str(_EPOCH + int(day))
        return say("day {day:.0f}", day=day) if self.has_days else say("time {time:.15g}", time=day)

    def day_of(self, until: Until) -> float:
        moment = np.asarray(_moment(until, self.unit == "dates"))
        if (moment.dtype.kind == "M") == (self.unit == "dates"):
            return float(self.days(moment))
        if self.unit == "dates":
            message = say("The log has dates, so until must be one, such as 2024-03-25, not {given}.", given=until)
        else:
            message = say("The log's times are plain numbers, so until must be one too, not {given}.", given=until)
        raise InputError(message, culprit=("until",))

    def is_later(self, times: np.ndarray, until: Until) -> np.ndarray:
        return self.days(times) > self.day_of(until)


def _moment(until: Any, as_date: bool) -> Any:
    """Read as a cell of a log is. A date with a time zone means the day that it names."""
    if isinstance(until, date | np.datetime64) and not pd.isna(until):
        return pd.Timestamp(until).tz_localize(None).to_datetime64()
    if isinstance(until, Real | str) and not isinstance(until, bool):
        cell = pd.Series([until], name="until")
        number = pd.to_numeric(cell, errors="coerce").iloc[0]
        if np.isfinite(number) and not as_date:
            return number
        try:
            if pd.notna(moment := read_times(cell).to_numpy()[0]):
                return moment
        except InputError:
            pass
    message = say("until must be a date such as 2024-03-25, or a number, not {given}.", given=quoted([until]))
    raise InputError(message, culprit=("until",))


def clock_of(times: np.ndarray, reading: Reading, time_unit: str | None, may_be_days: bool) -> Clock:
    """Small numbers that many rows share are taken as days, which is recorded as the decision `time_unit`."""
    if time_unit not in (None, *_UNITS):
        raise InputError(say("time_unit must be one of {units}.", units=quoted(_UNITS)), culprit=("time_unit",))
    if times.dtype.kind == "M" or not may_be_days:
        if time_unit is not None:
            message = say("time_unit applies only where the times are plain numbers. Leave it out.")
            raise InputError(message, culprit=("time_unit",))
        return Clock("dates" if times.dtype.kind == "M" else "order")
    unit = time_unit or ("days" if _like_days(pd.Series(times), plain(reading.columns["time"])) else "order")
    summary = say("times are numbers of days") if unit == "days" else say("times give only an order")
    reading.decide(Question("time_unit", say("What the times are"), _UNITS), unit, summary)
    return Clock(unit)


def _like_days(times: pd.Series, header: str) -> bool:
    if pattern("other_unit_header").search(header) or not times.max() - times.min() <= _MOST_DAYS:
        return False
    return bool(pattern("day_header").search(header)) or len(times) >= _FEWEST_ROWS_A_DAY * times.nunique()
