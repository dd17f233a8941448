"""The students whom a teacher has time to see, and how such a list did on past students."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.exams.headline import has_too_few
from engine.exams.phrases import Phrases
from engine.exams.risk.backtest import Hits
from engine.exams.risk.model import Evidence
from engine.exams.risk.reasons import Gap
from engine.settings import Setting
from engine.wording import quoted, say, say_count, together

CAPACITY = Setting(
    15, say("Students I can see"), say("The list holds so many, from the highest risk down."), low=1, high=100_000
)


class Record(NamedTuple):
    """How a list of `picked` from a class of `among` did on unseen students, and that in words."""

    picked: int
    among: int
    hits: Hits
    column: str
    text: str


@dataclass(frozen=True, eq=False)
class CallList:
    """`table` has a row for each student, the highest risk first, and `gaps` their reasons.

    It is empty, and has no `record`, where the ranking is no better than chance.
    """

    table: pd.DataFrame
    gaps: list[tuple[Gap, ...]]
    note: str
    record: Record | None


def record_of(evidence: Evidence, phrases: Phrases, picked: int, among: int) -> Record | None:
    if not (evidence.backtest and evidence.beats_chance and among):
        return None
    picked, column = min(picked, among), evidence.backtest.column
    hits = evidence.backtest.hits(picked, among)
    facts = {"picked": picked, "among": among, "hits": _about(hits.model, picked)}
    if phrases.concerns:
        found = say(
            "In tests on unseen past students, about {hits} of the top {picked:,} in a class of {among:,} "
            "had the result {concerns}.",
            concerns=phrases.concerns,
            **facts,
        )
    else:
        found = say(
            "In tests on unseen past students, about {hits} of the top {picked:,} in a class of {among:,} failed.",
            **facts,
        )
    others = say(
        "Picking by the one best column, {column}, finds {by_column}, and picking at random {at_random}.",
        column=quoted([column]),
        by_column=_about(hits.column, picked),
        at_random=_about(hits.random, picked),
    )
    return Record(picked, among, hits, column, together([found, others]))


def _about(students: float, picked: int) -> str:
    return f"{students:,.{int(picked < 10 or students < 1)}f}"


def top_rows(table: pd.DataFrame, people: np.ndarray, capacity: int) -> np.ndarray:
    """Each student's row of highest risk, for the first so many. Of those who tie, the earlier id goes first."""
    order = np.lexsort((people, -table["risk"].to_numpy()))
    order = order[table["rank"].notna().to_numpy()[order]]
    return order[~pd.Index(people[order]).duplicated()][:capacity]


def list_note(listed: pd.DataFrame, left_in_tie: int) -> str:
    """What there is to know about the end of the list, if anything."""
    below = int((~listed["flagged"]).sum())
    unflagged = say_count(
        "The last on the list is at no more risk than the past class was.",
        "The last {count:,} on the list are at no more risk than the past class was.",
        below,
    )
    tied = say_count(
        "{count} more student has the same risk as the last on the list.",
        "{count:,} more students have the same risk as the last on the list.",
        left_in_tie,
    )
    return together([unflagged if below else None, tied if left_in_tie else None])


def why_nobody(evidence: Evidence) -> str:
    records = evidence.records
    if not records.concerned.any():
        return say("Nobody is flagged, because no past student failed.")
    if has_too_few(records):
        return say("Nobody is flagged, because there are too few past students to learn from. Add earlier terms.")
    if evidence.backtest is None:
        return say("Nobody is flagged, because no column is known early. Add attendance, early marks or a survey.")
    return say("Nobody is flagged, because on past students the ranking did no better than chance could.")
