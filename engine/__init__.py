"""Everything in CampusLens that computes. The studies are `judge`, `exams` and `library`."""

from engine.errors import InputError

__version__ = "0.2.0"
__all__ = ["InputError"]
