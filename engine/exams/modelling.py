"""Fitting the tree that a teacher needs, and trying it on students whom it has not seen."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils.class_weight import compute_sample_weight

from engine.errors import InputError
from engine.exams.records import HANDFUL, Records
from engine.exams.scores import Scores
from engine.exams.settings import PAPER_TEST_SHARE, ExamSettings
from engine.exams.verdicts import excess
from engine.progress import Progress, silent, tracked
from engine.tree import C45Classifier, TreeSettings
from engine.tree.encoding import Attributes, sample_of
from engine.tree.growth import grow
from engine.tree.nodes import LEAF, Nodes, descend, distributions, first_best, stops
from engine.tree.pruning import prune
from engine.wording import say

_CONFIDENCES = (0.05, 0.25)
_LEAF_SHARES = (0.0125, 0.025, 0.05, 0.08)
_SMALL_CLASS, _ITS_LEAF_SHARE = 300, 0.14
"""In a larger class such leaves allow only a stump, which wins by luck more often than by right."""
_TUNING_ROWS = 3_000
_INNER_FOLDS = 5


class Choice(NamedTuple):
    confidence: float
    min_leaf: float


class Trial(NamedTuple):
    """How trees did on unseen students: at telling each result, and at flagging those whom a rule could judge."""

    scores: Scores | None = None
    flags: Scores | None = None


def paper_split(students: int, settings: ExamSettings) -> np.ndarray:
    """Which students, in the order of their ids, the paper's method trains on."""
    share = PAPER_TEST_SHARE if settings.test_share is None else settings.test_share
    tested = min(round(students * share), students - 1)
    return np.random.default_rng(settings.seed).permutation(students) >= tested


