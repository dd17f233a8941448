"""Blending signals by a softmax over each user's candidates, with weights fitted on the log itself."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.compiled import compiled
from engine.progress import Progress, portion, silent, tracked
from engine.ranking.histories import Histories, Runs
from engine.ranking.holdout import Split
from engine.ranking.metrics import hits
from engine.ranking.signals import Signal
from engine.ranking.softmax import Choices, fit_softmax, informative, softmax
from engine.ranking.top import Lists, stacked, top_of
from engine.wording import say

_BLOCK = 1_000
_PATIENCE = 2
_FORMS = ("root", "log", "of best")
_TRAIT = "trait"
_LEARNING = say("Learning from earlier histories")

Trait: TypeAlias = Callable[[Histories, np.ndarray, np.ndarray], np.ndarray]
"""Gives a number for each pair of a row of some users and an item. Unlike a signal, it nominates nothing."""
Context: TypeAlias = Callable[[Histories, Histories], np.ndarray]
"""Gives a number for each of some users, beside the training data. Every signal's and trait's weight varies with it."""


class Recipe(NamedTuple):
    """How one study blends.

    Each signal lists `depth` items and nominates the first `nominees`. `priors` are the weights for a
    log too small to learn from, and `pull` is how hard they draw. `hold_outs` hides events inside the training data,
    to fit on `sample` users of each.
    """

    build: Callable[[Histories], Iterator[tuple[str, Signal]]]
    priors: Mapping[str, float]
    hold_outs: Callable[[Histories], list[Split]]
    depth: int
    nominees: int
    traits: Callable[[Histories], Mapping[str, Trait]] = lambda train: {}
    sample: int = 2_500
    pull: float = 1.0
    contexts: Mapping[str, Context] = {}

    def signals(self, train: Histories, progress: Progress) -> dict[str, Signal]:
        """They are built one by one, so that the work can be stopped in between."""
        signals = {}
        for name, signal in self.build(train):
            signals[name] = signal
            progress(0, say("Weighing the signals"))
        return signals

    def blend(self, train: Histories, weights: pd.Series, progress: Progress) -> "Blend":
        """`weights` are by form and name, as `learn_weights` gives them. Whatever they lack weighs nothing."""
        signals, traits = self.signals(train, progress), self.traits(train)
        aligned = weights.reindex(_labels(self, signals, traits), fill_value=0.0)
        return Blend(self, signals, aligned.to_numpy(), traits, train)


@dataclass(frozen=True, eq=False)
class Blend:
    """A fitted blend. A user's scores over all their candidates sum to 1."""

    recipe: Recipe
    signals: Mapping[str, Signal]
    weights: np.ndarray
    traits: Mapping[str, Trait]
    train: Histories

    def __call__(self, queries: Histories, k: int, progress: Progress = silent) -> Lists:
        blocks = in_blocks(queries, progress, say("Choosing recommendations"))
        return stacked([top_of(self.chances(block, k), k) for block in blocks])

    def chances(self, queries: Histories, nominees: int = 0) -> csr_array:
        """Users by items: the score of every candidate. Signals may be asked for more `nominees` than usual."""
        (starts, items), features = self.candidates(queries, nominees)
        chances = np.maximum(softmax(features @ self.weights.astype(np.float32), starts), 1e-30)
        return csr_array((chances, items, starts), shape=(len(queries.users), len(queries.items)))

    def candidates(self, queries: Histories, nominees: int = 0) -> tuple[Runs, np.ndarray]:
        """Each user's candidates, and a row of features for each, in the order of the weights."""
        lists = [signal(queries, max(self.recipe.depth, nominees)) for signal in self.signals.values()]
        items, scores = np.stack([each.items for each in lists]), np.stack([each.scores for each in lists])
        pooled, shares, of_best = _gather(items, scores, max(self.recipe.nominees, nominees), len(queries.items))
        rows = np.repeat(np.arange(len(queries.users)), np.diff(pooled.starts))
        traits = [trait(queries, rows, pooled.values)[:, None] for trait in self.traits.values()]
        logs = np.log1p(300 * shares) / 5
        varying = np.hstack([logs, *traits], dtype=np.float32)
        contexts = [context(queries, self.train).astype(np.float32) for context in self.recipe.contexts.values()]
        parts = [np.sqrt(shares), logs, of_best, *traits, *(varying * each[rows, None] for each in contexts)]
        return pooled, np.hstack(parts, dtype=np.float32)


