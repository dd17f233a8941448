"""Frozen settings whose default, legal range and line of help are declared once.

The dashboard builds its controls from these declarations.
"""

from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from engine.errors import InputError
from engine.wording import quoted


@dataclass(frozen=True)
class Spec:
    """A number from `low` to `high` (whole if they are), or one of `choices`."""

    default: Any
    label: str
    help: str
    low: float = 0
    high: float = 0
    choices: tuple[Any, ...] = ()
    optional: bool = False

    def check(self, name: str, value: Any) -> None:
        if value is None and self.optional:
            return
        if self.choices:
            if value not in self.choices:
                raise InputError(f"{name} must be one of {quoted(self.choices)}, not {value!r}.")
            return
        whole = isinstance(self.low, int)
        if not (isinstance(value, Integral if whole else Real) and self.low <= float(value) <= self.high):
            kind = "a whole number" if whole else "a number"
            raise InputError(f"{name} must be {kind} from {self.low:,} to {self.high:,}, not {value!r}.")

    def field(self) -> Any:
        return field(default=self.default, metadata={"spec": self})


def setting(default: Any, label: str, help: str, **legal: Any) -> Any:
    """Declare a field of a `Settings` class."""
    return Spec(default, label, help, **legal).field()


@dataclass(frozen=True)
class Settings:
    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            spec.check(name, getattr(self, name))

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls) if each.metadata}


SEED = Spec(0, "Seed", "The same seed always gives the same result.", low=0, high=2**32 - 1)
