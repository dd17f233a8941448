"""Exams: the default analysis beside J48's defaults, and the speed of the tree."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from benchmarks import synthetic, weka
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds, timed, times
from engine import exams
from engine.tables import read_table
from engine.tree import C45Classifier

_SEEDS = range(5)


def quality() -> Rows:
    rng = np.random.default_rng(0)
    for name, dropped in (("student-por", ["G1", "G2"]), ("dropout", []), ("xapi", [])):
        table = read_table(DATA / "exams" / f"{name}.csv").drop(columns=dropped)
        cohort = exams.prepare(table)
        studies = [exams.analyse(cohort, seed=seed) for seed in _SEEDS]
        folds = [StratifiedKFold(10, shuffle=True, random_state=seed) for seed in _SEEDS]
        plain = [
            cross_val_score(C45Classifier(), cohort.values, cohort.results, cv=each, scoring="balanced_accuracy")
            for each in folds
        ]
        target = cohort.outcome.column
        claims = sum(
            exams.analyse(table.assign(**{target: rng.permutation(table[target])})).has_finding for _ in range(20)
        )
        yield {
            "Course": f"{name}, without G1 and G2" if dropped else name,
            "Default": f"{np.mean([study.scores.balanced_accuracy for study in studies if study.scores]):.3f}",
            "Its leaves": f"{np.mean([study.tree.n_leaves_ for study in studies]):.1f}",
            "J48's defaults": f"{np.mean(plain):.3f}",
            "Their leaves": str(C45Classifier().fit(cohort.values, cohort.results).n_leaves_),
            "Findings in 20 shuffles": str(claims),
        }


def _j48_seconds(table: pd.DataFrame) -> float:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.arff"
        path.write_text(weka.arff(table))
        command = ["java", "-cp", str(weka.JAR), str(Path(__file__).with_name("TimeJ48.java")), str(path)]
        return float(subprocess.run(command, capture_output=True, check=True).stdout)


def _race(name: str) -> Row:
    if name == "a million mixed rows":
        table = synthetic.marks(1_000_000).assign(score=lambda marks: (marks["score"] >= 60).astype("category"))
    else:
        table = pd.read_csv(DATA / "j48" / f"{name}.csv.gz")
        table = table.astype(dict.fromkeys(table.select_dtypes("str"), "category"))
    X, y, is_small = table.iloc[:, :-1], table.iloc[:, -1], len(table) < 100_000
    C45Classifier().fit(X[:500], y[:500])
    peak_megabytes()
    ours, tree = timed(C45Classifier().fit, X, y, repeats=9 if is_small else 1)
    row = {
        "Table": name,
        "Nodes": f"{tree.n_nodes_:,}",
        "CampusLens": seconds(ours),
        "Peak": f"{peak_megabytes():,.0f} MB",
    }
    # scikit-learn is handed its numbers ready made, and neither prunes nor branches more than two ways.
    coded = X.apply(lambda column: column.cat.codes if column.dtype == "category" else column).to_numpy(np.float32)
    theirs, _ = timed(DecisionTreeClassifier(random_state=0).fit, coded, y.cat.codes, repeats=9 if is_small else 1)
    row["Faster than scikit-learn"] = times(theirs / ours)
    return row | {"Faster than a warm J48": times(_j48_seconds(table) / ours)} if is_small else row


def tree_speed() -> Rows:
    return (isolated(_race, name) for name in ("adult", "letter", "a million mixed rows"))
