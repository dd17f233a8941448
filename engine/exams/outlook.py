"""Who may need help this term, who cannot be judged, and how that was worked out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.exams import verdicts
from engine.exams.conditions import described
from engine.exams.gradebook.people import people_of
from engine.exams.outline import Branch
from engine.exams.phrases import percent
from engine.exams.renamed import settle_columns
from engine.exams.term import Term
from engine.progress import Progress
from engine.tables import Reading
from engine.tree.nodes import LEAF, parents, stops
from engine.wording import quoted, say, say_count, together

if TYPE_CHECKING:
    from engine.exams.analysis import Analysis


@dataclass(frozen=True, eq=False)
class Outlook:
    """`table` is in file order. `study` is the one whose rules it cites, which may have been learnt for this term."""

    table: pd.DataFrame
    finding: str
    reading: Reading
    study: "Analysis"


def outlook(study: "Analysis", term: Term, columns: Mapping[str, str], progress: Progress) -> Outlook:
    known = pd.concat([term.values, term.parts], axis="columns")
    lacking = [name for name in study.tested_factors if study.has_finding and name not in known]
    # Where nothing is recognised, any of the past columns may be here under another name.
    settle_columns(study.cohort, term, lacking or (term.absent if _marks(study, known).empty else ()), columns)

    usable = _usable(study, term, known)
    used = study
    if len(usable) and (lacking or usable.isin(term.parts.columns).any()):
        again = _learnt_from(study, usable, progress)
        used = again if again.has_finding or not study.has_finding else study

    judgements = _by_rule(used, known) if used.has_finding else _by_class_rate(used, known)
    who = {"student": term.students} | ({} if term.names is None else {"name": term.names.array})
    table = pd.DataFrame(who).join(judgements)
    ranks = table["risk"].rank(method="min", ascending=False) if used.has_finding else pd.Series(np.nan, table.index)
    table.insert(len(who) + 1, "rank", ranks.astype("Int64"))
    return Outlook(table, together([*_counts(used, table), _basis(study, used, lacking)]), term.reading, used)


def _marks(study: "Analysis", known: pd.DataFrame) -> pd.DataFrame:
    """What is known of the students themselves. Their class alone tells nothing about them."""
    return known.drop(columns=study.cohort.reading.columns.get("class", []), errors="ignore")


def _usable(study: "Analysis", term: Term, known: pd.DataFrame) -> pd.Index:
    """The columns that half the students have, since a rarer one would leave the rest unjudged.

    Where the parts are all there is to go by, students who have none of them yet do not count.
    """
    with_marks = term.parts.notna().any(axis="columns").sum()
    students = with_marks if with_marks and not study.has_finding else len(known)
    return known.columns[known.count() >= students / 2]


def _learnt_from(study: "Analysis", names: pd.Index, progress: Progress) -> "Analysis":
    """The study again, on these columns alone. Parts of the result explain nothing, but they do give warning."""
    cohort, past = study.cohort, study.cohort.known_early
    kept = past.loc[:, past.columns.isin(names)]
    return study.of(replace(cohort, values=kept, parts=kept[[]]), study.settings, progress)


def _by_rule(study: "Analysis", known: pd.DataFrame) -> pd.DataFrame:
    outline, attributes = study.outline, study.trainer.attributes
    values = attributes.encode(known.reindex(columns=attributes.names))
    reached, by_name = stops(outline.nodes, values), dict(zip(attributes.names, values, strict=True))
    rules = outline.rule_at[reached]
    judged: list[tuple] = []
    places = np.full(len(rules), -1)
    for rule, rows in known.groupby(rules).indices.items():
        if rule:
            leaf = outline.leaves[rule - 1]
            theirs = {name: by_name[name][rows] for name in leaf.conditions}
            places[rows] = len(judged)
            judged.append((leaf.risk, study.verdict(leaf), leaf.prediction, rule, _wording(leaf, theirs)))
    # A leaf is no rule when no past student gave the answer that leads to it.
    asking = np.where(outline.nodes.attribute[reached] == LEAF, parents(outline.nodes)[reached], reached)
    needed = pd.Series(pd.array(attributes.names, "str").take(outline.nodes.attribute[asking]))
    return _judgements(judged, places).assign(needs=needed.where(rules == 0))


def _by_class_rate(study: "Analysis", known: pd.DataFrame) -> pd.DataFrame:
    judged = [(study.records.concerned.mean(), verdicts.NOT_FLAGGED, None, None, None)]
    table = _judgements(judged, np.where(_marks(study, known).notna().any(axis="columns"), 0, -1))
    return table.assign(needs=pd.Series(index=table.index, dtype="str"))


def _judgements(judged: list[tuple], places: np.ndarray) -> pd.DataFrame:
    """A row for each student from their place among the judgements, where -1 is for one who cannot be judged."""
    unknown = (np.nan, verdicts.UNKNOWN, None, None, None)
    rows = [(risk, verdict == verdicts.AT_RISK, verdict.text, *rest) for risk, verdict, *rest in (*judged, unknown)]
    kinds = {"risk": float, "flagged": bool, "verdict": "str", "prediction": "str", "rule": "Int64", "if": "str"}
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds).iloc[places].reset_index(drop=True)


def _wording(leaf: Branch, students: Mapping[str, np.ndarray]) -> str:
    """The rule's words, but "is 3" becomes "is over 2" again if one of these students has a 4."""
    return described(
        condition if set(condition.numbers).issuperset(students[name]) else condition._replace(numbers=())
        for name, condition in leaf.conditions.items()
    )


