"""What a rule asks of a student, in words that select exactly the students who were counted."""

from collections.abc import Iterable
from decimal import ROUND_CEILING, Decimal
from typing import NamedTuple

import numpy as np

from engine.wording import say, together

_SHORT_SCALE = 30
_DECIMALS = 4


class Condition(NamedTuple):
    """A factor is blank, is one of some answers, or else lies above `low` and up to `high`.

    `numbers` are all the values of a short scale, so that "over 0" can be worded as "1".
    """

    factor: str
    answers: tuple[str, ...] = ()
    low: float = -np.inf
    high: float = np.inf
    numbers: tuple[float, ...] = ()
    is_blank: bool = False

    @property
    def test(self) -> str:
        """The condition without its factor's name.

        >>> Condition("hours", low=2, high=4.5).test
        'over 2 and at most 4.5'
        """
        return self._wordings()[0]

    @property
    def clause(self) -> str:
        return self._wordings()[1]

    def _wordings(self) -> tuple[str, str]:
        factor, low, high = self.factor, _exactly(self.low), _exactly(self.high)
        inside = [_exactly(number) for number in self.numbers if self.low < number <= self.high]
        if self.is_blank:
            return say("(blank)"), say("“{factor}” is blank", factor=factor)
        if self.answers or len(inside) == 1:
            answers = together(self.answers or inside, say(" or "))
            return answers, say("“{factor}” is {answers}", factor=factor, answers=answers)
        if self.low == -np.inf:
            return say("at most {high}", high=high), say("“{factor}” is at most {high}", factor=factor, high=high)
        if self.high == np.inf:
            return say("over {low}", low=low), say("“{factor}” is over {low}", factor=factor, low=low)
        return (
            say("over {low} and at most {high}", low=low, high=high),
            say("“{factor}” is over {low} and at most {high}", factor=factor, low=low, high=high),
        )


def described(conditions: Iterable[Condition]) -> str:
    return together((each.clause for each in conditions), say(" and ")) or say("everybody")


def narrowed(conditions: dict[str, Condition], new: Condition) -> dict[str, Condition]:
    """A factor that is tested again keeps one condition."""
    old = conditions.get(new.factor, new)
    return conditions | {new.factor: new._replace(low=max(old.low, new.low), high=min(old.high, new.high))}


def short_scale(distinct: np.ndarray) -> tuple[float, ...]:
    """The values, if they are few and each can be printed in full."""
    is_short = len(distinct) <= _SHORT_SCALE and np.array_equal(distinct, distinct.round(_DECIMALS))
    return tuple(distinct.tolist()) if is_short else ()


def readable_cut(last_below: float, first_above: float) -> float:
    """A number that is short to print, and that parts the same values as `last_below` does.

    >>> readable_cut(45.66, 47), readable_cut(1 / 3, 0.5), readable_cut(0.1 + 0.2, 0.305)
    (45.66, 0.34, 0.301)
    """
    if round(last_below, _DECIMALS) == last_below:
        return last_below
    ceilings = (Decimal(last_below).scaleb(places).to_integral(ROUND_CEILING).scaleb(-places) for places in range(2, 7))
    return next((float(cut) for cut in ceilings if float(cut) < first_above), last_below)


def _exactly(number: float) -> str:
    return np.format_float_positional(number + 0.0, trim="-")
