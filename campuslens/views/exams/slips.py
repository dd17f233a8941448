"""A page for each student on the call list, to hand to them. It shows no risk, no rank and nobody else."""

from typing import NamedTuple

import pandas as pd

from campuslens.figures.style import templates
from engine.exams.call_list.calls import CallList
from engine.exams.risk.reasons import BACKGROUND
from engine.wording import say, together

_WORDS = {
    "title": say("An invitation to talk"),
    "invitation": say("Please come and see me. I would like to hear how the course is going, and how I can help."),
    "headers": [say("To talk about"), say("You, so far"), say("Those who passed before")],
    "reassurance": say("This does not affect your mark. If a figure is wrong, please tell me."),
    "blanks": [say("When and where:"), say("From:")],
}


class Slip(NamedTuple):
    name: str
    details: str
    rows: list[tuple[str, ...]]


def who(listed: pd.DataFrame) -> list[list[str]]:
    """Each student's name, id and class, as far as they are known."""
    rows = listed[["name", "student", "class"]].itertuples(index=False)
    return [list(dict.fromkeys(str(cell) for cell in row if pd.notna(cell))) or [say("No id")] for row in rows]


def slips(calls: CallList) -> str:
    pages = [
        Slip(name, together(details, " · "), [(gap.label, *gap.values) for gap in gaps if gap.kind != BACKGROUND])
        for (name, *details), gaps in zip(who(calls.table), calls.gaps, strict=True)
    ]
    # In the order of their names, or the page numbers that a printer adds would be ranks.
    return templates("campuslens.views.exams").get_template("slips.html").render(slips=sorted(pages), words=_WORDS)
