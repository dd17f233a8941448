"""How the groups, which know nothing of departments, overlap with them."""

from typing import NamedTuple

import pandas as pd

from engine.library.communities import Communities
from engine.library.privacy import FEWEST_READERS
from engine.wording import Message, say, together

_FEWEST_TO_JUDGE = 4 * FEWEST_READERS
_CLOSELY, _PARTLY = 0.5, 0.05


class Overlap(NamedTuple):
    """`cells` has a row for each community and department that share `FEWEST_READERS` or more.

    Its `of_group` is their share of all the community's members, and `of_department` of all that department's who
    are in a group. `known` is each community's share of members with a department.
    """

    cells: pd.DataFrame
    known: pd.Series
    finding: list[Message]


def overlap(found: Communities) -> Overlap:
    """Among the readers who are in a group."""
    readers = _readers(found)
    cells = readers.groupby(["community", "department"]).size().rename("readers").reset_index()
    cells["of_group"] = cells["readers"] / cells["community"].map(readers["community"].value_counts())
    cells["of_department"] = cells["readers"] / cells.groupby("department")["readers"].transform("sum")
    told = cells[cells["readers"] >= FEWEST_READERS]
    told = told.sort_values(["community", "readers", "department"], ascending=[True, False, True], ignore_index=True)
    known = readers["department"].notna().groupby(readers["community"]).mean()
    return Overlap(told, known.where(readers.groupby("community").size() >= FEWEST_READERS), _finding(readers))


def departments_of_members(found: Communities, discreet: bool = False) -> pd.Series:
    """In the order of `found.labels`. If `discreet`, one that few members of a reader's group share is missing."""
    readers = _readers(found)
    alike = readers.groupby(["community", "department"])["community"].transform("size")
    return readers["department"].where(alike >= (FEWEST_READERS if discreet else 1))


def _readers(found: Communities) -> pd.DataFrame:
    departments = pd.Series(dtype="str") if found.loans.departments is None else found.loans.departments
    return pd.DataFrame({"community": found.labels, "department": departments.reindex(found.labels.index)})


def _finding(readers: pd.DataFrame) -> list[Message]:
    known = readers.dropna()
    coverage = say(
        "The department is known for {known:,} of the {placed:,} readers in groups ({share:.0%}).",
        known=len(known),
        placed=len(readers),
        share=len(known) / len(readers),
    )
    colleagues = _pairs(known, ["department"])
    if len(known) < _FEWEST_TO_JUDGE or colleagues < _FEWEST_TO_JUDGE or known["department"].nunique() < 2:
        return [say("Too little is known of departments to compare them with the groups."), coverage]
    alike = _pairs(known, ["department", "community"]) / colleagues
    chance = _pairs(known, ["community"]) / (len(known) * (len(known) - 1))
    verdict = say("The groups cut across departments.")
    if alike - chance > _CLOSELY * (1 - chance):
        verdict = say("The groups largely follow departments.")
    elif alike - chance > _PARTLY * (1 - chance):
        verdict = say("The groups follow departments only in part.")
    evidence = say(
        "Two readers from one department are in the same group {alike:.0%} of the time; any two readers, {chance:.0%}.",
        alike=alike,
        chance=chance,
    )
    return [verdict, together([evidence, coverage])]


def _pairs(readers: pd.DataFrame, alike_in: list[str]) -> int:
    """Ordered pairs of different readers."""
    sizes = readers.groupby(alike_in).size()
    return int((sizes * (sizes - 1)).sum())
