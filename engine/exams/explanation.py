"""What the tree learnt about a class, and what may be said of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.exams import sentences, verdicts
from engine.exams.cohort import Cohort
from engine.exams.columns import circumstances, with_only
from engine.exams.factors import has_clear_factor, pass_rates, rank_factors, rates_of
from engine.exams.headline import has_too_few, headline_group
from engine.exams.modelling import Trainer, Trial
from engine.exams.outline import Branch, Outline
from engine.exams.phrases import Phrases
from engine.exams.records import Records
from engine.exams.scores import Scores
from engine.exams.settings import ExamSettings
from engine.exams.sweep import sweep
from engine.exams.timing import early_parts
from engine.lazy import cached_property
from engine.progress import Progress, portion, silent
from engine.tables import Reason
from engine.tree import C45Classifier
from engine.tree.export import working
from engine.tree.nodes import LEAF
from engine.wording import quoted, say


@dataclass(frozen=True, eq=False)
class Explanation:
    """`beats_guessing` says whether, on unseen students, the rules flagged better than chance can explain.

    `early_parts` are the parts of the result that serve as factors, since nothing else gave a finding.
    """

    cohort: Cohort
    trainer: Trainer
    tree: C45Classifier
    factors: pd.DataFrame
    trial: Trial
    beats_guessing: bool
    early_parts: tuple[str, ...] = ()

    @classmethod
    def of(cls, cohort: Cohort, settings: ExamSettings, progress: Progress = silent) -> Self:
        parts = [name for name in early_parts(cohort.reasons) if name in cohort.parts]
        if not parts:
            return cls._grown(cohort, settings, progress)
        study = cls._grown(cohort, settings, portion(progress, 0, 0.5))
        if study.has_too_few or (study.has_finding and not set(study.tested_factors) <= set(circumstances(cohort))):
            return study
        again = cls._grown(with_only(cohort, [*cohort.values, *parts]), settings, portion(progress, 0.5, 1))
        return replace(again, early_parts=tuple(parts)) if again.has_finding else study

    def learnt_from(self, cohort: Cohort, names: Collection[str], progress: Progress) -> Self:
        """The study again, on these of a cohort's factors and parts alone."""
        return self._grown(with_only(cohort, names), self.settings, progress)

    @classmethod
    def _grown(cls, cohort: Cohort, settings: ExamSettings, progress: Progress) -> Self:
        trainer = Trainer(Records.of(cohort), settings)
        is_testable = len(cohort.values.columns) and not has_too_few(trainer.records)
        trial = trainer.trial(portion(progress, 0, 0.8)) if is_testable else Trial()
        factors = rank_factors(trainer.records, trainer.rows, settings.seed, portion(progress, 0.8, 0.9))
        beats_guessing = trial.flags is not None and trial.flags.beats_guessing(has_clear_factor(factors))
        progress(0.9, say("Growing the tree"))
        # A tree of noise would be read as a pattern, so it is kept only for those who chose its settings.
        was_asked_for = not settings.is_tuned or settings.confidence or settings.min_leaf
        tree = trainer.classifier() if was_asked_for or beats_guessing else trainer.one_leaf()
        study = cls(cohort, trainer, tree, factors, trial, beats_guessing)
        return (
            study
            if was_asked_for or tree.n_leaves_ == 1 or study.has_finding
            else replace(study, tree=trainer.one_leaf())
        )

    @property
    def settings(self) -> ExamSettings:
        return self.trainer.settings

    @property
    def records(self) -> Records:
        return self.trainer.records

    @property
    def target(self) -> str:
        return self.cohort.outcome.column

    @property
    def pass_mark(self) -> float | None:
        return self.cohort.outcome.pass_mark

    @property
    def students(self) -> int:
        """Distinct people. `len(table)` counts results."""
        return self.records.students(self.records.everyone)

    @property
    def table(self) -> pd.DataFrame:
        return self.cohort.table

    @cached_property
    def rows(self) -> np.ndarray:
        """The places in `table` of the rows that the tree and rules count: all, or the paper's training set."""
        return np.sort(self.records.places[self.trainer.rows])

    @property
    def has_training_set(self) -> bool:
        return len(self.rows) < len(self.cohort.results)

    @property
    def scores(self) -> Scores | None:
        """How `predict` did on unseen students. None if none could be held out."""
        return self.trial.scores

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.trainer, self.tree.nodes_)

    @cached_property
    def unpruned(self) -> Outline:
        return Outline(self.trainer, self.tree.grown_)

    @property
    def tested_factors(self) -> list[str]:
        attributes = self.tree.nodes_.attribute
        return [self.tree.attributes_.names[each] for each in np.unique(attributes[attributes != LEAF])]

    @cached_property
    def headline(self) -> Branch | None:
        """The group that the finding names."""
        return headline_group(self.outline, self.records) if self.beats_guessing else None

    @property
    def has_too_few(self) -> bool:
        return has_too_few(self.records)

    @property
    def has_finding(self) -> bool:
        return self.headline is not None

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases.of(self.cohort)

    @property
    def finding(self) -> str:
        """The answer in a few sentences; or why there is none."""
        return sentences.finding(self)

    @property
    def evidence(self) -> str:
        """How the tree did on unseen students, beside flagging at random. Empty if it was not tested."""
        return sentences.evidence(self)

    @property
    def rate_name(self) -> str:
        """What `pass_rate` measures."""
        return self.phrases.rate_name()

    def verdict(self, branch: Branch) -> Reason:
        if branch.is_blank:
            return verdicts.UNKNOWN
        if not (excess := self.outline.excess(branch)):
            return verdicts.EVEN
        if not self.has_finding:
            return verdicts.CHANCE
        return verdicts.AT_RISK if excess > 0 else verdicts.BETTER

    @cached_property
    def rules(self) -> pd.DataFrame:
        """IF-THEN rules with real head counts, and each one's pass rate with its 95% interval."""
        leaves = self.outline.leaves
        wording = {"if": [leaf.description for leaf in leaves], "then": [leaf.prediction for leaf in leaves]}
        table = pd.DataFrame({"rule": np.arange(1, len(leaves) + 1), **wording})
        return table.join(rates_of(self.records, map(self.outline.rows_of, leaves)))

    @cached_property
    def rule_sentences(self) -> list[sentences.RuleSentence]:
        return [sentences.rule_sentence(self, rule, leaf) for rule, leaf in enumerate(self.outline.leaves, 1)]

    @property
    def rules_note(self) -> str:
        """Whom the rules leave out: test students, and those with a blank. Empty if nobody."""
        return sentences.rules_note(self)

    def students_of(self, rule: int) -> pd.DataFrame:
        """The rows that a rule covers. Rules are numbered from 1."""
        return self.table.iloc[self.places_of(rule)]

    def places_of(self, rule: int) -> np.ndarray:
        if rule not in range(1, len(self.outline.leaves) + 1):
            raise InputError(say("There is no rule {rule}.", rule=rule), culprit=("rule",))
        return np.sort(self.records.places[self.outline.rows_of(self.outline.leaves[rule - 1])])

    def pass_rates(self, factor: str) -> pd.DataFrame:
        """For each of a factor's values, and for blanks: how many, how many passed, and the rate's 95% interval."""
        if factor not in self.cohort.values:
            raise InputError(say("{factor} is not among the factors.", factor=quoted([factor])), culprit=("factor",))
        return pass_rates(self.records, factor)

    def working(self, node: int = 0) -> pd.DataFrame:
        """Entropy, expected information, gain, split information and gain ratio of each factor at a node."""
        if node not in range(self.tree.n_nodes_):
            raise InputError(say("The tree has no node {node}.", node=node), culprit=("node",))
        return working(self.tree, *self.trainer.examples(), node)

    def sweep(
        self, confidences: Sequence[float], min_leaves: Sequence[float], progress: Progress = silent
    ) -> pd.DataFrame:
        """Cross-validated balanced accuracy and leaves of each setting. Its best cell is no fair estimate."""
        return sweep(self.trainer, confidences, min_leaves, progress)
