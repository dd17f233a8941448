"""Whether the groups are real. Any loans give groups, even shuffled ones; only real groups foretell other loans."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.library.communities import Communities, groups_in
from engine.progress import Progress, portion, silent
from engine.wording import say

_PARTS = 4
_LOANS_ENOUGH = 50_000
_FEWEST_TESTED = 10
_STANDARD_ERRORS = 3
_LEAST_GAIN, _CLEAR_GAIN = 0.03, 0.25


class RealityCheck(NamedTuple):
    """Of the other borrowers of a hidden loan's book, the share in its reader's `own` group, and that by `chance`.

    `error` is the standard error of their difference, and `readers` counts those whose hidden loans could be tested.
    """

    own: float
    chance: float
    error: float
    readers: int

    @property
    def can_tell(self) -> bool:
        return self.readers >= _FEWEST_TESTED

    @property
    def groups_are_real(self) -> bool:
        return self.can_tell and self._gains(_LEAST_GAIN) and self.own - self.chance > _STANDARD_ERRORS * self.error

    @property
    def groups_are_clear(self) -> bool:
        return self.groups_are_real and self._gains(_CLEAR_GAIN)

    def _gains(self, part: float) -> bool:
        """Whether the groups go this part of the way from chance to certainty."""
        return self.own - self.chance >= part * (1 - self.chance)


def reality_check(found: Communities, progress: Progress = silent) -> RealityCheck:
    """Hide a quarter of each reader's books and group the readers again. In small files each quarter has its turn."""
    turns = int(np.clip(_LOANS_ENOUGH // len(found.people.events), 1, _PARTS))
    quarters, doing = _quarters(found), say("Checking that the groups are real")
    tested = pd.concat(
        _foretold(found, quarters == turn, portion(progress, turn / turns, (turn + 1) / turns, doing))
        for turn in range(turns)
    )
    if tested.empty:
        return RealityCheck(np.nan, np.nan, np.nan, 0)
    # A reader's loans are not independent. Nor are the turns, in which a shared book counts for each borrower.
    gains = (tested["own"] - tested["chance"]).groupby(tested["reader"].to_numpy()).sum()
    variance = ((gains - gains.mean()) ** 2).sum() * (1 + (turns - 1) / (_PARTS - 1))
    own, chance = tested[["own", "chance"]].mean().tolist()
    return RealityCheck(own, chance, float(np.sqrt(variance) / len(tested)), len(gains))


def _quarters(found: Communities) -> np.ndarray:
    """For each loan, the turn in which it is hidden. Whoever can be placed is left with enough to be placed again."""
    people = found.people
    draws = np.empty(len(people.events))
    draws[np.lexsort((people.events, people.owners))] = np.random.default_rng(found.settings.seed).random(len(draws))
    ranks = pd.Series(draws).groupby(people.owners).rank().to_numpy(int) - 1
    return np.where(ranks < (people.lengths // _PARTS * _PARTS)[people.owners], ranks % _PARTS, -1)


def _foretold(found: Communities, hidden: np.ndarray, progress: Progress) -> pd.DataFrame:
    """A row for each hidden loan whose book others borrowed. Chance is the same share for any hidden loan's book."""
    seen = found.people.where(~hidden)
    groups = groups_in(seen, found.loans.terms, found.settings, progress)
    borrowers = pd.DataFrame({"book": seen.events, "group": groups[seen.owners]}).query("group >= 0")
    shares = borrowers.groupby("book")["group"].value_counts(normalize=True).rename("own").reset_index()
    readers = found.people.owners[hidden]
    loans = pd.DataFrame({"reader": readers, "book": found.people.events[hidden], "group": groups[readers]})
    loans = loans[(loans["group"] >= 0) & loans["book"].isin(shares["book"])]
    chance = loans[["book"]].merge(shares).groupby("group")["own"].sum() / len(loans)
    return loans.merge(shares, how="left").assign(chance=lambda tested: tested["group"].map(chance)).fillna(0)
