"""When books were in demand, beside when a reader last came. Time is counted in loans, so it needs no dates."""

import numpy as np
from scipy.sparse import csr_array

from engine.ranking.blend import Trait
from engine.ranking.histories import Histories
from engine.ranking.signals import Linked, one_hot
from engine.ranking.top import top_products

_PERIODS = 40


def _period(train: Histories, moments: np.ndarray) -> np.ndarray:
    """Each holds about as many loans. A reader who has borrowed nothing is of the present."""
    return np.where(moments < 0, _PERIODS - 1, moments * _PERIODS // (train.moments.max(initial=0) + 1))


def _demand(train: Histories) -> csr_array:
    """Periods by books."""
    cells = _period(train, train.moments), train.events
    return csr_array((np.ones(len(train.events), np.float32), cells), shape=(_PERIODS, len(train.items)))


def _blur(fading: float) -> np.ndarray:
    """For each period, the shares that it and those around it have in its average."""
    nearness = fading ** np.abs(np.subtract.outer(np.arange(_PERIODS), np.arange(_PERIODS)))
    return (nearness / nearness.sum(axis=1, keepdims=True)).astype(np.float32)


def contemporaries(train: Histories) -> Linked:
    """What was borrowed most around a reader's last visit. For one who still comes, that is what is in demand now."""
    best = top_products(csr_array(_blur(0.5)), _demand(train), 400).to_matrix(len(train.items))
    return Linked(lambda readers: one_hot(_period(train, readers.last_moments), _PERIODS), best)


def periods_traits(train: Histories) -> dict[str, Trait]:
    """A book's demand around a reader's last visit, and how long before or after that it was first lent."""
    demand = np.log(_blur(0.85) @ _demand(train) + 0.02)
    end = train.moments.max(initial=0) + 1
    first = np.full(len(train.items), end)
    np.minimum.at(first, train.events, train.moments)

    def age(readers: Histories, rows: np.ndarray, books: np.ndarray) -> np.ndarray:
        return (readers.last_moments[rows] - first[books]) / end

    return {
        "demand": lambda readers, rows, books: demand[_period(train, readers.last_moments)[rows], books],
        "age": lambda *pairs: np.log1p(30 * np.maximum(age(*pairs), 0)),
        "not yet lent": lambda *pairs: np.maximum(-age(*pairs), 0),
    }
