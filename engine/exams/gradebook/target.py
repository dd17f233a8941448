"""Which column is the result: by its name, by what adds up to it, and by the file's own verdict."""

from collections.abc import Collection

import pandas as pd

from engine import limits
from engine.errors import InputError, Question
from engine.exams.gradebook.claims import RELATED, SHORT_SCALE, Claim, claim_of, leading_marks
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.identity import Identity
from engine.exams.gradebook.marks import agreement, amounts, marks_in
from engine.exams.gradebook.people import names_people
from engine.exams.gradebook.verdicts import Verdict, gap_between, verdicts
from engine.tables import Reading, Table
from engine.tables.columns import is_coded, numbers
from engine.tables.dates import dates_like
from engine.tables.headers import candidates
from engine.tables.kinds import kind_of, refusal
from engine.tables.words import names_things, plain, vocabulary
from engine.wording import quoted, say, say_count


def choose_result(table: Table, identity: Identity, target: str | None, is_marked: bool, reading: Reading) -> str:
    """The column that the user named, or else the one that the evidence points to. `is_marked` if given a pass mark."""
    if target and (target == identity.student or _holds_names(target, table.cells[target])):
        message = say("{column} says who the students are, so it cannot be the result.", column=quoted([target]))
        raise InputError(message, culprit=("target",))
    choices = _possible_results(table.cells, [*identity.personal, identity.occasion, table.origin])
    if not target:
        _check_kind(table, choices)
    column = target or _find_result(table, [header for header in choices if header != identity.group], is_marked)
    choices = [header for header in table.cells if header == column or header in choices]
    reading.decide(_question(choices), column, say("result {column}", column=column))
    reading.columns["target"] = column
    return column


def with_overrides(cells: pd.DataFrame, column: str, dropped: Collection[str], reading: Reading) -> pd.DataFrame:
    """Where a teacher has overridden the total that a gradebook worked out, the override counts."""
    for header, corrected in vocabulary("marks")["overrides"].items():
        if corrected == column and header in cells and plain(header) not in map(plain, dropped):
            overrides = numbers(cells[header])
            if count := int(overrides.count()):
                note = say_count(
                    "{override} takes the place of {column} for {count} student. Leave it out to undo that.",
                    "{override} takes the place of {column} for {count:,} students. Leave it out to undo that.",
                    count,
                    override=quoted([header]),
                    column=quoted([column]),
                )
                reading.notes.append(note)
                cells = cells.assign(**{column: cells[column].mask(overrides.notna(), cells[header])})
    return cells


def _check_kind(table: Table, choices: list[str]) -> None:
    """A log or a list of loans may have a column called "result" or "score" too."""
    if kind_of(table) in (None, "marks"):
        return
    marks = (marks_in(table.cells[header]) for header in choices if claim_of(header) >= Claim.THE_MARK)
    has_marks = any(each is not None and each.nunique() > SHORT_SCALE for each in marks)
    is_graded = any(each.is_named and each.tells_more_than_marks for each in verdicts(table.cells[choices]))
    if not is_graded and (not has_marks or candidates(table, "verdict")):
        message = say("Exams needs a mark or a result for each student, which {table} does not have.", table=table.name)
        raise refusal(table, "marks", message, _question(choices, choices[-1]) if choices else None)


def _possible_results(cells: pd.DataFrame, taken: Collection[str | None]) -> list[str]:
    """The columns that hold marks or a few different answers, and name nobody."""

    def could_be(header: str) -> bool:
        column = pd.Series(cells[header].unique())
        if amounts(column, share=0.3) is not None:
            return not (names_things(header) or says(header, "row_number") or is_coded(column))
        is_few = 0 < column.nunique() <= 2 * limits.OUTCOMES.most
        return is_few and not dates_like(column) and not names_people(header, cells[header])

    return [header for header in cells if header not in taken and could_be(header)]


def _holds_names(header: str, cells: pd.Series) -> bool:
    return marks_in(cells) is None and names_people(header, cells)


def _question(choices: Collection[str], likeliest: str | None = None) -> Question:
    return Question("target", say("Result"), {header: header for header in choices}, likeliest=likeliest)


def _find_result(table: Table, choices: list[str], is_marked: bool) -> str:
    """The column that the evidence points to, or else a question."""
    if not choices:
        raise InputError(
            say(
                "No column of marks or results was found in {table}, which has {headers}.",
                table=table.name,
                headers=quoted(table.cells.columns),
            )
        )
    read = {header: marks_in(table.cells[header]) for header in choices}
    marks = pd.DataFrame({header: each for header, each in read.items() if each is not None}, table.cells.index)
    said = verdicts(table.cells[choices])
    marks = marks.drop(columns=[each.column for each in said], errors="ignore")
    varied = [header for header in choices if table.cells[header].nunique() > 1] or choices
    leaders, is_clear = leading_marks(marks.loc[:, marks.columns.isin(varied)], varied)
    if said and not (is_marked and leaders and claim_of(leaders[0]) >= Claim.THE_MARK):
        leaders, is_clear = _beside_verdicts(said, marks, leaders, is_clear)
    if not leaders:
        # Marks that are all the same are still the result, and the refusal will say so.
        leaders = [header for header in marks if claim_of(header) >= Claim.THE_MARK]
        is_clear = len(leaders) == 1
    if is_clear:
        return leaders[0]
    if len(varied) == 1 or (not leaders and says(varied[-1], "label")):
        return varied[-1]
    likeliest = [*varied, *(header for header in marks if marks[header].nunique() > SHORT_SCALE), *leaders[:1]][-1]
    raise InputError(
        say(
            "It is not clear which column of {table} is the result. Choose it: the likeliest is {column}.",
            table=table.name,
            column=quoted([likeliest]),
        ),
        _question(choices, likeliest),
    )


def _beside_verdicts(
    said: list[Verdict], marks: pd.DataFrame, leaders: list[str], is_clear: bool
) -> tuple[list[str], bool]:
    """Marks are the result if the verdict follows from them. Where it does not, the verdict is the truth."""
    verdict = said[0]
    overall = [each.column for each in said if says(each.column, "overall")]
    if not is_clear and not verdict.is_named:
        return [*leaders, verdict.column], not leaders and len(said) == 1
    if not is_clear:
        # Among several subjects, a "grade" with no known meaning may be the year of school.
        is_vague = bool(leaders) and not verdict.worrying and says(verdict.column, "either_way")
        is_alone = len(overall) == 1 or [each.standing for each in said].count(verdict.standing) == 1
        return [*overall, verdict.column], is_alone and not is_vague
    scores, is_firm = marks[leaders[0]], claim_of(leaders[0]) > Claim.SOME_MARK
    if not verdict.is_named or (gap_between(scores, verdict) and not verdict.tells_more_than_marks):
        return leaders, True
    if not verdict.worrying or verdict.results.nunique() < 2:
        return ([verdict.column], True) if not is_firm and says(verdict.column, "verdict") else (leaders, True)
    is_related = abs(agreement(scores, verdict.failed)) > RELATED
    if verdict.is_letters and is_firm and not overall:
        return leaders, is_related
    return [verdict.column], is_related or not is_firm or verdict.tells_more_than_marks
