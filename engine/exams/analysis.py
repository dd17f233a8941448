"""The whole analysis, and what it says about this term's students."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from engine import limits
from engine.errors import InputError
from engine.exams.cohort import Cohort, prepare, student_ids, with_survey
from engine.exams.factors import pass_rates, rank_factors
from engine.exams.modelling import Choice, ExamSettings, Trainer, paper_split
from engine.exams.outline import Outline, outline_of
from engine.exams.scores import Scores
from engine.lazy import cached_property
from engine.progress import Progress, portion, silent, tracked
from engine.tables import Source, Table, open_table
from engine.tables.roles import recognise
from engine.tables.words import plain
from engine.tree import C45Classifier
from engine.tree.export import working
from engine.tree.nodes import LEAF, descend
from engine.wording import quoted

LEAST_STUDENTS, LEAST_OF_A_RESULT = 20, 4
"""With fewer, no finding is attempted."""


@dataclass(frozen=True, eq=False)
class Analysis:
    """`rows` are the students whom the tree was grown on. `scores` is None if none could be held out."""

    cohort: Cohort
    settings: ExamSettings
    trainer: Trainer
    rows: np.ndarray
    tree: C45Classifier
    factors: pd.DataFrame
    scores: Scores | None
    beats_guessing: bool

    @cached_property
    def table(self) -> pd.DataFrame:
        """The students analysed: their factors, their mark if there is one, and their result."""
        outcome, table = self.cohort.outcome, self.cohort.values.copy()
        if outcome.scores is not None:
            table[outcome.column] = outcome.scores.to_numpy()
        table["result (analysed)" if "result" in table else "result"] = outcome.results.to_numpy()
        return table

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.tree, self.tree.nodes_, self.cohort, self.rows)

    @cached_property
    def unpruned(self) -> Outline:
        return outline_of(self.tree, self.tree.grown_, self.cohort, self.rows)

    @cached_property
    def rules(self) -> pd.DataFrame:
        """IF-THEN rules with real head counts, and each one's pass rate with its 95% interval."""
        return self.outline.rules()

    @property
    def has_too_few(self) -> bool:
        return _too_few(self.cohort)

    @property
    def has_finding(self) -> bool:
        return self.beats_guessing and len(self.outline.leaves) > 1

    @property
    def finding(self) -> str:
        """The answer in a sentence or two; or why there is none."""
        everybody, verb = self.outline.branches[0], self.cohort.verb
        students = "students" if len(self.rows) == len(self.cohort.results) else "students in the training set"
        overall = (
            f"{everybody.concerned:,} of {everybody.students:,} {students} {verb} ({1 - everybody.pass_rate:.0%})."
        )
        if self.has_too_few:
            return (
                f"{overall} That is too few students to find a pattern: it takes at least {LEAST_STUDENTS}, with "
                f"{LEAST_OF_A_RESULT} or more for each of two results. Add other classes or earlier terms."
            )
        if self.scores is None:
            return f"{overall} No student was held out, so the tree is untested and no finding is claimed."
        if not self.has_finding:
            return (
                f"{overall} No pattern was found: on students it had not seen, the tree did no better than guessing. "
                "More students, or other factors, may show one."
            )
        rate, total = 1 - everybody.pass_rate, everybody.students
        parts = [branch for branch in self.outline.branches if branch.students < total]
        group = max(
            parts,
            key=lambda each: (each.concerned - rate * each.students) / (each.students * (total - each.students)) ** 0.5,
        )
        others = (everybody.concerned - group.concerned) / (total - group.students)
        return (
            f"{overall} This was most common where {group.description}: {group.concerned:,} of those "
            f"{group.students:,} students ({1 - group.pass_rate:.0%}), against {others:.0%} of the others."
        )

    def verdict(self, prediction: str) -> str:
        """A prediction as what it is: the weighted tree says "fail" of groups in which most may still pass."""
        if prediction != self.cohort.outcome.concern or self.settings.method == "paper" or not self.has_finding:
            return prediction
        return "at risk" if self.cohort.is_pass_or_fail else f"at risk of {prediction}"

    def students_of(self, rule: int) -> pd.DataFrame:
        """The students whom a rule covers. Rules are numbered from 1."""
        return self.table.iloc[self.rows[np.isin(self.outline.leaf_of, self.outline.leaves[rule - 1].nodes)]]

    def pass_rates(self, factor: str) -> pd.DataFrame:
        return pass_rates(self.cohort, factor)

    def working(self, node: int = 0) -> pd.DataFrame:
        """Entropy, expected information, gain, split information and gain ratio of each factor at a node."""
        values, results = self.cohort.values.iloc[self.rows], self.cohort.results.iloc[self.rows]
        return working(self.tree, values, results, self.trainer.weights(self.rows), node)

    def sweep(
        self, confidences: Sequence[float], min_leaves: Sequence[float], progress: Progress = silent
    ) -> pd.DataFrame:
        """Cross-validated balanced accuracy and leaves of each setting. Its best cell is no fair estimate."""
        limits.GRID_CELLS.check(len(confidences) * len(min_leaves))
        for confidence, min_leaf in product(confidences, min_leaves):
            ExamSettings(confidence=confidence, min_leaf=min_leaf)
        parts = []
        for min_leaf in tracked(min_leaves, progress, "Cross-validating each setting"):
            choices = [Choice(confidence, min_leaf) for confidence in confidences]
            scores, leaves = self.trainer.cross_validate(self.rows, choices)
            parts.append(pd.DataFrame(choices).assign(balanced_accuracy=scores, leaves=leaves))
        return pd.concat(parts, ignore_index=True)

    def predict(self, source: Source, survey: Source | None = None) -> pd.Series:
        """Each row's predicted result. For the tuned tree, "fail" means at risk, not certain to fail."""
        index = source.index if isinstance(source, pd.DataFrame) else None
        return pd.Series(self.tree.predict(self._values(self._joined(source, survey))), index, name="prediction")

    def risk(self, source: Source, survey: Source | None = None) -> pd.DataFrame:
        """For students without a result: their rule, and the share of past students like them who failed."""
        table = self._joined(source, survey)
        values = self._values(table)
        risks, leaves = descend(self.tree.nodes_, self.tree.encode(values), self.outline.risks[:, None])
        rule_at = np.zeros(self.tree.n_nodes_, int)
        for rule, leaf in enumerate(self.outline.leaves, 1):
            rule_at[leaf.nodes] = rule
        wording = np.array(["no past student had these answers", *self.rules["if"]], dtype=object)
        columns = {
            "prediction": self.tree.predict(values),
            "risk": risks[:, 0],
            "rule": pd.Series(rule_at[leaves], dtype="Int64").replace(0, pd.NA).array,
            "if": wording[rule_at[leaves]],
            "blank_or_unseen": values[self.tested_factors].isna().sum(axis="columns").to_numpy(),
        }
        students = student_ids(table, recognise(table, {"student": None}).columns.get("student"))
        return pd.DataFrame(columns, students).reset_index()

    @property
    def tested_factors(self) -> list[str]:
        attributes = self.tree.nodes_.attribute
        return [self.tree.attributes_.names[each] for each in np.unique(attributes[attributes != LEAF])]

    def _joined(self, source: Source, survey: Source | None) -> Table:
        table = open_table(source)
        return with_survey(table, np.ones(len(table.cells), bool), survey, None, None)[0]

    def _values(self, table: Table) -> pd.DataFrame:
        """New students' factors, read as the cohort's were. Only those that the tree tests must be there."""
        headers = {plain(header): header for header in table.cells} | {header: header for header in table.cells}
        found = {name: headers.get(name) or headers.get(plain(name)) for name in self.tested_factors}
        if absent := [name for name, header in found.items() if header is None]:
            raise InputError(f"The tree asks about {quoted(absent)}, which {table.name} lacks. Add those columns.")
        values = {name: self.cohort.factors[name].read(table.cells[header]) for name, header in found.items()}
        return pd.DataFrame(values, table.cells.index).reindex(columns=self.cohort.values.columns)


