"""What is said about a judge's log, on the page and in the report."""

from collections.abc import Callable, Mapping

import pandas as pd
import plotly.graph_objects as go

from campuslens.figures import charts
from campuslens.report.document import Report, Section
from engine import InputError, judge
from engine.ranking.metrics import DEFAULT, POPULAR
from engine.settings import SEED

TITLE = "Which problem next?"
GRID_AXES = {"min_support": "minSupp", "min_confidence": "minConf"}
BEST_CELL_NOTE = "The best cell is picked with the hidden solves in view, so it flatters the method."
METHOD = (
    "Each student's first accepted submission of each problem is kept. The recommendations blend what students "
    "solved next, what similar students did, problem numbering and current trends, with weights fitted on this log. "
    "To score a method, solves are hidden from it and its three problems are compared with them. The heatmap is the "
    "association-rule method of Zhu Guojin and Ling Xiaochen."
)


def finding(log: judge.Submissions, recommendations: pd.DataFrame, scores: pd.DataFrame | None) -> list[str]:
    students, served = len(log.histories.users), recommendations["user"].nunique()
    answer = f"Each of {students:,} students has next problems to try."
    if served < students:
        answer = f"{served:,} of {students:,} students have next problems to try; the others have solved all there are."
    if scores is None:
        return [
            answer,
            "The log is too short to test them: nobody has six solves. Treat them as rough hints.",
        ]
    default, popular = (scores.set_index("method").loc[name] for name in (DEFAULT, POPULAR))
    test = (
        f"With each student's last three solves hidden, {default.precision:.0%} of the suggestions were among them, "
        f"against {popular.precision:.1%} for simply suggesting the most popular problems."
    )
    unproven = "On this log that is not clearly better than the most popular problems."
    return [f"{answer} {test}", unproven if default.f1_low <= popular.f1 else ""]


def most_recommended(recommendations: pd.DataFrame) -> go.Figure:
    counts = recommendations["problem"].value_counts().head(10)
    return charts.bars(counts.index, counts, "Students to whom it is recommended")


def report(
    log: judge.Submissions,
    recommendations: pd.DataFrame,
    scores: pd.DataFrame | None,
    sweep: Callable[[], pd.DataFrame],
    settings: Mapping[str, object],
) -> Report:
    sections = [Section("The problems recommended most", figure=most_recommended(recommendations))]
    if scores is not None:
        title = "Suggestions that were hidden solves"
        chart = charts.comparison(scores, "method", "precision", title, scores["method"] == DEFAULT)
        sections.append(Section("How good the recommendations are", "Whiskers are 95% intervals.", chart))
    heading = "F1 of the paper's rules, by threshold"
    try:
        sections.append(Section(heading, BEST_CELL_NOTE, charts.heatmap(sweep(), GRID_AXES, "f1")))
    except InputError as error:
        sections.append(Section(heading, str(error)))
    individuals = [Section("Each student's problems", table=recommendations.drop(columns="score"))]
    settings = {**settings, "seed": SEED.default}
    return Report(TITLE, finding(log, recommendations, scores), sections, METHOD, settings, log.reading, individuals)
