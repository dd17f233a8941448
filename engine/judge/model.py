"""The default method: one blend, whose weights are a mean of the answers to two questions.

"From today, what next?" is the real one, and is learned on cut-offs inside the log. But a cut-off has few students and
one mood, and the end of a log is not always today. "What followed a student's last solves?" steadies it.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.judge.background import Background, Problems
from engine.judge.protocol import HIDDEN
from engine.judge.signals import lasting_signals, present_signals
from engine.judge.traits import CONTEXTS, lasting_traits, present_traits
from engine.progress import Progress, portion
from engine.ranking.blend import Blend, Recipe, Trait, learn_weights
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split, distinct, hide_after, hide_last
from engine.ranking.signals import Signal

_PRIORS = {"sequence": 6, "followers": 2, "next-id": 0.5, "popular": 1}
_DEPTH, _NOMINEES = 50, 6
_TODAYS_SHARE = 0.4
"""More does a little better at cut-offs, and much worse on last solves."""
_PULL_TO_STEADY = 6.0
_LATEST_CUT_OFF, _BETWEEN_CUT_OFFS = 0.96, 0.07
_FEWEST_CUT_OFFS, _MOST_CUT_OFFS = 2, 8
_SOLVES_TO_COUNT, _LISTS_TO_LEARN_FROM = 800_000, 2_000
"""The work of all cut-offs together. A big log has many students at each, and needs few."""
_SMALL_CLASS = 500


def fit_model(solves: Histories, background: Background, progress: Progress) -> Blend:
    cut_offs = int(np.clip(_SOLVES_TO_COUNT // len(solves.events), _FEWEST_CUT_OFFS, _MOST_CUT_OFFS))
    problems = background.problems
    lasting = Recipe(
        partial(lasting_signals, problems), _PRIORS, _last_solves, _DEPTH, _NOMINEES, partial(lasting_traits, problems)
    )
    today = lasting._replace(
        build=lambda train: _signals(background if train is solves else background.as_of(train), train),
        hold_outs=partial(_cut_offs, cut_offs),
        traits=partial(_traits, problems),
        sample=_LISTS_TO_LEARN_FROM // cut_offs,
        pull=_PULL_TO_STEADY,
        contexts=CONTEXTS,
    )
    steady = learn_weights(lasting, solves, portion(progress, 0, 0.2))
    timely = learn_weights(today, solves, portion(progress, 0.2, 0.85), prior=steady)
    weights = (_TODAYS_SHARE * timely).add((1 - _TODAYS_SHARE) * steady, fill_value=0)
    return today.blend(solves, weights, portion(progress, 0.85, 1))


def _signals(background: Background, train: Histories) -> Iterator[tuple[str, Signal]]:
    yield from lasting_signals(background.problems, train)
    yield from present_signals(background.stumbles, train)


def _traits(problems: Problems, train: Histories) -> dict[str, Trait]:
    return lasting_traits(problems, train) | present_traits(train)


def _last_solves(train: Histories) -> list[Split]:
    """The last three, or fewer where histories are short. A small class also gives the three before those."""
    first = hide_last(train, np.minimum(HIDDEN, train.lengths // 2))
    if len(first.scored) > _SMALL_CLASS:
        return [first]
    return [first, hide_last(first.train, np.minimum(HIDDEN, first.train.lengths // 2))]


def _cut_offs(count: int, train: Histories) -> list[Split]:
    return distinct(hide_after(train, _LATEST_CUT_OFF - _BETWEEN_CUT_OFFS * step, HIDDEN) for step in range(count))
