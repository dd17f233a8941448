"""What each column is out of, where the file says so: in a row of its own, in the header, or beside the marks."""

import pandas as pd

from engine.exams.gradebook.headers import says, spelled, stated_maximum
from engine.tables import Table
from engine.tables.columns import numbers, out_of
from engine.tables.words import pattern, plain, words

_BRACKETED = pattern("bracketed_number")


def maxima_in_row(table: Table) -> dict[str, float]:
    """From a row that is labelled 满分 or Points Possible. One labelled Max may only give the best marks."""
    for row in table.summaries:
        labels = set(map(plain, row.values()))
        if not labels & (words("row_of_maxima") | words("row_of_highest")):
            continue
        given = numbers(pd.Series(row, dtype="str"))
        maxima = {str(header): most for header, most in given.items() if most > 0 and header in table.cells}
        if labels & words("row_of_maxima") or any(numbers(table.cells[each]).max() < maxima[each] for each in maxima):
            return maxima
    return {}


def maxima_of(table: Table, marks: pd.DataFrame) -> dict[str, float]:
    """The stated maxima of some columns of marks. Bonus marks may pass one, but not often."""
    in_row, in_brackets = maxima_in_row(table), _in_brackets(list(marks))
    beside = {spelled(header): header for header in table.cells if says(header, "its_maximum")}
    maxima = {}
    for header, column in marks.items():
        name = str(header)
        own = (table.cells[each] for words, each in beside.items() if words.startswith(f"{spelled(name)} "))
        stated = [in_row.get(name), stated_maximum(name), in_brackets.get(name), out_of(table.cells[name])]
        stated += [numbers(each).max() for each in own]
        if most := next((each for each in stated if each and each > 0 and (column > each).mean() < 0.1), None):
            maxima[name] = float(most)
    return maxima


def _in_brackets(headers: list[str]) -> dict[str, float]:
    """A bare number in brackets may number the parts of a question instead, and then the rest of the header recurs.

    >>> _in_brackets(["Q1 (5)", "Q2 [7.5]"]), _in_brackets(["1(1)", "1(2)"])
    ({'Q1 (5)': 5.0, 'Q2 [7.5]': 7.5}, {})
    """
    if len({_BRACKETED.sub("", header) for header in headers}) < len(headers):
        return {}
    return {header: float(found[1]) for header in headers if (found := _BRACKETED.search(header))}
