"""What is said about a table of marks, on the page and in the report."""

from dataclasses import asdict

import pandas as pd
import plotly.graph_objects as go

from campuslens.figures import charts, tree
from campuslens.report.document import Report, Section
from engine.exams import Analysis

TITLE = "What goes with passing?"
FACTORS_NOTE = "Grey factors do no better than shuffled results. Whiskers are 95% intervals."
_METHODS = {
    "tuned": "A C4.5 decision tree in which every result weighs the same, with its size chosen by cross-validation. "
    "Its score comes from outer folds: each student is predicted by a tree that was neither grown nor tuned on them. "
    "Head counts and rates are real, not weighted.",
    "paper": "Plain C4.5 as in Cheng Daidi's paper, grown on a random part of the students and tested on the rest.",
}


def finding(study: Analysis) -> list[str]:
    if not (study.has_finding and study.scores):
        return [study.finding]
    concern, confusion = study.cohort.outcome.concern, study.scores.confusion
    found, actual, flagged = (
        confusion.loc[concern, concern],
        confusion.loc[concern].sum(),
        confusion[concern].sum(),
    )
    return [
        study.finding,
        f"These go together; that does not show a cause. On students it had not seen, the tree flagged {flagged:,} of "
        f"{study.scores.students.sum():,}, among them {found:,} of the {actual:,} who {study.cohort.verb}. "
        f"Flagging as many at random would catch about {flagged * actual / study.scores.students.sum():,.0f}.",
    ]


def rate_name(study: Analysis) -> str:
    return "Pass rate" if study.cohort.is_pass_or_fail else "Share without the result to watch for"


def rule_table(study: Analysis) -> pd.DataFrame:
    """The rules in words, the most worrying first."""
    rules, overall = study.rules, 1 - study.outline.branches[0].pass_rate
    verdicts = [
        f"{study.verdict(prediction)}: {1 - rate:.0%} {study.cohort.verb}, against {overall:.0%} overall"
        for prediction, rate in zip(rules["then"], rules["pass_rate"], strict=True)
    ]
    return rules.assign(then=verdicts)


def factor_chart(study: Analysis, most: int = 12) -> go.Figure:
    top = study.factors.head(most)
    title = "Share of the uncertainty about the result that it removes"
    return charts.bars(
        top["factor"],
        top["strength"],
        title,
        ".1%",
        interval=(top["low"], top["high"]),
        strong=top["beats_chance"],
    )


def report(study: Analysis) -> Report:
    sections, individuals = [], []
    if study.has_finding:
        drawn = tree.boxes(study, study.outline.branches[0], depth=4)
        sections += [
            Section(
                "The tree",
                "Read from left to right. The bluer a box, the better its students did.",
                svg=tree.tree_svg(drawn),
            ),
            Section("The rules", "Low and high are the 95% interval of the rate.", table=rule_table(study)),
        ]
        covered = [study.students_of(rule).iloc[:, -1:].assign(rule=rule) for rule in study.rules["rule"]]
        individuals.append(Section("Each student's rule", table=pd.concat(covered).reset_index()))
    if study.scores:
        scores = study.scores
        summary = f"Balanced accuracy {scores.balanced_accuracy:.0%}, against {scores.chance:.0%} for any guess."
        sections += [
            Section("The factors", FACTORS_NOTE, factor_chart(study)),
            Section(
                "Actual results (rows) and predictions (columns)",
                summary,
                table=scores.confusion.reset_index(),
            ),
        ]
    if set_aside := study.cohort.set_aside:
        sections.append(
            Section(
                "Columns that were set aside",
                table=pd.DataFrame(set_aside.items(), columns=["column", "why"]),
            )
        )
    tree_settings = {name: getattr(study.tree, name) for name in ("confidence", "min_leaf", "missing")}
    settings = {"pass_mark": study.cohort.outcome.pass_mark, **asdict(study.settings), **tree_settings}
    return Report(
        TITLE,
        finding(study),
        sections,
        _METHODS[study.settings.method],
        settings,
        study.cohort.reading,
        individuals,
    )
