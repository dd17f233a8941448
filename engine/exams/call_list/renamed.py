"""A column that this term seems to lack may be there under another name."""

from collections.abc import Collection, Mapping
from difflib import SequenceMatcher

import pandas as pd

from engine.errors import InputError, Question
from engine.exams.call_list.term import Term
from engine.exams.cohort import Cohort
from engine.tables.columns import numbers, present
from engine.wording import quoted, say

_LEAST_FIT = 0.7


def settle_columns(cohort: Cohort, term: Term, lacking: Collection[str], given: Mapping[str, str]) -> None:
    """Ask about the first lacking column that a spare one could be, and bring past answers into the summary."""
    for name in lacking:
        column = cohort.reader(name).column
        if name in term.empty or name in given or column in given:
            continue
        if fitting := [str(header) for header, cells in term.spare.items() if _could_be(cohort, name, cells)]:
            raise _unsure(column, fitting)
    for question, header, _ in term.reading.decisions:
        if question.option == "columns" and (name := question.within[0]) in given:
            matched = say("{header} as {column}", header=header, column=name)
            term.reading.decide(question, header, matched if header else say("{column} not known yet", column=name))


def _unsure(name: str, headers: list[str]) -> InputError:
    column = quoted([name])
    choices = {header: header for header in headers} | {"": say("Not known yet")}
    likeliest = max(headers, key=lambda header: SequenceMatcher(None, name, header).ratio())
    return InputError(
        say(
            "This term has no column {column}. Could it be {spare}, or is it not known yet?",
            column=column,
            spare=quoted(headers),
        ),
        Question("columns", say("{column} is", column=column), choices, likeliest=likeliest, within=(name,)),
    )


def _could_be(cohort: Cohort, name: str, cells: pd.Series) -> bool:
    """Whether most cells are past answers, or numbers in or near the past range."""
    if (past := cohort.past_amounts(name)) is None:
        return bool(cohort.reader(name).read(present(cells)).notna().mean() >= _LEAST_FIT)
    values = numbers(present(cells))
    slack = (past.max() - past.min()) / 4
    return bool(values.between(past.min() - slack, past.max() + slack).mean() >= _LEAST_FIT)
