"""Who may need help this term, who cannot be judged, and how that was worked out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.exams import verdicts
from engine.exams.call_list.basis import barred, basis
from engine.exams.call_list.calls import CAPACITY, CallList, list_note, record_of, top_rows, why_nobody
from engine.exams.call_list.cited import rules_met
from engine.exams.call_list.protected import flags_by_group
from engine.exams.call_list.renamed import settle_columns
from engine.exams.call_list.term import Term
from engine.exams.columns import circumstances, with_only
from engine.exams.explanation import Explanation
from engine.exams.gradebook.people import people_of
from engine.exams.records import Records
from engine.exams.risk.model import Evidence, RiskModel
from engine.exams.risk.reasons import Gap, reasons_for
from engine.progress import Progress, portion
from engine.tables import Reading
from engine.wording import quoted, say, say_count, together


@dataclass(frozen=True, eq=False)
class Outlook:
    """`table` is in file order, and `gaps` has each row's reasons as data. `groups` counts who is flagged.

    `study` is the tree whose rules it cites, which may have been learnt again from this term's columns.
    """

    table: pd.DataFrame
    finding: str
    reading: Reading
    study: Explanation
    basis: str
    evidence: Evidence
    gaps: list[tuple[Gap, ...]]
    groups: pd.DataFrame

    def top(self, capacity: int = CAPACITY.default) -> CallList:
        """The students to see first, if there is time for so many."""
        CAPACITY.check("capacity", capacity)
        people = people_of(pd.Index(self.table["student"]))
        ranked = top_rows(self.table, people, len(people))
        rows, risks = ranked[:capacity], self.table["risk"].to_numpy()
        listed, tied = self.table.iloc[rows], np.isin(risks[ranked[capacity:]], risks[rows[-1:]]).sum()
        record = record_of(self.evidence, self.study.phrases, capacity, len(ranked))
        return CallList(listed, [self.gaps[row] for row in rows], list_note(listed, int(tied)), record)


class _Judged(NamedTuple):
    risks: np.ndarray
    gaps: list[tuple[Gap, ...]]
    reasons: list[str]
    needs: pd.Series


def outlook(
    study: Explanation, term: Term, columns: Mapping[str, str], bring_in: Collection[str], progress: Progress
) -> Outlook:
    past, without = term.cohort, barred(term.cohort, bring_in)
    known = pd.concat([term.values, term.parts], axis="columns").drop(columns=without, errors="ignore")
    shared = circumstances(past)
    tested = [name for name in study.tested_factors if study.has_finding and name not in (*without, *shared)]
    is_recognised = len(known.columns.difference(shared))
    # Where nothing is recognised, any of the past columns may be here under another name.
    sought = [name for name in tested if name not in known] or (() if is_recognised else term.absent)
    settle_columns(past, term, [name for name in sought if name not in without], columns)

    known = known[_had_already(term, known)]
    with_term = with_only(past, known.columns)
    evidence = Evidence.of(Records.of(with_term), study.settings.seed, portion(progress, 0, 0.6))
    judged = _judged(evidence, known, shared, study.settings.seed, portion(progress, 0.6, 0.9))
    lacking = [name for name in tested if name not in known]
    if lacking and not evidence.beats_chance:  # there is a pattern, but what shows it is not known yet
        judged = judged._replace(risks=np.full(len(known), np.nan), needs=pd.Series(lacking[0], known.index))
    tree = _tree_for(study, term, known.columns, portion(progress, 0.9, 1))
    table = _table(term, judged, evidence).join(rules_met(tree, known)[~np.isnan(judged.risks)])
    table["needs"] = judged.needs

    people, is_ranked = people_of(term.students), table["rank"].notna().to_numpy()
    groups = flags_by_group(term.groups[is_ranked], table["flagged"].to_numpy()[is_ranked], people[is_ranked])
    meaning = study.phrases.risk(evidence.rate) if is_ranked.any() else None
    is_over = say("Most already have a result in {column}. Is this a past term?", column=quoted([study.target]))
    remarks = [_not_yet(term, lacking, is_ranked.any()), is_over if term.has_results else None]
    finding = together([*_counts(evidence, table, people, lacking), *remarks])
    how = together([meaning, basis(with_term, evidence, without)])
    return Outlook(table, finding, term.reading, tree, how, evidence, judged.gaps, groups)


def _had_already(term: Term, known: pd.DataFrame) -> pd.Index:
    """The columns that are at least half as full as they were, or failing any such, a fifth as full."""
    fullness = known.notna().mean() / term.cohort.known_early[known.columns].notna().mean()
    for least in (0.5, 0.2):
        if len((had := known.columns[fullness >= least]).difference(circumstances(term.cohort))):
            return had
    return known.columns[:0]


def _judged(evidence: Evidence, known: pd.DataFrame, shared: list[str], seed: int, progress: Progress) -> _Judged:
    """A student is judged only on something of their own, and not on what they share with their class."""
    is_known = known.drop(columns=shared, errors="ignore").notna().any(axis="columns").to_numpy()
    gaps: list[tuple[Gap, ...]] = [()] * len(known)
    reasons = [""] * len(known)
    if not evidence.beats_chance:
        no_needs = pd.Series(index=known.index, dtype="str")
        return _Judged(np.where(is_known, evidence.rate, np.nan), gaps, reasons, no_needs)
    model = RiskModel(evidence, seed, portion(progress, 0, 0.5))
    values, risks = model.aligned(known), np.full(len(known), np.nan)
    needs = model.needs(values)
    rows = np.flatnonzero(is_known & needs.isna())
    risks[rows] = model.risks(values.iloc[rows], portion(progress, 0.5, 0.7))
    found = reasons_for(model, values.iloc[rows], risks[rows], shared, portion(progress, 0.7, 1))
    for row, own in zip(rows, found, strict=True):
        gaps[row], reasons[row] = own, together((gap.text for gap in own), "; ")
    return _Judged(risks, gaps, reasons, needs)


def _tree_for(study: Explanation, term: Term, usable: pd.Index, progress: Progress) -> Explanation:
    """The study itself, if this term has what it asks about and nothing that it did without."""
    has_more = not usable.isin(study.cohort.values.columns).all()
    if term.cohort is study.cohort and set(study.tested_factors) <= set(usable) and not has_more:
        return study
    return study.learnt_from(term.cohort, usable, progress)


def _table(term: Term, judged: _Judged, evidence: Evidence) -> pd.DataFrame:
    risks = pd.Series(judged.risks)
    ranked = risks.where(np.full(len(risks), evidence.beats_chance))
    flagged = ranked > evidence.rate
    words = [verdicts.UNKNOWN, verdicts.NOT_FLAGGED, verdicts.AT_RISK, verdicts.BETTER]
    verdict = np.select([risks.isna(), ranked.isna(), flagged], [0, 1, 2], 3)
    columns = {
        "student": term.students,
        "name": pd.Series(term.names, risks.index, dtype="str"),
        "risk": risks,
        "rank": ranked.rank(method="min", ascending=False).astype("Int64"),
        "reasons": pd.Series(judged.reasons, dtype="str"),
        "class": pd.Series(term.classes, risks.index).astype("str"),
        "flagged": flagged,
        "verdict": pd.array([each.text for each in words], "str").take(verdict),
    }
    return pd.DataFrame(columns)


def _counts(evidence: Evidence, table: pd.DataFrame, people: np.ndarray, lacking: list[str]) -> list[str | None]:
    students, judged, flagged = (
        len(np.unique(people[rows])) for rows in (slice(None), table["risk"].notna(), table["flagged"])
    )
    if not judged:
        nobody = say_count(
            "The {count} student cannot be judged.", "None of the {count:,} students can be judged.", students
        )
        return [nobody, None if lacking else _why_unjudged(table)]
    unjudged = say_count("{count} student cannot be judged.", "{count:,} students cannot be judged.", students - judged)
    apart = [unjudged, _why_unjudged(table)] if judged < students else []
    if evidence.beats_chance:
        return [_may_need_help(flagged, judged, students), *apart]
    return [why_nobody(evidence), *apart, say("Risk is the same for all: the rate of the whole past class.")]


def _not_yet(term: Term, lacking: list[str], is_ranked: bool) -> str | None:
    if not lacking:
        return None
    if (log := term.cohort.log) and set(lacking) <= set(log.headers.values()) <= set(term.absent):
        return say("Past students had a judge's log. Add this term's.")
    if is_ranked:
        return say(
            "This term has no usable {columns}, so the list rests on the other columns.", columns=quoted(lacking)
        )
    return say("This term has no usable {columns}, and no other column can stand in.", columns=quoted(lacking))


def _may_need_help(flagged: int, judged: int, students: int) -> str:
    if judged < students:
        return say_count(
            "{flagged} of the {count} student who can be judged may need help.",
            "{flagged:,} of the {count:,} students who can be judged may need help.",
            judged,
            flagged=flagged,
        )
    return say_count(
        "{flagged} of {count} student may need help.",
        "{flagged:,} of {count:,} students may need help.",
        judged,
        flagged=flagged,
    )


def _why_unjudged(table: pd.DataFrame) -> str:
    if len(needed := table["needs"].value_counts().index):
        return say("They have a blank or a new answer in {columns}.", columns=quoted(needed))
    return say("They have nothing in the columns that past students had.")


def predictions(study: Explanation, term: Term) -> np.ndarray:
    if absent := [name for name in study.tested_factors if name in term.absent and name not in term.empty]:
        raise InputError(
            say(
                "The tree asks about {columns}, which this file lacks or holds in another form.", columns=quoted(absent)
            )
        )
    return study.tree.predict(term.values.reindex(columns=study.trainer.attributes.names))
