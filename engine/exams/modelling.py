"""Fitting the tree that a teacher needs, and scoring it on students whom it has not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.exams.cohort import Cohort
from engine.progress import Progress, tracked
from engine.settings import SEED, Setting, Settings, setting
from engine.tree import C45Classifier, TreeSettings
from engine.tree.encoding import Attributes, sample_of
from engine.tree.growth import grow
from engine.tree.nodes import LEAF, descend, distributions, first_best
from engine.tree.pruning import prune

_CONFIDENCES = (0.05, 0.25)
_LEAF_SHARES = (0.0125, 0.025, 0.05, 0.08, 0.14)
_TUNING_ROWS = 3_000
_INNER_FOLDS = 5


def _unless_tuned(name: str) -> Setting:
    """A setting of the tree that may be left to the method."""
    return replace(TreeSettings.declared()[name], default=None, optional=True)


@dataclass(frozen=True)
class ExamSettings(Settings):
    method: str = setting(
        "tuned",
        "Method",
        "The tuned tree weighs every result equally and chooses its size by cross-validation. "
        "The paper's is plain C4.5, with one split into training and test rows.",
        choices=("tuned", "paper"),
    )
    confidence: float | None = _unless_tuned("confidence").field()
    min_leaf: float | None = _unless_tuned("min_leaf").field()
    missing: str | None = _unless_tuned("missing").field()
    test_share: float = setting(
        140 / 550, "Share of test rows", "The paper tests on 140 of 550 rows.", low=0.0, high=0.9
    )
    seed: int = SEED.field()

    @property
    def missing_rule(self) -> str:
        return self.missing or ("drop" if self.method == "paper" else TreeSettings.missing)


class Choice(NamedTuple):
    confidence: float
    min_leaf: float


def paper_split(rows: int, settings: ExamSettings) -> np.ndarray:
    """Which rows the paper's method trains on."""
    return np.random.default_rng(settings.seed).permutation(rows) >= round(rows * settings.test_share)


class Trainer:
    """Grows trees on any subset of a cohort, which is encoded once."""

    def __init__(self, cohort: Cohort, settings: ExamSettings) -> None:
        self.cohort, self.settings = cohort, settings
        self.attributes, self.values = Attributes.learn(cohort.values)
        self.classes = cohort.results.cat.codes.to_numpy()
        self.class_count = len(cohort.results.cat.categories)
        self.everyone = np.arange(len(self.classes))
        dropped = np.isnan(self.values).any(axis=0) & (settings.missing_rule == "drop")
        self.complete = ~dropped
        if self.complete.sum() < 4:
            raise InputError(
                "Nearly every student has a blank, so dropping those rows leaves too few. Spread them instead."
            )

    def weights(self, rows: np.ndarray) -> np.ndarray:
        """1 a row on average; for the tuned tree, the same in all for each result."""
        usable = self.complete[rows]
        if self.settings.method == "paper":
            return usable.astype(float)
        counts = np.bincount(self.classes[rows], usable, self.class_count)
        return usable * (usable.sum() / max(np.count_nonzero(counts), 1) / np.maximum(counts, 1))[self.classes[rows]]

    def classifier(self, rows: np.ndarray, choice: Choice) -> C45Classifier:
        tree = C45Classifier(choice.confidence, choice.min_leaf, missing=self.settings.missing_rule)
        return tree.fit(self.cohort.values.iloc[rows], self.cohort.results.iloc[rows], self.weights(rows))

    def trials(
        self, train: np.ndarray, test: np.ndarray, choices: Sequence[Choice]
    ) -> Iterator[tuple[np.ndarray, int]]:
        """Each choice's predictions and leaves. A tree is grown once for neighbours with one minimum leaf."""
        train = train[self.complete[train]]
        sample = sample_of(self.attributes, self.values[:, train], self.classes[train], self.class_count)
        weights, unseen = self.weights(train), np.ascontiguousarray(self.values[:, test])
        grown_for = None
        for confidence, min_leaf in choices:
            if min_leaf != grown_for:
                grown, grown_for = (
                    grow(sample, weights, min_leaf, self.settings.missing_rule == "commonest"),
                    min_leaf,
                )
            nodes = prune(grown, sample, weights, confidence)
            shares, _ = descend(nodes, unseen, distributions(nodes))
            yield first_best(shares), int(np.count_nonzero(nodes.attribute == LEAF))

    def folds(self, rows: np.ndarray, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """Training and test rows. Each result is dealt evenly over the folds, however rare it is."""
        rows = np.random.default_rng(self.settings.seed).permutation(rows)
        rows = rows[np.argsort(self.classes[rows], kind="stable")]
        fold = np.arange(len(rows)) % count
        return [(np.sort(rows[fold != each]), rows[fold == each]) for each in range(min(count, len(rows)))]

    def cross_validate(self, rows: np.ndarray, choices: Sequence[Choice]) -> tuple[np.ndarray, np.ndarray]:
        """Each choice's balanced accuracy and mean number of leaves."""
        counts = np.bincount(self.classes[rows], minlength=self.class_count)
        worth = 1 / np.maximum(counts, 1) / np.count_nonzero(counts)
        scores, leaves = np.zeros(len(choices)), np.zeros(len(choices))
        folds = self.folds(rows, _INNER_FOLDS)
        for train, test in folds:
            for place, (predicted, size) in enumerate(self.trials(train, test, choices)):
                scores[place] += worth[predicted[predicted == self.classes[test]]].sum()
                leaves[place] += size / len(folds)
        return scores, leaves

    def choose(self, rows: np.ndarray) -> Choice:
        """What was set by hand; for the rest, the smallest tree that is about as good as the best."""
        confidence, min_leaf = self.settings.confidence, self.settings.min_leaf
        if self.settings.method == "paper" or (confidence and min_leaf):
            return Choice(confidence or TreeSettings.confidence, min_leaf or TreeSettings.min_leaf)
        sample = self.folds(rows, -(-len(rows) // _TUNING_ROWS))[0][1]
        sizes = [min_leaf] if min_leaf else sorted({max(2, round(share * len(rows))) for share in _LEAF_SHARES})
        choices = [Choice(each, size) for size, each in product(sizes, [confidence] if confidence else _CONFIDENCES)]
        scaled = [choice._replace(min_leaf=choice.min_leaf * len(sample) / len(rows)) for choice in choices]
        scores, leaves = self.cross_validate(sample, scaled)
        counts = np.bincount(self.classes[sample])
        error = np.sqrt(np.sum(scores.max() * max(1 - scores.max(), 0) / counts[counts > 0])) / np.count_nonzero(counts)
        # A leaf must earn its place: five more of them cost one standard error.
        return choices[np.argmax(scores - (error / 5 + 1e-9) * leaves)]

    def held_out(self, progress: Progress) -> np.ndarray:
        """A prediction for each student, by a tree that was neither grown nor tuned on them; else -1."""
        if self.settings.method == "paper":
            trains = paper_split(len(self.everyone), self.settings)
            folds = [(self.everyone[trains], self.everyone[~trains])]
        else:
            folds = self.folds(self.everyone, 10 if len(self.everyone) <= 50_000 else 3)
        predictions = np.full(len(self.everyone), -1)
        for train, test in tracked(folds, progress, "Testing the tree on students it has not seen"):
            predictions[test], _ = next(self.trials(train, test, [self.choose(train)]))
        return predictions
