"""Problems: recommendation quality, the sweep, itemsets, and scale."""

import gzip
from functools import partial
from itertools import product

import fim
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from benchmarks import peers, synthetic
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds, timed, times
from engine import judge
from engine.judge.protocol import HIDDEN
from engine.progress import Progress, silent
from engine.ranking import metrics
from engine.ranking.histories import Histories
from engine.ranking.signals import Signal
from engine.rules import frequent_itemsets

_REPEATS = 3
"""Each side of a comparison takes the best of this many runs."""


def _ease(decay: float, penalty: float, train: Histories, progress: Progress) -> Signal:
    """EASE, queried with recency weights. The inverse is taken over students or problems, whichever are fewer."""
    solved = train.matrix()
    if solved.shape[0] < solved.shape[1]:
        left = solved.T @ _inverse(solved @ solved.T, penalty)
        scales = 1 - solved.T.multiply(left).sum(axis=1)
        return peers.best_unmet(train, lambda queries: queries.recent(decay, 50) @ left @ solved / scales)
    inverse = _inverse(solved.T @ solved, penalty)
    return peers.best_unmet(train, lambda queries: queries.recent(decay, 50) @ inverse / -inverse.diagonal())


def _inverse(gram: csr_array, penalty: float) -> np.ndarray:
    return np.linalg.inv(gram.toarray() + penalty * np.eye(gram.shape[0], dtype=np.float32))


def _session_knn(decay: float, count: int, train: Histories, progress: Progress) -> Signal:
    """Like students vote for their solves, the more the nearer to the last solve that the two share."""
    places = train.matrix(train.lengths[train.owners] - train.ages)
    place_of = places.toarray()

    def score(queries: Histories) -> np.ndarray:
        likeness = (queries.recent(decay, 10) @ normalize(train.matrix()).T).toarray()
        likeness[np.arange(len(likeness)), train.users.get_indexer(queries.users)] = 0
        scores = np.zeros((len(likeness), len(train.items)))
        for user, likes in enumerate(likeness):
            others = np.argsort(-likes)[:count]
            shared = place_of[np.ix_(others, queries.events[queries.of(user)][::-1][:10])]
            anchors = shared[np.arange(len(others)), np.argmax(shared > 0, axis=1)]
            theirs = places[others].tocoo()
            votes = likes[others][theirs.row] * 0.7 ** np.abs(theirs.data - anchors[theirs.row] - 1)
            scores[user] = np.bincount(theirs.col, votes, len(train.items))
        return scores

    return peers.best_unmet(train, score)


_PEERS: dict[str, list[metrics.Fit]] = {
    "EASE, weighted by recency": [partial(_ease, *each) for each in product([0.3, 0.6, 0.9], [10, 100, 500])],
    "Session kNN": [partial(_session_knn, *each) for each in product([0.3, 0.6], [30, 100])],
    "Item kNN (implicit)": peers.item_knn(decays=(1, 0.8, 0.4, 0.1)),
    "ALS (implicit)": peers.als(factors=(32, 96), alphas=(20,), decays=(1, 0.7)),
}
_JUDGES = {"ACcoding": "accoding", "Codeforces": "codeforces", "Open judge": "open-judge"}


def _scores(solves: Histories, protocol: judge.Protocol) -> pd.DataFrame:
    splits = protocol.splits(solves)
    validation = protocol.validation(splits)
    tuned = {metrics.Method(name, name): peers.tuned(each, validation, HIDDEN) for name, each in _PEERS.items()}
    theirs = metrics.compare(tuned, splits, HIDDEN, 0, silent, protocol.by_date)
    return pd.concat([theirs, judge.compare(solves, protocol)])


def quality() -> Rows:
    """F1, in the order of the mean under cut-off dates."""
    logs = {name: judge.read_submissions(DATA / "judge" / f"{file}.csv.gz").histories for name, file in _JUDGES.items()}
    columns = {
        f"{name}, {title}": _scores(solves, judge.Protocol(hide)).set_index("method")["f1"]
        for hide, title in (("cut-off date", "cut-offs"), ("last 3", "last 3"))
        for name, solves in logs.items()
    }
    table = pd.DataFrame(columns)
    for method in table.iloc[:, : len(logs)].mean(axis=1).sort_values().index:
        yield {"F1": method, **table.loc[method].map("{:.3f}".format)}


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
