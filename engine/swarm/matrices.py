"""Adjacency matrices, with the nodes' names on both sides, on one, or on neither."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import limits
from engine.errors import InputError, Question
from engine.swarm.signs import ratings_in
from engine.tables import Table
from engine.tables.columns import id_text, is_numeric, numbers
from engine.tables.headers import candidates
from engine.tables.keys import Key
from engine.tables.words import pattern, plain
from engine.wording import say, say_count

LAYOUTS = {"edges": say("A row for each edge"), "matrix": say("A matrix")}
LAYOUT = Question("layout", say("Layout"), LAYOUTS)
_EDGE_LIST_WIDTH = 4


class _Matrix(NamedTuple):
    """Unless rows and columns `are_named_alike`, the matrix is square and they are matched by their places."""

    rows: np.ndarray
    columns: np.ndarray
    ratings: np.ndarray
    are_named_alike: bool

    @property
    def is_wide(self) -> bool:
        return len(self.columns) > _EDGE_LIST_WIDTH

    @property
    def is_evident(self) -> bool:
        """Names, the diagonal or symmetry show it. A few edges may look like a matrix, so a small one needs more."""
        if self.are_named_alike:
            return True
        ratings = np.nan_to_num(self.ratings)
        is_symmetric = np.array_equal(ratings, ratings.T)
        sameness = pd.Series(ratings.diagonal()).value_counts(normalize=True).iloc[0]
        if self.is_wide:
            return is_symmetric or sameness >= 0.8
        return len(ratings) > 2 and sameness == 1 and (is_symmetric or ratings[0, 0] == 0)

    @property
    def is_shifted(self) -> bool:
        """Whether it is a triangle that has lost its empty row, so that ties stand on the diagonal."""
        if self.are_named_alike or not self.is_wide:
            return False
        is_filled = ~np.isnan(self.ratings)
        is_triangle = not (np.triu(is_filled, 1).any() and np.tril(is_filled, -1).any())
        return is_triangle and pd.Series(self.ratings.diagonal()).nunique() > 1


def matrix_as_edges(table: Table, is_declared: bool) -> Table | None:
    """The table's cells as source, target and sign, if it is a matrix. `is_declared` if the user says so."""
    has_ends = table.graph or bool(candidates(table, "source") and candidates(table, "target"))
    if not is_declared and (len(table.cells) > limits.COLUMNS.most or table.graph):
        return None
    fitting = [each for each in _readings(_grid(table)) if is_declared or each.are_named_alike or not has_ends]
    if fitting and all(each.is_shifted for each in fitting):
        message = say(
            "{table} is half a matrix. Name the nodes on both its sides, or fill it with 0.", table=table.name
        )
        raise InputError(message)
    fitting = [each for each in fitting if not each.is_shifted]
    if evident := [each for each in fitting if each.is_evident] or (fitting if is_declared else []):
        return _as_edges(evident[0], table)
    if is_declared:
        message = say("{table} is no matrix: it needs a row and a column of signs for each node.", table=table.name)
        raise InputError(message, culprit=("layout",))
    if any(each.is_wide for each in fitting):
        message = say("{table} is a square of numbers, but may not be a matrix of ties. Say which.", table=table.name)
        raise InputError(message, replace(LAYOUT, likeliest="matrix"))
    return None


def _grid(table: Table) -> np.ndarray:
    """All rows as they were written: the shape of a matrix shows best whether the first is a header."""
    cells = table.cells.drop(columns=table.origin or [])
    if pattern("summary_label").fullmatch(plain(cells.columns[-1])) and cells.shape[1] > len(cells):
        cells = cells.iloc[:, :-1]
    if not table.has_header:
        return cells.to_numpy(object, na_value=None)
    grid = np.vstack([np.array(_as_written(list(cells)), object), cells.to_numpy(object, na_value=None)])
    is_numbered = cells.shape[1] == len(cells) + 2 and Key(cells.iloc[:, 0]).numbers_rows
    return grid[:, 1:] if is_numbered else grid


def _as_written(headers: list[str]) -> list[str | None]:
    """Headers without the numbers that were given to blank and repeated ones."""
    stems = (re.sub(r" \(\d+\)$", "", header) for header in headers)
    names = (stem if stem in headers else header for header, stem in zip(headers, stems, strict=True))
    return [None if name == f"column {place}" else name for place, name in enumerate(names, 1)]


