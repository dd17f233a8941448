"""Controls whose values outlive them: Streamlit forgets a widget once its tab or page is left."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import streamlit as st

from engine import InputError
from engine.settings import Setting, Settings
from engine.wording import quoted


class Choices(dict[str, Any]):
    """What the user has chosen, by name. What they have not touched is absent."""

    def __init__(self, scope: str) -> None:
        super().__init__()
        self._scope = scope

    def widget(
        self,
        draw: Callable[..., Any],
        label: str,
        name: str,
        default: Any,
        resets: Collection[str] = (),
        **options: Any,
    ) -> Any:
        """Draw a widget that shows the choice, or else `default`. Changing it forgets the choices in `resets`."""
        key = f"{self._scope}.{name}"

        def changed() -> None:
            for stale in resets:
                self.pop(stale, None)
            self[name] = st.session_state[key]

        st.session_state[key] = self.get(name, default)
        return draw(label, key=key, on_change=changed, **options)

    def select(self, label: str, name: str, among: Sequence[Any], default: Any = None, **options: Any) -> Any:
        """A drop-down list. Its options are shown as plain text, so they may be users' words."""
        if name in self and self[name] not in among:
            del self[name]
        first = among[0] if default is None and len(among) else default
        return self.widget(st.selectbox, label, name, first, options=among, **options)

    def switch(self, label: str, name: str, among: Mapping[Any, str], **options: Any) -> Any:
        """A row of buttons, for our own words only."""
        return self.widget(
            st.segmented_control,
            label,
            name,
            next(iter(among)),
            options=list(among),
            format_func=among.get,
            required=True,
            **options,
        )

    def setting(self, spec: Setting, name: str, default: Any = None, **options: Any) -> Any:
        """The control for a declared setting, with its label, help and legal range."""
        default = spec.default if default is None else default
        options.setdefault("help", spec.help)
        if spec.choices:
            return self.select(spec.label, name, spec.choices, default, **options)
        if isinstance(spec.low, float):
            options |= {"format": "%g", "step": options.get("step", 0.05)}
            default = default if default is None else float(default)
        options |= {"value": None} if spec.optional else {}
        return self.widget(
            st.number_input,
            spec.label,
            name,
            default,
            min_value=spec.low,
            max_value=spec.high,
            **options,
        )

    def settings(self, declared: type[Settings], names: Iterable[str]) -> dict[str, Any]:
        return {name: self.setting(declared.declared()[name], name) for name in names}

    def numbers(self, label: str, name: str, default: Iterable[float], **options: Any) -> tuple[float, ...]:
        """A typed list of numbers, sorted."""
        written = ", ".join(f"{value:g}" for value in default)
        return parse_numbers(label, self.widget(st.text_input, label, name, written, **options))


def parse_numbers(label: str, written: str) -> tuple[float, ...]:
    try:
        return tuple(sorted({float(word) for word in re.split(r"[\s,;，；、]+", written) if word}))
    except ValueError:
        raise InputError(f"{label}: {quoted([written])} is not a list of numbers such as 0.1, 0.25.") from None


def page_choices(page: str) -> Choices:
    """A page's settings, which stay when its file changes."""
    return st.session_state.setdefault(f"{page} settings", Choices(f"{page}.settings"))