def _counts(study: "Analysis", table: pd.DataFrame) -> list[str | None]:
    people = pd.Series(people_of(pd.Index(table["student"])))
    students, judged = people.nunique(), people[table["risk"].notna()].nunique()
    if not judged:
        return [
            say_count(
                "The {count} student cannot be judged.", "None of the {count:,} students can be judged.", students
            ),
            _why_unjudged(table),
        ]
    unjudged = say_count("{count} student cannot be judged.", "{count:,} students cannot be judged.", students - judged)
    apart = [unjudged, _why_unjudged(table)] if judged < students else []
    if not study.has_finding:
        return [
            _why_unflagged(study),
            *apart,
            say("Risk is the same for all: the rate of the whole past class."),
        ]
    bar = say("A student is flagged when it is above the class's {rate}.", rate=percent(study.outline.everybody.risk))
    return [_may_need_help(people[table["flagged"]].nunique(), judged, students), *apart, study.phrases.risk(), bar]


def _why_unflagged(study: "Analysis") -> str:
    if not study.records.concerned.any():
        return say("Nobody is flagged, because no past student failed.")
    return say("Nobody is flagged, because past students show no pattern that can be relied on.")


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
        return say("The tree asks about {columns}, where they have a blank or a new answer.", columns=quoted(needed))
    return say("They have nothing in the columns that past students had.")


def _basis(study: "Analysis", used: "Analysis", lacking: list[str]) -> str | None:
    """Why the rules are not those of the study itself, or why they could not be replaced."""
    if used is study:
        alone = say("This term has no usable {lacking}, and no other column can stand in.", lacking=quoted(lacking))
        return alone if lacking else None
    columns = quoted(used.cohort.values.columns)
    if lacking:
        return say(
            "This term has no usable {lacking}, so the tree was learnt again from the columns that it has: {columns}.",
            lacking=quoted(lacking),
            columns=columns,
        )
    return say("The tree was learnt again from the columns that this term has: {columns}.", columns=columns)


def predictions(study: "Analysis", term: Term) -> np.ndarray:
    if absent := [name for name in study.tested_factors if name in term.absent and name not in term.empty]:
        raise InputError(
            say(
                "The tree asks about {columns}, which this file lacks or holds in another form.", columns=quoted(absent)
            )
        )
    return study.tree.predict(term.values.reindex(columns=study.trainer.attributes.names))
