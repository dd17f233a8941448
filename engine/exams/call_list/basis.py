"""Which of the past columns a ranking of students may rest on."""

from collections.abc import Collection

from engine.errors import InputError
from engine.exams.call_list.protected import is_protected
from engine.exams.cohort import Cohort
from engine.exams.columns import label_of, log_extent
from engine.exams.risk.model import Evidence
from engine.tables.words import plain
from engine.wording import quoted, say, together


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
    labels = [label_of(cohort, name) for name in used]
    return together(
        [
            say("It is learnt from {columns}.", columns=quoted(labels)) if used else None,
            log_extent(cohort),
            say("Protected, and so given no part: {columns}.", columns=quoted(without)) if without else None,
            say("Protected, but brought in on request: {columns}.", columns=quoted(brought_in)) if brought_in else None,
        ]
    )
