"""Frozen settings whose default, legal range and line of help are declared once.

The dashboard builds its controls from these declarations.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, Self

from engine.errors import InputError
from engine.wording import quoted, say


def frozen(value: Any) -> Any:
    """JSON's lists as tuples, so that a spec equals itself after a round trip."""
    if isinstance(value, Mapping):
        return {name: frozen(inner) for name, inner in value.items()}
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


@dataclass(frozen=True)
class Setting:
    """A number from `low` to `high` (whole if they are), or one of `choices`.

    With neither, it is left to the work that uses it to check. One that is `of_files` is chosen for some files, and a
    page forgets it with them.
    """

    default: Any
    label: str
    help: str
    low: float = 0
    high: float = 0
    choices: tuple[Any, ...] = ()
    optional: bool = False
    of_files: bool = False

    def check(self, name: str, value: Any) -> None:
        if (value is None and self.optional) or not (self.choices or self.high):
            return
        if self.choices:
            if value not in self.choices:
                legal = quoted(self.choices)
                raise InputError(
                    say("{name} must be one of {legal}, not {value!r}.", name=name, legal=legal, value=value)
                )
            return
        whole = isinstance(self.low, int)
        if not (isinstance(value, Integral if whole else Real) and self.low <= float(value) <= self.high):
            facts = {"name": name, "low": self.low, "high": self.high, "value": value}
            if whole:
                raise InputError(say("{name} must be a whole number from {low:,} to {high:,}, not {value!r}.", **facts))
            raise InputError(say("{name} must be a number from {low:,} to {high:,}, not {value!r}.", **facts))

    def or_none(self) -> Self:
        """The same setting, left to the method by default."""
        return replace(self, default=None, optional=True)

    def field(self) -> Any:
        if isinstance(self.default, dict):
            return field(default_factory=self.default.copy, metadata={"setting": self})
        return field(default=self.default, metadata={"setting": self})


def setting(default: Any, label: str, help: str, **legal: Any) -> Any:
    """Declare a field of a `Settings` class."""
    return Setting(default, label, help, **legal).field()


@dataclass(frozen=True)
class Settings:
    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, frozen(getattr(self, name)))
            declared.check(name, getattr(self, name))

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {each.name: each.metadata["setting"] for each in fields(cls) if each.metadata}


SEED = Setting(0, say("Seed"), say("The same seed always gives the same result."), low=0, high=2**32 - 1)
