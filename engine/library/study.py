"""The Readers study: its spec and its steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from engine.errors import InputError
from engine.library.communities import Communities, CommunitySettings, communities
from engine.library.description import describe, membership, reading_lists
from engine.library.evaluation import compare
from engine.library.loans import Loans, read_loans
from engine.library.naming import renamed
from engine.library.places import reader_map
from engine.library.pseudonyms import pseudonyms, relabelled
from engine.library.reality import RealityCheck, reality_check
from engine.library.recommender import recommend
from engine.progress import Progress
from engine.settings import setting
from engine.spec import Spec
from engine.study import Opened, Study, step
from engine.wording import say


@dataclass(frozen=True)
class ReaderSpec(Spec):
    grouping: CommunitySettings = field(default_factory=CommunitySettings)
    group_names: Mapping[str, str] = setting(
        {}, say("Names of groups"), say("Your own names for groups, each under its group's key.")
    )
    hide_ids: bool = setting(
        False,
        say("Pseudonyms in place of ids"),
        say("On the page and in every list. Names and emails are left out too. No result changes."),
        choices=(True, False),
    )


class Attempt(NamedTuple):
    """Communities, or why there are none. Loans that are too thin for groups can still give suggestions."""

    found: Communities | None
    why_not: str = ""


class ReaderStudy(Study[ReaderSpec]):
    @step(say("Recognising the columns"))
    @staticmethod
    def loans(inputs: Opened) -> Loans:
        return inputs.load(read_loans, "details")

    @step(say("Making pseudonyms"))
    @staticmethod
    def pseudonyms(loans: Loans) -> pd.Series:
        return pseudonyms(loans)

    @step()
    @staticmethod
    def shown_ids(pseudonyms: pd.Series, hide_ids: bool) -> pd.Series:
        """What to call each account, by its true id."""
        return pseudonyms if hide_ids else pseudonyms.index.to_series()

    @step(say("Finding groups"))
    @staticmethod
    def attempt(loans: Loans, grouping: CommunitySettings, progress: Progress) -> Attempt:
        try:
            return Attempt(communities(loans, grouping.seed, groups=grouping.groups, progress=progress))
        except InputError as error:
            return Attempt(None, error.message)

    @step()
    @staticmethod
    def communities(attempt: Attempt) -> Communities:
        if attempt.found is None:
            raise InputError(attempt.why_not)
        return attempt.found

    @step(say("Checking that the groups are real"))
    @staticmethod
    def check(communities: Communities, progress: Progress) -> RealityCheck:
        return reality_check(communities, progress)

    @step(say("Naming the groups"))
    @staticmethod
    def described(communities: Communities) -> pd.DataFrame:
        return describe(communities)

    @step()
    @staticmethod
    def groups(described: pd.DataFrame, group_names: Mapping[str, str]) -> pd.DataFrame:
        return renamed(described, group_names)

    @step()
    @staticmethod
    def membership(communities: Communities, groups: pd.DataFrame, shown_ids: pd.Series) -> pd.DataFrame:
        return relabelled(membership(communities, groups), shown_ids)

    @step(say("Drawing the map"))
    @staticmethod
    def reader_map(communities: Communities, progress: Progress) -> pd.DataFrame:
        return reader_map(communities, progress=progress)

    @step(say("Choosing books"))
    @staticmethod
    def recommendations(loans: Loans, attempt: Attempt, progress: Progress) -> pd.DataFrame:
        return recommend(loans, communities=attempt.found, progress=progress)

    @step(say("Making reading lists"))
    @staticmethod
    def reading_lists(communities: Communities, recommendations: pd.DataFrame) -> pd.DataFrame:
        return reading_lists(communities, recommendations)

    @step(say("Comparing methods"))
    @staticmethod
    def comparison(loans: Loans, grouping: CommunitySettings, progress: Progress) -> pd.DataFrame:
        return compare(loans, grouping.seed, groups=grouping.groups, progress=progress)
