"""The answer in sentences."""

import pandas as pd

from engine.library.communities import Communities
from engine.library.description import why_unplaced
from engine.library.network import LEAST_LOANS
from engine.library.reality import RealityCheck
from engine.wording import Message, say, say_count, together


def finding(found: Communities, groups: pd.DataFrame, check: RealityCheck) -> list[Message]:
    """The answer; then its evidence, and who is left out, if there is any. `groups` is `describe(found)`."""
    return [paragraph for paragraph in (*_verdict(found, groups, check), _left_out(found)) if paragraph]


def _verdict(found: Communities, groups: pd.DataFrame, check: RealityCheck) -> list[Message]:
    placed = len(found.labels)
    if found.count < 2:
        return [say("No groups were found: these {placed:,} readers do not divide.", placed=placed)]
    caution = say("So read nothing into the groups below.")
    if not check.can_tell:
        answer = say("These {placed:,} readers have too few loans to tell real groups from chance.", placed=placed)
        return [answer, caution]
    evidence = say(
        "In a test on loans that were kept aside, {own:.0%} of the others who borrowed a reader's book were in that "
        "reader's own group; chance would give {chance:.0%}.",
        own=check.own,
        chance=check.chance,
    )
    if not check.groups_are_real:
        answer = say(
            "No real groups were found among these {placed:,} readers: the groups tell no more about what a member "
            "will borrow than luck might.",
            placed=placed,
        )
        return [answer, together([evidence, caution])]
    answer = say(
        "{placed:,} readers fall into {groups} groups. The largest, with {size:,}, is “{name}”.",
        placed=placed,
        groups=found.count,
        size=int(groups["readers"].iloc[0]),
        name=groups["name"].iloc[0],
    )
    clear = say("The groups are real: members borrow the same books.")
    loose = say("The groups are real, but loose: members also borrow widely outside them.")
    return [answer, together([clear if check.groups_are_clear else loose, evidence])]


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
