"""Joining surveys, rosters and logs to a table of marks, with an account of who did not match."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError, blamed_on
from engine.exams.gradebook.activity import LogChoices, TermLog, in_term, is_activity, read_log, with_zeros
from engine.exams.gradebook.attempts import when
from engine.exams.gradebook.headers import says
from engine.ranking.histories import oldest_first
from engine.tables import Reading, Reason, Table, joins
from engine.tables.columns import id_text
from engine.tables.headers import find_column
from engine.tables.joins import JoinOn
from engine.tables.keys import Key
from engine.tables.words import plain
from engine.wording import quoted, say, say_count


class Join(NamedTuple):
    """A further file's two key columns, and the ids that did not join one to one."""

    key: str
    survey_key: str
    matched: int
    unanswered: tuple[str, ...]
    strangers: tuple[str, ...]
    repeated: tuple[str, ...]
    file: str


def with_survey_key(join_on: JoinOn | None, surveys: list[Table], survey_key: str | None) -> JoinOn:
    """`survey_key` is their key in each further file that has such a column."""
    keys = dict(join_on or {})
    if not survey_key:
        return keys
    with blamed_on("survey_key"):
        if not surveys:
            raise InputError(say("There is no survey to join on {column}.", column=quoted([survey_key])))
        keyed = [each for each in surveys if plain(survey_key) in map(plain, each.cells)] or surveys
        for survey in keyed:
            keys[survey.file] = {"theirs": find_column(survey, survey_key), **keys.get(survey.file, {})}
    return keys


def join_survey(
    marks: Table, survey: Table, wanted: np.ndarray, student: str | None, join_on: JoinOn, reading: Reading
) -> tuple[pd.DataFrame, Join]:
    """The survey's answers, a row for each row of marks. Only the `wanted` rows count in the report."""
    stamps = when(survey.cells)
    order = None if stamps is None else oldest_first(stamps.to_numpy(), np.ones(len(stamps), bool))
    if student and survey.file not in join_on and (asked := _asks_for(marks.cells[student], survey)):
        join_on = {survey.file: {"theirs": asked}}
    by_student = joins.find_join(marks, survey, join_on, among=[student], order=order) if student else None
    found = by_student or joins.join(marks, survey, join_on, order=order)
    join = _recorded(found, marks, wanted, reading, is_log=is_activity(survey.cells))
    answers = with_zeros(found.cells, found.rows < 0) if is_activity(survey.cells) else found.cells
    return _named_apart(answers, marks, survey.file), join


def join_log(
    marks: Table, table: Table, wanted: np.ndarray, join_on: JoinOn, choices: LogChoices, reading: Reading
) -> tuple[pd.DataFrame, Join, TermLog]:
    """Each row's activity in a judge's log, up to one day of the term."""
    submissions = read_log(table, choices, reading)
    users, key = submissions.attempts.users.categories, submissions.reading.columns["user"]
    listed = replace(table, cells=pd.DataFrame({key: users}), origin=None)
    found = joins.join(marks, listed, {table.file: {"theirs": key, **join_on.get(table.file, {})}})
    join = _recorded(found, marks, wanted, reading, is_log=True)
    own = pd.Series(users.array.take(found.rows, allow_fill=True))
    log = in_term(submissions, own.where(wanted), table.file, choices, reading)
    activity = log.activity(log.day)
    answers = _named_apart(activity, marks, table.file)
    return answers, join, replace(log, headers=dict(zip(activity, answers, strict=True)))


def _named_apart(answers: pd.DataFrame, marks: Table, file: str) -> pd.DataFrame:
    suffix = "survey" if not any(name.endswith(" (survey)") for name in marks.cells) else file
    return answers.rename(columns=lambda name: f"{name} ({suffix})" if name in marks.cells else name)


def _recorded(found: joins.Join, marks: Table, wanted: np.ndarray, reading: Reading, is_log: bool) -> Join:
    found.record(reading)
    ours, theirs = id_text(marks.cells[found.ours]), id_text(found.table.cells[found.theirs])
    join = Join(
        found.ours,
        found.theirs,
        matched=ours[wanted & (found.rows >= 0)].nunique(),
        unanswered=tuple(ours[wanted & (found.rows < 0)].dropna().unique()),
        strangers=tuple(theirs.iloc[found.strangers]),
        repeated=tuple(theirs.iloc[found.repeated]),
        file=found.table.file,
    )
    _report(join, found.table, reading, is_log)
    return join


def _asks_for(students: pd.Series, survey: Table) -> str | None:
    """The question that asks for the student number, such as 1、您的学号是？, if most answers are ours."""
    keys = [Key(survey.cells[header]) for header in survey.cells if says(header, "student_id")]
    return next((key.header for key in keys if key.shared(Key(students)) > len(key.values) / 2), None)


def _is_roster(table: Table) -> bool:
    """A roster says who the students are, and asks them nothing."""
    kinds = ("student_id", "row_id", "row_number", "full_name", "given_name", "family_name", "class", "codes", "birth")
    is_stamped = any(says(header, "attempt") for header in table.cells)
    return not is_stamped and sum(says(header, *kinds) for header in table.cells) > table.cells.shape[1] / 2


def _report(join: Join, table: Table, reading: Reading, is_log: bool) -> None:
    reading.notes.append(
        say_count(
            "{count} student was joined to {file} on {ours} = {theirs}.",
            "{count:,} students were joined to {file} on {ours} = {theirs}.",
            join.matched,
            file=table.name,
            ours=quoted([join.key]),
            theirs=quoted([join.survey_key]),
        )
    )
    file = table.name
    if is_log or _is_roster(table):
        absent = say("Are not listed in {file}, and stay in with blanks", file=file)
        if is_log:
            absent = say("Are not in {file}, and count as having solved nothing", file=file)
        unknown = say("Are listed in {file} but have no marks", file=file)
        again = say("Are listed more than once in {file}, and the later row counts", file=file)
    else:
        absent = say("Did not answer {file}, and stay in with blank answers", file=file)
        unknown = say("Answered {file} but match no student", file=file)
        again = say("Answered {file} more than once, and the later answer counts", file=file)
    kinds = {
        Reason("unanswered", absent): join.unanswered,
        Reason("stranger", unknown): join.strangers,
        Reason("answered-again", again): join.repeated,
    }
    for kind, students in kinds.items():
        if students:
            reading.people[replace(kind, id=f"{kind.id}:{join.file}") if kind in reading.people else kind] = students
