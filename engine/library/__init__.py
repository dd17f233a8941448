"""Who reads alike: communities and suggestions from a library's loans."""

from engine.library.communities import GROUP_CHOICES, Communities, CommunitySettings, communities
from engine.library.description import READING_LISTS, UNPLACED, describe, membership, reading_lists
from engine.library.evaluation import compare
from engine.library.findings import finding
from engine.library.loans import Loans, load_loans, read_loans
from engine.library.naming import numbered, renamed
from engine.library.places import reader_map
from engine.library.privacy import FEWEST_READERS
from engine.library.pseudonyms import pseudonyms, relabelled
from engine.library.reality import RealityCheck, reality_check
from engine.library.recommender import recommend
from engine.library.study import ReaderSpec, ReaderStudy

__all__ = [
    "FEWEST_READERS",
    "GROUP_CHOICES",
    "READING_LISTS",
    "UNPLACED",
    "Communities",
    "CommunitySettings",
    "Loans",
    "ReaderSpec",
    "ReaderStudy",
    "RealityCheck",
    "communities",
    "compare",
    "describe",
    "finding",
    "load_loans",
    "membership",
    "numbered",
    "pseudonyms",
    "read_loans",
    "reader_map",
    "reading_lists",
    "reality_check",
    "recommend",
    "relabelled",
    "renamed",
]
