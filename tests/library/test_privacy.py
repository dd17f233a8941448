"""What is said is true, and rests on five readers or more."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from benchmarks import synthetic
from engine import library
from engine.library.spelling import folded
from tests.support import log_of, real, sample


@pytest.fixture(scope="module", params=["sample", "shakespeare-and-company", "swiss-university"])
def found(request):
    path = sample("loans") if request.param == "sample" else real(f"loans/{request.param}.csv.gz")
    return library.communities(library.read_loans(path))


@pytest.fixture(scope="module")
def lists(found):
    return library.recommend(found.loans, communities=found)


def holders(frame, by, of):
    return {key: set(values) for key, values in frame.groupby(by)[of]}


def test_every_reason_is_true_and_counts_five_readers_or_more(found, lists):
    loans = found.loans.frame
    borrowers, borrowed = holders(loans, "book", "reader"), holders(loans, "reader", "book")
    members, everybody = holders(found.labels.rename("group").reset_index(), "group", "reader"), set(borrowed)
    group_of = found.labels.to_dict()
    titles = dict(zip(found.loans.books.index, found.loans.titles, strict=True))
    about = folded(found.loans.books.fillna("").agg(" ".join, axis="columns")).to_dict()

    spelled = folded(pd.Series(found.loans.terms.labels, found.loans.terms.labels).drop_duplicates()).to_dict()

    def own(reader, title):
        return [book for book in borrowed[reader] if titles[book].startswith(title.removesuffix("…"))]

    kinds = Counter()
    for reader, book, reason in lists[["reader", "book", "reason"]].to_numpy():
        if shared := re.fullmatch(r"Shares the (subject|author|word|shelf|class mark) “(.*?)” with “(.*)”", reason):
            others = own(reader, shared[3])
            parts = spelled[shared[2]].split()
            is_in_both = any(all(part in about[book] and part in about[each] for part in parts) for each in others)
            assert is_in_both or (others and shared[1] == "shelf")
            assert shared[2].lower() not in ("the", "but")
            kinds["term"] += 1
        elif counts := re.match(r"(?:Borrowed by )?(\d+) of the (\d+) readers(.*)", reason):
            if title := re.fullmatch(r" who borrowed “(.*)” also borrowed this", counts[3]):
                crowds = [borrowers[each] for each in own(reader, title[1])]
            else:
                crowds = [members[group_of[reader]] if counts[3] else everybody]
            some, among = int(counts[1]), int(counts[2])
            assert (some, among) in [(len(crowd & borrowers[book]), len(crowd)) for crowd in crowds]
            assert min(some, among - some) >= 5
            kinds["count"] += 1
        elif crowd := re.fullmatch(r"Suggested by the loans of the (\d+) other readers who borrowed “(.*)”", reason):
            crowds = [borrowers[each] - {reader} for each in own(reader, crowd[2])]
            assert any(len(each) == int(crowd[1]) >= 5 and each & borrowers[book] for each in crowds)
        elif crowd := re.fullmatch(r"Borrowed within this reader's group of (\d+) readers", reason):
            assert len(members[group_of[reader]]) == int(crowd[1]) > 5
            assert members[group_of[reader]] & borrowers[book]
        elif crowd := re.fullmatch(r"Borrowed among the (\d+) readers whose loans are most like this reader's", reason):
            assert int(crowd[1]) >= 5
        elif earlier := re.fullmatch(r"The next volume after “(.*)”", reason):
            assert own(reader, earlier[1])
        else:
            assert reason == "Suggested by the library's loans as a whole"
    assert min(kinds["term"], kinds["count"]) > 200


def test_what_is_said_of_a_group_rests_on_five_members(found, lists):
    loans = found.loans.frame.assign(community=lambda frame: frame["reader"].map(found.labels))
    terms, books = found.loans.terms, found.loans.books.index
    for group in library.describe(found).itertuples():
        own = loans[loans["community"] == group.community]
        for topic in filter(None, group.topics.split("; ")):
            having = books[terms.matrix[:, np.flatnonzero(terms.labels == topic)].sum(axis=1) > 0]
            assert own.loc[own["book"].isin(having), "reader"].nunique() >= 5
        by_title = own.groupby("title")["reader"].nunique()
        unexplained = group.signature_books
        for title in sorted(by_title.index[by_title >= 5], key=len, reverse=True):
            unexplained = unexplained.replace(title, "")
        assert not unexplained.strip("; ")
    reading = library.reading_lists(found, lists)
    assert reading["members_who_borrowed"].min() >= 5
    assert reading.loc[reading["list"] == "favourite", "members_who_borrowed"].notna().all()


def test_a_group_of_four_is_not_described():
    histories = {f"{camp}{reader}": [f"{camp}-{n}" for n in range(4)] for camp in "abcd" for reader in range(4)}
    loans = log_of(histories, "reader", "book").assign(
        title=lambda log: log["book"], subject="Secret", department="Law"
    )
    found = library.communities(loans)
    groups = library.describe(found)
    assert groups["name"].tolist() == ["Group 1", "Group 2", "Group 3", "Group 4"]
    assert (groups[["topics", "signature_books", "departments"]] == "").all(axis=None)
    assert library.reading_lists(found, library.recommend(loans)).empty


@pytest.mark.parametrize(("known", "said"), [(1, ""), (6, "Computing (6 of 6 known)")])
def test_a_group_is_not_named_after_the_few_whose_department_is_known(known, said):
    loans = synthetic.loans(200, 4_000, groups=2).drop(columns="subject")
    labels = library.communities(loans).labels
    departments = pd.Series("Computing", labels.index[labels == 0][:known])
    groups = library.describe(library.communities(loans.assign(department=loans["reader"].map(departments))))
    assert groups.loc[0, ["name", "departments"]].tolist() == ["Group 1", said]


def test_accounts_that_are_nobody_are_counted_apart_and_get_no_books():
    loans = synthetic.loans(200, 4_000, groups=2).groupby("reader").filter(lambda own: own["book"].nunique() >= 3)
    loner = pd.DataFrame({"reader": "loner", "book": ["x", "y", "z"], "time": loans["time"].max()})
    loans = pd.concat([loans, loans[:9].assign(reader="Anonymous"), loans[:1].assign(reader="newcomer"), loner])
    found = library.communities(loans)
    members, groups = library.membership(found).set_index("reader"), library.describe(found)
    assert members["unplaced"].dropna().to_dict() == {
        "Anonymous": "not-a-person",
        "loner": "unlike",
        "newcomer": "few-books",
    }
    assert members["group"].value_counts().to_dict() == groups.set_index("name")["readers"].to_dict()
    assert re.findall(r"\d+ \w+ \w+", library.finding(found, groups, library.reality_check(found))[-1]) == [
        "1 reader with",
        "3 books is",
        "1 reader has",
        "1 account does",
    ]
    assert set(library.recommend(loans)["reader"]) == set(members.index) - {"Anonymous"}
