"""Nothing that is said about loans may rest on so few readers that it gives one of them away."""

import numpy as np

FEWEST_READERS = 5


def can_be_told(some: np.ndarray, among: np.ndarray | int) -> np.ndarray:
    """Whether "some of so many" is safe. The rest count too: 5 of 6, told to the sixth, is all the others."""
    return np.minimum(some, among - some) >= FEWEST_READERS
