"""A column that this term seems to lack may be there under another name."""

from collections.abc import Collection, Mapping
from difflib import SequenceMatcher

import pandas as pd

from engine.errors import InputError, Question
from engine.exams.coding import Factor
from engine.exams.cohort import Cohort
from engine.exams.term import Term
from engine.tables.columns import present
from engine.wording import quoted, say

_LEAST_FIT = 0.7


def settle_columns(cohort: Cohort, term: Term, lacking: Collection[str], given: Mapping[str, str]) -> None:
    """Record the answers that were given, and ask about the first lacking column that a spare one could be."""
    for name in dict.fromkeys([*given, *lacking]):
        if name not in cohort.values and name not in cohort.parts:
            continue
        fitting = [str(header) for header, cells in term.spare.items() if _could_be(cohort, name, cells)]
        if name in given:
            term.reading.decide(_question(name, [given[name], *fitting]), given[name], _summary(name, given[name]))
        elif fitting and name not in term.empty:
            message = say(
                "This term has no column {column}. Is it one of {spare}, or is it not known yet?",
                column=quoted([name]),
                spare=quoted(fitting),
            )
            raise InputError(message, _question(name, fitting))


def _question(name: str, headers: list[str]) -> Question:
    choices = {header: header for header in headers if header} | {"": say("Not known yet")}
    prompt = say("This term's {column}", column=quoted([name]))
    likeliest = max(headers, key=lambda header: SequenceMatcher(None, name, header).ratio())
    return Question("columns", prompt, choices, likeliest=likeliest, within=(name,))


def _summary(name: str, header: str) -> str:
    if header:
        return say("{header} as {column}", header=header, column=name)
    return say("{column} not known yet", column=name)


def _could_be(cohort: Cohort, name: str, cells: pd.Series) -> bool:
    """Whether most cells are past answers, or numbers in or near the past range."""
    past = cohort.values[name] if name in cohort.values else cohort.parts[name]
    factor = cohort.factors.get(name) or Factor(name, past.cat.categories if past.dtype == "category" else None)
    values = factor.read(present(cells))
    if past.dtype == "category":
        return bool(values.notna().mean() >= _LEAST_FIT)
    slack = (past.max() - past.min()) / 4
    return bool(values.between(past.min() - slack, past.max() + slack).mean() >= _LEAST_FIT)
