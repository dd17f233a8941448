"""How files were read, in sentences. The page's details and the report give the same ones."""

import re
from typing import Any

from engine.errors import Question
from engine.tables import Reading
from engine.wording import quoted, say, together


def line(reading: Reading) -> str:
    """What was taken, in one line."""
    return together([reading.headline, *(decision.summary for decision in reading.decisions)], " · ")


def rows_used(reading: Reading) -> str:
    return say("{used:,} of {rows:,} rows used", used=reading.rows - reading.unused.total(), rows=reading.rows)


def account(reading: Reading, named: bool) -> list[str]:
    lines: list[str] = [say("Recognised as an export from {system}.", system=reading.system)] if reading.system else []
    lines += [say("Set aside, {reason}: {rows:,}", reason=why.text, rows=rows) for why, rows in reading.unused.items()]
    lines += reading.notes
    for kind, ids in reading.people.items():
        facts = {"kind": kind.text, "count": len(ids)}
        lines.append(
            say("{kind}: {count:,} ({ids})", **facts, ids=quoted(ids, 50))
            if named
            else say("{kind}: {count:,}", **facts)
        )
    return lines


def answer_in_words(question: Question, value: Any) -> str:
    values = value if isinstance(value, list | tuple) else [value]
    return together([question.choices.get(each) or in_words(each) for each in values], ", ")


def in_words(value: Any) -> str:
    """A setting's value, or a table's cell."""
    if value is None or (isinstance(value, tuple) and not value):
        return say("not set")
    if isinstance(value, bool):
        return say("yes") if value else say("no")
    if isinstance(value, tuple):
        return together(map(in_words, value), ", ")
    if isinstance(value, dict):
        return together([f"{_brief(str(name))}: {in_words(inner)}" for name, inner in value.items()], "; ")
    return f"{value:g}" if isinstance(value, float) else str(value)


def _brief(key: str) -> str:
    """A long digest means nothing to a reader."""
    return re.sub(r"^([0-9a-f]{8})[0-9a-f]{32,}$", r"\1…", key)
