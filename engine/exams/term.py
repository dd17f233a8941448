"""This term's students, read as the past ones were."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.exams.cohort import Cohort, student_ids, with_survey
from engine.tables import Reading, Source, open_table
from engine.tables.roles import find_column, real_records, recognise
from engine.tables.words import plain


@dataclass(frozen=True, eq=False)
class Term:
    """Students in file order. `values` and `parts` hold those of the cohort's columns that this term has too."""

    values: pd.DataFrame
    parts: pd.DataFrame
    students: pd.Index
    names: pd.Series | None
    absent: tuple[str, ...]
    spare: tuple[str, ...]
    reading: Reading


def read_term(
    cohort: Cohort,
    source: Source,
    survey: Source | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    student: str | None = None,
    join_on: Mapping[str, Mapping[str, str]] | None = None,
) -> Term:
    """Read students who have no result yet. `columns` gives a factor's header, or "" if it is not known yet."""
    table = open_table(source)
    reading = recognise(table, {"student": student})
    table = replace(table, cells=table.cells[real_records(table, reading)].reset_index(drop=True))
    table, _ = with_survey(table, np.ones(len(table.cells), bool), survey, None, None)
    headers = {plain(header): header for header in table.cells}
    found = {name: headers.get(plain(name), "") for name in cohort.factors}
    found |= {name: header and find_column(table, header) for name, header in (columns or {}).items()}
    read = {name: cohort.factors[name].read(table.cells[header]) for name, header in found.items() if header}
    values = pd.DataFrame(read, table.cells.index)
    absent = tuple(name for name in found if name not in read)
    spare = tuple(header for header in table.cells if header not in found.values())
    return Term(values, values[[]], student_ids(table, reading.columns.get("student")), None, absent, spare, reading)
