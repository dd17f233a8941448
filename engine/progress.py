"""How long work reports on itself. A callback stops the work by raising."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

Step = TypeVar("Step")
Progress = Callable[[float, str], None]
"""Called with the share that is done, from 0 to 1, and what is being done."""


def silent(done: float, doing: str) -> None:
    """Report to nobody."""


def portion(progress: Progress, start: float, end: float, name: str | None = None) -> Progress:
    """Map a step's own 0 to 1 onto its part of the whole job, and name it anew if wanted."""
    return lambda done, doing: progress(start + (end - start) * done, name or doing)


def tracked(steps: Collection[Step], progress: Progress, doing: str) -> Iterator[Step]:
    """Yield the steps, reporting before each."""
    for done, step in enumerate(steps):
        progress(done / len(steps), doing)
        yield step
