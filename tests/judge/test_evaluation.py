from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from engine import InputError, judge
from engine.judge.protocol import CUT_OFFS
from engine.ranking import metrics
from tests.support import log_of, real, sample

BY_DATE = judge.Protocol("cut-off date")
PROTOCOLS = pytest.mark.parametrize("protocol", [judge.Protocol(), BY_DATE], ids=lambda protocol: protocol.hide)


@pytest.fixture(scope="module")
def log():
    whole = judge.load_submissions(sample("submissions"))
    return whole[whole["user"].isin(sorted(set(whole["user"]))[::5])].reset_index(drop=True)


@pytest.fixture
def scored_lists(monkeypatch):
    """Runs `compare`, and gives what it scored: for each method and split, each student's problems."""
    seen, scores = [], metrics.scores

    def watch(lists, splits, *others):
        named = zip(lists, splits, strict=True)
        seen.append([names(items, split) for items, split in named])
        return scores(lists, splits, *others)

    def names(items, split):
        rows = ([split.train.items[item] for item in row if item >= 0] for row in items)
        return dict(zip(split.train.users[split.scored], rows, strict=True))

    def run(log, protocol, **options):
        seen.clear()
        return dict(zip(judge.compare(log, protocol, **options)["id"], seen, strict=True))

    monkeypatch.setattr(metrics, "scores", watch)
    return run


def after(log, share):
    return log["time"] > log["time"].iloc[int(share * (len(log) - 1))]


def with_other_problems(log, hidden):
    """Hidden solves become problems that the student never solved, or new ones whose ids fall among the others."""
    rng, changed = np.random.default_rng(0), log.copy()
    for user, rows in log[hidden].groupby("user").groups.items():
        unsolved = sorted(set(log["problem"]) - set(log.loc[log["user"] == user, "problem"]))[: len(rows)]
        new = [f"{log['problem'][row]}{row}" for row in rows]
        changed.loc[rows, "problem"] = rng.choice([*unsolved, *new], len(rows), replace=False)
    return changed


def test_the_last_three_solves_change_no_list(log, scored_lists):
    by_user = log.groupby("user")
    hidden = (by_user.cumcount(ascending=False) < 3) & (by_user["time"].transform("size") >= 6)
    lists = scored_lists(log, judge.Protocol())
    assert list(lists) == list(judge.METHODS)
    assert all(any(each[0].values()) for each in lists.values())
    assert scored_lists(with_other_problems(log, hidden), judge.Protocol()) == lists


def test_solves_after_a_cut_off_change_none_of_its_lists(log, scored_lists):
    lists = scored_lists(log, BY_DATE)
    for number, share in enumerate(CUT_OFFS):
        others = scored_lists(with_other_problems(log, after(log, share)), BY_DATE)
        for method in judge.METHODS:
            assert any(lists[method][number].values())
            assert others[method][number] == lists[method][number], (method, share)


@PROTOCOLS
def test_hidden_solves_change_neither_grid_nor_tuning(log, protocol):
    by_user = log.groupby("user")
    last = (by_user.cumcount(ascending=False) < 3) & (by_user["time"].transform("size") >= 6)
    changed = with_other_problems(log, after(log, CUT_OFFS[0]) if protocol.by_date else last)
    for period in (10, None):
        grids = {judge.suggest_grid(each, period, protocol=protocol) for each in (log, changed)}
        assert len(grids) == 1
    options = {"protocol": protocol, "learn_weight": True, "max_antecedent": 1}
    assert judge.tune(changed, **options) == judge.tune(log, **options)


def test_precision_is_the_share_of_suggestions_among_the_next_three_solves(log, scored_lists):
    options = {"only": ["paper", "default"], "grid": ([0.1], [0.6])}
    lists = scored_lists(log, BY_DATE, **options)
    assert {len(problems) for split in lists["paper"] for problems in split.values()} > {0, 3}
    for row in judge.compare(log, BY_DATE, **options).itertuples():
        right = []
        for share, split in zip(CUT_OFFS, lists[row.id], strict=True):
            later = log[after(log, share)].groupby("user")["problem"].agg(list)
            assert set(split) == set(later.index) & set(log.loc[~after(log, share), "user"])
            right += [problem in later[user][:3] for user, problems in split.items() for problem in problems]
        assert (row.precision, row.hits, row.suggestions) == (pytest.approx(np.mean(right)), sum(right), len(right))


