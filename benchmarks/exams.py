"""Exams: the default analysis beside J48's defaults and a tuned scikit-learn tree, and the speed of the tree."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from benchmarks import synthetic, weka
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds, timed, times
from engine import exams
from engine.tables import read_table
from engine.tree import C45Classifier

_SEEDS = range(5)
_SHUFFLES = 20
_REPEATS = 9
_COURSES: dict[str, dict[str, Any]] = {
    "student-por": {"target": "G3", "pass_mark": 10, "drop": ["G1", "G2"]},
    "dropout": {"target": "Target", "concern": "Dropout"},
    "xapi": {"target": "Class", "concern": "L"},
}
_PEER_GRID = {"max_leaf_nodes": [2, 4, 6, 8, 12, 16, 32], "min_samples_leaf": [1, 0.02, 0.05]}


def _tuned_peer(seed: int) -> GridSearchCV:
    """Like ours, it weighs every result equally and picks its size by five folds of its training rows."""
    tree = DecisionTreeClassifier(class_weight="balanced", random_state=seed)
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    return GridSearchCV(tree, _PEER_GRID, scoring="balanced_accuracy", cv=folds)


def _contest(study: exams.Analysis) -> dict[str, float]:
    """The peers on the study's own factors and outer folds."""
    assert study.scores
    X, y, folds = study.records.values, np.asarray(study.records.results), study.trainer.outer_folds()
    dummies, peer = pd.get_dummies(X).to_numpy(np.float32), _tuned_peer(study.settings.seed)
    return {
        "Default": study.scores.balanced_accuracy,
        "Its leaves": study.tree.n_leaves_,
        "scikit-learn, weighted and tuned": balanced_accuracy_score(y, cross_val_predict(peer, dummies, y, cv=folds)),
        "scikit-learn's leaves": peer.fit(dummies, y).best_estimator_.get_n_leaves(),
        "J48's defaults": balanced_accuracy_score(y, cross_val_predict(C45Classifier(), X, y, cv=folds)),
        "J48's leaves": C45Classifier().fit(X, y).n_leaves_,
    }


def quality() -> Rows:
    rng = np.random.default_rng(0)
    for name, options in _COURSES.items():
        table, target = read_table(DATA / "exams" / f"{name}.csv"), options["target"]
        cohort = exams.prepare(table, **options)
        means = pd.DataFrame([_contest(exams.analyse(cohort, seed=seed)) for seed in _SEEDS]).mean()
        shuffled = (table.assign(**{target: rng.permutation(table[target])}) for _ in range(_SHUFFLES))
        claims = sum(exams.analyse(each, **options).has_finding for each in shuffled)
        yield {
            "Course": f"{name}, without {' and '.join(options['drop'])}" if "drop" in options else name,
            **{str(heading): f"{mean:.{1 if 'leaves' in str(heading) else 3}f}" for heading, mean in means.items()},
            f"Findings in {_SHUFFLES} shuffles": str(claims),
        }


def _j48_seconds(table: pd.DataFrame) -> float:
    """From Weka's own table in memory, as the others are from a DataFrame: reading the file is not timed."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.arff"
        path.write_text(weka.arff(table))
        program = Path(__file__).with_name("TimeJ48.java")
        command = ["java", "-cp", str(weka.JAR), str(program), str(path), str(_REPEATS)]
        return float(subprocess.run(command, capture_output=True, check=True).stdout)


def _scikit_learn_tree(X: pd.DataFrame, y: pd.Series) -> DecisionTreeClassifier:
    """Answers become their codes, the quickest way in. It neither prunes nor branches more than two ways."""
    coded = X.assign(**{str(name): column.cat.codes for name, column in X.select_dtypes("category").items()})
    return DecisionTreeClassifier(random_state=0).fit(coded, y.cat.codes)


def _warm_seconds(fit: Callable[..., Any], X: pd.DataFrame, y: pd.Series, repeats: int) -> tuple[float, Any]:
    fit(X[:500], y[:500])
    return timed(fit, X, y, repeats=repeats)


def _race(name: str) -> Row:
    if name == "a million mixed rows":
        table = synthetic.marks(1_000_000).assign(score=lambda marks: (marks["score"] >= 60).astype("category"))
    else:
        table = pd.read_csv(DATA / "j48" / f"{name}.csv.gz")
        table = table.astype(dict.fromkeys(table.select_dtypes("str"), "category"))
    X, y, is_small = table.iloc[:, :-1], table.iloc[:, -1], len(table) < 100_000
    repeats = _REPEATS if is_small else 1
    peak_megabytes()
    ours, tree = _warm_seconds(C45Classifier().fit, X, y, repeats)
    row = {
        "Table": name,
        "Nodes": f"{tree.n_nodes_:,}",
        "CampusLens": seconds(ours),
        "Peak": f"{peak_megabytes():,.0f} MB",
    }
    theirs, _ = _warm_seconds(_scikit_learn_tree, X, y, repeats)
    row["Faster than scikit-learn"] = times(theirs / ours)
    return row | {"Faster than a warm J48": times(_j48_seconds(table) / ours)} if is_small else row


def tree_speed() -> Rows:
    return (isolated(_race, name) for name in ("adult", "letter", "a million mixed rows"))
