"""Problems: recommendation quality, the sweep, itemsets, and scale."""

import gzip
from collections.abc import Iterator
from functools import cache, partial
from itertools import product

import fim
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

from benchmarks import peers, synthetic
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds, timed, times
from engine import judge
from engine.judge.background import with_background
from engine.judge.evaluation import fit_default
from engine.judge.protocol import HIDDEN
from engine.judge.signals import sequential_rules
from engine.progress import silent
from engine.ranking import metrics
from engine.ranking.signals import most_popular
from engine.rules import frequent_itemsets

_REPEATS = 3
"""Each side of a comparison takes the best of this many runs."""
_PEERS: dict[str, list[metrics.Fit]] = {
    "Most popular lately": peers.POPULAR_LATELY,
    "Sequential rules, tuned": peers.SEQUENTIAL,
    "EASE, weighted by recency": peers.EASE,
    "Session kNN": peers.SESSION_KNN,
    "Item kNN (implicit)": peers.item_knn(decays=(1, 0.8, 0.4, 0.1)),
    "ALS (implicit)": peers.als(factors=(32, 96), alphas=(20,), decays=(1, 0.7)),
}
_RIVALS: dict[str, list[metrics.Fit]] = {
    "Most popular": [lambda train, _: most_popular(train)],
    "Sequential rules": [lambda train, _: sequential_rules(train)],
    "Sequential rules, tuned": peers.SEQUENTIAL,
    "Session kNN": peers.SESSION_KNN,
}
_JUDGES = {"ACcoding": "accoding", "Codeforces": "codeforces", "Open judge": "open-judge"}
_BY_DATE, _LAST_3 = judge.Protocol("cut-off date"), judge.Protocol("last 3")
_SPLITS_IN_HALF = 2
_RESAMPLES = 2_000


@cache
def _log(name: str, with_ratings: bool = True) -> judge.Submissions:
    problems = DATA / "judge" / f"{_JUDGES[name]}-problems.csv.gz"
    details = problems if with_ratings and problems.exists() else None
    return judge.read_submissions(DATA / "judge" / f"{_JUDGES[name]}.csv.gz", details=details)


def _scores(log: judge.Submissions, protocol: judge.Protocol) -> pd.DataFrame:
    splits = protocol.splits(log.histories)
    validation = protocol.validation(splits)
    tuned = {metrics.Method(name, name): peers.tuned(each, validation, HIDDEN) for name, each in _PEERS.items()}
    theirs = metrics.compare(tuned, splits, HIDDEN, 0, silent, protocol.by_date)
    return pd.concat([theirs, judge.compare(log, protocol)])


def quality() -> Rows:
    """F1, in the order of the mean under cut-off dates."""
    columns = {
        f"{name}, {title}": _scores(_log(name), protocol).set_index("method")["f1"]
        for protocol, title in ((_BY_DATE, "cut-offs"), (_LAST_3, "last 3"))
        for name in _JUDGES
    }
    table = pd.DataFrame(columns)
    for method in table.iloc[:, : len(_JUDGES)].mean(axis=1).sort_values().index:
        yield {"F1": method, **table.loc[method].map("{:.3f}".format)}


def _against_the_best(title: str, log: judge.Submissions, protocol: judge.Protocol) -> Row:
    """The interval is a paired Bayesian bootstrap over students, against the rival that does best on the test."""
    solves, background = with_background(log)
    splits = protocol.splits(solves)
    validation = protocol.validation(splits)

    def tallies(fit: metrics.Fit) -> np.ndarray:
        return metrics.tallies_by_user(metrics.lists_of(fit, splits, HIDDEN, silent), splits, protocol.by_date)

    ours = tallies(partial(fit_default, background, protocol))
    rivals = {name: tallies(peers.tuned(each, validation, HIDDEN)) for name, each in _RIVALS.items()}
    f1 = {name: metrics.measures(each.sum(axis=-1))["f1"] for name, each in {"": ours, **rivals}.items()}
    best = max(rivals, key=lambda name: f1[name])
    weights = np.random.default_rng(0).exponential(size=(ours.shape[-1], _RESAMPLES))
    ratios = metrics.measures(ours @ weights)["f1"] / metrics.measures(rivals[best] @ weights)["f1"]
    return {
        "Log": title,
        "Students": f"{ours.shape[-1]:,}",
        "Default": f"{f1['']:.3f}",
        "Best rival": f"{f1[best]:.3f} ({best})",
        "Ratio": f"{f1[''] / f1[best]:.2f}×",
        "95% interval": "{:.2f} to {:.2f}".format(*np.quantile(ratios, [0.025, 0.975])),
    }


def _halves(log: judge.Submissions, seed: int) -> Iterator[judge.Submissions]:
    """Two logs that share no student."""
    solves, users = pd.DataFrame(log.frame), log.histories.users
    is_first = solves["user"].isin(users[np.random.default_rng(seed).random(len(users)) < 0.5])
    return (judge.read_submissions(solves[half]) for half in (is_first, ~is_first))


def real_use() -> Rows:
    """F1 beside the best of most popular, sequential rules and session kNN."""
    yield _against_the_best("Open judge", _log("Open judge"), _BY_DATE)
    for seed in range(_SPLITS_IN_HALF):
        for letter, half in zip("ab", _halves(_log("Open judge"), seed), strict=True):
            yield _against_the_best(f"Open judge, random half {seed + 1}{letter}", half, _BY_DATE)
    yield _against_the_best("ACcoding", _log("ACcoding"), _BY_DATE)
    yield _against_the_best("Codeforces, with ratings and tags", _log("Codeforces"), _BY_DATE)
    yield _against_the_best("Codeforces, without", _log("Codeforces", with_ratings=False), _BY_DATE)
    yield _against_the_best("ACcoding, last 3", _log("ACcoding"), _LAST_3)
    yield _against_the_best("Codeforces, with ratings and tags, last 3", _log("Codeforces"), _LAST_3)
    yield _against_the_best("Codeforces, without, last 3", _log("Codeforces", with_ratings=False), _LAST_3)


