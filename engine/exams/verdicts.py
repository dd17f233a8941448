"""The one meaning of "at risk": a group in which the results of concern are commoner than in the whole class."""

from typing import Any

from engine.tables import Reason
from engine.wording import say

AT_RISK = Reason("at-risk", say("at risk"))
BETTER = Reason("better", say("better than the class"))
EVEN = Reason("even", say("like the class"))
CHANCE = Reason("chance", say("could be chance"))
NOT_FLAGGED = Reason("not-flagged", say("not flagged"))
UNKNOWN = Reason("unknown", say("cannot be judged"))


def excess(concerned: Any, size: Any, all_concerned: Any, total: Any) -> Any:
    """Above 0 for groups that did worse than their class. It is in whole numbers, so that a tie is exact.

    >>> excess(20, 100, 88, 400) > 0
    False
    """
    return concerned * total - all_concerned * size
