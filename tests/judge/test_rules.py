from collections import Counter
from fractions import Fraction
from itertools import combinations

import mlxtend.frequent_patterns as mlxtend
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, judge
from engine.rules import frequent_itemsets
from tests.support import log_of, sample

shares = st.sampled_from([0.1, 0.2, 0.28, 0.3, 0.5, 0.75, 1.0])
histories = st.lists(st.lists(st.sampled_from("abcdefghij"), unique=True, min_size=1), min_size=2, max_size=10)


def brute_itemsets(baskets, support, longest=99):
    subsets = (
        subset
        for basket in baskets
        for size in range(1, min(longest, len(basket)) + 1)
        for subset in combinations(set(basket), size)
    )
    counts = Counter(map(frozenset, subsets))
    return {items: count for items, count in counts.items() if count >= Fraction(str(support)) * len(baskets)}


def brute_rules(baskets, support, confidence, longest=99):
    counts = brute_itemsets(baskets, support, longest)
    candidates = (
        (items - {right}, right, count) for items, count in counts.items() if len(items) > 1 for right in items
    )
    return {
        (left, right): (count, counts[left])
        for left, right, count in candidates
        if count >= Fraction(str(confidence)) * counts[left]
    }


def chunks(history, period):
    return [history[start : start + period] for start in range(0, len(history), period)]


def test_the_papers_example():
    found = frequent_itemsets([[1, 2, 3, 4, 5, 6], [2, 3, 4, 5, 8], [2, 3, 4, 8, 9], [1, 5, 7, 9]], 0.5)
    assert {item for items in found for item in items} == {1, 2, 3, 4, 5, 8, 9}
    assert [found[items] for items in ({2, 3, 4}, {2, 3, 5}, {2, 4, 5})] == [3, 2, 2]


def test_the_papers_periods_break_the_chain_of_certain_rules():
    log = log_of({"S1": "135246", "S2": "124356", "S3": "136245"})
    uncut = judge.rules(log, period=None, min_support=0.3, min_confidence=0.6, max_antecedent=1)
    assert len(uncut) == 30
    assert (uncut["confidence"] == 1).all()
    cut = judge.rules(log, period=3, min_support=0.3, min_confidence=0.6)
    assert {left[0] + right for left, right in zip(cut["left"], cut["right"], strict=True)} == {
        "13",
        "31",
        "24",
        "42",
        "35",
        "53",
        "36",
        "63",
    }


@given(st.lists(st.lists(st.integers(0, 8), max_size=8), max_size=140), shares, st.sampled_from([None, 1, 2, 3]))
def test_itemsets_equal_brute_force(baskets, support, longest):
    assert dict(frequent_itemsets(baskets, support, longest)) == brute_itemsets(baskets, support, longest or 99)


@given(histories, shares, shares, st.integers(2, 6))
def test_rules_equal_brute_force(solved, support, confidence, period):
    wanted = brute_rules([part for history in solved for part in chunks(history, period)], support, confidence)
    settings = {"min_support": support, "min_confidence": confidence, "period": period, "max_antecedent": None}
    if not wanted:
        with pytest.raises(InputError, match="leave no rule"):
            judge.rules(log_of(dict(enumerate(solved))), **settings)
        return
    rules = judge.rules(log_of(dict(enumerate(solved))), **settings)
    assert {(frozenset(left), right): (count, of) for left, right, count, of in rules.iloc[:, :4].to_numpy()} == wanted


