"""Which column is the result: by its name, by what adds up to it, and by the file's own verdict."""

from collections.abc import Collection

import pandas as pd
from pandas.api.types import is_numeric_dtype

from engine import limits
from engine.errors import InputError, Question
from engine.exams.gradebook.claims import RELATED, SHORT_SCALE, Claim, claim_of, leading_marks
from engine.exams.gradebook.headers import says
from engine.exams.gradebook.marks import agreement, amounts, marks_in
from engine.exams.gradebook.people import names_people
from engine.exams.gradebook.roll import Roll
from engine.exams.gradebook.verdicts import Verdict, gap_between, stated_gap, verdicts
from engine.tables import Reading, Table
from engine.tables.columns import is_coded, numbers
from engine.tables.dates import dates_like
from engine.tables.headers import candidates
from engine.tables.kinds import kind_of, refusal
from engine.tables.words import names_things, plain, vocabulary
from engine.wording import quoted, say, say_count


def choose_result(roll: Roll, target: str | None, is_marked: bool, reading: Reading) -> str:
    """The column that the user named, or else the one that the evidence points to. `is_marked` if given a pass mark."""
    table, identity = roll.table, roll.identity
    if target and (target == identity.student or _holds_names(target, table.cells[target])):
        message = say("{column} says who the students are, so it cannot be the result.", column=quoted([target]))
        raise InputError(message, culprit=("target",))
    choices = _possible_results(table.cells, [*identity.personal, identity.occasion, table.origin])
    if not target:
        _check_kind(table, choices)
    column = target or _find_result(roll, [header for header in choices if header != identity.group], is_marked)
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
        raise refusal(
            table, "marks", message, _question(choices, _likeliest(table.cells, choices)) if choices else None
        )


def _possible_results(cells: pd.DataFrame, taken: Collection[str | None]) -> list[str]:
    """The columns that hold marks or a few different answers, and name nobody."""

    def could_be(header: str) -> bool:
        column = cells[header] if is_numeric_dtype(cells[header]) else pd.Series(cells[header].unique())
        if amounts(column, share=0.3) is not None:
            return not (names_things(header) or says(header, "row_number") or is_coded(column))
        is_few = 0 < column.nunique() <= 2 * limits.OUTCOMES.most
        return is_few and not dates_like(column) and not names_people(header, cells[header])

    return [header for header in cells if header not in taken and could_be(header)]


def _holds_names(header: str, cells: pd.Series) -> bool:
    return marks_in(cells) is None and names_people(header, cells)


def _question(choices: Collection[str], likeliest: str | None = None) -> Question:
    return Question("target", say("Result"), {header: header for header in choices}, likeliest=likeliest)


def _find_result(roll: Roll, choices: list[str], is_marked: bool) -> str:
    """The column that the evidence points to, or else a question."""
    table = roll.table
    if not choices:
        raise InputError(
            say(
                "No column of marks or results was found in {table}, which has {headers}.",
                table=table.name,
                headers=quoted(table.cells.columns),
            )
        )
    leaders, is_clear = _leaders(table.cells[choices], is_marked)
    # A survey tool adds up the codes of the answers, and its sum is a mark only if the survey was a quiz.
    if is_clear and leaders[0] not in roll.added:
        return leaders[0]
    likeliest = leaders[0] if leaders else _likeliest(table.cells, choices)
    raise InputError(
        say(
            "It is not clear which column of {table} is the result. Choose it: the likeliest is {column}.",
            table=table.name,
            column=quoted([likeliest]),
        ),
        _question(choices, likeliest),
    )


def _leaders(cells: pd.DataFrame, is_marked: bool) -> tuple[list[str], bool]:
    """The columns with the best claim, likeliest first, and whether the first is beyond doubt."""
    said = verdicts(cells)
    read = {header: marks_in(cells[header]) for header in cells.columns.drop([each.column for each in said])}
    marks = pd.DataFrame({header: each for header, each in read.items() if each is not None}, cells.index)
    varied = [header for header in cells if cells[header].nunique() > 1] or list(cells.columns)
    leaders, is_clear = leading_marks(marks.loc[:, marks.columns.isin(varied)], varied)
    if said and not (is_marked and leaders and claim_of(leaders[0]) >= Claim.THE_MARK):
        return _beside_verdicts(said, marks, leaders, is_clear)
    if leaders:
        return leaders, is_clear
    # Marks that are all the same are still the result, and the refusal will say so.
    if steady := [header for header in marks if claim_of(header) >= Claim.THE_MARK]:
        return steady, len(steady) == 1
    last = varied[-1]
    is_result = says(last, "label") or (len(varied) == 1 and not says(last, "asked", "effort", "earlier", "not_a_mark"))
    return ([last], True) if is_result else ([], False)


def _likeliest(cells: pd.DataFrame, choices: list[str]) -> str:
    """With no claims to go by: a column that speaks of passing, or else the last that could be marks."""

    def promise(header: str) -> tuple[bool, ...]:
        distinct = cells[header].nunique()
        is_flag = distinct == 2 and says(header, "passing", "failing")
        are_numbers = not says(header, "not_a_mark") and marks_in(cells[header]) is not None
        return distinct > 1, is_flag, are_numbers, are_numbers and distinct > SHORT_SCALE

    return max(reversed(choices), key=promise)


def _beside_verdicts(
    said: list[Verdict], marks: pd.DataFrame, leaders: list[str], is_clear: bool
) -> tuple[list[str], bool]:
    """Marks are the result if the verdict follows from them. Where it does not, the verdict is the truth."""
    verdict = said[0]
    overall = [each.column for each in said if says(each.column, "overall")]
    if not is_clear:
        return _among_rivals(said, marks, leaders, overall)
    scores, is_firm = marks[leaders[0]], claim_of(leaders[0]) > Claim.SOME_MARK
    if not verdict.is_named or (gap_between(scores, verdict) and not verdict.tells_more_than_marks):
        return leaders, True
    if not verdict.worrying or verdict.results.nunique() < 2:
        return ([verdict.column], True) if not is_firm and says(verdict.column, "verdict") else (leaders, True)
    is_related = abs(agreement(scores, verdict.failed)) > RELATED
    if verdict.is_letters and is_firm and not overall:
        return leaders, is_related
    return [verdict.column], is_related or not is_firm or verdict.tells_more_than_marks


def _among_rivals(
    said: list[Verdict], marks: pd.DataFrame, leaders: list[str], overall: list[str]
) -> tuple[list[str], bool]:
    """Where no mark is clearly the result, a verdict may be, or may show which mark is."""
    verdict = said[0]
    if not verdict.is_named:
        deciding = (
            []
            if verdict.tells_more_than_marks
            else [each for each in leaders or marks if stated_gap(marks[each], [verdict])]
        )
        return (deciding, True) if len(deciding) == 1 else ([*leaders, verdict.column], not leaders and len(said) == 1)
    is_total = bool(leaders) and claim_of(leaders[0]) == Claim.OVERALL
    if (
        is_total
        and verdict.is_letters
        and verdict.worrying
        and abs(agreement(marks[leaders[0]], verdict.failed)) < RELATED
    ):
        return leaders, False
    # Among several subjects, a "grade" with no known meaning may be the year of school.
    is_vague = bool(leaders) and not verdict.worrying and says(verdict.column, "either_way")
    is_alone = len(overall) == 1 or [each.standing for each in said].count(verdict.standing) == 1
    return [*overall, verdict.column], is_alone and not is_vague
