"""How each study is shown. A folder here has a light `CARD` in its `__init__`, and a `VIEW` in its `view`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from campuslens.canvas import View


class Sample(NamedTuple):
    """Simulated files, by name with their labels. The first is the main one, and the rest go with it.

    `others` holds the same for each other `Inputs` of the spec that the sample fills.
    """

    files: Mapping[str, str]
    others: Mapping[str, Mapping[str, str]] = {}

    @property
    def name(self) -> str:
        return next(iter(self.files))

    @property
    def by_intake(self) -> dict[str, list[str]]:
        return {field: list(files) for field, files in {"inputs": self.files, **self.others}.items()}


class Card(NamedTuple):
    """What the navigation and the Home page say of a study. `reads` is the kind of table that it takes.

    Its page opens on the first of the `samples`.
    """

    id: str
    place: int
    name: str
    icon: str
    reads: str
    question: str
    answer: str
    needs: str
    samples: Sequence[Sample]

    def view(self) -> View:
        """Imported only now, for a study's engine takes a second to load."""
        return import_module(f"{__name__}.{self.id}.view").VIEW


def cards() -> dict[str, Card]:
    found = [import_module(f"{__name__}.{each.name}").CARD for each in iter_modules(__path__) if each.ispkg]
    return {card.id: card for card in sorted(found, key=lambda card: card.place)}