@PROTOCOLS
@pytest.mark.parametrize(("grid", "learn"), [(None, False), (([0.01, 0.04], None), True)])
def test_the_papers_method_has_one_score(log, protocol, grid, learn):
    settings = judge.RuleSettings(period=5, recent=3)
    options = {"settings": settings, "grid": grid, "learn_weight": learn, "protocol": protocol}
    found = judge.evaluate_rules(log, **options)
    assert found.scores["f1"] > 0
    assert judge.compare(log, only=["paper"], **options).iloc[0].equals(found.scores)
    assert judge.compare_periods(log, [3, 5], **options)["f1"][1] == found.scores["f1"]
    assert judge.tune(log, *found.grid, period=5, recent=3, learn_weight=learn, protocol=protocol) == found.settings
    method = asdict(found.settings)
    cell = method.pop("min_support"), method.pop("min_confidence")
    assert judge.sweep(log, *found.grid, **method, protocol=protocol).equals(found.cells)
    assert found.cells.set_index(["min_support", "min_confidence"])["f1"][cell] == pytest.approx(found.scores["f1"])


def test_a_row_does_not_depend_on_the_others(log):
    parts = [judge.compare(log, BY_DATE, only=[method]) for method in judge.METHODS]
    assert pd.concat(parts, ignore_index=True).equals(judge.compare(log, BY_DATE))
    with pytest.raises(InputError, match="popular"):
        judge.compare(log, only=["Most popular"])


def test_fewest_and_most_solves_count_those_before_a_cut_off(log):
    splits = replace(BY_DATE, min_solves=30, max_solves=60).splits(judge.read_submissions(log).histories)
    for share, split in zip(CUT_OFFS, splits, strict=True):
        before = log.loc[~after(log, share), "user"].value_counts()
        wanted = set(before.index[before.between(30, 60)]) & set(log.loc[after(log, share), "user"])
        assert set(split.hidden.users) == wanted


@pytest.mark.parametrize("options", [{"min_solves": 3}, {"max_solves": 5}, {"min_solves": 9, "max_solves": 8}])
def test_limits_that_cannot_apply_are_refused(options):
    with pytest.raises(InputError, match="_solves"):
        judge.Protocol(**options)


def test_cut_offs_that_score_nobody_or_share_a_date_are_passed_over():
    two_days = log_of({"a": "pqrstuvw", "b": "pqrstuvw"}).assign(time=([1] * 7 + [2]) * 2)
    assert judge.compare(two_days, BY_DATE, only=["popular"])["users"].tolist() == [2]
    assert len(BY_DATE.splits(judge.read_submissions(two_days).histories)) == 1
    with pytest.raises(InputError, match="before and after"):
        judge.compare(two_days.assign(time=1), BY_DATE)


@pytest.mark.parametrize(("students", "right"), [(2, 2), (10, 0), (40, 11)])
def test_intervals_are_the_exact_binomial_ones_however_often_a_student_is_scored(students, right):
    solves = judge.read_submissions(log_of(dict.fromkeys(range(students), "abcdef"))).histories
    splits = judge.Protocol().splits(solves)
    lists = [np.where(np.arange(students)[:, None] < right, [3, 4, 5], [0, 1, 2]).astype(np.int32)]
    exact = binomtest(right, students).proportion_ci()
    for times in (1, 4):
        row = metrics.scores(lists * times, splits * times, 0, by_item=True)
        assert (row["precision_low"], row["precision_high"]) == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize(("name", "sequential"), [("accoding", 0.593), ("codeforces", 0.122)])
def test_the_default_leads_on_real_judges(name, sequential):
    f1 = judge.compare(real(f"judge/{name}.csv.gz")).set_index("id")["f1"]
    assert f1["sequential"] == pytest.approx(sequential, abs=0.002)
    assert f1.idxmax() == "default"
    assert f1["default"] > 5 * f1["paper"]


def test_real_use_scores_far_lower_than_the_papers_test():
    popular, default = judge.compare(real("judge/accoding.csv.gz"), BY_DATE, only=["popular", "default"]).itertuples()
    assert popular.precision_high < 0.05 < 0.12 < default.precision_low < default.precision_high < 0.18
