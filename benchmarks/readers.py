"""Readers: suggestions, communities, and scale."""

from itertools import combinations

import igraph
import numpy as np
import pandas as pd
from scipy.sparse import triu
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks import synthetic
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds, timed
from engine import library


def quality() -> Rows:
    table: dict[str, Row] = {}
    for label, name in (("Swiss", "swiss-university"), ("Paris", "shakespeare-and-company")):
        scores = library.compare(DATA / "loans" / f"{name}.csv.gz").set_index("method")
        for method, row in scores.iterrows():
            for measure, column in (("precision", "precision"), ("coverage", "items_covered")):
                gain = row[column] / scores.loc["User-kNN", column] - 1
                table.setdefault(str(method), {})[f"{label} {measure}"] = f"{row[column]:.2%} ({gain:+.0%})"
    return ({"Method (gain over user-kNN)": method, **row} for method, row in table.items())


def communities() -> Rows:
    loans = library.read_loans(DATA / "loans" / "chinese-university.csv.gz")
    shared = triu(loans.people.matrix() @ loans.people.matrix().T, 1).tocoo()
    graph = igraph.Graph(len(loans.people.users), np.column_stack(shared.coords).tolist())
    leiden = [graph.community_leiden("modularity", weights=shared.data.tolist()).membership for _ in range(5)]
    methods = {
        "CampusLens": [library.communities(loans, seed).labels for seed in range(5)],
        "Leiden on co-borrowing": [pd.Series(labels, loans.people.users) for labels in leiden],
    }
    departments = loans.frame.groupby("reader")["department"].first()
    for method, runs in methods.items():
        agreements = [normalized_mutual_info_score(departments[run.index], run) for run in runs]
        yield {
            "Five runs": method,
            "NMI with departments": f"{np.mean(agreements):.3f}",
            "ARI between runs": f"{np.mean([adjusted_rand_score(*pair) for pair in combinations(runs, 2)]):.2f}",
            "Placed": f"{len(runs[0]) / len(departments):.1%}",
            "Most groups": str(max(run.nunique() for run in runs)),
            "Largest group": f"{max(run.value_counts(normalize=True).iloc[0] for run in runs):.0%}",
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
