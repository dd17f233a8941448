"""Which column is the result: by its name, by what adds up to it, and by the file's own verdict."""

from collections.abc import Collection
from enum import IntEnum
from itertools import pairwise

import pandas as pd

from engine import limits
from engine.errors import InputError, Question
from engine.exams.gradebook.headers import place_in, says, spelled, stated_maximum
from engine.exams.gradebook.identity import Identity
from engine.exams.gradebook.marks import agreement, amounts, is_flag, marks_in
from engine.exams.gradebook.people import names_people
from engine.exams.gradebook.sums import Sums
from engine.exams.gradebook.verdicts import Verdict, gap_between, verdicts
from engine.tables import Reading, Table
from engine.tables.columns import is_coded, numbers
from engine.tables.dates import dates_like
from engine.tables.headers import candidates
from engine.tables.kinds import kind_of, refusal
from engine.tables.words import names_things, plain, vocabulary
from engine.wording import quoted, say, say_count

_SHORT_SCALE = 8
_RELATED, _ALIKE, _TWINS = 0.3, 0.9, 0.999


class Claim(IntEnum):
    """How strongly a column of numbers claims to be the result."""

    NONE = 0
    SOME_MARK = 1
    THE_MARK = 2
    OVERALL = 3


def claim_of(header: str) -> Claim:
    if says(header, "earlier", "rank"):
        return Claim.NONE
    if says(header, "overall"):
        return Claim.OVERALL
    if says(header, "coursework", "question", "not_a_mark"):
        return Claim.NONE
    if says(header, "mark"):
        return Claim.THE_MARK
    return Claim.SOME_MARK if says(header, "subject", "some_mark", "numbered") else Claim.NONE


def choose_result(table: Table, identity: Identity, target: str | None, in_words: bool | None, reading: Reading) -> str:
    """The column that the user named, or else the one that the evidence points to."""
    if target and (
        target == identity.student
        or (marks_in(table.cells[target]) is None and names_people(target, table.cells[target]))
    ):
        message = say("{column} says who the students are, so it cannot be the result.", column=quoted([target]))
        raise InputError(message, culprit=("target",))
    choices = _possible_results(table.cells, [*identity.personal, identity.occasion, table.origin])
    if not target:
        _check_kind(table, choices)
    column = target or _find_result(table, [header for header in choices if header != identity.group], in_words)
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
    has_marks = any(each is not None and each.nunique() > _SHORT_SCALE for each in marks)
    is_graded = any(each.is_named and each.tells_more_than_marks for each in verdicts(table.cells[choices]))
    if not is_graded and (not has_marks or candidates(table, "verdict")):
        message = say("Exams needs a mark or a result for each student, which {table} does not have.", table=table.name)
        raise refusal(table, "marks", message, _question(choices, choices[-1]) if choices else None)


def _possible_results(cells: pd.DataFrame, taken: Collection[str | None]) -> list[str]:
    """The columns that hold marks or a few different answers, and name nobody."""

    def could_be(header: str) -> bool:
        column = cells[header].drop_duplicates()
        if amounts(column, share=0.3) is not None:
            return not (names_things(header) or says(header, "row_number") or is_coded(column))
        return 0 < column.nunique() <= 2 * limits.OUTCOMES.most and not (
            dates_like(column) or names_people(header, cells[header])
        )

    return [header for header in cells if header not in taken and could_be(header)]


def _question(choices: Collection[str], likeliest: str | None = None) -> Question:
    return Question("target", say("Result"), {header: header for header in choices}, likeliest=likeliest)


def _find_result(table: Table, choices: list[str], in_words: bool | None) -> str:
    """The column that the evidence points to, or else a question. `in_words` is what the options ask for."""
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
    leaders, is_clear = _leading_marks(marks.loc[:, marks.columns.isin(varied)], varied)
    if in_words and said:
        return said[0].column
    if said and not (in_words is False and leaders):
        leaders, is_clear = _beside_verdicts(said, marks, leaders, is_clear)
    if not leaders:
        # Marks that are all the same are still the result, and the refusal will say so.
        leaders = [header for header in marks if claim_of(header) >= Claim.THE_MARK]
        is_clear = len(leaders) == 1
    if is_clear:
        return leaders[0]
    if len(varied) == 1 or (not leaders and says(varied[-1], "label")):
        return varied[-1]
    likeliest = [*varied, *(header for header in marks if marks[header].nunique() > _SHORT_SCALE), *leaders[:1]][-1]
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
    standing = [(each.is_named, bool(each.worrying), each.is_letters) for each in said]
    overall = [each.column for each in said if says(each.column, "overall")]
    if not is_clear:
        if not verdict.is_named:
            return [*leaders, verdict.column], not leaders and len(said) == 1
        if leaders and not verdict.worrying and says(verdict.column, "either_way") and not verdict.is_letters:
            return leaders, False
        return [*overall, verdict.column], standing.count(standing[0]) == 1 or len(overall) == 1
    scores, is_firm = marks[leaders[0]], claim_of(leaders[0]) > Claim.SOME_MARK
    if not verdict.is_named or (gap_between(scores, verdict) and not verdict.tells_more_than_marks):
        return leaders, True
    if not verdict.worrying or verdict.results.nunique() < 2:
        return ([verdict.column], True) if not is_firm and says(verdict.column, "verdict") else (leaders, True)
    is_related = abs(agreement(scores, verdict.failed)) > _RELATED
    if verdict.is_letters and is_firm and not overall:
        return leaders, is_related
    return [verdict.column], is_related or not is_firm or verdict.tells_more_than_marks