class Trainer:
    """Grows trees on any subset of the records, which are encoded once. `rows` are those of the final tree."""

    def __init__(self, records: Records, settings: ExamSettings) -> None:
        self.records, self.settings = records, settings
        self.attributes, self.values = Attributes.learn(records.values)
        self.labels = records.results.categories
        self.classes = records.classes if settings.is_tuned else records.results.codes
        self.complete = ~(np.isnan(self.values).any(axis=0) & (settings.missing_rule == "drop"))
        self.rows = records.everyone if settings.is_tuned else np.flatnonzero(self._paper_trains() & self.complete)
        if not self.complete.all() and self.complete[self.rows].sum() < HANDFUL:
            raise InputError(
                say("Dropping the rows that have a blank leaves too few to train on. Spread them instead."),
                culprit=("missing",) if settings.missing else ("method",),
            )

    def weights(self, rows: np.ndarray) -> np.ndarray:
        """1 a row on average; for the tuned tree, the same in all for each result."""
        usable = self.complete[rows]
        weights = usable.astype(float)
        if self.settings.is_tuned and usable.any():
            weights[usable] = compute_sample_weight("balanced", self.classes[rows[usable]])
        return weights

    def examples(self) -> tuple[pd.DataFrame, pd.Series, np.ndarray]:
        """The factors, results and weights that the final tree is grown on."""
        results = pd.Series(pd.Categorical.from_codes(self.classes[self.rows], self.labels))
        return self.records.values.iloc[self.rows], results, self.weights(self.rows)

    def classifier(self) -> C45Classifier:
        return C45Classifier(*self.choose(self.rows), missing=self.settings.missing_rule).fit(*self.examples())

    def one_leaf(self) -> C45Classifier:
        """The tree that gives everybody the commonest result."""
        return C45Classifier(min_leaf=len(self.rows)).fit(*self.examples()[:2])

    def cross_validate(
        self, rows: np.ndarray, choices: Sequence[Choice], progress: Progress = silent
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each choice's balanced accuracy and mean number of leaves."""
        worth = np.zeros(len(self.classes))
        worth[rows] = compute_sample_weight("balanced", self.classes[rows]) / len(rows)
        scores, leaves = np.zeros(len(choices)), np.zeros(len(choices))
        folds = list(self.records.folds(rows, _INNER_FOLDS, self.settings.seed))
        for fold, (train, test) in enumerate(folds):
            unseen = self._encoded(test)
            for place, nodes in enumerate(self._trees(train, choices)):
                progress((fold + place / len(choices)) / len(folds), say("Cross-validating each setting"))
                scores[place] += worth[test][_predictions(nodes, unseen) == self.classes[test]].sum()
                leaves[place] += np.count_nonzero(nodes.attribute == LEAF) / len(folds)
        return scores, leaves

    def choose(self, rows: np.ndarray) -> Choice:
        """What was set by hand; for the rest, the smallest tree that is about as good as the best."""
        confidence, min_leaf = self.settings.confidence, self.settings.min_leaf
        if not self.settings.is_tuned or (confidence and min_leaf) or self.records.students(rows) <= HANDFUL:
            return Choice(confidence or TreeSettings.confidence, min_leaf or TreeSettings.min_leaf)
        sample = self._tuning_sample(rows)
        shares = (*_LEAF_SHARES, _ITS_LEAF_SHARE) if len(rows) < _SMALL_CLASS else _LEAF_SHARES
        sizes = [min_leaf] if min_leaf else sorted({max(2, round(share * len(rows))) for share in shares})
        choices = [Choice(each, size) for size, each in product(sizes, [confidence] if confidence else _CONFIDENCES)]
        scaled = [choice._replace(min_leaf=choice.min_leaf * len(sample) / len(rows)) for choice in choices]
        scores, leaves = self.cross_validate(sample, scaled)
        counts = np.unique_counts(self.classes[sample]).counts
        error = np.sqrt(np.sum(scores.max() * max(1 - scores.max(), 0) / counts)) / len(counts)
        # A leaf must earn its place: five more of them cost one standard error.
        return choices[np.argmax(scores - (error / 5 + 1e-9) * leaves)]

    def outer_folds(self) -> list[tuple[np.ndarray, np.ndarray]]:
        if self.settings.is_tuned:
            return list(self.records.folds(self.rows, 10 if len(self.rows) <= 50_000 else 3, self.settings.seed))
        return [(self.rows, np.flatnonzero(~self._paper_trains()))]

    def trial(self, progress: Progress) -> Trial:
        """Each student is met by a tree that was neither grown nor tuned on any row of theirs."""
        records = self.records
        predictions, flags = np.full((2, len(self.classes)), -1)
        for train, test in tracked(self.outer_folds(), progress, say("Testing the tree on students it has not seen")):
            nodes = next(self._trees(train, [self.choose(train)]))
            predictions[test] = _predictions(nodes, self._encoded(test))
            flags[test] = self._flags(nodes, train)[stops(nodes, self._encoded(test))]
        return Trial(
            Scores.of(self.labels, records.results.codes, predictions, records.people),
            Scores.of(pd.Index(["other", "concern"]), records.concerned.astype(int), flags, records.people),
        )

    def _flags(self, nodes: Nodes, train: np.ndarray) -> np.ndarray:
        """For each node: 1 if it is a rule that is at risk, 0 if it is another rule, and -1 if it is none."""
        reached, concerned = stops(nodes, self._encoded(train)), self.records.concerned[train]
        sizes, hits = (np.bincount(each, minlength=len(nodes.attribute)) for each in (reached, reached[concerned]))
        at_risk = excess(hits, sizes, concerned.sum(), len(train)) > 0
        return np.where((nodes.attribute == LEAF) & (sizes > 0), at_risk, -1)

    def _trees(self, train: np.ndarray, choices: Sequence[Choice]) -> Iterator[Nodes]:
        """Each choice's tree. One is grown once for neighbours with the same minimum leaf."""
        train = train[self.complete[train]]
        sample = sample_of(self.attributes, self._encoded(train), self.classes[train], len(self.labels))
        weights, grown_for = self.weights(train), None
        for confidence, min_leaf in choices:
            if min_leaf != grown_for:
                grown, grown_for = grow(sample, weights, min_leaf, self.settings.missing_rule == "commonest"), min_leaf
            yield prune(grown, sample, weights, confidence)

    def _tuning_sample(self, rows: np.ndarray) -> np.ndarray:
        parts = min(-(-len(rows) // _TUNING_ROWS), self.records.students(rows) // (4 * _INNER_FOLDS))
        return next(self.records.folds(rows, parts, self.settings.seed))[1] if parts > 1 else rows

    def _paper_trains(self) -> np.ndarray:
        people = self.records.people
        return paper_split(people.max() + 1, self.settings)[people]

    def _encoded(self, rows: np.ndarray) -> np.ndarray:
        return self.values.take(rows, axis=1)


def _predictions(nodes: Nodes, values: np.ndarray) -> np.ndarray:
    return first_best(descend(nodes, values, distributions(nodes))[0])
