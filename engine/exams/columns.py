"""A cohort's columns by what they can tell, and the cohort with only some of them."""

from collections.abc import Collection
from dataclasses import replace

from engine.exams.cohort import Cohort
from engine.exams.gradebook.activity import LABELS
from engine.exams.timing import LATE, late_columns
from engine.wording import say_count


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


def label_of(cohort: Cohort, name: str) -> str:
    """A column's header, or words for it if it was worked out from a judge's log."""
    measures = cohort.log.headers.items() if cohort.log else ()
    return next((LABELS.get(measure, name) for measure, header in measures if header == name), name)


def log_extent(cohort: Cohort) -> str | None:
    """How much of a judge's log the factors are from, if any are."""
    if cohort.log is None or not cohort.values.columns.isin(cohort.log.headers.values()).any():
        return None
    return say_count(
        "The judge's log counts up to {count} day into the term.",
        "The judge's log counts up to {count} days into the term.",
        cohort.log.day,
    )
