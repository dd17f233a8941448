import numpy as np
import pandas as pd
import pytest

from engine import InputError
from engine.tables import open_table
from engine.tables.columns import answers, ids, null_is_a_name, numbers, out_of
from engine.tables.dates import times
from tests.support import FILES, fault


def column(*cells):
    return pd.Series(cells, name="column")


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["00123", "123", "NA", " x ", "X"], ["00123", "123", "NA", "x", "X"]),
        (["110101199003070011", "110101199003070012"], ["110101199003070011", "110101199003070012"]),
        (["1700E1", "17000"], ["1700E1", "17000"]),
        (["12.0", "7.0"], ["12", "7"]),
        ([12.0, 7.0], ["12", "7"]),
        (["1.0", "1.1"], ["1.0", "1.1"]),
        (['="007"', "'008"], ["007", "008"]),
        (["1,001", "950"], ["1001", "950"]),
        (["1.001E+03", "1.002E+03"], ["1001", "1002"]),
        (["１００１"], ["1001"]),
        (["ann①", "ann1", "x²", "Ⅳ", "王（1）"], ["ann①", "ann1", "x²", "Ⅳ", "王（1）"]),
    ],
)
def test_ids_stay_exact(cells, wanted):
    assert list(ids(column(*cells))) == wanted


@pytest.mark.parametrize("cells", [["3.4E+17", "3.4E+17"], ["1.001E+03", "1.001E+04"], [3.4e17, 1.0]])
def test_rounded_ids_are_reported_not_merged(cells):
    with pytest.raises(InputError, match="rounded"):
        ids(column(*cells))


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["72,5", "1.234,5", "7"], [72.5, 1234.5, 7]),
        (["1,234.5", "1,234", "850"], [1234.5, 1234, 850]),
        (["7,250", "12"], [7.25, 12]),
        (["85.00 %", "90分", "−3", "(2)", "$4", "5 h"], [85, 90, -3, -2, 4, 5]),
        (["1\xa0234,5", "-", "缺考", "inf"], [1234.5, np.nan, np.nan, np.nan]),
    ],
)
def test_numbers(cells, wanted):
    np.testing.assert_array_equal(numbers(column(*cells)), wanted)


def test_marks_out_of_a_maximum():
    cells = column("8 / 10", "7,5 / 10", "/", "0/10")
    np.testing.assert_array_equal(numbers(cells), [8, 7.5, np.nan, 0])
    assert out_of(cells) == 10


@pytest.mark.parametrize("cells", [["3/14", "3/15"], ["2023/24", "2023/24"], ["1/2031", "2/2031"]])
def test_dates_and_years_are_not_marks(cells):
    assert numbers(column(*cells)).isna().all()
    assert out_of(column(*cells)) is None


def test_null_may_be_a_team_but_is_no_borrower():
    assert null_is_a_name(open_table(fault("logs/team-named-null.csv")).cells, "team_id")
    assert not null_is_a_name(open_table(FILES / "loans" / "koha-statistics.csv").cells, "borrowernumber")
    assert [len(ids(column("NULL", "owls"), null_is_name=flag).categories) for flag in (False, True)] == [1, 2]


def test_answers_that_differ_in_case_or_spaces_are_one():
    merged = answers(column("yes ", "Yes", "Yes", "No.", "no", "＜4", "< 4", "(跳过)", ">4"))
    assert merged.cat.codes.tolist() == [0, 0, 0, 1, 1, 2, 2, -1, 3]
    assert merged[0] == "Yes"


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-25 19:05"],
        ["2024-03-25T19:05:00Z", "2024-03-25T19:05:00.250+00:00"],
        ["2024-03-2519:05:00"],
        ["2024/3/25 19:05"],
        ["25/03/2024 19:05", "01/04/2024 10:00"],
        ["3/25/24 7:05 PM", "4/1/24 9:00 AM"],
        ["25.03.2024, 19:05"],
        ["2024年3月25日 下午7:05"],
        ["2024年03月25日 19时05分00秒"],
        ["2024/03/26 3:05:00 AM GMT+8"],
        ["Monday, 25 March 2024, 7:05 PM"],
        ["1711393500"],
        ["1711393500000"],
        ["45376.795139"],
        ["20240325190500"],
    ],
    ids=lambda cells: cells[0],
)
def test_times(cells):
    assert times(column(*cells))[0] == pd.Timestamp("2024-03-25 19:05")


def test_small_numbers_only_give_the_order():
    assert times(column("3", "1", "2")).tolist() == [3, 1, 2]


def test_it_asks_when_day_and_month_cannot_be_told_apart():
    cells = column("03/04/2024", "05/04/2024")
    with pytest.raises(InputError, match="Day and month") as asked:
        times(cells)
    assert list(asked.value.question.choices) == ["day-first", "month-first"]
    assert [times(cells, order)[0].month for order in ("day-first", "month-first")] == [4, 3]


@pytest.mark.parametrize("cells", [["25/03/2024", "03/25/2024"], ["soon", "later"]])
def test_times_that_make_no_sense_are_refused(cells):
    with pytest.raises(InputError, match="column"):
        times(column(*cells))
