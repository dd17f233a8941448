"""The account of how files were read: what was decided, and what was set aside."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from engine.errors import Question
from engine.wording import say

if TYPE_CHECKING:
    from engine.tables.table import Table


@dataclass(frozen=True)
class Reason:
    """Why rows, columns or people are treated apart. Code goes by the id, and users read the text."""

    id: str
    text: str = field(compare=False)


class Decision(NamedTuple):
    """Something about the files that changes the answer: what was taken, and the question that changes it.

    `summary` is its part of the line above the answer, such as "pass at 60". One without is shown with the details.
    """

    question: Question
    value: Any
    summary: str | None = None


@dataclass
class Reading:
    """What a loader understood. `headline` says what the records are, such as "160 students in 4 classes".

    Ids and names are listed only in `people`, so that all the rest can be shared. `withheld` are the ids of those who
    opted out: no row that has one is shown.
    """

    rows: int
    columns: dict[str, str]
    system: str | None = None
    headline: str = ""
    decisions: list[Decision] = field(default_factory=list)
    unused: Counter[Reason] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    people: dict[Reason, tuple[str, ...]] = field(default_factory=dict)
    withheld: frozenset[str] = field(default=frozenset(), repr=False)

    @property
    def set_aside(self) -> dict[str, int]:
        """How many rows are unused, by the reason in words."""
        return {reason.text: rows for reason, rows in self.unused.items()}

    def decide(self, question: Question, value: Any, summary: str | None = None) -> None:
        """Record a decision, in place of any earlier one on the same option and file."""
        subject = question.path, question.file
        others = [each for each in self.decisions if (each.question.path, each.question.file) != subject]
        self.decisions = [*others, Decision(question, value, summary)]

    def include(self, table: "Table") -> None:
        """Take over what was decided and noted when a table was opened."""
        for decision in table.decisions:
            self.decide(*decision)
        self.notes += [note for note in table.notes if note not in self.notes]
        if table.people:
            self.people[Reason("own-part", say("files or sheets that are called after one person"))] = table.people

    def count(self, reason: Reason, rows: int | np.integer) -> None:
        if rows:
            self.unused[reason] += int(rows)

    def exclude(self, kept: np.ndarray, unwanted: Any, reason: Reason) -> np.ndarray:
        """The mask `kept` without the unwanted rows, which are counted."""
        unwanted = np.asarray(unwanted, dtype=bool)
        self.count(reason, np.count_nonzero(kept & unwanted))
        return kept & ~unwanted