def _readings(grid: np.ndarray) -> Iterator[_Matrix]:
    """The ways in which a grid is a matrix, likeliest first."""
    if min(grid.shape) < 2:
        return
    top, side = (id_text(pd.Series(names)) for names in (grid[0], grid[:, 0]))
    options = [
        _named_twice(grid[1:, 1:], side[1:], top[1:]) if not _are_ratings(top) else None,
        _by_place(grid[1:], top),
        _by_place(grid[:, 1:], side),
        *(_by_place(grid, pd.Series(range(1, size + 1), dtype="str")) for size in (len(grid), len(grid) + 1)),
    ]
    yield from filter(None, options)


def _are_ratings(top: pd.Series) -> bool:
    """Whether the first row is numbers from its corner on, and they do not count the nodes."""
    values = numbers(top)
    return not values.hasnans and not (len(top) > 3 and (np.diff(values[1:]) == 1).all())


def _are_names(names: pd.Series) -> bool:
    return len(names) > 1 and not names.hasnans and names.is_unique and not (numbers(names) < 0).any()


def _named_twice(body: np.ndarray, rows: pd.Series, columns: pd.Series) -> _Matrix | None:
    """Rows may be fewer than columns, as in a triangle, or name a node again, where matrices are stacked."""
    if not (_are_names(columns) and _are_names(rows.drop_duplicates())):
        return None
    if list(map(plain, rows)) == list(map(plain, columns)):
        columns = rows  # In a header, R writes "Ann Lee" as "Ann.Lee".
    shared, most = len(set(rows) & set(columns)), max(rows.nunique(), len(columns))
    if shared > most / 2 or shared == len(rows) or list(rows[:-1]) == list(columns[1:]):
        return _rated(body, rows, columns, are_named_alike=True)
    # Words say more than numbers, unless they only prefix them, as "X101" does.
    are_columns_better = is_numeric(rows) and not all(map(str.endswith, columns, rows))
    return _by_place(body, columns if are_columns_better else rows) if rows.is_unique else None


def _by_place(body: np.ndarray, names: pd.Series) -> _Matrix | None:
    square = _squared(body, len(names)) if _are_names(names) else None
    return None if square is None else _rated(square, names, names, are_named_alike=False)


def _squared(body: np.ndarray, size: int) -> np.ndarray | None:
    """A triangle with a blank diagonal has an empty row and an empty column, which a table does not keep."""
    rows, columns = body.shape
    if rows == columns == size:
        return body
    if size <= _EDGE_LIST_WIDTH or not {rows, columns} <= {size - 1, size}:
        return None
    lower, upper = np.full((2, size, size), None)
    lower[-rows:, :columns], upper[:rows, -columns:] = body, body
    if not np.triu(pd.notna(lower)).any():
        return lower
    return None if np.tril(pd.notna(upper)).any() else upper


def _rated(body: np.ndarray, rows: pd.Series, columns: pd.Series, are_named_alike: bool) -> _Matrix | None:
    names = rows.to_numpy(object), columns.to_numpy(object)
    is_diagonal = names[0][:, None] == names[1]
    ties = ratings_in(pd.Series(body[~is_diagonal]))
    if ties is None:
        return None
    ratings = np.empty(body.shape)
    # People mark the diagonal with anything: only a number there is a loop.
    ratings[~is_diagonal], ratings[is_diagonal] = ties, numbers(pd.Series(body[is_diagonal]))
    return _Matrix(*names, ratings, are_named_alike)


def _as_edges(matrix: _Matrix, table: Table) -> Table:
    """A zero is no tie, whatever the neutral rating. A node without ties gets a row of its own."""
    first, second = np.nonzero(np.nan_to_num(matrix.ratings))
    ends = {"source": matrix.rows[first], "target": matrix.columns[second]}
    lone = sorted({*matrix.rows, *matrix.columns}.difference(*ends.values()))
    edges = pd.DataFrame(ends, dtype="str").assign(sign=matrix.ratings[first, second])
    cells = pd.concat([edges, pd.DataFrame({"source": lone}, dtype="str")], ignore_index=True)
    notes = table.notes
    if one_sided := len(set(matrix.rows) ^ set(matrix.columns)):
        note = say_count(
            "{count} name is on only one side of the matrix, and is taken for a node too.",
            "{count:,} names are on only one side of the matrix, and are taken for nodes too.",
            one_sided,
        )
        notes = (*notes, note)
    return replace(table, cells=cells, notes=notes, origin=None, header_row=None, book=None)
