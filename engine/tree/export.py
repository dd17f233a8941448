"""A fitted tree as text, and the working behind a split."""

import numpy as np
import pandas as pd
from scipy.stats import entropy

from engine.tree import splits
from engine.tree.classifier import C45Classifier
from engine.tree.encoding import sample_of
from engine.tree.growth import threshold_below
from engine.tree.nodes import LEAF, all_rows, errors, majorities, parents, split, tally


def to_text(tree: C45Classifier) -> str:
    """The tree in the form that J48 prints."""
    nodes, attributes = tree.nodes_, tree.attributes_
    labels = tree.labels_[majorities(nodes)]
    parent_of = parents(nodes)

    def outcome(node: int) -> str:
        total, wrong = nodes.counts[node].sum(), errors(nodes.counts[node])
        return f": {labels[node]} ({round(total, 2)}{f'/{round(wrong, 2)}' if wrong > 1e-6 else ''})"

    lines = []
    pending = [(child, 0) for child in reversed(nodes.children(0))]
    while pending:
        node, depth = pending.pop()
        parent = parent_of[node]
        attribute, branch = nodes.attribute[parent], node - nodes.first_child[parent]
        levels = attributes.levels[attribute]
        threshold = np.format_float_positional(nodes.threshold[parent], 6, trim="-")
        test = f"{('<=', '>')[branch]} {threshold}" if levels is None else f"= {levels[branch]}"
        ending = outcome(node) if nodes.attribute[node] == LEAF else ""
        lines.append(f"{'|   ' * depth}{attributes.names[attribute]} {test}{ending}")
        pending.extend((child, depth + 1) for child in reversed(nodes.children(node)))
    return "\n".join(lines) or outcome(0)


def working(tree: C45Classifier, X: pd.DataFrame, y: pd.Series, weights: np.ndarray, node: int = 0) -> pd.DataFrame:
    """The paper's steps for every attribute, on the training rows that reach a node.

    With missing values the gain is scaled by the known share, and a cut pays for the number of cuts
    tried, so the gain may be less than entropy minus expected information.
    """
    nodes, values = tree.nodes_, tree.encode(X)
    if tree.missing == "drop":
        weights = weights * ~np.isnan(values).any(axis=0)
    sample = sample_of(tree.attributes_, values, tree.labels_.get_indexer(y), len(tree.labels_))
    path, parent_of = [node], parents(nodes)
    while path[-1]:
        path.append(parent_of[path[-1]])
    rows = all_rows(weights)
    for parent, child in zip(path[:0:-1], path[-2::-1], strict=True):
        rows = split(nodes, parent, values, rows)[child - nodes.first_child[parent]]

    counts = np.zeros(sample.class_count)
    tally(rows, sample.classes, counts)
    search = splits.search_of(sample, tree.min_leaf, tree.missing == "commonest")
    splits.measure(sample, rows, counts, np.ones(len(values), bool), search)
    measures = search.measures
    measured = measures[:, splits.SPLIT_INFORMATION] > 0
    cuts = [
        threshold_below(sample, attribute, midpoint)
        if measured[attribute] and not sample.nominal[attribute]
        else np.nan
        for attribute, midpoint in enumerate(measures[:, splits.MIDPOINT])
    ]
    table = pd.DataFrame(
        {
            "attribute": tree.attributes_.names,
            "cut": cuts,
            "entropy": entropy(counts, base=2),
            "expected_information": measures[:, splits.EXPECTED],
            "gain": measures[:, splits.GAIN],
            "split_information": measures[:, splits.SPLIT_INFORMATION],
            "allowed": measures[:, splits.ALLOWED] > 0,
            "chosen": np.arange(len(measures)) == nodes.attribute[node],
        }
    )[measured]
    table.insert(6, "gain_ratio", table["gain"] / table["split_information"])
    return table.sort_values(["chosen", "allowed", "gain_ratio"], ascending=False, ignore_index=True)
