"""Readers: suggestions, communities, and scale."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import combinations

import igraph
import numpy as np
import pandas as pd
from scipy.sparse import triu
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks import peers, synthetic
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds, timed
from engine import library
from engine.library.evaluation import USER_KNN, methods
from engine.library.recommender import BOOKS
from engine.library.signals import last_fifth
from engine.progress import silent
from engine.ranking import metrics
from engine.ranking.histories import Histories


def _fits(loans: library.Loans, train: Histories) -> Iterator[tuple[str, metrics.Fit]]:
    """Our methods, each afresh so that none profits from another's work; then the peers, tuned inside `train`."""
    ours = partial(methods, loans.terms_in, library.CommunitySettings())
    for method in ours():
        yield method.label, ours()[method]
    validation = [last_fifth(train)]
    knn = peers.item_knn(neighbours=(20, 100, 400), decays=(1, 0.95, 0.8))
    als = peers.als(factors=(64, 256), penalties=(3, 30, 100), alphas=(10, 40, 150), decays=(1, 0.9, 0.7))
    yield "implicit's item-kNN, tuned", peers.tuned(knn, validation, BOOKS)
    yield "implicit's ALS, tuned", peers.tuned(als, validation, BOOKS)


def _lists_for_all(fit: metrics.Fit, train: Histories) -> np.ndarray:
    return fit(train, silent)(train, BOOKS).items


def _quality_in(loans: library.Loans) -> pd.DataFrame:
    """Every method is timed from the training loans to a list for every reader. Tuning is not timed."""
    split = last_fifth(loans.people)
    rows = {}
    for label, fit in _fits(loans, split.train):
        time, lists = timed(_lists_for_all, fit, split.train)
        rows[label] = {**metrics.scores([lists[split.scored]], [split], seed=0), "time": time}
    return pd.DataFrame.from_dict(rows, orient="index")


def quality() -> Rows:
    library.compare(synthetic.loans(200, 3_000))  # compiles
    table: dict[str, Row] = {}
    for label, name in (("Swiss", "swiss-university"), ("Paris", "shakespeare-and-company")):
        scores = _quality_in(library.read_loans(DATA / "loans" / f"{name}.csv.gz"))
        for method, row in scores.iterrows():
            cells = table.setdefault(str(method), {})
            for measure, column in (("precision", "precision"), ("coverage", "items_covered")):
                gain = row[column] / scores.loc[USER_KNN.label, column] - 1
                cells[f"{label} {measure}"] = f"{row[column]:.2%} ({gain:+.0%})"
            cells[f"{label} time"] = seconds(row["time"])
    return ({"Method (gain over user-kNN)": method, **row} for method, row in table.items())


def _by_leiden(loans: library.Loans, seed: int) -> pd.Series:
    random.seed(seed)  # igraph draws from Python's generator
    shared = triu(loans.people.matrix() @ loans.people.matrix().T, 1).tocoo()
    graph = igraph.Graph(len(loans.people.users), np.column_stack(shared.coords).tolist())
    return pd.Series(graph.community_leiden("modularity", weights=shared.data.tolist()).membership, loans.people.users)


def _by_swarm(loans: library.Loans, seed: int) -> pd.Series:
    return library.communities(loans, seed).labels


def communities() -> Rows:
    """Both sides are timed from the loans as read to the labels, building their network included."""
    loans = library.read_loans(DATA / "loans" / "chinese-university.csv.gz")
    departments = loans.frame.groupby("reader")["department"].first()
    for method, group in (("CampusLens", _by_swarm), ("Leiden on co-borrowing", _by_leiden)):
        times, runs = zip(*(timed(group, loans, seed) for seed in range(5)), strict=True)
        agreements = [normalized_mutual_info_score(departments[run.index], run) for run in runs]
        yield {
            "Five runs": method,
            "NMI with departments": f"{np.mean(agreements):.3f}",
            "ARI between runs": f"{np.mean([adjusted_rand_score(*pair) for pair in combinations(runs, 2)]):.2f}",
            "Placed": f"{len(runs[0]) / len(departments):.1%}",
            "Most groups": str(max(run.nunique() for run in runs)),
            "Largest group": f"{max(run.value_counts(normalize=True).iloc[0] for run in runs):.0%}",
            "Best time": seconds(min(times)),
        }


def _at_size(readers: int) -> Row:
    library.recommend(synthetic.loans(200, 3_000))
    frame = synthetic.loans(readers, 20 * readers)
    planted = frame.groupby("reader")["department"].first()
    peak_megabytes()
    loading, loans = timed(library.read_loans, frame)
    grouping, found = timed(library.communities, loans)
    recommending, _ = timed(library.recommend, loans, communities=found)
    steps = {"Load": loading, "Communities": grouping, "Recommend": recommending}
    return {
        "Loans": f"{len(frame):,} by {readers:,} readers",
        **{step: seconds(time) for step, time in steps.items()},
        "Peak": f"{peak_megabytes():,.0f} MB",
        "NMI with planted groups": f"{normalized_mutual_info_score(planted[found.labels.index], found.labels):.3f}",
    }


def scale() -> Rows:
    return (isolated(_at_size, readers) for readers in (5_000, 50_000))
