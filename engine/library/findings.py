"""Whether the groups are real, and the answer in sentences."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.library.communities import Communities, grouping
from engine.library.description import why_unplaced
from engine.library.network import LEAST_LOANS
from engine.progress import Progress, portion, silent
from engine.wording import Message, say, say_count, together


class RealityCheck(NamedTuple):
    """The share of frustrated edges, on the real loans and with the books dealt out at random."""

    real: float
    shuffled: tuple[float, ...]

    @property
    def groups_are_real(self) -> bool:
        return self.real < 0.85 * min(self.shuffled, default=0)


def reality_check(found: Communities, progress: Progress = silent) -> RealityCheck:
    """Shuffled loans give groups too, only less clean ones. Small files vary more, so get more shuffles."""
    people, rng = found.people, np.random.default_rng(found.settings.seed)
    shuffles = int(np.clip(50_000 // len(people.events), 1, 5))
    shares = []
    for number in range(shuffles):
        dealt = replace(people, events=rng.permutation(people.events))
        dealt = dealt.where(~pd.MultiIndex.from_arrays([dealt.owners, dealt.events]).duplicated())
        part = portion(progress, number / shuffles, (number + 1) / shuffles, say("Comparing with shuffled loans"))
        try:
            shares.append(grouping(dealt, found.loans.terms, found.settings, part).frustration)
        except InputError:  # a reader who is dealt one book twice may be left with too few to be placed
            continue
    return RealityCheck(found.frustration, tuple(shares))


def finding(found: Communities, groups: pd.DataFrame, check: RealityCheck) -> list[Message]:
    """The answer; then its evidence, and who is left out, if there is any. `groups` is `describe(found)`."""
    return [paragraph for paragraph in (*_verdict(found, groups, check), _left_out(found)) if paragraph]


def _verdict(found: Communities, groups: pd.DataFrame, check: RealityCheck) -> list[Message]:
    placed = len(found.labels)
    if found.count < 2:
        return [say("No groups were found: these {placed:,} readers do not divide.", placed=placed)]
    caution = say("So read nothing into the groups below.")
    if not check.shuffled:
        answer = say("These {placed:,} readers have too few loans to tell real groups from chance.", placed=placed)
        return [answer, caution]
    ties = say(
        "The grouping goes against {real:.1%} of the ties between readers; with the same loans dealt out at random, "
        "{shuffled:.1%} at best.",
        real=check.real,
        shuffled=min(check.shuffled),
    )
    if not check.groups_are_real:
        answer = say(
            "No real groups were found among these {placed:,} readers: they divide no more clearly than shuffled "
            "loans might.",
            placed=placed,
        )
        return [answer, together([ties, caution])]
    answer = say(
        "{placed:,} readers fall into {groups} groups. The largest, with {size:,}, is “{name}”.",
        placed=placed,
        groups=found.count,
        size=int(groups["readers"].iloc[0]),
        name=groups["name"].iloc[0],
    )
    return [answer, together([say("The groups are real."), ties])]


def _left_out(found: Communities) -> Message:
    causes = why_unplaced(found)
    sentences = [
        say_count(
            "{count} reader with fewer than {least} books is in no group, but still gets suggestions.",
            "{count:,} readers with fewer than {least} books are in no group, but still get suggestions.",
            int(causes.eq("few-books").sum()),
            least=LEAST_LOANS,
        ),
        say_count(
            "{count} reader has too little in common with others to be in a group, but still gets suggestions.",
            "{count:,} readers have too little in common with others to be in a group, but still get suggestions.",
            int(causes.eq("unlike").sum()),
        ),
        say_count(
            "{count} account does not seem to be one person, and gets no group and no suggestions.",
            "{count:,} accounts do not seem to be one person each, and get no group and no suggestions.",
            int(causes.eq("not-a-person").sum()),
        ),
    ]
    return together(sentence for sentence in sentences if sentence.parameters["count"])
