"""The one error that bad input raises, and the question that it may carry."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from engine.wording import say, together

LAYOUT_OPTIONS = ("sheet", "encoding", "header_row")
"""These go to `open_table`, for one file. Any other question is answered to the loader."""


@dataclass(frozen=True)
class Question:
    """Something about a file that the user can settle, by giving a loader's `option` one of the `choices`.

    `choices` maps each value to its label. With `several` the answer is a list of them, and with `any_number` they
    are only the usual values. Where the option is a mapping, `within` leads to the entry that takes the answer.
    `file` names the file that it is about, unless that is the main table. One that `is_private` may name people,
    by its file or its choices, and stays out of a shared report. While one that `hides_results` is open, the earlier
    results could show somebody who should be left out.
    """

    option: str
    prompt: str
    choices: Mapping[Any, str] = field(default_factory=dict)
    several: bool = False
    likeliest: Any = None
    any_number: bool = False
    within: tuple[str, ...] = ()
    file: str | None = None
    is_private: bool = False
    hides_results: bool = False

    @property
    def path(self) -> tuple[str, ...]:
        return self.option, *self.within


class InputError(ValueError):
    """A file or setting cannot be used. The message names the cause and the fix.

    `culprit` is the path of the option that does not apply to these files, if that is the cause.
    """

    def __init__(self, message: str, question: Question | None = None, culprit: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.message, self.question, self.culprit = message, question, culprit

    def __str__(self) -> str:
        """A page shows `message` above the question's control. A program is told the option too."""
        if self.question is None:
            return self.message
        option = self.question.option
        if option in LAYOUT_OPTIONS:
            hint = say("In Python, pass open_table(path, {option}=...) in place of the path.", option=option)
        else:
            hint = say("In Python, answer with the option {option}.", option=option)
        return together([self.message, hint])


@contextmanager
def blamed_on(*option: str) -> Iterator[None]:
    """Mark an `InputError` as the fault of an option, so that a page can undo it or saved settings pass it over."""
    try:
        yield
    except InputError as error:
        error.culprit = error.culprit or option
        raise
