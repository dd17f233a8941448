"""Several results of one student are not as many witnesses: they tend to agree."""

import numpy as np


def likeness(codes: np.ndarray, people: np.ndarray) -> float:
    """How much more often than chance two rows of one student agree: 0 if no more, 1 if always.

    >>> likeness(np.array([0, 0, 1, 1]), people=np.array([0, 0, 1, 1]))
    1.0
    """
    pairs = _pairs(np.bincount(people))
    if not pairs:
        return 0.0
    by_chance = np.square(np.bincount(codes) / len(codes)).sum()
    agreeing = _pairs(np.unique_counts(people.astype(np.int64) * (int(codes.max()) + 1) + codes).counts)
    return float(np.clip((agreeing / pairs - by_chance) / max(1 - by_chance, 1e-12), 0, 1))


def design_effect(people: np.ndarray, alike: float) -> float:
    """How many of these rows are worth one independent row (Kish).

    For a rate, `alike` is the likeness of the results. For a link between two columns, it is the product of theirs.

    >>> design_effect(np.array([0, 0, 0, 1, 1, 1]), alike=1.0)
    3.0
    """
    if not (alike and len(people)):
        return 1.0
    return 1 + alike * _pairs(np.unique_counts(people).counts) / len(people)


def _pairs(sizes: np.ndarray) -> int:
    return int((sizes * (sizes - 1)).sum())
