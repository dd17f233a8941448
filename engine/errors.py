"""The one error that bad input raises."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice


@dataclass(frozen=True)
class Question:
    """What only the user can settle: the option to set, and a label for each value it may take."""

    option: str
    prompt: str
    choices: dict[str, str]
    several: bool = False


class InputError(ValueError):
    """A file or setting cannot be used. The message names the cause and the fix."""

    def __init__(self, message: str, question: Question | None = None) -> None:
        super().__init__(message)
        self.question = question


def quoted(values: Iterable[object], most: int = 8) -> str:
    """List a few values in a message, each cut to a readable length.

    >>> quoted("abc", most=2)
    '“a”, “b”, …'
    """
    texts = [str(value) for value in islice(values, most + 1)]
    shown = [f"“{text if len(text) <= 60 else text[:59] + '…'}”" for text in texts[:most]]
    return ", ".join(shown + ["…"] * (len(texts) > most))
