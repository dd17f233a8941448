"""Which columns are known early enough to act on, as far as their headers tell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from engine.exams.echoes import PART
from engine.exams.forms import RESTATES
from engine.exams.gradebook.headers import says, spelled, unadorned
from engine.tables import Reason
from engine.tables.words import pattern
from engine.wording import say

LATE = Reason("late", say("it is not known until late in the course"))
_SHORTEST_RUN = 4


def late_among(names: Iterable[str]) -> list[str]:
    """The final exam and its like, and the second half of a run such as Quiz 1 to Quiz 10.

    >>> late_among(["Midterm", "Final exam", "Previous final exam", "Lab 1", "Lab 2", "Lab 3", "Lab 10"])
    ['Final exam', 'Lab 3', 'Lab 10']
    """
    current = [name for name in names if not says(name, "earlier", "asked")]
    runs: dict[str, dict[str, int]] = defaultdict(dict)
    for name in current:
        words = spelled(unadorned(name))
        if says(name, "coursework", "weekly") and (number := re.search(r"\d+", words)):
            runs[words.replace(number[0], "#", 1)][name] = int(number[0])
    long_runs = (sorted(run, key=run.__getitem__) for run in runs.values() if len(run) >= _SHORTEST_RUN)
    second_halves = {name for run in long_runs for name in run[(len(run) + 1) // 2 :]}
    return [name for name in current if name in second_halves or says(name, "late")]


def just_before(result: str, names: Iterable[str]) -> str | None:
    """The period's mark that comes last before the result, if that is the third or a later one.

    >>> just_before("G3", ["G1", "G2", "age"]), just_before("Term 2", ["Term 1"])
    ('G2', None)
    """
    if not says(result, "numbered") or not (last := re.search(r"[3-9]$", words := spelled(result))):
        return None
    return next((name for name in names if spelled(name) == f"{words[:-1]}{int(last[0]) - 1}"), None)


def late_columns(reasons: Mapping[str, Reason]) -> list[str]:
    """Of the columns that were set aside for these reasons, the late ones, with any that make up the result."""
    parts = late_among(name for name, reason in reasons.items() if reason == PART)
    decisive = [name for name, reason in reasons.items() if reason == RESTATES and says(name, "final_exam")]
    return [name for name, reason in reasons.items() if reason == LATE or name in (*parts, *decisive)]


def early_parts(reasons: Mapping[str, Reason]) -> list[str]:
    """Those parts of a result that are work from the first half of the term. An exam's questions or papers are not.

    >>> early_parts(dict.fromkeys(["Homework", "Essay (1042)", "Q1", "Physics", "Final"], PART))
    ['Homework', 'Essay (1042)']
    """
    late = late_columns(reasons)
    return [name for name, reason in reasons.items() if reason == PART and name not in late and _is_term_work(name)]


def _is_term_work(name: str) -> bool:
    is_work = says(name, "coursework", "effort", "weekly", "changeable") or pattern("gradebook_item").search(name)
    return bool(is_work) and not says(name, "question")
