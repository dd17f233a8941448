"""Which problem next: recommendations from an online judge's log."""

from engine.judge.evaluation import Protocol, compare, compare_periods, sweep, tune
from engine.judge.paper import (
    PAPER_CONFIDENCES,
    PAPER_SUPPORTS,
    RuleSettings,
    recommend_by_rules,
    rules,
    suggest_grid,
)
from engine.judge.recommender import Recommender, fit, recommend
from engine.judge.submissions import Submissions, load_submissions, read_submissions

__all__ = [
    "PAPER_CONFIDENCES",
    "PAPER_SUPPORTS",
    "Protocol",
    "Recommender",
    "RuleSettings",
    "Submissions",
    "compare",
    "compare_periods",
    "fit",
    "load_submissions",
    "read_submissions",
    "recommend",
    "recommend_by_rules",
    "rules",
    "suggest_grid",
    "sweep",
    "tune",
]
