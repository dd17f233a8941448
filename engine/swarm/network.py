"""A signed network, from edge lists or adjacency matrices."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.lazy import cached_property
from engine.swarm.edges import read_edges
from engine.swarm.graph import Graph, graph_of
from engine.tables import Reading, Sources
from engine.tables.joins import JoinOn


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
        edges: Sources,
        *,
        source: str | None = None,
        target: str | None = None,
        sign: str | None = None,
        neutral: float | None = None,
        layout: str | None = None,
        join_on: JoinOn | None = None,
    ) -> Self:
        """Read edge lists or adjacency matrices; `layout`, "edges" or "matrix", says which if they do not tell.

        Ratings above `neutral`, by default 0, are positive. Direction is ignored. Loops are dropped. A pair that is
        listed again takes the sign of its majority, and is dropped on a tie. `reading` counts each of these.
        """
        return cls(*read_edges(edges, {"source": source, "target": target, "sign": sign}, neutral, layout, join_on))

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