def analyse(
    source: Source | Cohort,
    target: str | None = None,
    pass_mark: float | None = None,
    survey: Source | None = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Analysis:
    """Learn what goes with passing. The options are those of `prepare` and of `ExamSettings`."""
    settings = ExamSettings(
        **{each.name: options.pop(each.name) for each in fields(ExamSettings) if each.name in options}
    )
    cohort = source if isinstance(source, Cohort) else prepare(source, target, pass_mark, survey, **options)
    trainer = Trainer(cohort, settings)
    rows = trainer.everyone
    if settings.method == "paper":
        rows = rows[paper_split(len(rows), settings) & trainer.complete]

    tested = not _too_few(cohort) and (settings.method == "tuned" or round(len(trainer.everyone) * settings.test_share))
    scores = Scores.of(cohort.results, trainer.held_out(portion(progress, 0, 0.9))) if tested else None
    progress(0.9, "Growing the tree")
    factors = rank_factors(cohort, rows, settings.seed)
    beats_guessing = scores is not None and scores.beats_guessing(factors["beats_chance"].any())
    automatic = settings.method == "tuned" and not (settings.confidence or settings.min_leaf)
    if automatic and not beats_guessing:
        # A tree of noise would flag students for no reason, so there is one leaf: the commonest result.
        tree = C45Classifier(min_leaf=len(rows)).fit(cohort.values, cohort.results)
    else:
        tree = trainer.classifier(rows, trainer.choose(rows))
    return Analysis(cohort, settings, trainer, rows, tree, factors, scores, bool(beats_guessing))


def _too_few(cohort: Cohort) -> bool:
    return len(cohort.results) < LEAST_STUDENTS or cohort.results.value_counts().iloc[1] < LEAST_OF_A_RESULT
