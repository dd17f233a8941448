"""What goes with passing: a C4.5 tree on a table of marks and an optional survey."""

from engine.exams.analysis import Analysis, analyse
from engine.exams.cohort import Cohort, prepare
from engine.exams.modelling import ExamSettings

__all__ = ["Analysis", "Cohort", "ExamSettings", "analyse", "prepare"]
