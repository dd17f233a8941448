"""Readers: suggestions, communities, and scale."""

import random
from collections.abc import Callable, Mapping
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph
import numpy as np
import pandas as pd
from implicit.nearest_neighbours import BM25Recommender, CosineRecommender, TFIDFRecommender
from scipy.sparse import triu
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks import peers, synthetic
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds, timed
from engine import library
from engine.library.evaluation import USER_KNN, methods, scores
from engine.library.protocols import cut_offs, last_fifth
from engine.library.recommender import BOOKS
from engine.progress import silent
from engine.ranking import metrics
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split

_LIBRARIES = {"Swiss": "swiss-university", "Paris": "shakespeare-and-company"}
_ITEM_MODELS = {"BM25": BM25Recommender, "cosine": CosineRecommender, "tf-idf": TFIDFRecommender}


def _tuned_peers(validation: Split) -> dict[str, metrics.Fit]:
    grids = {name: peers.item_knn((20, 200), (1, 0.9, 0.7), [model]) for name, model in _ITEM_MODELS.items()}
    grids["ALS"] = peers.als(factors=(128,), penalties=(30, 100), alphas=(10, 40, 150), decays=(1, 0.8))
    grids["BPR"] = peers.bpr(factors=(64,), rates=(0.02, 0.1), penalties=(0.01, 0.05))
    return {f"implicit's {name}, tuned": peers.tuned(grid, [validation], BOOKS) for name, grid in grids.items()}


def _scored(fits: Mapping[str, metrics.Fit], splits: list[Split]) -> pd.DataFrame:
    rows = {label: scores(metrics.lists_of(fit, splits, BOOKS, silent), splits, 0) for label, fit in fits.items()}
    return pd.DataFrame.from_dict(rows, orient="index")


def _ours(loans: library.Loans) -> dict[str, metrics.Fit]:
    return {method.label: fit for method, fit in methods(loans, library.CommunitySettings()).items()}


def _by_date(people: Histories) -> tuple[Split, list[Split]]:
    """The validation split, which lies inside the earliest training loans, and the tests."""
    splits = list(cut_offs(people).values())
    return next(iter(cut_offs(splits[0].train, (0.75,)).values())), splits


def _by_last_fifth(people: Histories) -> tuple[Split, list[Split]]:
    split = last_fifth(people)
    return last_fifth(split.train), [split]


def _quality(protocol: Callable[[Histories], tuple[Split, list[Split]]]) -> Rows:
    table: dict[str, Row] = {}
    lead: Row = {}
    for label, name in _LIBRARIES.items():
        loans = library.read_loans(DATA / "loans" / f"{name}.csv.gz")
        validation, splits = protocol(loans.people)
        rivals = _tuned_peers(validation)
        scored = _scored(_ours(loans) | rivals, splits)
        for method, row in scored.iterrows():
            for measure, column in (("precision", "precision"), ("coverage", "items_covered")):
                gain = row[column] / scored.loc[USER_KNN.label, column] - 1
                table.setdefault(str(method), {})[f"{label} {measure}"] = f"{row[column]:.2%} ({gain:+.0%})"
        precision = scored["precision"]
        lead[f"{label} precision"] = f"{precision[metrics.DEFAULT.label] / precision[list(rivals)].max() - 1:+.0%}"
    table["Default over the best of implicit"] = lead
    return ({"Method (gain over user-kNN)": method, **row} for method, row in table.items())


def cut_off() -> Rows:
    return _quality(_by_date)


def quality() -> Rows:
    return _quality(_by_last_fifth)


def halves() -> Rows:
    """Each library's readers are dealt into two halves, twice, and each half is a library of its own."""
    for label, name in _LIBRARIES.items():
        frame = pd.read_csv(DATA / "loans" / f"{name}.csv.gz", dtype=str)
        dealt = [np.random.default_rng(seed).permutation(frame["reader"].unique()) for seed in (10, 11)]
        parts = [library.read_loans(frame[frame["reader"].isin(each[half::2])]) for each in dealt for half in (0, 1)]
        for test, protocol in (("cut-off dates", _by_date), ("last fifth", _by_last_fifth)):
            gains = pd.DataFrame([_gains(loans, protocol(loans.people)[1]) for loans in parts])
            yield {"Gain over user-kNN, four halves": f"{label}, {test}"} | {
                heading: f"{gains[column].mean():+.0%} ({gains[column].min():+.0%} to {gains[column].max():+.0%})"
                for heading, column in (("Precision", "precision"), ("Coverage", "items_covered"))
            }


def _gains(loans: library.Loans, splits: list[Split]) -> pd.Series:
    fits = _ours(loans)
    scored = _scored({method.label: fits[method.label] for method in (metrics.DEFAULT, USER_KNN)}, splits)
    return scored.iloc[0] / scored.iloc[1] - 1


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


def _steps(label: str, source: pd.DataFrame | Path, details: Path | None = None) -> Row:
    library.recommend(synthetic.loans(200, 3_000))
    peak_megabytes()
    loading, loans = timed(library.read_loans, source, details=details)
    grouping, found = timed(library.communities, loans)
    recommending, _ = timed(library.recommend, loans, communities=found)
    steps = {"Load": loading, "Communities": grouping, "Recommend": recommending}
    planted = loans.readers["department"][found.labels.index]
    return {
        "Loans": label,
        **{step: seconds(time) for step, time in steps.items()},
        "Peak": f"{peak_megabytes():,.0f} MB",
        "NMI with planted groups": f"{normalized_mutual_info_score(planted, found.labels):.3f}",
    }


def _at_size(readers: int) -> Row:
    return _steps(f"{20 * readers:,} by {readers:,} readers", synthetic.loans(readers, 20 * readers))


def _with_many_subjects() -> Row:
    """From files: the loans, and a catalogue in which each book has its own subject and 199 at random."""
    loans, rng = synthetic.loans(6_000, 120_000), np.random.default_rng(0)
    catalogue = loans[["book", "subject"]].drop_duplicates()
    drawn = rng.integers(5_000, size=(len(catalogue), 199))
    catalogue["subject"] += ["".join(f"; heading{number}" for number in row) for row in drawn]
    with TemporaryDirectory() as folder:
        files = Path(folder, "loans.csv"), Path(folder, "catalogue.csv")
        loans.drop(columns="subject").to_csv(files[0], index=False)
        catalogue.to_csv(files[1], index=False)
        return isolated(_steps, "120,000, with 200 subjects a book", *files)


def scale() -> Rows:
    yield from (isolated(_at_size, readers) for readers in (5_000, 50_000))
    yield _with_many_subjects()