def test_rules_equal_mlxtends():
    log = judge.load_submissions(sample("submissions"))
    basket = log["user"] + "/" + (log.groupby("user").cumcount() // 10).astype(str)
    itemsets = mlxtend.fpgrowth(pd.crosstab(basket, log["problem"]) > 0, 0.0213, use_colnames=True)
    theirs = mlxtend.association_rules(itemsets, min_threshold=0.4321)
    theirs = {
        (rule.antecedents, *rule.consequents): (rule.support, rule.confidence, rule.lift)
        for rule in theirs.itertuples()
        if len(rule.consequents) == 1
    }
    ours = judge.rules(log, min_support=0.0213, min_confidence=0.4321, max_antecedent=None)
    assert len(ours) == len(theirs) > 500
    wanted = [theirs[frozenset(left), right] for left, right in zip(ours["left"], ours["right"], strict=True)]
    np.testing.assert_allclose(ours[["support", "confidence", "lift"]], wanted)


def brute_cell(solved, support, confidence, period, cap, recent):
    train = [history[:-3] if len(history) >= 6 else history for history in solved]
    baskets = [part for history in train for part in chunks(history, period)]
    rules = brute_rules(baskets, support, confidence, (cap or 98) + 1)
    scores = []
    for history, seen in zip(solved, train, strict=True):
        if len(history) >= 6:
            degrees = {}
            for (left, right), (count, of) in rules.items():
                if left <= set(seen[-(recent or 99) :]) and right not in seen:
                    degrees[right] = max(degrees.get(right, 0), Fraction(count, len(baskets)) + Fraction(count, of))
            top = sorted(degrees, key=lambda problem: (-degrees[problem], problem))[:3]
            hits = len(set(top) & set(history[-3:]))
            scores.append([hits / max(len(top), 1), hits / 3, hits > 0, bool(top)])
    precision, recall, hit_rate, coverage = np.mean(scores, axis=0)
    return [precision, recall, 2 * precision * recall / (precision + recall or 1), hit_rate, coverage, len(rules)]


@given(histories, st.integers(2, 6), st.sampled_from([None, 1, 2]), st.sampled_from([None, 1, 3]))
def test_the_sweep_equals_scoring_each_cell_by_brute_force(solved, period, cap, recent):
    solved = [*solved, list("abcdefg")]
    grid = judge.sweep(log_of(dict(enumerate(solved))), [0.05, 0.1, 0.28], [0.1, 0.5, 0.75], period, cap, recent)
    for support, confidence, *scores in grid.to_numpy():
        assert scores == pytest.approx(brute_cell(solved, support, confidence, period, cap, recent))


def test_periods_of_calendar_time():
    log = log_of({"a": "pqrs", "b": "pqrs"}).assign(
        time=pd.to_datetime(["2024-03-04", "2024-03-10", "2024-03-11", "2024-03-12"] * 2)
    )
    rules = judge.rules(log, period="7D")
    assert {left[0] + right for left, right in zip(rules["left"], rules["right"], strict=True)} == {
        "pq",
        "qp",
        "rs",
        "sr",
    }
    with pytest.raises(InputError, match="need dates"):
        judge.rules(log_of({"a": "pq"}), period="7D")


def test_an_uncapped_run_past_its_budget_names_the_setting():
    log = log_of({student: range(60) for student in range(20)})
    with pytest.raises(InputError, match="max_antecedent"):
        judge.sweep(log, [0.1], [0.5], period=30)
    assert len(judge.sweep(log, [0.1], [0.5], period=30, max_antecedent=2)) == 1


def test_a_capped_run_past_its_budget_is_not_told_to_set_the_cap():
    log = log_of({student: range(250) for student in range(8)})
    with pytest.raises(
        InputError, match=r"Cutting into periods .* lowering the cap on a rule's left from 2"
    ) as refused:
        judge.rules(log, period=None, max_antecedent=2)
    assert "max_antecedent" not in str(refused.value)


def test_a_log_with_nothing_to_validate_on_keeps_its_comparison():
    """Everybody's first solve comes before the earliest cut-off, and their second after it."""
    log = pd.DataFrame({"user": [*range(30), *range(15)], "problem": [1] * 30 + [2] * 15, "time": range(45)})
    scores = judge.compare(log, judge.Protocol("cut-off date")).set_index("id")
    assert list(scores.index) == list(judge.METHODS)
    assert scores.loc["paper", "method"] == "The paper's rules, untuned"
    assert scores.loc["popular", "hit_rate"] > 0.5


def test_thresholds_that_leave_no_rule_suggest_ones_that_do():
    with pytest.raises(InputError, match="leave no rule") as refused:
        judge.rules(sample("submissions"), min_support=0.9)
    *_, support, _, _, confidence = str(refused.value).rstrip(".").split()
    assert len(judge.rules(sample("submissions"), min_support=float(support), min_confidence=float(confidence))) > 50


@pytest.mark.parametrize(
    ("supports", "cause"), [([0], "min_support"), ([], "min_support"), (np.linspace(0.1, 1, 999), "cells")]
)
def test_a_bad_grid_is_refused(supports, cause):
    with pytest.raises(InputError, match=cause):
        judge.sweep(log_of({"a": "abcdefg"}), supports, [0.5])
