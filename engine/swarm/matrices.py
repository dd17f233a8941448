"""Adjacency matrices, with the nodes' names on both sides, on one, or on neither."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import limits
from engine.errors import InputError, Question
from engine.swarm.signs import are_signs, ratings_in
from engine.tables import Table
from engine.tables.columns import id_text, is_numeric, numbers
from engine.tables.headers import candidates
from engine.tables.words import plain
from engine.wording import say

LAYOUTS = {"edges": say("A row for each edge"), "matrix": say("A matrix")}
LAYOUT = Question("layout", say("Layout"), LAYOUTS)
_EDGE_LIST_WIDTH = 4


class _Matrix(NamedTuple):
    """`are_named_alike` says that the rows and the columns give the same names."""

    rows: np.ndarray
    columns: np.ndarray
    ratings: np.ndarray
    are_named_alike: bool

    @property
    def is_evident(self) -> bool:
        """Names, or the diagonal and symmetry, show it. A few edges may look like a matrix by chance."""
        if self.are_named_alike:
            return True
        is_wide = len(self.columns) > _EDGE_LIST_WIDTH
        ratings = np.nan_to_num(self.ratings)
        is_symmetric = np.array_equal(ratings, ratings.T)
        return not ratings.diagonal().any() or is_symmetric or (is_wide and are_signs(ratings))


def matrix_as_edges(table: Table, is_declared: bool) -> Table | None:
    """The table's cells as source, target and sign, if it is a matrix. `is_declared` if the user says so."""
    is_edge_list = table.graph or (candidates(table, "source") and candidates(table, "target"))
    may_be_matrix = len(table.cells) <= limits.COLUMNS.most and not (
        is_edge_list and table.cells.shape[1] <= _EDGE_LIST_WIDTH
    )
    fitting = list(_readings(table)) if may_be_matrix or is_declared else []
    matrix = next((each for each in fitting if each.is_evident), None)
    if is_declared and not fitting:
        message = say("{table} is no matrix: it needs a row and a column of signs for each node.", table=table.name)
        raise InputError(message, culprit=("layout",))
    if is_declared or (matrix and (matrix.are_named_alike or not is_edge_list)):
        return replace(table, cells=_edges(matrix or fitting[0]), origin=None, header_row=None, book=None)
    if not is_edge_list and any(len(each.columns) > _EDGE_LIST_WIDTH for each in fitting):
        message = say(
            "{table} is a square of numbers, but may not be a matrix of ties. Say what it is.", table=table.name
        )
        raise InputError(message, replace(LAYOUT, likeliest="matrix"))
    return None


def _readings(table: Table) -> Iterator[_Matrix]:
    """The ways in which the table is a matrix, likeliest first."""
    grid = _grid(table)
    top, side = (id_text(pd.Series(names)) for names in (grid[0], grid[:, 0]))
    for has_top, has_side in ((1, 1), (1, 0), (0, 1), (0, 0)):
        body = grid[has_top:, has_side:]
        columns, rows = top[has_side:] if has_top else None, side[has_top:] if has_side else None
        if min(body.shape) < 2 or not all(_are_names(names) for names in (columns, rows) if names is not None):
            continue
        if has_top and has_side and _is_bare_row(top):
            continue
        if matrix := _matrix(body, rows, columns):
            yield matrix


def _grid(table: Table) -> np.ndarray:
    """All rows as they were written, for the shape of a matrix tells better than its first row if that is a header."""
    cells = table.cells.drop(columns=table.origin or [])
    body = cells.to_numpy(object, na_value=None)
    if not table.has_header:
        return body
    repeats = [re.fullmatch(r"(.*) \(\d+\)", header) for header in cells]
    written = [
        repeat[1] if repeat and repeat[1] in cells else header for header, repeat in zip(cells, repeats, strict=True)
    ]
    return np.vstack([[None if name == f"column {place}" else name for place, name in enumerate(written, 1)], body])


def _are_names(names: pd.Series) -> bool:
    """Rows may name a node again, where several matrices are stacked."""
    return not names.hasnans and (names.is_unique or numbers(names).isna().all()) and not (numbers(names) < 0).any()


def _is_bare_row(top: pd.Series) -> bool:
    """Whether the first row is ratings from its corner on, and not numbers that count the nodes."""
    values = numbers(top)
    return not values.hasnans and not (len(top) > 3 and (values[1:].diff()[1:] == 1).all())


def _matrix(body: np.ndarray, rows: pd.Series | None, columns: pd.Series | None) -> _Matrix | None:
    if rows is not None and columns is not None and list(map(plain, rows)) == list(map(plain, columns)):
        columns = rows  # R writes "Ann Lee" as "Ann.Lee" in a header.
    if rows is not None and columns is not None and _name_the_same(rows, columns):
        return _rated(body, rows.to_numpy(object), columns.to_numpy(object), are_named_alike=True)
    # Of two sides that differ, as "V1" and "1" do, words say more than numbers.
    sides = sorted((side for side in (rows, columns) if side is not None), key=is_numeric)
    names = sides[0].to_numpy(object) if sides else np.arange(1, len(body) + 1).astype(str)
    is_square = body.shape[0] == body.shape[1] == len(set(names))
    return _rated(body, names, names, are_named_alike=False) if is_square else None


def _rated(body: np.ndarray, rows: np.ndarray, columns: np.ndarray, are_named_alike: bool) -> _Matrix | None:
    is_diagonal = rows[:, None] == columns
    ratings = np.full(body.shape, np.nan)
    apart = ratings_in(pd.Series(body[~is_diagonal]))
    if apart is None:
        return None
    ratings[~is_diagonal] = apart
    # People mark the diagonal with anything: only a number there is a loop.
    ratings[is_diagonal] = numbers(pd.Series(body[is_diagonal]))
    return _Matrix(rows, columns, ratings, are_named_alike)


def _name_the_same(rows: pd.Series, columns: pd.Series) -> bool:
    """A triangle may lack its first row or its last column, and a node that rated nobody its row."""
    shared = len(set(rows) & set(columns))
    is_triangle = list(rows[:-1]) == list(columns[1:])
    return columns.is_unique and (is_triangle or shared > max(rows.nunique(), len(columns)) / 2)


def _edges(matrix: _Matrix) -> pd.DataFrame:
    """A zero is no tie, whatever the neutral rating. A node without ties gets a row of its own."""
    first, second = np.nonzero(np.nan_to_num(matrix.ratings))
    ends = {"source": matrix.rows[first], "target": matrix.columns[second]}
    lone = sorted({*matrix.rows, *matrix.columns}.difference(*ends.values()))
    edges = pd.DataFrame(ends, dtype="str").assign(sign=matrix.ratings[first, second])
    return pd.concat([edges, pd.DataFrame({"source": lone}, dtype="str")], ignore_index=True)
