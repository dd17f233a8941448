import gzip
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils.estimator_checks import estimator_checks_generator

from engine import InputError
from engine.tree import C45Classifier
from engine.tree.export import to_text
from tests.exams.j48 import assert_same_tree, run_j48
from tests.support import real

J48_TABLES = (
    *("adult", "anneal-orig", "audiology", "breast-cancer", "colic", "credit-g", "diabetes", "dropout", "glass"),
    *("higher-ed", "hypothyroid", "iris", "labor", "letter", "mushroom", "segment", "soybean", "student-por"),
    *("student-por-nograde", "vote", "xapi", "zoo"),
)


@pytest.mark.parametrize("name", J48_TABLES)
def test_the_same_trees_and_predictions_as_j48(name):
    oracle = json.loads(gzip.decompress(real(f"j48/{name}.json.gz").read_bytes()))
    table = pd.read_csv(real(f"j48/{name}.csv.gz"), dtype=str, keep_default_na=False, na_values=[""])
    nominal = [*oracle["nominal"], table.columns[-1]]
    table = table.astype(
        {
            name: pd.CategoricalDtype(column.dropna().unique()) if name in nominal else float
            for name, column in table.items()
        }
    )
    X, y, test = table.iloc[:, :-1], table.iloc[:, -1], table.index % 4 == 3
    for part, rows in (("full", table.index), ("split", ~test)):
        for kind in ("unpruned", "pruned"):
            tree, wanted = C45Classifier(pruned=kind == "pruned").fit(X.loc[rows], y.loc[rows]), oracle[part][kind]
            assert (tree.n_leaves_, tree.n_nodes_) == (wanted["leaves"], wanted["size"])
            assert_same_tree(tree, wanted["text"])
    assert tree.predict(X[test]).tolist() == oracle["split"]["predictions"]
    assert tree.predict_proba(X[test]).max(axis=1) == pytest.approx(oracle["split"]["predicted_probability"], abs=1e-5)


def random_table(seed):
    rng = np.random.default_rng(seed)
    rows, columns, signal = rng.choice([25, 80, 400]), {}, 0
    for place in range(rng.integers(2, 7)):
        levels = rng.choice([2, 3, 5, 12, 30])
        codes = rng.integers(levels, size=rows)
        signal = signal + rng.normal(size=levels).cumsum()[codes] / levels**0.5
        nominal = pd.Categorical.from_codes(codes, [f"v{level}" for level in range(levels + 1)])
        column = pd.Series([nominal, codes, (codes + rng.random(rows)).round(3)][rng.integers(3)])
        columns[f"a{place}"] = column.mask(rng.random(rows) < rng.choice([0, 0, 0.1, 0.3]))
    classes = rng.integers(2, 5)
    labels = pd.qcut(signal + rng.normal(0, 0.5, rows), classes, [f"c{each}" for each in range(classes)])
    return pd.DataFrame(columns).assign(y=labels)


@pytest.mark.parametrize("seed", range(30))
def test_random_tables_against_weka(seed, tmp_path):
    table, confidence, min_leaf = random_table(seed), [0.25, 0.1, 0.5][seed % 3], [2, 1, 2, 5][seed % 4]
    text, predictions = run_j48(table, tmp_path, confidence, min_leaf)
    tree = C45Classifier(confidence, min_leaf).fit(table.iloc[:, :-1], table["y"])
    assert_same_tree(tree, text)
    assert tree.predict(table).tolist() == predictions


# The one check that does not apply: the tree's loops take NumPy arrays, not those of other libraries.
CHECKS = [
    pytest.param(*each, id=name)
    for each in estimator_checks_generator(C45Classifier())
    if (name := each[1].func.__name__) != "check_array_api_input"
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("estimator", "check"), CHECKS)
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


def test_rows_of_mixed_types_keep_their_numbers_and_rows_without_a_class_are_dropped():
    X, y = [[number, "ab"[number % 2]] for number in range(9)], pd.Series([*"ppppqqqq", None])
    assert to_text(C45Classifier().fit(X, y)) == "0 <= 3: p (4.0)\n0 > 3: q (4.0)"


def test_it_is_a_scikit_learn_estimator():
    X, y = load_iris(return_X_y=True)
    assert clone(C45Classifier(min_leaf=7)).min_leaf == 7
    assert cross_val_score(C45Classifier(), X, y).mean() > 0.93
    assert GridSearchCV(C45Classifier(), {"min_leaf": [2, 60]}).fit(X, y).best_params_ == {"min_leaf": 2}
    tree = pickle.loads(pickle.dumps(C45Classifier().fit(X[::-1], y[::-1] == 2)))
    assert roc_auc_score(y == 2, tree.predict_proba(X)[:, 1]) > 0.97


@pytest.mark.parametrize("seed", range(8))
def test_a_weight_counts_as_repeats(seed):
    table = random_table(seed).dropna()
    table = table.loc[:, table.nunique() < 6] if (table.nunique() < 6).sum() > 1 else table
    weights = np.random.default_rng(seed).integers(1, 4, len(table))
    repeated = table.loc[table.index.repeat(weights)]
    weighted = C45Classifier().fit(table.iloc[:, :-1], table["y"], weights)
    assert to_text(weighted) == to_text(C45Classifier().fit(repeated.iloc[:, :-1], repeated["y"]))


@pytest.mark.parametrize(
    ("missing", "text"),
    [
        ("spread", "x = a: p (7.2/1.2)\nx = b: q (4.8)"),
        ("drop", "x = a: p (6.0)\nx = b: q (4.0)"),
        ("commonest", "x = a: p (8.0/2.0)\nx = b: q (4.0)"),
    ],
)
def test_the_treatments_of_missing_values(missing, text):
    X, y = pd.DataFrame({"x": [*"aaaaaabbbb", None, None]}), list("ppppppqqqqqq")
    tree = C45Classifier(missing=missing).fit(X, y)
    assert to_text(tree) == text
    blank, unseen = tree.predict_proba(pd.DataFrame({"x": [None, "never seen"]}))
    assert blank.tolist() == unseen.tolist()


def test_a_very_deep_tree():
    steps = np.arange(90_000)
    tree = C45Classifier().fit(steps[:, None], steps // 60 % 2)
    assert tree.n_leaves_ == 1_500
    assert to_text(tree).count("|   " * 1_400) > 0
    assert tree.score(steps[:, None], steps // 60 % 2) == 1


@pytest.mark.parametrize("options", [{"confidence": 0.9}, {"min_leaf": 0}, {"missing": "guess"}])
def test_settings_out_of_range_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        C45Classifier(**options).fit([[1], [2]], [0, 1])
