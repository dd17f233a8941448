"""Exams: the tree and the call list beside scikit-learn's models and J48's defaults, and the speed of both."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks import synthetic, weka
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds, timed, times
from engine import exams, judge
from engine.exams.call_list.basis import protected_in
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
# Tables from `j48/` stand in for other courses, with the second commonest result as that of concern.
_STAND_INS = ("breast-cancer", "colic", "credit-g", "diabetes", "vote")
_UNSEEN = ("anneal-orig", "glass", "hypothyroid", "labor", "segment", "soybean")
_DAY, _LIST = 18, 15
_RANKERS = {
    "Logistic": make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression(C=0.1, max_iter=1000)),
    "Boosted trees": HistGradientBoostingClassifier(learning_rate=0.05, max_depth=4, random_state=0),
    "Forest": RandomForestClassifier(200, min_samples_leaf=2, random_state=0),
}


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
    rng, scores = np.random.default_rng(0), []
    for name, options in _COURSES.items():
        table, target = read_table(DATA / "exams" / f"{name}.csv"), options["target"]
        cohort = exams.prepare(table, **options)
        means = pd.DataFrame([_contest(exams.analyse(cohort, seed=seed)) for seed in _SEEDS]).mean()
        scores.append(means[~means.index.str.contains("leaves")])
        shuffled = (table.assign(**{target: rng.permutation(table[target])}) for _ in range(_SHUFFLES))
        claims = sum(exams.analyse(each, **options).has_finding for each in shuffled)
        yield {
            "Course": f"{name}, without {' and '.join(options['drop'])}" if "drop" in options else name,
            **{str(heading): f"{mean:.{1 if 'leaves' in str(heading) else 3}f}" for heading, mean in means.items()},
            f"Findings in {_SHUFFLES} shuffles": str(claims),
        }
    yield {"Course": "Mean", **_figures(pd.DataFrame(scores).mean())}


def _figures(scores: pd.Series) -> Row:
    return {str(heading): f"{score:.3f}" for heading, score in scores.items()}


def _held_out(
    table: pd.DataFrame, options: dict[str, Any], term_log: pd.DataFrame | None = None, seed: int = 0
) -> pd.Series:
    """Each student's risk from a study that was made without them, beside that of each peer on the same folds."""
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    has_log = term_log is not None and "time" in term_log
    cohort = exams.prepare(table, **options, log_day=_DAY if has_log else None)
    concerned, risks = cohort.concerned, np.zeros(len(table))
    for train, test in folds.split(table, concerned):
        study = exams.analyse(table.iloc[train], **options)
        term = table.iloc[test].drop(columns=study.target)
        risks[test] = study.risk(term, term_log)["risk"].fillna(concerned[train].mean())
    X = pd.get_dummies(cohort.known_early.drop(columns=protected_in(cohort))).to_numpy(float)
    scores = {"Call list": roc_auc_score(concerned, risks)}
    for name, peer in _RANKERS.items():
        chances = cross_val_predict(peer, X, concerned, cv=folds, method="predict_proba")
        scores[name] = roc_auc_score(concerned, chances[:, 1])
    fifths = 5 * np.argsort(np.argsort(risks)) // len(risks)
    return pd.Series(scores | {"Worst fifth's error": pd.Series(risks - concerned).groupby(fifths).mean().abs().max()})


def ranking() -> Rows:
    """AUC on the courses, and from the judge's log alone: as a file, and as `judge.activity` gives it."""
    scores = {}
    for name, options in _COURSES.items():
        table = read_table(DATA / "exams" / f"{name}.csv")
        # On a small course, another split moves the figure by 0.01.
        splits = [_held_out(table, options, seed=seed) for seed in range(3 if len(table) < 1_000 else 1)]
        scores[name] = pd.DataFrame(splits).mean()
    marks, log = read_table(DATA / "exams" / "accoding-exam.csv"), read_table(DATA / "judge" / "accoding.csv.gz")
    options, activity = {"target": "exam", "pass_mark": 4}, judge.activity(log, until=_DAY)
    scores[f"ACcoding's log at day {_DAY}"] = _held_out(marks, options | {"survey": log}, log[log["time"] <= _DAY])
    yield from _with_mean(scores)
    as_survey = _held_out(marks, options | {"survey": activity}, activity)
    yield {"Course": "ACcoding, from `judge.activity`", **_figures(as_survey)}


def ranking_elsewhere() -> Rows:
    """Candidate models were compared on the stand-ins, and not on the unseen tables."""
    for names, label in ((_STAND_INS, "Mean of the stand-ins"), (_UNSEEN, "Mean of the unseen")):
        yield from _with_mean({name: _held_out(_as_course(name), {"target": "result"}) for name in names}, label)


def _as_course(name: str) -> pd.DataFrame:
    table = pd.read_csv(DATA / "j48" / f"{name}.csv.gz")
    results = table.pop(table.columns[-1])
    return table.assign(result=np.where(results == results.value_counts().index[1], "fail", "pass"))


def _with_mean(scores: dict[str, pd.Series], label: str = "Mean") -> Rows:
    rows = scores | {label: pd.DataFrame(scores).mean(axis="columns")}
    return ({"Course": name, **_figures(each)} for name, each in rows.items())


def call_list() -> Rows:
    """What the page says of a list from a class of 120, and how often shuffled results have anybody flagged."""
    rng = np.random.default_rng(0)
    for name, options in _COURSES.items():
        table, target = read_table(DATA / "exams" / f"{name}.csv").head(1_000), options["target"]
        record = exams.analyse(table, **options).this_term(table.head(120).drop(columns=target)).top(_LIST).record
        assert record
        shuffled = (table.assign(**{target: rng.permutation(table[target])}) for _ in range(_SHUFFLES // 2))
        claims = sum(exams.analyse(each, **options).rehearse().evidence.beats_chance for each in shuffled)
        hits = zip((f"Of the top {_LIST}", "By the best column", "At random"), record.hits, strict=True)
        yield {
            "Course": name,
            **{heading: f"{count:.1f}" for heading, count in hits},
            f"Lists in {_SHUFFLES // 2} shuffles": str(claims),
        }


def _call_list_time(students: int) -> Row:
    past = synthetic.marks(students)
    study = exams.analyse(past, "score", 60)
    peak_megabytes()
    taken, _ = timed(study.risk, past.drop(columns="score"))
    return {"Students in each term": f"{students:,}", "Time": seconds(taken), "Peak": f"{peak_megabytes():,.0f} MB"}


def call_list_speed() -> Rows:
    return (isolated(_call_list_time, students) for students in (650, 10_000, 100_000))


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