def fit_blend(recipe: Recipe, train: Histories, progress: Progress = silent) -> Blend:
    return recipe.blend(train, learn_weights(recipe, train, portion(progress, 0, 0.7)), portion(progress, 0.7, 1))


def learn_weights(
    recipe: Recipe, train: Histories, progress: Progress = silent, prior: pd.Series | None = None
) -> pd.Series:
    """The weights that best foretell the recipe's hold-outs, by form and name. `prior` replaces the recipe's own."""
    if prior is None:
        prior = pd.Series(list(recipe.priors.values()), pd.MultiIndex.from_product([_FORMS[:1], recipe.priors]), float)
    splits = [split for split in recipe.hold_outs(train) if len(split.scored)]
    if not splits:
        return prior
    examples, count = list[Choices](), len(splits)
    for done in tracked(range(count), progress, _LEARNING):
        # A hold-out is as large as the log, so each is let go before the next one's signals are built.
        start, part = _examples(recipe, prior, splits.pop(0), portion(progress, done / count, done / count, _LEARNING))
        examples.extend(part)
    return pd.Series(fit_softmax(examples, start.to_numpy(), recipe.pull), start.index)


def in_blocks(queries: Histories, progress: Progress, doing: str, size: int = _BLOCK) -> Iterator[Histories]:
    for first in tracked(range(0, len(queries.users), size), progress, doing):
        yield queries.take(np.arange(first, min(first + size, len(queries.users))))


def _labels(recipe: Recipe, signals: Collection[str], traits: Collection[str]) -> pd.MultiIndex:
    """The form and name of each feature. A context is a form too, so no trait may share a signal's name."""
    in_context = product(recipe.contexts, [*signals, *traits])
    return pd.MultiIndex.from_tuples([*product(_FORMS, signals), *product([_TRAIT], traits), *in_context])


def _examples(recipe: Recipe, prior: pd.Series, split: Split, progress: Progress) -> tuple[pd.Series, list[Choices]]:
    """The prior of every feature; and a sample of users' candidates, each worth the more the sooner it came."""
    blend, examples = recipe.blend(split.train, prior, progress), []
    sample = np.unique(np.linspace(0, len(split.scored) - 1, recipe.sample).astype(int))
    queries = in_blocks(split.train.take(split.scored[sample]), progress, _LEARNING)
    for block, hidden in zip(queries, in_blocks(split.hidden.take(sample), silent, _LEARNING), strict=True):
        candidates, features = blend.candidates(block)
        places = hits(candidates, hidden)
        if places.any():
            examples.append(informative(Choices(candidates.starts, features, (places > 0) / (places + _PATIENCE))))
    return pd.Series(blend.weights, _labels(recipe, blend.signals, blend.traits)), examples


@compiled
def _gather(items: np.ndarray, scores: np.ndarray, nominees: int, width: int) -> tuple[Runs, np.ndarray, np.ndarray]:
    """Pool each user's nominees, and give each its score in every signal as a share of sum and of best."""
    signals, users, depth = items.shape
    starts = np.zeros(users + 1, np.int64)
    pooled = np.empty(users * signals * nominees, np.int32)
    shares = np.zeros((len(pooled), signals), np.float32)
    of_best = np.zeros((len(pooled), signals), np.float32)
    places = np.full(width, -1)
    for user in range(users):
        end = starts[user]
        for signal in range(signals):
            for item in items[signal, user, :nominees]:
                if item >= 0 and places[item] < starts[user]:
                    places[item], pooled[end] = end, item
                    end += 1
        starts[user + 1] = end
        for signal in range(signals):
            total = 0.0
            for rank in range(depth):
                total += np.float64(scores[signal, user, rank])
            for rank in range(depth):
                item, score = items[signal, user, rank], np.float64(scores[signal, user, rank])
                if item >= 0 and places[item] >= starts[user]:
                    shares[places[item], signal] = score / total
                    of_best[places[item], signal] = score / scores[signal, user, 0]
    return Runs(starts, pooled[: starts[users]]), shares[: starts[users]], of_best[: starts[users]]
