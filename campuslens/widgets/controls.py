"""Controls that show a value kept elsewhere, and report a change: Streamlit forgets a widget once its tab is left."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from math import isfinite
from typing import Any

import streamlit as st

from campuslens.widgets.text import markdown
from engine.settings import Setting
from engine.wording import quoted, say

Change = Callable[[Any], None]


def draw(kind: str, label: str, key: str, value: Any, change: Change, **options: Any) -> None:
    if "help" in options:
        options["help"] = markdown(options["help"])
    _KINDS[kind](markdown(label), key, value, change, **options)


def _widget(widget: Callable[..., Any], label: str, key: str, shown: Any, change: Change, **options: Any) -> None:
    st.session_state[key] = shown
    widget(label, key=key, on_change=lambda: change(st.session_state[key]), **options)


def listed(among: Iterable[Any]) -> dict[str, Any]:
    """A list's options. Drop-down lists show them as plain text, so they may be users' words."""
    return {"options": list(among), "format_func": among.get if isinstance(among, Mapping) else str}


def _select(label: str, key: str, value: Any, change: Change, among: Iterable[Any], **options: Any) -> None:
    options |= {"index": None} if "placeholder" in options else {}
    _widget(st.selectbox, label, key, value, change, **listed(among), **options)


def _switch(label: str, key: str, value: Any, change: Change, among: Iterable[Any], **options: Any) -> None:
    _widget(st.segmented_control, label, key, value, change, required=True, **listed(among), **options)


def _slider(label: str, key: str, value: Any, change: Change, among: Iterable[Any], **options: Any) -> None:
    _widget(st.select_slider, label, key, value, change, **listed(among), **options)


def _several(label: str, key: str, value: Any, change: Change, among: Iterable[Any], **options: Any) -> None:
    _widget(st.multiselect, label, key, list(value), lambda chosen: change(tuple(chosen)), **listed(among), **options)


def _toggle(label: str, key: str, value: Any, change: Change, **options: Any) -> None:
    _widget(st.toggle, label, key, value, change, **options)


def _tick(label: str, key: str, value: Any, change: Change, **options: Any) -> None:
    _widget(st.checkbox, label, key, value, change, **options)


def _typed(label: str, key: str, value: Any, change: Change, **options: Any) -> None:
    _widget(st.text_input, label, key, value, change, **options)


def _date(label: str, key: str, value: Any, change: Change, first: date, last: date, **options: Any) -> None:
    shown = date.fromisoformat(value[:10]) if value else None
    days = [date(day.year, day.month, day.day) for day in (first, last, shown or first)]
    options |= {"value": None, "min_value": min(days), "max_value": max(days), "format": "YYYY-MM-DD"}
    _widget(st.date_input, label, key, shown, lambda day: change(day and day.isoformat()), **options)


def _number(label: str, key: str, value: Any, change: Change, legal: Setting | None = None, **options: Any) -> None:
    if legal is None or isinstance(legal.low, float):
        options = {"format": "%g", "step": 0.05 if legal else 1.0} | options
        value = value if value is None else float(value)
    options |= {"min_value": legal.low, "max_value": legal.high} if legal else {}
    options |= {"value": None} if legal is None or legal.optional else {}
    _widget(st.number_input, label, key, value, change, **options)


def _numbers(label: str, key: str, value: Any, change: Change, **options: Any) -> None:
    """What is not a list of numbers stays in the box, with a warning, and changes nothing."""
    mistyped = f"{key} mistyped"

    def typed(written: str) -> None:
        try:
            change(parse_numbers(written))
            st.session_state.pop(mistyped, None)
        except ValueError:
            st.session_state[mistyped] = value, written

    in_force, written = st.session_state.get(mistyped, (None, ""))
    with st.container(width=options.pop("width", "stretch")):
        shown = written if in_force == value else ", ".join(f"{number:g}" for number in value)
        _widget(st.text_input, label, key, shown, typed, **options)
        if in_force == value:
            warning = say(
                "{text} is not a list of numbers such as 0.1, 0.25. Until it is, the earlier values stay.",
                text=quoted([written]),
            )
            st.warning(markdown(warning))


def parse_numbers(written: str) -> tuple[float, ...]:
    """
    >>> parse_numbers("4，0.5; 4")
    (0.5, 4)
    """
    numbers = {float(word) for word in re.split(r"[\s,;，；、]+", written) if word}
    if not all(map(isfinite, numbers)):
        raise ValueError(written)
    return tuple(int(number) if number.is_integer() else number for number in sorted(numbers))


_KINDS: dict[str, Callable[..., None]] = {
    "select": _select,
    "switch": _switch,
    "slider": _slider,
    "several": _several,
    "toggle": _toggle,
    "tick": _tick,
    "typed": _typed,
    "date": _date,
    "number": _number,
    "numbers": _numbers,
}
