"""Who reads alike: communities and suggestions from a library's loans."""

from engine.library.communities import Communities, CommunitySettings, communities
from engine.library.description import describe, membership, reading_lists
from engine.library.evaluation import compare, reality_check
from engine.library.loans import Loans, load_loans, read_loans
from engine.library.recommender import recommend

__all__ = [
    "Communities",
    "CommunitySettings",
    "Loans",
    "communities",
    "compare",
    "describe",
    "load_loans",
    "membership",
    "read_loans",
    "reading_lists",
    "reality_check",
    "recommend",
]
