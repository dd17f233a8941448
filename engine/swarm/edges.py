"""From files to nodes and signed edges, and the account of how they were read."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.swarm.edge_columns import edge_columns
from engine.swarm.matrices import LAYOUT, LAYOUTS, matrix_as_edges
from engine.swarm.signs import signs_of
from engine.tables import Reading, Reason, Source, Sources, Table, open_table
from engine.tables.columns import id_text, ids
from engine.tables.joins import JoinOn, check_files
from engine.tables.roles import recognise
from engine.wording import quoted, say, say_count


class Edges(NamedTuple):
    nodes: pd.Index
    sources: np.ndarray
    targets: np.ndarray
    signs: np.ndarray
    reading: Reading


def read_edges(
    files: Sources, named: Mapping[str, str | None], neutral: float | None, layout: str | None, join_on: JoinOn | None
) -> Edges:
    """`named` has the header of the source, target and sign, or None for each that is to be recognised."""
    table, reading = _edge_list(files, named, layout, join_on)
    check_files(join_on, reading)
    source, target, sign = (table.cells[reading.columns[role]] for role in ("source", "target", "sign"))
    starts, ends = id_text(source), id_text(target)
    is_comment = (ends.isna() & starts.str.startswith(("#", "%"))).to_numpy()
    nodes = ids(pd.concat([starts.mask(is_comment), ends], ignore_index=True).rename(source.name))
    first, second = nodes.codes.astype(np.int64).reshape(2, -1)
    signs = signs_of(sign, neutral, reading)

    kept = np.ones(len(signs), bool)
    for unwanted, reason in (
        (is_comment, Reason("comment", say("comments"))),
        ((first >= 0) & (second < 0) & np.isnan(signs), Reason("lone-node", say("rows that only name a node"))),
        ((first < 0) | (second < 0), Reason("incomplete", say("rows that lack a node"))),
        (np.abs(signs) != 1, Reason("neutral", say("rows with no sign, or a neutral one"))),
        (first == second, Reason("loop", say("loops from a node to itself"))),
    ):
        kept = reading.exclude(kept, unwanted, reason)
    size = len(nodes.categories)
    pairs, votes = _by_majority(
        (np.minimum(first, second) * size + np.maximum(first, second))[kept], signs[kept], reading
    )
    if not len(pairs):
        message = say(
            "No edge is left in {table}: every row is a loop, has no sign, or is cancelled.", table=table.name
        )
        raise InputError(message, culprit=("neutral",) if neutral else ())
    reading.headline = say_count(
        "{count} edge among {nodes:,} nodes", "{count:,} edges among {nodes:,} nodes", len(pairs), nodes=size
    )
    return Edges(nodes.categories, *np.divmod(pairs, size), votes, reading)


def _by_majority(pairs: np.ndarray, signs: np.ndarray, reading: Reading) -> tuple[np.ndarray, np.ndarray]:
    """Each pair once, with the sign that most of its rows have."""
    distinct, which = np.unique(pairs, return_inverse=True)
    votes = np.sign(np.bincount(which, signs)).astype(np.int8)
    agreement = votes[which] * signs
    reading.count(Reason("cancelled", say("pairs whose signs cancel out")), np.count_nonzero(agreement == 0))
    reading.count(Reason("outvoted", say("signs outvoted by the pair's other rows")), np.count_nonzero(agreement < 0))
    repeats = np.count_nonzero(agreement > 0) - np.count_nonzero(votes)
    reading.count(Reason("repeated-edge", say("repeats and reverses of an edge")), repeats)
    return distinct[votes != 0], votes[votes != 0]


def _edge_list(
    files: Sources, named: Mapping[str, str | None], layout: str | None, join_on: JoinOn | None
) -> tuple[Table, Reading]:
    """All files as one list of edges. Each matrix becomes such a list first."""
    if layout not in (None, *LAYOUTS):
        raise InputError(say("layout must be one of {layouts}.", layouts=quoted(LAYOUTS)), culprit=("layout",))
    given = [role for role, name in named.items() if name]
    if layout == "matrix" and given:
        raise InputError(say("A matrix has no column for {role}. Leave it out.", role=given[0]), culprit=(given[0],))
    tables = [_opened(each, join_on) for each in (files if isinstance(files, list | tuple) else [files])]
    matrices = [None if given or layout == "edges" else matrix_as_edges(each, layout == "matrix") for each in tables]
    table = open_table([matrix or each for matrix, each in zip(matrices, tables, strict=True)], join_on=join_on)
    if all(matrices):
        reading = recognise(table, {role: role for role in named})
        reading.decide(LAYOUT, "matrix", say("read as a matrix"))
        return table, reading
    reading = edge_columns(table, named)
    if any(matrices):
        read = (say("{table} is read as a matrix.", table=matrix.name) for matrix in matrices if matrix)
        reading.notes += read
    else:
        reading.decide(LAYOUT, "edges")
    return table, reading


def _opened(file: Source, join_on: JoinOn | None) -> Table:
    if isinstance(file, pd.DataFrame) and not isinstance(file.index, pd.RangeIndex):
        is_matrix = len(file) == file.shape[1] and set(map(str, file.index)) == set(map(str, file.columns))
        file = file.rename_axis(index="").reset_index() if is_matrix else file
    return open_table(file, join_on=join_on)