def _leading_marks(marks: pd.DataFrame, order: list[str]) -> tuple[list[str], bool]:
    """The columns of numbers with the best claim, likeliest first, and whether the first is beyond doubt."""
    claims = _without_bands({header: claim_of(header) for header in marks}, marks)
    sums = Sums(marks)
    suspects = [*sorted(claims, key=lambda header: -claims[header])[:8], *marks.columns[-3:]]
    wholes = {header: parts for header in dict.fromkeys(suspects) if (parts := sums.all_parts(header))}
    for whole, parts in wholes.items():
        if not says(whole, "not_a_mark", "earlier"):
            claims[whole] = max(Claim.SOME_MARK, *(claims.get(each, Claim.NONE) for each in (whole, *parts)))
    for whole, parts in wholes.items():
        claims |= {part: Claim.NONE for part in parts if whole not in wholes.get(part, ())}
    best = max(claims.values(), default=Claim.NONE)
    if not best:
        return _sole_mark(marks, order)
    leaders = sorted(
        (header for header in reversed(marks.columns) if claims.get(header) == best),
        key=lambda header: (_preference(header), header not in wholes),
    )
    first, rivals = leaders[0], leaders[1:]
    likeness = {header: agreement(marks[first], marks[header]) for header in marks if header != first}
    rivals = [each for each in rivals if likeness[each] < (_ALIKE if best == Claim.OVERALL else _TWINS)]
    if best == Claim.SOME_MARK:
        is_alone = (first == order[-1] or says(first, "subject")) and not _has_unnamed_peer(first, marks)
        stands_out = first in wholes or is_alone
        is_clear = (stands_out and not rivals) or (first == order[-1] and _ends_a_series(marks[[*rivals[::-1], first]]))
    else:
        is_clear = not rivals or (first in wholes and not wholes.keys() & rivals)
    twins = [first, *(header for header, alike in likeness.items() if alike >= _TWINS)]
    return [_as_percentage(marks[twins]), *rivals], is_clear


def _has_unnamed_peer(header: str, marks: pd.DataFrame) -> bool:
    """A subject that the vocabulary lacks shows itself by being on the same scale."""
    return any(
        marks[other].nunique() > _SHORT_SCALE and 0.6 < marks[other].max() / marks[header].max() < 1.6
        for other in marks
        if other != header and not says(other, "earlier", "coursework", "not_a_mark", "effort", "rank", "question")
    )


def _preference(header: str) -> tuple[int, bool]:
    """The order of the vocabulary, and then a header with nothing after it, such as a grading period."""
    place = place_in("overall", header)
    return 100 if place is None else place, "(" in header


def _without_bands(claims: dict[str, Claim], marks: pd.DataFrame) -> dict[str, Claim]:
    """Beside real marks, a "grade" of a few values is a band of them, or the year of school if it comes first."""
    fine = [header for header, claim in claims.items() if claim and marks[header].nunique() > _SHORT_SCALE]
    for header, claim in claims.items():
        if fine and header not in fine and Claim.NONE < claim < Claim.OVERALL and says(header, "either_way"):
            comes_first = marks.columns.get_loc(header) < marks.columns.get_loc(fine[0])
            is_band = any(abs(agreement(marks[header], marks[other])) > 0.7 for other in fine)
            claims[header] = Claim.NONE if comes_first or is_band else Claim.SOME_MARK
    return claims


def _sole_mark(marks: pd.DataFrame, order: list[str]) -> tuple[list[str], bool]:
    """With no name to go by: the only column that has a maximum, or the only numbers, if they end the table."""
    graded = [header for header in marks if not says(header, "not_a_mark") and not is_flag(marks[header])]
    capped = [header for header in graded if stated_maximum(header)]
    if len(capped) == 1:
        return capped, True
    is_clear = len(graded) == 1 and marks[graded[0]].nunique() > _SHORT_SCALE and len(order) <= 2
    return (graded, True) if is_clear else ([], False)


def _ends_a_series(marks: pd.DataFrame) -> bool:
    """Whether these are the marks of period 1, 2, 3 and so on."""
    headers = list(marks.columns)
    numbered = all(says(header, "numbered") for header in headers) and len(headers) > 1
    return numbered and all(
        spelled(first) < spelled(second) and agreement(marks[first], marks[second]) > _RELATED
        for first, second in pairwise(headers)
    )


def _as_percentage(twins: pd.DataFrame) -> str:
    """Points may be out of anything, so a twin that is a percentage or a mean is preferred."""
    first = twins.columns[0]
    shares = [header for header in twins if says(header, "percentage")]
    means = [header for header in twins if says(header, "average") and twins[header].max() <= 100 < twins[first].max()]
    return str([*shares, *means, first][0])
