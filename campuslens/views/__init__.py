"""How each study is shown. A folder here has a light `CARD` in its `__init__`, and a `VIEW` in its `view`."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from campuslens.canvas import View


class Card(NamedTuple):
    """What the navigation and the Home page say of a study. `reads` is the kind of table that it takes.

    `samples` labels the files that its page can open on, and `further_samples` go with them.
    """

    id: str
    place: int
    name: str
    icon: str
    reads: str
    question: str
    answer: str
    needs: str
    samples: Mapping[str, str]
    further_samples: Mapping[str, str] = {}

    def view(self) -> View:
        """Imported only now, for a study's engine takes a second to load."""
        return import_module(f"{__name__}.{self.id}.view").VIEW


def cards() -> dict[str, Card]:
    found = [import_module(f"{__name__}.{each.name}").CARD for each in iter_modules(__path__) if each.ispkg]
    return {card.id: card for card in sorted(found, key=lambda card: card.place)}
