"""Scoring the suggestions: what is hidden stays hidden, and the scores can be recounted."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import synthetic
from engine import library
from engine.library import evaluation
from engine.library.protocols import cut_offs, last_fifth
from engine.progress import silent
from engine.ranking import metrics
from tests.support import real, sample


@pytest.fixture(scope="module")
def loans():
    loans = synthetic.loans(150, 2_000, groups=3).drop_duplicates(["reader", "book"])
    hours = np.random.default_rng(0).permutation(len(loans))
    return loans.assign(time=pd.Timestamp("2024-01-01") + pd.to_timedelta(4 * hours, "h"))


@pytest.fixture(scope="module")
def comparison(loans):
    return library.compare(loans)


def lists_by_method(loans, split, ids=None):
    methods = evaluation.methods(loans, library.CommunitySettings())
    chosen = {method.id: fit for method, fit in methods.items() if not ids or method.id in ids}
    return {name: metrics.lists_of(fit, [split], 10, silent)[0] for name, fit in chosen.items()}


def test_the_cut_off_dates_lead_and_their_scores_can_be_recounted(loans, comparison):
    assert comparison.columns[1] == "cut_off_precision"
    days, shares = loans["time"].dt.normalize(), []
    dates = pd.to_datetime(comparison["cut_off"][0].split(", "))
    assert [(days <= date).mean() for date in dates] == pytest.approx([0.7, 0.8, 0.9], abs=0.01)
    for date in dates:
        known, later = loans[days <= date], loans[days > date]
        ranked = known["book"].value_counts().sort_index().sort_values(ascending=False, kind="stable").index
        for reader, books in later[later["reader"].isin(known["reader"])].groupby("reader")["book"]:
            unread = ranked[~ranked.isin(known.loc[known["reader"] == reader, "book"])]
            shares.append(unread[:10].isin(books).mean())
    assert comparison.set_index("id").loc["popular", "cut_off_precision"] == pytest.approx(np.mean(shares))


def test_loans_without_dates_say_that_they_have_no_cut_off(loans):
    comparison = library.compare(loans[:600].drop(columns="time"))
    assert comparison["cut_off"][0].endswith("these loans have no dates.")
    assert evaluation.at_cut_off(comparison) is None
    assert comparison["precision"].notna().all()


def test_the_chosen_number_of_groups_is_compared():
    frame = library.load_loans(sample("loans")).drop(columns="time")
    loans = library.read_loans(frame[frame["reader"].isin(frame["reader"].unique()[:200])])
    few, many = (library.compare(loans, groups=groups).set_index("id") for groups in ("far fewer", "far more"))
    assert few.loc["community", "items_covered"] < many.loc["community", "items_covered"]
    assert few.loc["without-communities"].equals(many.loc["without-communities"])


@pytest.mark.parametrize("protocol", [last_fifth, lambda people: cut_offs(people, (0.8,)).popitem()[1]])
def test_changing_the_hidden_loans_changes_no_list(loans, protocol):
    loans = loans.assign(title="On " + loans["subject"] + " " + loans["book"], author=loans["book"].str[:2] + " Ng")
    hidden = protocol(library.read_loans(loans).people).hidden
    pairs = list(zip(hidden.users[hidden.owners], hidden.items[hidden.events], strict=True))
    is_hidden = pd.MultiIndex.from_frame(loans[["reader", "book"]]).isin(pairs)
    # A word that only one lent book has must not become a term by being on a hidden one too.
    others = "z" + loans.index.astype(str)
    changed = loans.assign(book=others, title=loans["title"].sample(frac=1, random_state=0).array + " " + others)

    def lists(frame):
        read = library.read_loans(frame)
        found = lists_by_method(read, protocol(read.people))
        return {method: np.append(read.books.index, "")[items].tolist() for method, items in found.items()}

    before, after = lists(loans), lists(pd.concat([loans[~is_hidden], changed[is_hidden]]).loc[loans.index])
    assert len(before) == 6
    assert [method for method in before if before[method] != after[method]] == []


@pytest.mark.parametrize("name", ["swiss-university", "shakespeare-and-company"])
def test_the_gain_on_real_libraries(name):
    loans = library.read_loans(real(f"loans/{name}.csv.gz"))
    split = last_fifth(loans.people)
    lists = lists_by_method(loans, split, ["default", "user-knn"])
    default, usual = (evaluation.scores([lists[method]], [split], 0) for method in ("default", "user-knn"))
    assert default["precision"] >= 1.4 * usual["precision"]
    assert default["items_covered"] >= 1.4 * usual["items_covered"]
