"""The marks of everybody, and of each class, term and course beside the others."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import stats

from engine.exams.outcome import Outcome
from engine.exams.overview.bands import bands
from engine.exams.overview.differences import against_the_rest, among_all, beyond_chance
from engine.exams.overview.sitting import Sitting
from engine.exams.scores import wilson
from engine.progress import Progress, silent, tracked
from engine.wording import say

_EXCELLENT = 0.9
_SHORT_SCALE = 10
_MEASURES = {"mean": "mark", "pass_rate": "passed"}
_COUNTS = ["students", "absent", "passed"]


class Comparison(NamedTuple):
    """`table` has a row for each group. `tests` has group, measure, own, others, p and differs, for those tested.

    `overall` has each measure's p-value for all the groups at once.
    """

    table: pd.DataFrame
    tests: pd.DataFrame
    overall: pd.Series

    @property
    def spread(self) -> list[str]:
        """The measures in which the groups differ by more than chance, whether or not one stands out."""
        return self.overall.index[beyond_chance(self.overall.to_numpy())].tolist()

    @property
    def differences(self) -> pd.DataFrame:
        """Those that are more than chance, clearest first."""
        return self.tests[self.tests["differs"]].sort_values("p", kind="stable")


@dataclass(frozen=True, eq=False)
class Overview:
    """`comparisons` are by "group" (the classes), "term" and "course", as far as the file has them."""

    sitting: Sitting
    everybody: pd.Series
    bands: pd.DataFrame
    comparisons: Mapping[str, Comparison]

    @classmethod
    def of(cls, sitting: Sitting, progress: Progress = silent) -> Self:
        rows, outcome = sitting.rows, sitting.outcome
        whole = pd.Series(pd.Categorical.from_codes(np.zeros(len(rows), int), [say("Everybody")]), rows.index)
        kinds = tracked(list(sitting.groups), progress, say("Comparing classes and terms"))
        comparisons = {kind: _compare(rows, sitting.groups[kind], outcome) for kind in kinds}
        return cls(sitting, _summaries(rows, whole, outcome).iloc[0], bands(rows[sitting.sat], outcome), comparisons)

    @property
    def marks(self) -> pd.DataFrame:
        """A row for everybody, then one for each class."""
        return self.side_by_side("group").rename(columns={"group": "class"})

    def side_by_side(self, kind: str) -> pd.DataFrame:
        """A row for everybody, then one for each class, term or course."""
        tables = [self.everybody.to_frame().T.infer_objects().assign(differs=False)]
        tables += [self.comparisons[kind].table] if kind in self.comparisons else []
        return pd.concat(tables, ignore_index=True).rename(columns={"group": kind})

    @property
    def has_marks(self) -> bool:
        return "low" in self.bands

    @property
    def decimals(self) -> int:
        """How many a mean needs."""
        return 2 if self.everybody["highest"] <= _SHORT_SCALE else 1

    @property
    def pass_line(self) -> float | None:
        """Where the pass mark falls among the bands. A whole mark that passes takes up the room as far as the next."""
        outcome = self.sitting.outcome
        if outcome.pass_mark is None or not self.has_marks:
            return None
        are_whole = not (self.sitting.rows["mark"].dropna() % 1).any()
        if not are_whole:
            return outcome.pass_mark
        return math.floor(outcome.pass_mark) + 1 if outcome.lower_is_better else math.ceil(outcome.pass_mark)

    @property
    def excellent_from(self) -> float | None:
        return _excellent_from(self.sitting.outcome)

    @property
    def absent(self) -> pd.DataFrame:
        """Those with no result, and whatever the file has in its place."""
        return self.sitting.listing(sat=False)


def _excellent_from(outcome: Outcome) -> float | None:
    return round(_EXCELLENT * outcome.out_of, 9) if outcome.out_of and not outcome.lower_is_better else None


def _summaries(rows: pd.DataFrame, groups: pd.Series, outcome: Outcome) -> pd.DataFrame:
    """`students` are those who have a result. Each `low` and `high` is an end of a 95% interval."""
    by_group = rows.groupby(groups, observed=True)
    marks, passes = by_group["mark"], by_group["passed"]
    table = pd.DataFrame({"students": passes.count(), "absent": passes.size() - passes.count(), "mean": marks.mean()})
    witnesses = rows["person"].where(rows["mark"].notna()).groupby(groups, observed=True).nunique()
    margin = stats.t.ppf(0.975, witnesses - 1) * marks.sem() * np.sqrt(_design_effects(rows, "mark", groups))
    table = table.assign(mean_low=table["mean"] - margin, mean_high=table["mean"] + margin, median=marks.median())
    table = table.assign(sd=marks.std(), lowest=marks.min(), highest=marks.max(), passed=passes.sum())

    effects, sat = _design_effects(rows, "passed", groups), table["students"].where(table["students"] > 0)
    low, high = wilson((table["passed"] / effects).to_numpy(), (sat / effects).to_numpy())
    table = table.assign(pass_rate=table["passed"] / sat, pass_rate_low=low, pass_rate_high=high)
    line = _excellent_from(outcome)
    excellent = np.nan if line is None else (rows["mark"] >= line).groupby(groups, observed=True).sum()
    table = table.assign(excellent=excellent, excellent_rate=excellent / marks.count())
    table = table.astype(dict.fromkeys(_COUNTS, int))
    return table.set_axis(table.index.astype("str")).rename_axis("group").reset_index()


def _design_effects(rows: pd.DataFrame, column: str, groups: pd.Series) -> pd.Series:
    """Several results of one student tend to agree. So many rows of each group are worth one independent row."""
    residuals = rows[column] - rows[column].groupby(groups, observed=True).transform("mean")
    by_student = residuals.groupby([groups, rows["person"]], observed=True).sum()
    together = np.square(by_student).groupby(level=0, observed=True).sum()
    return (together / np.square(residuals).groupby(groups, observed=True).sum()).fillna(1).clip(lower=1)


def _compare(rows: pd.DataFrame, groups: pd.Series, outcome: Outcome) -> Comparison:
    """Every group's mean and pass rate are one family of tests."""
    tested = {name: against_the_rest(rows[column], groups, rows["person"]) for name, column in _MEASURES.items()}
    tests = pd.concat(tested, names=["measure", "group"]).reset_index()
    # Of two groups, each is the other's rest, so they make one test.
    is_mirror = tests.duplicated("measure") & (groups[rows["passed"].notna()].nunique() == 2)
    tests = tests[~is_mirror].reset_index(drop=True)
    tests["differs"] = beyond_chance(tests["p"].to_numpy())
    table = _summaries(rows, groups, outcome)
    differs = table["group"].isin(tests.loc[tests["differs"], "group"])
    table["differs"] = differs | (is_mirror.any() & differs.any() & (table["students"] > 0))
    overall = {name: among_all(rows[column], groups, rows["person"]) for name, column in _MEASURES.items()}
    return Comparison(table, tests, pd.Series(overall))
