"""Which of the past columns a ranking of students may rest on."""

from collections.abc import Collection
from dataclasses import replace

from engine.errors import InputError
from engine.exams.cohort import Cohort
from engine.exams.protected import is_protected
from engine.exams.risk.model import Evidence
from engine.exams.timing import LATE, late_columns
from engine.tables.words import plain
from engine.wording import quoted, say, say_count, together


def with_only(cohort: Cohort, names: Collection[str]) -> Cohort:
    """The cohort whose factors are these of its factors and parts."""
    values = cohort.known_early.loc[:, cohort.known_early.columns.isin(names)]
    factors = {name: cohort.reader(name) for name in values}
    # Which half of a run is late could no longer be told from the parts that are left.
    reasons = {**cohort.reasons, **{name: LATE for name in late_columns(cohort.reasons) if name in cohort.parts}}
    reasons = {name: reason for name, reason in reasons.items() if name not in factors}
    parts = cohort.parts.drop(columns=list(factors), errors="ignore")
    return replace(cohort, values=values, parts=parts, factors=factors, reasons=reasons)


def circumstances(cohort: Cohort) -> list[str]:
    """The columns of classes, courses and terms, which tell nothing of a student's own."""
    return [header for role in ("class", "course") if (header := cohort.reading.columns.get(role))]


def protected_in(cohort: Cohort) -> list[str]:
    """Those of the factors that give sex, ethnicity, nationality, religion or disability."""
    return [str(name) for name, column in cohort.known_early.items() if is_protected(column)]


def barred(cohort: Cohort, bring_in: Collection[str]) -> list[str]:
    """The protected columns, but for those that the user has brought in, or asked to keep."""
    protected = {name: {plain(name), plain(cohort.reader(name).column)} for name in protected_in(cohort)}
    asked = [bring_in] if isinstance(bring_in, str) else bring_in
    for name in asked:
        if not any(plain(name) in spellings for spellings in protected.values()):
            message = say(
                "{column} is not among the protected factors, so it cannot be brought in.", column=quoted([name])
            )
            raise InputError(message, culprit=("bring_in", name))
    allowed = set(map(plain, [*asked, *cohort.kept]))
    return [name for name, spellings in protected.items() if allowed.isdisjoint(spellings)]


def basis(cohort: Cohort, evidence: Evidence, without: Collection[str]) -> str:
    """Which columns were used, the strongest first, and what became of the protected ones."""
    used = list(evidence.signals or cohort.values)
    brought_in = [name for name in protected_in(cohort) if name in used]
    return together(
        [
            say("It is learnt from {columns}.", columns=quoted(used)) if used else None,
            log_extent(cohort),
            say("Protected, and so given no part: {columns}.", columns=quoted(without)) if without else None,
            say("Protected, but brought in on request: {columns}.", columns=quoted(brought_in)) if brought_in else None,
        ]
    )


def log_extent(cohort: Cohort) -> str | None:
    """How much of a judge's log the factors are from, if any are."""
    if cohort.log is None or not cohort.values.columns.isin(cohort.log.headers.values()).any():
        return None
    return say_count(
        "The judge's log counts up to {count} day into the term.",
        "The judge's log counts up to {count} days into the term.",
        cohort.log.day,
    )
