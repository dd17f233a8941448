"""Where the class is stuck: how well difficulty predicts, and what the class's view costs."""

import time

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import brier_score_loss, roc_auc_score

from benchmarks import synthetic
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds
from campuslens.figures.classroom import grid
from engine import judge
from engine.judge.catalogue import labels
from engine.judge.classroom import Classroom
from engine.judge.picture import picture
from engine.judge.standing import Standing

_FOLDS = 5


def _chances(seen: pd.DataFrame, hidden: pd.DataFrame) -> dict[str, pd.Series]:
    """Whoever or whatever the seen rows lack counts as average."""
    log = judge.read_submissions(seen)
    levels, problems = judge.activity(log).set_index("user"), judge.difficulty(log).set_index("problem")
    rates, overall = problems["solved"] / problems["tried"], problems["solved"].sum() / problems["tried"].sum()
    difficulties = hidden["problem"].map(problems["difficulty"]).fillna(problems["difficulty"].mean())
    return {
        "The problem's own rate": hidden["problem"].map(rates).fillna(overall),
        "Level and difficulty": expit(hidden["user"].map(levels["level"]).fillna(0) - difficulties),
    }


def quality() -> Rows:
    """Each fifth of ACcoding's pairs of a student and a problem is hidden in turn, with all of its submissions."""
    rows = pd.read_csv(DATA / "judge" / "accoding.csv.gz")
    pair = rows.groupby(["user", "problem"]).ngroup()
    rows["fold"] = np.random.default_rng(0).permutation(pair.max() + 1)[pair] % _FOLDS
    scores = []
    for fold, own in rows.groupby("fold"):
        hidden = (own["verdict"] == "AC").groupby([own["user"], own["problem"]]).any().reset_index(name="solved")
        for method, chances in _chances(rows[rows["fold"] != fold].drop(columns="fold"), hidden).items():
            solved = hidden["solved"]
            scores.append((method, roc_auc_score(solved, chances), brier_score_loss(solved, chances)))
    for method, own in pd.DataFrame(scores, columns=["method", "auc", "brier"]).groupby("method", sort=False):
        yield {
            "Chance of solving from": str(method),
            "AUC": f"{own['auc'].mean():.3f}",
            "Range over the fifths": f"{own['auc'].min():.3f} to {own['auc'].max():.3f}",
            "Brier score": f"{own['brier'].mean():.4f}",
        }


def _at_size(students: int, problems: int, rows: int) -> Row:
    judge.difficulty(synthetic.submissions(50, 50, 2_000))
    frame = synthetic.submissions(students, problems, rows)
    peak_megabytes()
    clock = [time.process_time()]

    def lap() -> str:
        clock.append(time.process_time())
        return seconds(clock[-1] - clock[-2])

    log = judge.read_submissions(frame)
    row = {"Log": f"{rows:,} submissions, {students:,} students, {problems:,} problems", "Read": lap()}
    standing = Standing.of(log)
    row["Difficulty"] = lap()
    room = Classroom.of(standing, standing.members, stuck_attempts=5, quiet_days=14)
    row["Stuck and quiet"] = lap()
    cells = picture(room, judge.ProblemSpec().picture_problems)
    sent = grid(
        cells, labels(log.problems, cells.problems), labels(log.students, cells.students), has_failures=True
    ).to_json()
    return row | {"Picture": lap(), "Its size": f"{len(sent) / 1e6:.1f} MB", "Peak": f"{peak_megabytes():,.0f} MB"}


def scale() -> Rows:
    """CPU time, for a course of ACcoding's size and for ten times that."""
    return (isolated(_at_size, 1_200 * times, 800 * times, 300_000 * times) for times in (1, 10))
