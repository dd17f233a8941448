"""The one error that bad input raises."""

from dataclasses import dataclass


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
