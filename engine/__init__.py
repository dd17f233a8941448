"""Everything in CampusLens that computes. The studies are `judge`, `exams` and `library`."""

from engine.errors import InputError

__all__ = ["InputError"]
