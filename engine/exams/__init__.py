"""What goes with passing: a C4.5 tree on a table of marks and an optional survey."""

from engine.exams.cohort import Cohort, prepare
from engine.exams.modelling import ExamSettings
from engine.exams.study import Study, analyse

__all__ = ["Cohort", "ExamSettings", "Study", "analyse", "prepare"]
