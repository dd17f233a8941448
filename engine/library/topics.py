"""What sets each community apart, and which headings say enough to name one."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.library.communities import Communities
from engine.library.content import headings
from engine.library.loans import Loans
from engine.library.privacy import FEWEST_READERS
from engine.library.spelling import folded
from engine.ranking.signals import one_hot
from engine.ranking.top import Lists, top_products
from engine.tables.columns import text
from engine.tables.words import vocabulary

_KINDS = {"subject": 1.0, "shelf": 0.9, "author": 0.8}
_FORMS = folded(pd.Series(vocabulary("words")["forms"]))
_BREADTH = 2  # a name should fit many of the members
_LEADS_ENOUGH = 0.15
_LEAST_STANDING = 0.01
_LETTERS_ENOUGH = 3_000_000


def members_with(found: Communities, holdings: csr_array) -> csr_array:
    """Communities by things: how many members have each. `holdings` is readers by things."""
    return csr_array(one_hot(found.of_readers, found.count).T @ (holdings > 0).astype(np.float32))


def distinctive(
    found: Communities,
    counts: csr_array,
    k: int,
    weights: np.ndarray | float = 1,
    breadth: float = 1,
    fewest: int = FEWEST_READERS,
) -> Lists:
    """What many members have and few others do (share × log lift), of the things that enough members have.

    So what goes with every subject counts for little. `breadth` is the power of the share.
    """
    cells, sizes = counts.tocoo(), np.bincount(found.partition.communities)
    share = cells.data / sizes[cells.row]
    lift = share / (counts.sum(axis=0)[cells.col] / sizes.sum())
    scores = share**breadth * np.maximum(np.log(lift), 1e-3) * (cells.data >= fewest)
    scores *= np.broadcast_to(weights, counts.shape[1])[cells.col]
    matrix = csr_array((scores.astype(np.float32), (cells.row, cells.col)), shape=counts.shape)
    matrix.eliminate_zeros()
    return top_products(one_hot(np.arange(found.count), found.count), matrix, k)


def topics(found: Communities, borrowed: csr_array, k: int) -> list[pd.Series]:
    """For each community, the subjects, shelves and authors that describe it best. `borrowed` is readers by books.

    Each has its share of the members of whose books anything is known.
    """
    terms = found.loans.terms
    naming = np.flatnonzero(np.isin(terms.kinds, list(_KINDS)))
    labels, kinds = pd.Series(terms.labels[naming], dtype="str"), pd.Series(terms.kinds[naming])
    holdings = borrowed @ terms.matrix[:, naming]
    counts, known = members_with(found, holdings), members_with(found, csr_array(holdings.sum(axis=1)[:, None]))
    standing = np.where(kinds == "subject", _standing(found.loans, labels), 1)
    weights = kinds.map(_KINDS).to_numpy(float) * standing
    weights *= ~labels.str.match(r"\d").to_numpy(bool)  # dates name nothing
    lists = distinctive(found, counts, k, weights, _BREADTH)
    chosen = [listed[listed >= 0] for listed in lists.items]
    return [
        pd.Series(counts[[group]].toarray()[0, own] / max(known[group, 0], 1), labels[own])
        for group, own in enumerate(chosen)
    ]


def typical_departments(found: Communities, k: int) -> list[list[str]]:
    """For each community, the departments that it has more of than others do."""
    departments = found.loans.departments
    if departments is None or not departments.count():
        return [[] for _ in range(found.count)]
    codes, names = pd.factorize(departments, sort=True)
    lists = distinctive(found, members_with(found, one_hot(codes, len(names))), k, breadth=_BREADTH)
    return [names[listed[listed >= 0]].tolist() for listed in lists.items]


def _standing(loans: Loans, labels: pd.Series) -> np.ndarray:
    """From 1 for a subject in its own right down to nearly 0 for a place, period or form that only qualifies others.

    Cataloguers put the subject first, so a heading that hardly ever leads a record is a subdivision.
    """
    if "subject" not in loans.books:
        return np.ones(len(labels))
    cells = text(loans.books["subject"]).dropna().sort_index().reset_index(drop=True)
    used = folded(headings(cells.iloc[:: int(cells.str.len().sum()) // _LETTERS_ENOUGH + 1])).dropna()
    uses = pd.DataFrame({"leads": ~used.index.duplicated(), "by_chance": 1 / used.groupby(level=0).transform("size")})
    keys = folded(labels)
    uses = uses.groupby(used.to_numpy()).mean().reindex(keys)
    leading = (uses["leads"] / uses["by_chance"].clip(upper=_LEADS_ENOUGH)).fillna(1).to_numpy(float)
    standing = np.ones(len(labels)) if _is_alphabetical(used) else np.clip(leading**2, _LEAST_STANDING, 1)
    return np.where(keys.isin(_FORMS), _LEAST_STANDING, standing)


def _is_alphabetical(used: pd.Series) -> bool:
    """Whether an export has sorted each record's headings, so that their order says nothing."""
    follows = used.index.duplicated()
    return bool(follows.any() and (used >= used.shift())[follows].mean() > 0.95)
