"""Loans over time, and subjects that rise or fall."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.trends import simulated
from engine import library
from engine.errors import InputError


def quiet(seed=0, **options):
    return simulated(np.random.default_rng(seed), readers=600, subjects=40, **options)


@pytest.mark.parametrize("by", ["subject", "department"])
def test_every_loan_is_counted_as_pandas_counts_it(by):
    log = quiet().assign(department=lambda log: "D" + log["reader"].str[-1])
    expected = log.groupby([log["time"].dt.to_period("M").dt.start_time, by])["reader"].agg(["size", "nunique"])
    table = library.loans_over_time(log, by)
    assert table[["loans", "readers"]].to_numpy().tolist() == expected.to_numpy().tolist()
    assert np.allclose(table.groupby("period")["share"].sum(), 1)


def test_part_periods_gaps_and_stray_dates():
    days = pd.date_range("2024-01-20", "2024-11-29")
    days = [*days[days.month != 8], pd.Timestamp("1900-01-01"), pd.NaT]
    table = library.loans_over_time(pd.DataFrame({"reader": "R", "book": "B", "time": days}))
    assert table["loans"].tolist() == [12, 29, 31, 30, 31, 30, 31, 0, 30, 31, 29]
    assert table["whole"].tolist() == [False, *[True] * 10]


def test_a_log_says_what_it_lacks():
    log = quiet()
    for lacking, cause in ((log.drop(columns="time"), "no dates"), (log.drop(columns="subject"), "subject is known")):
        with pytest.raises(InputError, match=cause):
            library.trends(lacking)
    with pytest.raises(InputError, match="too short"):
        library.trends(log[log["time"] < "2022-02-01"])
    assert library.trends(log.sample(20, random_state=0)).subjects.empty


@pytest.mark.parametrize(("growth", "trend"), [(20, "rising"), (1 / 20, "falling")])
def test_a_planted_trend_is_found_and_can_be_recounted(growth, trend):
    log = quiet(growth=growth, clustered=False)
    found = library.trends(log)
    assert found.changing[["subject", "trend"]].to_numpy().tolist() == [["S010", trend]]
    assert (found.like_seasons, found.later.first - found.earlier.first) == (True, pd.Timedelta(days=365))
    later = log.loc[log["time"].dt.normalize().between(*found.later), "subject"].eq("S010")
    assert found.changing.loc[0, ["later_loans", "later_share"]].tolist() == [later.sum(), later.mean()]
    pd.testing.assert_frame_equal(library.trends(log.iloc[::-1]).subjects, found.subjects)


def test_binges_assignments_and_seasons_are_no_trends():
    assert sum(len(library.trends(quiet(seed)).changing) > 0 for seed in range(10)) <= 1
    log = quiet(clustered=False)
    log = log[log["time"] < "2023-07-01"]
    spring = log["time"].dt.month.between(1, 6) & (np.arange(len(log)) % 4 == 0)
    log.loc[spring, ["book", "subject"]] = "Exams"
    binge = {
        "reader": "R1",
        "book": "S005-1",
        "subject": "S005",
        "time": pd.date_range("2023-01-01", "2023-06-30", 500),
    }
    week = {
        "reader": log["reader"].unique()[:150],
        "book": "S006-1",
        "subject": "S006",
        "time": pd.Timestamp("2023-03-08"),
    }
    assert library.trends(pd.concat([log, pd.DataFrame(binge), pd.DataFrame(week)])).changing.empty
