"""How a call list would have worked on the past students, for those who have no file for this term yet."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.exams.call_list.basis import barred, basis, protected_in
from engine.exams.call_list.calls import CAPACITY, Record, record_of, why_nobody
from engine.exams.call_list.protected import flags_by_group
from engine.exams.cohort import Cohort
from engine.exams.columns import circumstances, label_of, with_only
from engine.exams.phrases import Phrases
from engine.exams.records import Records
from engine.exams.risk.model import Evidence
from engine.exams.timing import early_parts
from engine.progress import Progress
from engine.wording import quoted, say

_MOST_NAMED = 3


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """`basis` says which columns were used, `wanted` what to upload, and `groups` who would have been flagged.

    `strongest` are the labels of the columns that tell most. A header seldom says when its column is known.
    """

    evidence: Evidence
    phrases: Phrases
    strongest: list[str]
    basis: str
    wanted: str
    groups: pd.DataFrame

    def top(self, capacity: int = CAPACITY.default) -> Record | None:
        """For a class as large as the past one. None if the ranking is no better than chance."""
        CAPACITY.check("capacity", capacity)
        records = self.evidence.records
        return record_of(self.evidence, self.phrases, capacity, records.students(records.everyone))

    @property
    def finding(self) -> str:
        if not self.evidence.beats_chance:
            return why_nobody(self.evidence)
        return say(
            "A list would have shown who needed help, if you know {columns} in time.", columns=quoted(self.strongest)
        )


def rehearse(cohort: Cohort, seed: int, bring_in: Collection[str], progress: Progress) -> Rehearsal:
    without, occasion = barred(cohort, bring_in), cohort.reading.columns.get("course")
    early = [*cohort.values, *(name for name in early_parts(cohort.reasons) if name in cohort.parts)]
    used = with_only(cohort, [name for name in early if name not in without and name != occasion])
    evidence = Evidence.of(Records.of(used), seed, progress)
    how, wanted = basis(used, evidence, without), _wanted(cohort)
    return Rehearsal(evidence, Phrases.of(cohort), _strongest(cohort, evidence), how, wanted, _groups(cohort, evidence))


def _strongest(cohort: Cohort, evidence: Evidence) -> list[str]:
    own = [name for name in evidence.clear(0.05) if name not in circumstances(cohort)]
    return [label_of(cohort, name) for name in own[:_MOST_NAMED] or list(evidence.signals)[:1]]


def _wanted(cohort: Cohort) -> str:
    if cohort.log:
        return say("For the list, upload this term's students and their log below. It uses what they already have.")
    return say("For the list, upload this term's students below. It uses what they already have.")


def _groups(cohort: Cohort, evidence: Evidence) -> pd.DataFrame:
    if not (evidence.beats_chance and (backtest := evidence.backtest)):
        return flags_by_group(pd.DataFrame(), np.array([]), np.array([]))
    places = evidence.records.places[backtest.rows]
    flagged = backtest.own_risks > evidence.rate
    return flags_by_group(cohort.known_early[protected_in(cohort)].iloc[places], flagged, cohort.people[places])
