"""The Readers study: its spec and its steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from engine.errors import InputError
from engine.library.communities import Communities, CommunitySettings, communities
from engine.library.description import describe, membership, reading_lists
from engine.library.displays import Around, around
from engine.library.evaluation import compare
from engine.library.finder import Finder
from engine.library.loading import read_loans
from engine.library.loans import Loans
from engine.library.mailing import MailingSettings, mailing
from engine.library.naming import renamed
from engine.library.places import reader_map
from engine.library.pseudonyms import pseudonyms, relabelled
from engine.library.reality import RealityCheck, reality_check
from engine.library.recommender import recommend
from engine.library.stock import NEW_FOR, never_lent, never_lent_by_subject, pressure
from engine.library.timeline import loans_over_time
from engine.library.trends import Trends, trends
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
    without_subjects: tuple[str, ...] = setting(
        (),
        say("Subjects to keep out"),
        say(
            "Books with one of these in a subject or title are in no suggestion, reason, reading list or display, "
            "describe no group, and bring nobody into a reading group. Choose one, or type any words."
        ),
    )
    sending: MailingSettings = field(default_factory=MailingSettings)
    new_for: int = NEW_FOR.field()
    weed_subject: str = setting("", say("Subject to weed"), say("Only the books of one subject."), of_files=True)
    start_kind: str = setting(
        "book",
        say("Start from"),
        say("What a display or reading group is about."),
        choices=("book", "subject"),
        of_files=True,
    )
    start: str = setting("", say("Book or subject"), say("At first, the one that is borrowed most."), of_files=True)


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
    def described(communities: Communities, without_subjects: tuple[str, ...]) -> pd.DataFrame:
        return describe(communities, without_subjects=without_subjects)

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
    def suggested(
        loans: Loans, attempt: Attempt, without_subjects: tuple[str, ...], progress: Progress
    ) -> pd.DataFrame:
        """Under the readers' true ids."""
        return recommend(loans, communities=attempt.found, without_subjects=without_subjects, progress=progress)

    @step(say("Listing the suggestions"))
    @staticmethod
    def recommendations(suggested: pd.DataFrame, shown_ids: pd.Series) -> pd.DataFrame:
        return relabelled(suggested, shown_ids)

    @step(say("Making reading lists"))
    @staticmethod
    def reading_lists(
        communities: Communities, suggested: pd.DataFrame, without_subjects: tuple[str, ...]
    ) -> pd.DataFrame:
        return reading_lists(communities, suggested, without_subjects=without_subjects)

    @step(say("Addressing the suggestions"))
    @staticmethod
    def mailing(
        loans: Loans, attempt: Attempt, suggested: pd.DataFrame, sending: MailingSettings, shown_ids: pd.Series
    ) -> pd.DataFrame:
        letters = mailing(
            loans,
            suggested,
            books=sending.books,
            active_since=sending.active_since,
            departments=sending.departments,
            groups=[number - 1 for number in sending.group_numbers],
            communities=attempt.found,
        )
        return relabelled(letters, shown_ids)

    @step(say("Counting loans over time"))
    @staticmethod
    def over_time(loans: Loans) -> pd.DataFrame:
        return loans_over_time(loans)

    @step(say("Counting loans over time"))
    @staticmethod
    def subjects_over_time(loans: Loans) -> pd.DataFrame:
        return loans_over_time(loans, "subject")

    @step(say("Counting loans over time"))
    @staticmethod
    def groups_over_time(loans: Loans, communities: Communities) -> pd.DataFrame:
        return loans_over_time(loans, "group", communities=communities)

    @step(say("Counting loans over time"))
    @staticmethod
    def departments_over_time(loans: Loans) -> pd.DataFrame:
        return loans_over_time(loans, "department")

    @step(say("Looking for trends"))
    @staticmethod
    def trends(loans: Loans, progress: Progress) -> Trends:
        return trends(loans, progress=progress)

    @step(say("Counting each title's loans"))
    @staticmethod
    def pressure(loans: Loans) -> pd.DataFrame:
        return pressure(loans)

    @step(say("Finding what was never lent"))
    @staticmethod
    def never_lent(loans: Loans, new_for: int) -> pd.DataFrame:
        return never_lent(loans, new_for=new_for)

    @step(say("Finding what was never lent"))
    @staticmethod
    def never_lent_by_subject(loans: Loans, new_for: int) -> pd.DataFrame:
        return never_lent_by_subject(loans, new_for=new_for)

    @step(say("Finding what was never lent"))
    @staticmethod
    def to_weed(loans: Loans, weed_subject: str, new_for: int) -> pd.DataFrame:
        books = never_lent(loans, subject=weed_subject or None, new_for=new_for)
        return books[~books.pop("is_new")].reset_index(drop=True)

    @step(say("Indexing the catalogue"))
    @staticmethod
    def finders(loans: Loans) -> dict[str, Finder]:
        return {"book": Finder.of_books(loans), "subject": Finder.of_subjects(loans)}

    @step()
    @staticmethod
    def start_id(finders: dict[str, Finder], start_kind: str, start: str) -> str:
        return start or next(iter(finders[start_kind].labels.index), "")

    @step(say("Finding what goes with it"))
    @staticmethod
    def around(
        loans: Loans,
        attempt: Attempt,
        start_kind: str,
        start_id: str,
        without_subjects: tuple[str, ...],
        shown_ids: pd.Series,
    ) -> Around:
        book, subject = (start_id, None) if start_kind == "book" else (None, start_id)
        found = around(loans, book=book, subject=subject, communities=attempt.found, without_subjects=without_subjects)
        return found._replace(invited=relabelled(found.invited, shown_ids).sort_values("rank", ignore_index=True))

    @step(say("Comparing methods"))
    @staticmethod
    def comparison(loans: Loans, grouping: CommunitySettings, progress: Progress) -> pd.DataFrame:
        return compare(loans, grouping.seed, groups=grouping.groups, progress=progress)
