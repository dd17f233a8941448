"""The whole analysis: what explains the past results, the exam itself, and whom to call in this term."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from engine.exams.call_list.outlook import Outlook, outlook, predictions
from engine.exams.call_list.rehearsal import Rehearsal, rehearse
from engine.exams.call_list.term import read_term
from engine.exams.explanation import Explanation
from engine.exams.overview.marks import Overview
from engine.exams.overview.paper import Paper
from engine.lazy import cached_property
from engine.progress import Progress, silent
from engine.tables import Sources
from engine.tables.joins import JoinOn


class Analysis(Explanation):
    """The tree and its findings, with the description of the exam and the call list."""

    @cached_property
    def overview(self) -> Overview:
        return Overview.of(self.cohort.sitting)

    @property
    def marks(self) -> pd.DataFrame:
        """Who sat, the mean, the spread and the pass rate: a row for everybody, then one for each class."""
        return self.overview.marks

    def paper(self, maxima: Mapping[str, float] | None = None) -> Paper:
        """The analysis of the questions. `maxima` say what any of them is out of."""
        return Paper.of(self.cohort.sitting, maxima or {})

    @property
    def questions(self) -> pd.DataFrame:
        """Each question's difficulty and discrimination. It is empty if the file has no marks by question."""
        return self.paper().questions

    def predict(self, source: Sources, survey: Sources | None = None) -> pd.Series:
        """The classifier's own guess for each row, blanks or not. `risk` is what to act on."""
        term = read_term(self.cohort, source, survey)
        # A log may have got to another day of its term than the one that the tree knows.
        study = self if term.cohort is self.cohort else self.learnt_from(term.cohort, list(self.cohort.values), silent)
        guesses = predictions(study, term)
        index = source.index if isinstance(source, pd.DataFrame) and len(source) == len(guesses) else None
        return pd.Series(guesses, index, name="prediction")

    def this_term(
        self,
        source: Sources,
        survey: Sources | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        student: str | None = None,
        join_on: JoinOn | None = None,
        log_day: int | None = None,
        log_reading: Mapping[str, Any] | None = None,
        bring_in: Collection[str] = (),
        progress: Progress = silent,
    ) -> Outlook:
        """Who may need help, among students without a result. `columns` gives a factor's header, or "" for none.

        `bring_in` names the protected columns that may play a part. A judge's log counts up to `log_day` days into
        both terms: by default, as far as this term's has got.
        """
        term = read_term(
            self.cohort,
            source,
            survey,
            columns=columns,
            student=student,
            join_on=join_on,
            log_day=log_day,
            log_reading=log_reading,
        )
        return outlook(self, term, columns or {}, bring_in, progress)

    def risk(
        self,
        source: Sources,
        survey: Sources | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        student: str | None = None,
        join_on: JoinOn | None = None,
        log_day: int | None = None,
        log_reading: Mapping[str, Any] | None = None,
        bring_in: Collection[str] = (),
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """The table of `this_term`."""
        return self.this_term(
            source,
            survey,
            columns=columns,
            student=student,
            join_on=join_on,
            log_day=log_day,
            log_reading=log_reading,
            bring_in=bring_in,
            progress=progress,
        ).table

    def rehearse(self, *, bring_in: Collection[str] = (), progress: Progress = silent) -> Rehearsal:
        """How a call list would have worked on the past students, from what is known early."""
        return rehearse(self.cohort, self.settings.seed, bring_in, progress)
