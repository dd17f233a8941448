"""From files to a roll of students, in the same way for a past term and for this one."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.exams.gradebook.activity import LogChoices, TermLog, is_log, only_log
from engine.exams.gradebook.claims import claim_of
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.identity import Identity, class_column, identify, name_columns, student_question
from engine.exams.gradebook.marks import has_digits, sorted_answers
from engine.exams.gradebook.survey import Join, join_log, join_survey, with_survey_key
from engine.tables import Reading, Reason, Sources, Table, each_of, open_each, open_table
from engine.tables.joins import JoinOn, check_files
from engine.tables.roles import recognise
from engine.tables.systems import matches, real_records, system_of
from engine.tables.words import pattern, plain, words
from engine.wording import say

_SETTINGS = Reason("settings", say("rows that give weights or maxima"))
_SETTINGS_LABELS = words("row_of_weights") | words("row_of_maxima") | words("row_of_highest")
_END_ROWS = 2


@dataclass(frozen=True, eq=False)
class Roll:
    """A table of students. Columns from `outside` are not of its gradebook, and a survey tool `added` some."""

    table: Table
    identity: Identity
    outside: frozenset[str] = frozenset()
    added: frozenset[str] = frozenset()
    joins: tuple[Join, ...] = ()
    log: TermLog | None = None

    @property
    def cells(self) -> pd.DataFrame:
        return self.table.cells

    @property
    def names(self) -> pd.Series | None:
        return self.identity.full_names(self.cells)

    @property
    def classes(self) -> pd.Series | None:
        return sorted_answers(self.cells[self.identity.group]) if self.identity.group else None

    def having(self, cells: pd.DataFrame) -> "Roll":
        return replace(self, table=replace(self.table, cells=cells.reset_index(drop=True)))


def logs_apart(source: Sources, further: Sources | None) -> tuple[Sources, Sources | None]:
    """A judge's log that came with the marks is one of the further files."""
    if not isinstance(source, list | tuple) or len(source) < 2:
        return source, further
    files = [open_table(each) for each in source]
    logs = list(filter(is_log, files))
    if len(logs) in (0, len(files)):
        return files, further
    return [file for file in files if file not in logs], [*each_of(further), *logs]


def open_gradebook(source: Sources, join_on: JoinOn | None) -> tuple[Table, Reading]:
    """The table without the rows that its system adds, such as Canvas's test student."""
    table = _without_codes_for_blanks(open_table(source, join_on=join_on))
    reading = recognise(table, {})
    kept = reading.exclude(real_records(table, reading), _are_settings(table.cells), _SETTINGS)
    summaries = (
        *(row.dropna().to_dict() for _, row in table.cells[~kept].head(_END_ROWS).iterrows()),
        *table.summaries,
    )
    return replace(table, cells=_bare_marks(table.cells[kept].reset_index(drop=True)), summaries=summaries), reading


def call_roll(table: Table, student: str | None, target: str | None, reading: Reading) -> Roll:
    identity = identify(table, student, target)
    reading.decide(student_question(table.cells), identity.student or "")
    if identity.namesakes_by:
        reading.notes.append(say("Some ids or names recur for different students, who are counted apart."))
    return Roll(table, identity, added=_added_by_tool(table))


def with_further_files(
    roll: Roll,
    sources: Sources | None,
    wanted: np.ndarray,
    survey_key: str | None,
    join_on: JoinOn | None,
    in_log: LogChoices,
    reading: Reading,
) -> Roll:
    """The roll with the columns of each survey, roster or judge's log. A roster may bring the names and classes."""
    surveys = [] if sources is None else [_without_codes_for_blanks(each) for each in open_each(sources)]
    keys = with_survey_key(join_on, surveys, survey_key)
    log = only_log(surveys, in_log)
    for survey in (each for each in surveys if each is not log):
        answers, join = join_survey(roll.table, survey, wanted, roll.identity.student, keys, reading)
        headers = dict(zip(survey.cells.columns.drop([join.survey_key, survey.origin], "ignore"), answers, strict=True))
        added = {headers[header] for header in _added_by_tool(survey) if header in headers}
        identity = roll.identity._replace(
            names=roll.identity.names or name_columns(answers), group=roll.identity.group or class_column(answers)
        )
        table = replace(roll.table, cells=roll.cells.join(answers))
        roll = Roll(table, identity, roll.outside | set(answers), roll.added | added, (*roll.joins, join))
    if log:  # last, as a roster may bring the students' names on the judge
        answers, join, term = join_log(roll.table, log, wanted, keys, in_log, reading)
        outside, joins = roll.outside | set(answers), (*roll.joins, join)
        roll = replace(roll.having(roll.cells.join(answers)), outside=outside, joins=joins, log=term)
    check_files(join_on, reading)
    roles = {"student": roll.identity.student, "class": roll.identity.group, "course": roll.identity.occasion}
    reading.columns |= {role: header for role, header in roles.items() if header}
    return roll


def _are_settings(cells: pd.DataFrame) -> np.ndarray:
    """Rows at either end that give each column's weight or maximum, with nothing else in words."""

    def is_setting(row: np.ndarray) -> bool:
        in_words = {plain(cell) for cell in row if isinstance(cell, str) and not has_digits([cell])} - {""}
        is_nameless = pd.isna(row[:3]).any() or plain(row[0]) in in_words
        return bool(in_words) and in_words <= _SETTINGS_LABELS and is_nameless

    found = np.zeros(len(cells), bool)
    for end in (slice(_END_ROWS), slice(-_END_ROWS, None)):
        found[end] = [is_setting(row) for row in cells.iloc[end].to_numpy(object)]
    return found


def _bare_marks(cells: pd.DataFrame) -> pd.DataFrame:
    """Marks without the remarks that are written beside them."""
    named = [
        header for header in cells if cells[header].dtype == "str" and (claim_of(header) or says(header, "coursework"))
    ]
    annotated = [header for header in named if cells[header].str.contains(r"\d ?%? ?[(（*#]").any()]
    return cells.assign(
        **{header: cells[header].str.replace(pattern("annotated_mark"), r"\1\2", regex=True) for header in annotated}
    )


def _without_codes_for_blanks(table: Table) -> Table:
    """问卷星's export in numbers writes -2 for no answer, and -3 for a question that was skipped."""
    if not (codes := system_of(table).get("unanswered")):
        return table
    return replace(table, cells=table.cells.apply(lambda column: column.mask(matches(column, codes))))


def _added_by_tool(table: Table) -> frozenset[str]:
    added = set(map(plain, system_of(table).get("added", [])))
    return frozenset(header for header in table.cells if plain(header) in added)
