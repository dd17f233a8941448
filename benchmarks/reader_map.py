"""The map of readers against scikit-learn's t-SNE, and at scale."""

import numpy as np
from sklearn.manifold import TSNE, trustworthiness

from benchmarks import synthetic
from benchmarks.harness import DATA, Row, Rows, isolated, seconds, timed, times
from engine import library

_LIBRARIES = {"Swiss": "swiss-university", "Chinese": "chinese-university", "Paris": "shakespeare-and-company"}
_NEIGHBOURS = (5, 15)
_JUDGED = 4_000


def quality() -> Rows:
    """Both map the same tastes. Ours starts from the nearest neighbours that the grouping has already found."""
    for label, name in _LIBRARIES.items():
        found = library.communities(DATA / "loans" / f"{name}.csv.gz")
        tastes = found.placed.tastes
        our_time, ours = timed(library.reader_map, found, repeats=3)
        their_time, theirs = timed(TSNE(random_state=0).fit_transform, tastes)
        row = {"Library": label, "Readers": f"{len(tastes):,}"}
        for k in _NEIGHBOURS:
            scores = [trustworthiness(tastes, places, n_neighbors=k) for places in (ours[["x", "y"]], theirs)]
            row[f"Trustworthiness at {k} (t-SNE)"] = "{:.3f} ({:.3f})".format(*scores)
        yield row | {
            "Time (t-SNE)": f"{seconds(our_time)} ({seconds(their_time)})",
            "Faster": times(their_time / our_time),
        }


def _at_size(readers: int) -> Row:
    library.reader_map(library.communities(synthetic.loans(200, 3_000)))  # compiles
    found = library.communities(synthetic.loans(readers, 20 * readers))
    time, places = timed(library.reader_map, found)
    some = np.random.default_rng(0).permutation(len(places))[:_JUDGED]
    score = trustworthiness(found.placed.tastes[some], places[["x", "y"]].iloc[some], n_neighbors=15)
    return {
        "Readers": f"{readers:,}",
        "Map": seconds(time),
        f"Trustworthiness at 15, among {_JUDGED:,}": f"{score:.3f}",
    }


def scale() -> Rows:
    return (isolated(_at_size, readers) for readers in (5_000, 50_000))
