import numpy as np
import pandas as pd
import pytest

from engine import InputError
from engine.tables import Reading, Table, open_table
from engine.tables.joins import NoMatch, check_files, find_join, join
from tests.support import fault

RANDOM = np.random.default_rng(0)
NUMBERS = [f"2031{number:03}" for number in range(30)]
NAMES = [f"{first}{second}" for first in "ABCDEF" for second in ("nn", "lf", "va", "do", "my")]


def table(file="theirs.csv", **columns):
    return Table(pd.DataFrame(columns).astype("str"), file=file)


def shuffled(values):
    return RANDOM.permutation(values)


def test_koha_tables_are_joined_on_their_own_headers():
    loans = open_table(fault("loans/koha-loans.csv"))
    items, patrons = (join(loans, open_table(fault(f"loans/koha-{name}.csv"))) for name in ("items", "patrons"))
    assert (items.theirs, patrons.theirs) == ("biblionumber", "borrowernumber")
    assert (items.cells["title"][0], patrons.cells["department"][0]) == ("Moss 19", "Botany")


def test_the_key_may_be_under_a_question():
    found = join(open_table(fault("marks/wjx-marks.csv")), open_table(fault("marks/wjx-by-number.csv")))
    assert (found.ours, found.theirs, (found.rows >= 0).sum()) == ("学号", "1、你的学号：", 54)
    assert [each.question.path[2] for each in found.decisions if each.summary] == ["theirs"]


def test_loose_keys_strangers_and_repeats():
    ours = table(student=["007", "008", "Ab9", None])
    found = join(ours, table(student=["7", "ab9", "7", "55", None], answer=list("vwxyz")))
    assert found.cells["answer"].fillna("").tolist() == ["x", "", "w", ""]
    assert (found.strangers.tolist(), found.repeated.tolist()) == ([3], [2])
    assert join(ours, found.table, order=np.arange(5)[::-1]).rows.tolist() == [0, -1, 1, -1]


def test_keys_are_exact_where_loose_ones_would_merge_two_people():
    assert join(table(user=["007", "7", "①", "1"]), table(user=["1", "7"], x=["a", "b"])).rows.tolist() == [
        -1,
        1,
        -1,
        0,
    ]


def test_row_numbers_do_not_win_over_the_key():
    serial = np.arange(1, 31)
    ours = table(序号=serial, 学号=serial)
    assert join(ours, table(序号=serial[:20], 你的学号=shuffled(serial)[:20])).theirs == "你的学号"


@pytest.mark.parametrize("header", ["No.", "itemnumber"])
def test_shared_small_numbers_alone_are_a_question(header):
    ours, theirs = table(biblionumber=RANDOM.integers(1, 31, 90)), table(**{header: np.arange(1, 31)}, note=NAMES)
    with pytest.raises(InputError) as asked:
        join(ours, theirs)
    question = asked.value.question
    assert (question.path, question.likeliest) == (("join_on", "theirs.csv", "theirs"), header)
    assert join(ours, theirs, {"theirs.csv": {"theirs": header}}).theirs == header


def test_a_key_that_other_columns_contradict_is_passed_over():
    order = shuffled(30)
    ours = table(id=np.arange(1, 31), name=NAMES)
    found = join(ours, table(id=np.arange(1, 31), name=np.array(NAMES)[order]))
    assert (found.ours, order[found.rows].tolist()) == ("name", list(range(30)))


def test_another_class_with_the_same_numbers_is_a_question():
    with pytest.raises(InputError, match="different records"):
        join(table(学号=range(1, 16), 姓名=NAMES[:15]), table(学号=range(1, 16), 姓名=NAMES[15:]))


def test_namesakes_are_pointed_out():
    assert join(table(name=[*NAMES, NAMES[0]]), table(name=NAMES)).notes[0].startswith("1 row has the name")


def test_an_id_wins_over_a_name():
    assert join(table(name=NAMES, student_id=NUMBERS), table(name=NAMES[:25], number=NUMBERS[:25])).ours == "student_id"


def test_where_two_keys_fit_it_asks():
    theirs = table(first_id=NUMBERS, second_id=shuffled(NUMBERS))
    with pytest.raises(InputError, match="more than one way") as asked:
        join(table(student=NUMBERS), theirs)
    assert set(asked.value.question.choices) == {"first_id", "second_id"}
    assert join(table(student=NUMBERS), theirs, {"theirs.csv": {"theirs": "second_id"}}).theirs == "second_id"


def test_a_list_of_copies_may_repeat_its_key():
    books = np.repeat(np.arange(1, 11), 4)
    copies = table(itemnumber=np.arange(1, 41), biblionumber=books, title=[f"Moss {book}" for book in books])
    assert join(table(biblionumber=[3, 7]), copies).cells["title"].tolist() == ["Moss 3", "Moss 7"]


def test_strangers_match_nobody():
    ours, theirs = table(student=NUMBERS), table(student=NAMES)
    assert find_join(ours, theirs) is None
    with pytest.raises(NoMatch, match="matches nobody"):
        join(ours, theirs)


def test_keys_that_do_not_apply_are_blamed():
    ours = table(student=NUMBERS)
    with pytest.raises(InputError) as refused:
        join(ours, ours, {"theirs.csv": {"ours": "nonsense"}})
    assert refused.value.culprit == ("join_on", "theirs.csv", "ours")
    with pytest.raises(InputError) as refused:
        check_files({"gone.csv": {}}, Reading(0, {}))
    assert refused.value.culprit == ("join_on", "gone.csv")
