"""Which solves are hidden from a method, and whose."""

from dataclasses import dataclass, replace

import numpy as np

from engine.errors import InputError
from engine.ranking.histories import Histories
from engine.ranking.holdout import Split, distinct, hide_after, hide_last
from engine.settings import Settings, setting
from engine.wording import say

HIDDEN = 3
CUT_OFFS = (0.6, 0.7, 0.8, 0.9)
_USUAL_FEWEST = {"last 3": 2 * HIDDEN, "cut-off date": 1}


@dataclass(frozen=True)
class Protocol(Settings):
    """The paper's test, or one that resembles real use: being asked on one day about the days after it."""

    hide: str = setting(
        "last 3",
        say("What is hidden"),
        say(
            "Hiding each student's last 3 solves is the paper's test, but lets classmates' later solves into "
            "training. Cut-off dates train on the first 60, 70, 80 and 90% of the log, and predict the next 3 solves."
        ),
        choices=tuple(_USUAL_FEWEST),
    )
    min_solves: int | None = setting(
        None,
        say("Fewest solves"),
        say("Students with fewer are not scored. Empty means 6 in all, or 1 before a cut-off date."),
        low=1,
        high=100_000,
        optional=True,
    )
    max_solves: int | None = setting(
        None,
        say("Most solves"),
        say("Students with more, in all or before a cut-off date, are not scored. The paper took 50 to 100."),
        low=1,
        high=100_000,
        optional=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.by_date and self.fewest <= HIDDEN:
            raise InputError(say("min_solves must be 4 or more when the last 3 are hidden."), culprit=("min_solves",))
        if self.max_solves and self.max_solves < self.fewest:
            message = say("max_solves must be at least min_solves, which is {fewest:,}.", fewest=self.fewest)
            raise InputError(message, culprit=("max_solves",))

    @property
    def by_date(self) -> bool:
        return self.hide == "cut-off date"

    @property
    def fewest(self) -> int:
        return self.min_solves or _USUAL_FEWEST[self.hide]

    def splits(self, solves: Histories) -> list[Split]:
        """The splits that leave somebody to score, earliest first. So none hides a solve that the first trains on."""
        if splits := self._splits(solves):
            return splits
        raise InputError(self._nobody_to_score())

    def validation(self, splits: list[Split]) -> list[Split]:
        """The same kind of splits again, among the solves that none of these hides."""
        if inner := self._inside._splits(splits[0].train):
            return inner
        raise InputError(
            say("Too few solves are left, beside the hidden ones, to choose thresholds. Use a longer log.")
        )

    def never_hidden(self, solves: Histories) -> Histories:
        """The solves that neither the test nor validation hides."""
        for protocol in (self, self._inside):
            if not (splits := protocol._splits(solves)):
                break
            solves = splits[0].train
        return solves

    @property
    def _inside(self) -> "Protocol":
        return self if self.by_date else replace(self, min_solves=max(HIDDEN + 1, self.fewest - HIDDEN))

    def _splits(self, solves: Histories) -> list[Split]:
        if self.by_date:
            splits = [self._narrowed(hide_after(solves, share, HIDDEN)) for share in CUT_OFFS]
        else:
            splits = [hide_last(solves, HIDDEN * self._admits(solves.lengths))]
        return distinct(split for split in splits if len(split.scored))

    def _narrowed(self, split: Split) -> Split:
        kept = np.flatnonzero(self._admits(split.train.lengths[split.scored]))
        return Split(split.train, split.scored[kept], split.hidden.take(kept))

    def _admits(self, solves: np.ndarray) -> np.ndarray:
        return (solves >= self.fewest) & (solves <= (self.max_solves or np.inf))

    def _nobody_to_score(self) -> str:
        if self.min_solves or self.max_solves:
            return say("No student can be scored within these Fewest and Most solves. Widen them, or use a longer log.")
        if self.by_date:
            return say("No student has solves both before and after a cut-off date. Use a longer log, with times.")
        return say("No student has 6 or more solves, so nothing can be hidden and scored. Use a longer log.")


LAST_3 = Protocol()
