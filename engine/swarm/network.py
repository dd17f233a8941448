"""A signed network, from an edge list or an adjacency matrix."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.lazy import cached_property
from engine.swarm.graph import Graph, graph_of
from engine.tables import Reading, Reason, Source, Table, open_table
from engine.tables.columns import by_value, ids, is_numeric, numbers, present, text
from engine.tables.roles import candidates, recognise
from engine.wording import quoted, say

_SIGN_WORDS = {
    **dict.fromkeys(["+", "positive", "pos", "friend", "trust", "like", "ally", "正", "朋友"], 1.0),
    **dict.fromkeys(["-", "−", "–", "negative", "neg", "enemy", "foe", "distrust", "dislike", "负", "敌人"], -1.0),
}


@dataclass(frozen=True, eq=False)
class SignedNetwork:
    """Nodes by name, and undirected edges by their nodes' numbers, each with a sign of 1 or -1."""

    nodes: pd.Index
    sources: np.ndarray
    targets: np.ndarray
    signs: np.ndarray
    reading: Reading | None = None

    @classmethod
    def from_edges(
        cls,
        edges: Source,
        *,
        source: str | None = None,
        target: str | None = None,
        sign: str | None = None,
        neutral: float = 0,
    ) -> Self:
        """Read an edge list or an adjacency matrix. Ratings above `neutral` are positive.

        Direction is ignored. Loops are dropped. A pair that is listed more than once takes the sign of
        its majority, and is dropped on a tie. `reading` counts each of these.
        """
        if isinstance(edges, pd.DataFrame) and list(map(str, edges.index)) == list(map(str, edges.columns)):
            edges = edges.reset_index()
        table = open_table(edges)
        if not (source or target or sign) and _is_matrix(table):
            table = _matrix_as_list(table)
        named = {"source": source, "target": target, "sign": sign}
        reading = recognise(table, _by_position(table, named), required=("source", "target", "sign"))
        ends = pd.concat([text(table.cells[reading.columns[end]]) for end in ("source", "target")], ignore_index=True)
        nodes = ids(ends.rename(reading.columns["source"]))
        first, second = nodes.codes.astype(np.int64).reshape(2, -1)
        signs = np.sign(_ratings(table.cells[reading.columns["sign"]]) - neutral)

        kept = reading.exclude(
            np.ones(len(signs), bool), (first < 0) | (second < 0), Reason("incomplete", say("rows that lack a node"))
        )
        kept = reading.exclude(
            kept, ~(np.abs(signs) == 1), Reason("neutral", say("rows with no sign, or a neutral one"))
        )
        kept = reading.exclude(kept, first == second, Reason("loop", say("loops from a node to itself")))
        size = len(nodes.categories)
        pairs, which = np.unique(
            (np.minimum(first, second) * size + np.maximum(first, second))[kept], return_inverse=True
        )
        votes = np.sign(np.bincount(which, signs[kept])).astype(np.int8)
        reading.count(Reason("cancelled", say("pairs whose signs cancel out")), np.count_nonzero(votes[which] == 0))
        reading.count(
            Reason("outvoted", say("signs outvoted by the pair's other rows")),
            np.count_nonzero(votes[which] == -signs[kept]),
        )
        reading.count(
            Reason("repeated-edge", say("repeats and reverses of an edge")),
            np.count_nonzero(votes[which] == signs[kept]) - np.count_nonzero(votes),
        )
        if not votes.any():
            raise InputError(f"No edge is left in {table.name}: every row is a loop, has no sign, or is cancelled.")
        sources, targets = np.divmod(pairs[votes != 0], size)
        return cls(nodes.categories, sources, targets, votes[votes != 0], reading)

    @cached_property
    def graph(self) -> Graph:
        return graph_of(len(self.nodes), self.sources, self.targets, self.signs)

    @property
    def edges(self) -> pd.DataFrame:
        ends = {"source": self.nodes[self.sources], "target": self.nodes[self.targets]}
        return pd.DataFrame({**ends, "sign": self.signs.astype(int)})

    def frustrated(self, labels: np.ndarray) -> np.ndarray:
        """Which edges are negative inside a community, or positive between two."""
        return (labels[self.sources] == labels[self.targets]) != (self.signs > 0)

    def among(self, members: np.ndarray) -> Self:
        """The network of some nodes, in the order given."""
        places = np.full(len(self.nodes), -1)
        places[members] = np.arange(len(members))
        sources, targets = places[self.sources], places[self.targets]
        inside = (sources >= 0) & (targets >= 0)
        return type(self)(self.nodes[members], sources[inside], targets[inside], self.signs[inside])


def _ratings(column: pd.Series) -> np.ndarray:
    ratings = numbers(column)
    if ratings.isna().any():
        ratings = ratings.fillna(
            by_value(column, lambda values: text(values).str.lower().map(_SIGN_WORDS).astype(float))
        )
    if len(unread := present(column[ratings.isna()])) > ratings.count() / 20:
        raise InputError(
            f"The column {quoted([column.name])} holds {quoted(unread.unique(), 3)}, not signs. "
            "Use 1 and -1, + and -, or ratings."
        )
    return ratings.to_numpy()


def _by_position(table: Table, named: dict[str, str | None]) -> dict[str, str | None]:
    """Where headers do not tell, the first columns are taken as source, target and sign, if the third fits."""
    headers = list(table.cells.columns)
    if len(headers) < 3 or all(named[role] or candidates(table, role) for role in named):
        return named
    ratings = numbers(table.cells[headers[2]])
    has_negatives = (ratings < 0).any() or text(table.cells[headers[2]]).str.lower().isin(_SIGN_WORDS).mean() > 0.9
    if not has_negatives and headers[0] != "column 1":
        return named
    return {role: name or header for (role, name), header in zip(named.items(), headers, strict=False)}


def _is_matrix(table: Table) -> bool:
    cells = table.cells
    if cells.shape[1] == len(cells) + 1:
        return set(text(cells.iloc[:, 0])) == set(text(cells.columns[1:].to_series()))
    unnamed = cells.columns[0] == "column 1" or not candidates(table, "source")
    return cells.shape[1] == len(cells) > 3 and unnamed and all(is_numeric(column) for _, column in cells.items())


def _matrix_as_list(table: Table) -> Table:
    cells = table.cells
    if cells.shape[1] > len(cells):
        rows, cells = text(cells.iloc[:, 0]).to_numpy(), cells.iloc[:, 1:]
        columns = text(cells.columns.to_series()).to_numpy()
    else:
        rows = columns = cells.columns.str.removeprefix("column ").to_numpy()
    ratings = np.column_stack([_ratings(column) for _, column in cells.items()])
    # The diagonal is kept so that a node with no edge still exists.
    listed = (np.nan_to_num(ratings) != 0) | (rows[:, None] == columns)
    first, second = np.nonzero(listed)
    edges = pd.DataFrame({"source": rows[first], "target": columns[second], "sign": ratings[listed]})
    return Table(edges, table.name, unused=table.unused)
