"""The Exams study: its spec and its steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from engine.exams.analysis import Analysis
from engine.exams.call_list.calls import CAPACITY, CallList
from engine.exams.call_list.outlook import Outlook
from engine.exams.call_list.rehearsal import Rehearsal
from engine.exams.cohort import Cohort, prepare
from engine.exams.overview.marks import Overview
from engine.exams.overview.paper import Paper
from engine.exams.overview.sitting import Scope
from engine.exams.settings import ExamSettings
from engine.progress import Progress
from engine.settings import setting
from engine.spec import Inputs, Spec
from engine.study import Opened, Study, step
from engine.wording import say


@dataclass(frozen=True)
class ExamSpec(Spec):
    """`inputs` are past marks with any surveys, and `term` the same for students who have no result yet."""

    term: Inputs = field(default_factory=Inputs)
    tree: ExamSettings = field(default_factory=ExamSettings)
    confidences: Sequence[float] = setting((0.01, 0.05, 0.1, 0.25, 0.5), say("Confidences"), say("The sweep's rows."))
    min_leaves: Sequence[float] = setting((2, 5, 10, 20, 40, 80), say("Minimum leaves"), say("The sweep's columns."))
    node: int = setting(
        0, say("Among the students where"), say("The split to work out."), low=0, high=2**31, of_files=True
    )
    scope: Scope = field(default_factory=Scope)
    maxima: Mapping[str, float] = setting({}, say("Maxima"), say("What each question is out of."), of_files=True)
    title: str = setting("", say("Course and exam"), say("It heads the report."), of_files=True)
    remarks: str = setting("", say("Your remarks"), say("The report prints them under the analysis."), of_files=True)
    capacity: int = CAPACITY.field()
    bring_in: Sequence[str] = setting(
        (),
        say("Let these play a part in a student's risk"),
        say("Check first that the law and your institution allow it."),
        of_files=True,
    )


class ExamStudy(Study[ExamSpec]):
    @step(say("Recognising the columns"))
    @staticmethod
    def cohort(inputs: Opened) -> Cohort:
        return inputs.load(prepare, "survey")

    @step(say("Summing up the marks"))
    @staticmethod
    def overview(cohort: Cohort, scope: Scope, progress: Progress) -> Overview:
        return Overview.of(cohort.sitting.within(scope), progress)

    @step(say("Analysing the questions"))
    @staticmethod
    def paper(cohort: Cohort, scope: Scope, maxima: Mapping[str, float]) -> Paper:
        return Paper.of(cohort.sitting.within(scope), maxima)

    @step(say("Growing and testing the tree"))
    @staticmethod
    def analysis(cohort: Cohort, tree: ExamSettings, progress: Progress) -> Analysis:
        return Analysis.of(cohort, tree, progress)

    @step(say("Judging this term's students"))
    @staticmethod
    def outlook(analysis: Analysis, term: Opened, bring_in: Sequence[str], progress: Progress) -> Outlook:
        return term.load(analysis.this_term, "survey", bring_in=bring_in, progress=progress)

    @step()
    @staticmethod
    def call_list(outlook: Outlook, capacity: int) -> CallList:
        return outlook.top(capacity)

    @step(say("Trying a call list on the past students"))
    @staticmethod
    def rehearsal(analysis: Analysis, bring_in: Sequence[str], progress: Progress) -> Rehearsal:
        return analysis.rehearse(bring_in=bring_in, progress=progress)

    @step(say("Sweeping the settings"))
    @staticmethod
    def sweep(
        analysis: Analysis, confidences: Sequence[float], min_leaves: Sequence[float], progress: Progress
    ) -> pd.DataFrame:
        return analysis.sweep(confidences, min_leaves, progress)

    @step(say("Working out the split"))
    @staticmethod
    def working(analysis: Analysis, node: int) -> pd.DataFrame:
        return analysis.working(node)
