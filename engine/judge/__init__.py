"""Which problem next: recommendations from an online judge's log."""

from engine.judge.evaluation import METHODS, RuleEvaluation, compare, compare_periods, evaluate_rules
from engine.judge.lists import recommend
from engine.judge.messages import messages
from engine.judge.paper import RuleSettings, recommend_by_rules, rules
from engine.judge.protocol import Protocol
from engine.judge.recommender import Recommender, fit
from engine.judge.standing import activity, difficulty
from engine.judge.study import ProblemSpec, ProblemStudy
from engine.judge.submissions import Submissions, load_submissions, read_submissions
from engine.judge.thresholds import PAPER_CONFIDENCES, PAPER_SUPPORTS, Grid, suggest_grid, sweep, tune

__all__ = [
    "METHODS",
    "PAPER_CONFIDENCES",
    "PAPER_SUPPORTS",
    "Grid",
    "ProblemSpec",
    "ProblemStudy",
    "Protocol",
    "Recommender",
    "RuleEvaluation",
    "RuleSettings",
    "Submissions",
    "activity",
    "compare",
    "compare_periods",
    "difficulty",
    "evaluate_rules",
    "fit",
    "load_submissions",
    "messages",
    "read_submissions",
    "recommend",
    "recommend_by_rules",
    "rules",
    "suggest_grid",
    "sweep",
    "tune",
]
