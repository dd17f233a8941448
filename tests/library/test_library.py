import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks import synthetic
from engine import InputError, library
from engine.library.content import terms_of
from tests.support import log_of, real, sample


@pytest.fixture(scope="module")
def loans():
    return library.load_loans(sample("loans"))


@pytest.fixture(scope="module")
def found(loans):
    return library.communities(loans)


@pytest.mark.parametrize(
    ("column", "cells", "shared"),
    [
        ("title", ["高等数学", "离散数学", "红楼梦"], ["数学"]),
        ("call_number", ["TP312/12", "TP18/3", "I242.4/2"], ["计算机、自动化", "TP"]),
        ("call_number", ["512.5 LAN", "515 SPI", "823 AUS"], ["Mathematics", "51"]),
        ("call_number", ["QA76.73 .P98", "QA303 .S65", "PR4034 .P7"], ["Mathematics and computing", "QA"]),
        ("author", ["Woolf, Virginia, 1882-1941", "Woolf, Virginia", "Stein"], ["Woolf, Virginia"]),
    ],
)
def test_what_two_books_have_in_common(column, cells, shared):
    terms = terms_of(pd.DataFrame({column: cells}))
    assert terms.labels.tolist() == shared
    assert terms.matrix.sum(axis=1).tolist() == [len(shared), len(shared), 0]


def test_planted_groups_are_recovered():
    loans = synthetic.loans(2_000, 40_000)
    labels = library.communities(loans).labels
    assert normalized_mutual_info_score(loans.groupby("reader")["department"].first()[labels.index], labels) > 0.9


def test_departments_describe_groups_but_do_not_form_them(loans, found):
    assert library.communities(loans.drop(columns="department")).labels.equals(found.labels)
    assert set(found.labels.index) == set(loans.groupby("reader")["book"].nunique().loc[lambda books: books >= 3].index)
    groups = library.describe(found)
    assert groups["readers"].tolist() == found.labels.value_counts().tolist()
    assert groups.loc[groups["departments"].str.startswith("Law"), "name"].str.contains("[Ll]aw").tolist() == [True]


def test_shuffled_loans_are_not_called_real(loans, found):
    assert library.reality_check(found).groups_are_real
    shuffled = loans.assign(reader=np.random.default_rng(0).permutation(loans["reader"]))
    assert not library.reality_check(library.communities(shuffled)).groups_are_real


def test_the_control_gives_fewer_or_more_groups(loans, found):
    assert (
        library.communities(loans, groups="far fewer").count
        < found.count
        < library.communities(loans, groups="far more").count
    )


def test_a_hub_is_set_aside_and_named_and_a_set_text_changes_little(loans, found):
    bare = loans.drop(columns="department")
    hub = library.read_loans(pd.concat([bare, bare.drop_duplicates("book").assign(reader="9999")]))
    assert list(hub.reading.people.values()) == [("9999",)]
    assert not library.read_loans(hub.frame, busy_accounts="keep").hubs.any()
    assert library.communities(hub).labels.equals(found.labels)
    with_set_text = pd.concat([bare, bare.drop_duplicates("reader")[["reader", "time"]].assign(book="handbook")])
    assert adjusted_rand_score(library.communities(with_set_text).labels[found.labels.index], found.labels) > 0.95


@pytest.mark.parametrize(
    ("histories", "cause"),
    [
        ({reader: [f"{reader}-{n}" for n in range(5)] for reader in range(50)}, "hardly ever borrow"),
        ({"a": "pqr", "b": "pqs"}, "only 2 readers"),
    ],
)
def test_loans_without_groups_say_why_and_still_give_books(histories, cause):
    loans = log_of(histories, "reader", "book")
    with pytest.raises(InputError, match=cause):
        library.communities(loans)
    assert library.recommend(loans)["reader"].nunique() == len(histories)


def test_every_reader_gets_new_books(loans, found):
    lists = library.recommend(loans)
    assert lists.groupby("reader")["book"].nunique().to_dict() == dict.fromkeys(loans["reader"], 10)
    assert lists.merge(loans, on=["reader", "book"]).empty
    borrowers = loans.groupby("book")["reader"].nunique()
    reading = library.reading_lists(found, lists)
    assert reading.loc[reading["list"] == "seldom lent", "all_who_borrowed"].max() <= borrowers.median()


def test_communities_agree_with_departments_that_they_never_saw():
    loans = library.read_loans(real("loans/chinese-university.csv.gz"))
    first, second = (library.communities(loans, seed).labels for seed in (0, 1))
    assert normalized_mutual_info_score(loans.departments[first.index], first) >= 0.31
    assert adjusted_rand_score(first, second) >= 0.75
    assert len(first) >= 0.95 * 600
    assert first.value_counts().max() <= len(first) / 4
