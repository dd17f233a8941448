"""Problems: recommendation quality, the sweep, itemsets, and scale."""

import gzip
from collections.abc import Callable
from itertools import product

import fim
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder
from sklearn.preprocessing import normalize

from benchmarks import synthetic
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds, timed, times
from engine import judge
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split
from engine.ranking.metrics import user_scores, with_f1
from engine.rules import frequent_itemsets


def _ease(train: Histories, decay: float, penalty: float) -> np.ndarray:
    """EASE, queried with recency weights. The inverse is taken over users, who are fewer than problems."""
    solved, query = train.matrix().toarray(), train.recent(decay, 50).toarray()
    inner = np.linalg.solve(solved @ solved.T + penalty * np.eye(len(solved), dtype=np.float32), solved)
    return (query @ solved.T) @ inner / (1 - (solved * inner).sum(axis=0))


def _session_knn(train: Histories, decay: float, count: float) -> np.ndarray:
    """Like students vote for their solves, the more the nearer to the last solve that the two share."""
    places = train.matrix(train.lengths[train.owners] - train.ages).toarray()
    query = train.recent(decay, 10)
    likeness = (query @ normalize(train.matrix()).T).toarray()
    np.fill_diagonal(likeness, 0)
    scores = np.zeros(places.shape)
    for user in np.flatnonzero(train.lengths):
        latest = train.events[train.of(user)][::-1][:10]
        for other in np.argsort(-likeness[user])[: int(count)]:
            anchor, own = places[other, latest[np.argmax(places[other, latest] > 0)]], train.events[train.of(other)]
            scores[user, own] += likeness[user, other] * 0.7 ** np.abs(places[other, own] - anchor - 1)
    return scores


def _f1(scores: np.ndarray, split: Split) -> float:
    scores[split.train.owners, split.train.events] = -np.inf
    scores[:, split.train.popularity == 0] = -np.inf
    best = np.argpartition(-scores[split.scored], 3)[:, :3].astype(np.int32)
    return float(with_f1(user_scores(best, split.hidden).mean(axis=1))["f1"])


_PEERS: dict[str, tuple[Callable[..., np.ndarray], list[tuple[float, float]]]] = {
    "EASE, weighted by recency": (_ease, list(product([0.3, 0.6], [10, 100, 500]))),
    "Session kNN": (_session_knn, list(product([0.3, 0.6], [30, 100]))),
}


def quality() -> Rows:
    table: dict[str, Row] = {name: {} for name in _PEERS}
    for name, hide in product(["ACcoding", "Codeforces"], ["last 3", "cut-off date"]):
        solves = judge.read_submissions(DATA / "judge" / f"{name.lower()}.csv.gz").histories
        protocol, column = judge.Protocol(hide), f"{name}, {hide}"
        split = protocol.split(solves)
        validation = protocol.validation(split.train)
        for peer, (score, grid) in _PEERS.items():
            tuned = grid[np.argmax([_f1(score(validation.train, *each), validation) for each in grid])]
            table[peer][column] = f"{_f1(score(split.train, *tuned), split):.3f}"
        for method, f1 in judge.compare(solves, protocol)[["method", "f1"]].to_numpy():
            table.setdefault(method, {})[column] = f"{f1:.3f}"
    for method in sorted(table, key=lambda each: next(iter(table[each].values()))):
        yield {"F1": method, **table[method]}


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
    ours, grid = timed(judge.sweep, log, judge.PAPER_SUPPORTS, judge.PAPER_CONFIDENCES, repeats=20)
    theirs, f1 = timed(_sweep_by_mlxtend, log)
    yield {
        "55 cells": "395 ACcoding students, drawn at random",
        "CampusLens": seconds(ours),
        "mlxtend, cell by cell": seconds(theirs),
        "Faster by": times(theirs / ours),
        "Largest difference in F1": f"{np.abs(grid['f1'] - f1).max():.0e}",
    }


def itemset_speed() -> Rows:
    for name, support in (("mushroom", 0.25), ("chess", 0.75), ("retail", 0.003)):
        with gzip.open(DATA / "baskets" / f"{name}.dat.gz", "rt") as lines:
            baskets = [line.split() for line in lines]
        ours, found = timed(frequent_itemsets, baskets, support, repeats=15)
        as_sets, _ = timed(lambda *given: list(frequent_itemsets(*given)), baskets, support, repeats=15)
        in_c = min(timed(miner, baskets, supp=100 * support, repeats=15)[0] for miner in (fim.fpgrowth, fim.eclat))
        encoding, table = timed(_one_hot, baskets)
        mining, theirs = timed(fpgrowth, table, support)
        yield {
            "Baskets": f"{name}, {support}",
            "Itemsets (mlxtend's)": f"{len(found):,} ({len(theirs):,})",
            "CampusLens": seconds(ours),
            "Faster than mlxtend": times((encoding + mining) / ours),
            "Time over pyfim's": times(ours / in_c),
            "The same, with Python sets built": times(as_sets / in_c),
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
