"""What goes with passing: a C4.5 tree on a table of marks and an optional survey."""

from engine.exams.analysis import Analysis
from engine.exams.call_list.outlook import Outlook
from engine.exams.cohort import Cohort, prepare
from engine.exams.entry import analyse
from engine.exams.overview.marks import Overview
from engine.exams.overview.paper import Paper
from engine.exams.overview.sitting import Scope
from engine.exams.settings import ExamSettings
from engine.exams.study import ExamSpec, ExamStudy

__all__ = [
    "Analysis",
    "Cohort",
    "ExamSettings",
    "ExamSpec",
    "ExamStudy",
    "Outlook",
    "Overview",
    "Paper",
    "Scope",
    "analyse",
    "prepare",
]
