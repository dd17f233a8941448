"""Whole messages with parameters, so that each can be translated as one piece."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Self


class Message(str):
    """English text that remembers the template and the parameters that it was made from.

    Templates are always literals. A parameter is a number, a user's text or another message, never a piece of
    our own sentence. One that has a `plural` takes that form unless its `count` is 1.
    """

    template: str
    parameters: Mapping[str, Any]
    plural: str | None

    def __new__(cls, template: str, parameters: Mapping[str, Any], plural: str | None = None) -> Self:
        form = plural if plural and parameters["count"] != 1 else template
        message = super().__new__(cls, form.format_map(parameters))
        message.template, message.parameters, message.plural = template, parameters, plural
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.template, self.parameters, self.plural)


def say(template: str, /, **parameters: Any) -> Message:
    """
    >>> say("{passed:,} passed ({share:.0%}).", passed=1200, share=0.75)
    '1,200 passed (75%).'
    """
    return Message(template, parameters)


def say_count(singular: str, plural: str, /, count: Any, **parameters: Any) -> Message:
    """
    >>> say_count("{count} edge is left.", "{count:,} edges are left.", 1)
    '1 edge is left.'
    """
    return Message(singular, {"count": count, **parameters}, plural)


def together(messages: Iterable[str | None], separator: str = " ") -> Message:
    """Whole sentences one after another, or the items of a list. Empty ones are passed over.

    >>> together([say("It is empty."), None, say("Export it again.")])
    'It is empty. Export it again.'
    """
    parts = {f"part{place}": message for place, message in enumerate(filter(None, messages))}
    return Message(separator.join(f"{{{name}}}" for name in parts), parts)


def quoted(values: Iterable[object], most: int = 8) -> str:
    """List a few of a user's values in a message, each cut to a readable length.

    >>> quoted("abc", most=2)
    '“a”, “b”, …'
    """
    texts = [str(value) for value in islice(values, most + 1)]
    shown = ", ".join(f"“{text if len(text) <= 60 else text[:59] + '…'}”" for text in texts[:most])
    return f"{shown}, …" if len(texts) > most else shown