def reasons() -> Rows:
    """Read from the reasons' own words."""
    for name in _JUDGES:
        told = judge.recommend(_log(name))["reason"]
        counts = told.str.extract(r"^(?:Solved by |Among the first five solves of )?(\d+) (?:of the (\d+) )?student")
        some, among = counts[0].astype(float), counts[1].astype(float)
        yield {
            "Log": name,
            "Reasons": f"{len(told):,}",
            "Count 3 students or more": f"{(some >= 3).mean():.1%}",
            "Count fewer": f"{((some < 3) | told.str.startswith('Nobody')).mean():.1%}",
            "Least share quoted": f"{(some / among).min():.0%}",
        }


def _one_hot(baskets: list[list[str]]) -> pd.DataFrame:
    encoder = TransactionEncoder()
    return pd.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)


def _sweep_by_mlxtend(log: pd.DataFrame) -> list[float]:
    histories = log.groupby("user")["problem"].agg(list).tolist()
    train = [history[:-3] if len(history) >= 6 else history for history in histories]
    tests = [(set(history[:-3]), set(history[-3:])) for history in histories if len(history) >= 6]
    baskets = _one_hot([history[at : at + 10] for history in train for at in range(0, len(history), 10)])
    f1 = []
    for support, confidence in product(judge.PAPER_SUPPORTS, judge.PAPER_CONFIDENCES):
        rules = association_rules(fpgrowth(baskets, support, use_colnames=True), min_threshold=confidence - 1e-12)
        rules = rules[rules["consequents"].map(len) == 1]
        degrees = -((rules["support"] + rules["confidence"]) / 2).round(12)
        ranked = sorted(
            zip(degrees, rules["consequents"].map(min), rules["antecedents"], strict=True), key=lambda rule: rule[:2]
        )
        precision = recall = 0.0
        for solved, hidden in tests:
            listed: set[str] = set()
            for _, right, left in ranked:
                if right not in solved and left <= solved:
                    listed.add(right)
                    if len(listed) == 3:
                        break
            precision += len(listed & hidden) / max(len(listed), 1) / len(tests)
            recall += len(listed & hidden) / 3 / len(tests)
        f1.append(2 * precision * recall / (precision + recall or 1))
    return f1


def sweep_speed() -> Rows:
    log = judge.load_submissions(DATA / "judge" / "accoding.csv.gz")
    students = log["user"].drop_duplicates().sample(395, random_state=0)
    log = log[log["user"].isin(students)]
    ours, grid = timed(judge.sweep, log, judge.PAPER_SUPPORTS, judge.PAPER_CONFIDENCES, repeats=_REPEATS)
    theirs, f1 = timed(_sweep_by_mlxtend, log, repeats=_REPEATS)
    yield {
        "55 cells": "395 ACcoding students, drawn at random",
        "CampusLens": seconds(ours),
        "mlxtend, cell by cell": seconds(theirs),
        "Faster by": times(theirs / ours),
        "Largest difference in F1": f"{np.abs(grid['f1'] - f1).max():.0e}",
    }


def _itemsets_by_mlxtend(baskets: list[list[str]], support: float) -> pd.DataFrame:
    return fpgrowth(_one_hot(baskets), support, use_colnames=True)


def itemset_speed() -> Rows:
    """Every side starts from lists of text, and ends with each itemset as a Python object."""
    best_of = partial(timed, repeats=_REPEATS)
    for name, support in (("mushroom", 0.25), ("chess", 0.75), ("retail", 0.003)):
        with gzip.open(DATA / "baskets" / f"{name}.dat.gz", "rt") as lines:
            baskets = [line.split() for line in lines]
        ours, found = best_of(lambda *given: list(frequent_itemsets(*given)), baskets, support)
        as_trie, _ = best_of(frequent_itemsets, baskets, support)
        in_c = min(best_of(miner, baskets, supp=100 * support)[0] for miner in (fim.fpgrowth, fim.eclat))
        in_python, theirs = best_of(_itemsets_by_mlxtend, baskets, support)
        yield {
            "Baskets": f"{name}, {support}",
            "Itemsets (mlxtend's)": f"{len(found):,} ({len(theirs):,})",
            "CampusLens": seconds(ours),
            "Faster than mlxtend": times(in_python / ours),
            "Time over pyfim's": times(ours / in_c),
            "CampusLens, as a trie only": seconds(as_trie),
        }


def _at_size(share: float) -> Row:
    judge.recommend(synthetic.submissions(50, 50, 2_000))
    frame = synthetic.submissions(int(50_000 * share), 10_000, int(5_000_000 * share))
    peak_megabytes()
    loading, log = timed(judge.load_submissions, frame)
    recommending, _ = timed(judge.recommend, log)
    sweeping, _ = timed(lambda: judge.sweep(log, *judge.suggest_grid(log), max_antecedent=2))
    steps = {"Load": loading, "Recommend": recommending, "Sweep": sweeping}
    size = f"{len(frame):,} submissions, {log['user'].nunique():,} students"
    return {"Log": size, **{step: seconds(time) for step, time in steps.items()}, "Peak": f"{peak_megabytes():,.0f} MB"}


def scale() -> Rows:
    return (isolated(_at_size, share) for share in (0.1, 1))
