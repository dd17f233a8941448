"""From files to an analysis, in one call."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from engine.errors import InputError
from engine.exams.analysis import Analysis
from engine.exams.cohort import Cohort, prepare
from engine.exams.records import HANDFUL
from engine.exams.settings import ExamSettings
from engine.progress import Progress, silent
from engine.tables import Sources
from engine.tables.joins import JoinOn
from engine.wording import say, say_count


def analyse(
    source: Sources | Cohort,
    target: str | None = None,
    pass_mark: float | None = None,
    survey: Sources | None = None,
    *,
    student: str | None = None,
    survey_key: str | None = None,
    join_on: JoinOn | None = None,
    course: str | None = None,
    attempt: str | None = None,
    lower_is_better: bool | None = None,
    concern: str | Collection[str] | None = None,
    keep: Collection[str] | None = None,
    drop: Collection[str] | None = None,
    categories: Mapping[str, bool] | None = None,
    bands: Mapping[str, Sequence[float]] | None = None,
    merge: Mapping[str, Mapping[str, str]] | None = None,
    log_day: int | None = None,
    log_reading: Mapping[str, Any] | None = None,
    questions: Collection[str] | None = None,
    method: str = ExamSettings.method,
    confidence: float | None = None,
    min_leaf: float | None = None,
    missing: str | None = None,
    test_share: float | None = None,
    seed: int = ExamSettings.seed,
    progress: Progress = silent,
) -> Analysis:
    """Learn what goes with passing. The options before `method` are `prepare`'s, and the rest `ExamSettings`'."""
    settings = ExamSettings(method, confidence, min_leaf, missing, test_share, seed)
    reading: dict[str, Any] = {
        "target": target,
        "pass_mark": pass_mark,
        "survey": survey,
        "student": student,
        "survey_key": survey_key,
        "join_on": join_on,
        "course": course,
        "attempt": attempt,
        "lower_is_better": lower_is_better,
        "concern": concern,
        "keep": keep,
        "drop": drop,
        "categories": categories,
        "bands": bands,
        "merge": merge,
        "log_day": log_day,
        "log_reading": log_reading,
        "questions": questions,
    }
    given = {option: value for option, value in reading.items() if value is not None}
    if not isinstance(source, Cohort):
        return Analysis.of(_with_enough(prepare(source, **given)), settings, progress)
    if given:
        option = next(iter(given))
        message = say("{option} cannot change a cohort that is already prepared. Give it to prepare.", option=option)
        raise InputError(message, culprit=(option,))
    return Analysis.of(_with_enough(source), settings, progress)


def _with_enough(cohort: Cohort) -> Cohort:
    if len(cohort.results) < HANDFUL:
        message = say_count(
            "There are too few rows: {count} student has a result. Add more students.",
            "There are too few rows: {count} students have a result. Add more students.",
            len(cohort.results),
        )
        raise InputError(message)
    return cohort
