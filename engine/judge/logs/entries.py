"""What every layout of log is brought to."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.tables import Reading, Table
from engine.tables.columns import ids, null_is_a_name
from engine.wording import say

PROMPTS = {"user": say("Student"), "problem": say("Problem"), "time": say("Time"), "verdict": say("Verdict")}


class Entries(NamedTuple):
    """An entry for each submission. `rows` lists the real ones, so that of two at one time the earlier comes first.

    One that has a student but neither a problem nor a verdict only says that there is such a student. A scoreboard's
    entry stands for several `attempts`, of which all but the last failed.
    """

    users: pd.Categorical
    problems: pd.Categorical
    times: np.ndarray
    verdicts: pd.Categorical | None
    rows: np.ndarray
    reading: Reading
    attempts: np.ndarray | None = None


def users_in(table: Table, header: str) -> pd.Categorical:
    return ids(table.cells[header], null_is_name=null_is_a_name(table.cells, header))
