"""Who reads alike: communities, suggestions and the use of the collection, from a library's loans."""

from engine.library.communities import GROUP_CHOICES, Communities, CommunitySettings, communities
from engine.library.departments import overlap
from engine.library.description import READING_LISTS, UNPLACED, describe, membership, reading_lists
from engine.library.displays import Around, around
from engine.library.evaluation import compare
from engine.library.finder import Finder
from engine.library.findings import finding
from engine.library.loading import load_loans, read_loans
from engine.library.loans import Loans
from engine.library.mailing import MailingSettings, mailing
from engine.library.naming import numbered, renamed
from engine.library.places import reader_map
from engine.library.privacy import FEWEST_READERS, can_be_told
from engine.library.pseudonyms import pseudonyms, relabelled
from engine.library.reality import RealityCheck, reality_check
from engine.library.recommender import recommend
from engine.library.stock import never_lent, never_lent_by_subject, pressure
from engine.library.study import ReaderSpec, ReaderStudy
from engine.library.timeline import loans_over_time
from engine.library.trends import LEAST_TESTED, Trends, trends

__all__ = [
    "FEWEST_READERS",
    "GROUP_CHOICES",
    "LEAST_TESTED",
    "READING_LISTS",
    "UNPLACED",
    "Around",
    "Communities",
    "CommunitySettings",
    "Finder",
    "Loans",
    "MailingSettings",
    "ReaderSpec",
    "ReaderStudy",
    "RealityCheck",
    "Trends",
    "around",
    "can_be_told",
    "communities",
    "compare",
    "describe",
    "finding",
    "load_loans",
    "loans_over_time",
    "mailing",
    "membership",
    "never_lent",
    "never_lent_by_subject",
    "numbered",
    "overlap",
    "pressure",
    "pseudonyms",
    "read_loans",
    "reader_map",
    "reading_lists",
    "reality_check",
    "recommend",
    "relabelled",
    "renamed",
    "trends",
]
