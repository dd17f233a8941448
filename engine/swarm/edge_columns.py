"""Which columns of a table are the ends and the sign of an edge, if it is a list of edges at all."""

from collections.abc import Mapping

import pandas as pd

from engine.errors import InputError
from engine.swarm.signs import are_signs, ratings_in
from engine.tables import Reading, Table
from engine.tables.columns import is_numeric, numbers, spread_sample
from engine.tables.dates import dates_like
from engine.tables.keys import Key, keys_of
from engine.tables.kinds import refusal
from engine.tables.roles import recognise
from engine.wording import quoted, say

_PROMPTS = {"source": say("From"), "target": say("To"), "sign": say("Sign or rating")}
_SUMMARIES = {
    "source": lambda header: say("edges from {column}", column=quoted([header])),
    "target": lambda header: say("to {column}", column=quoted([header])),
    "sign": lambda header: say("signs in {column}", column=quoted([header])),
}
_ENDS = ("source", "target")
_FIRST_COLUMNS = 8
_TOP_RATING = 10


def edge_columns(table: Table, named: Mapping[str, str | None]) -> Reading:
    """Columns that neither the user, nor headers, nor cells make clear are asked for."""
    if len(keys_of(table)) < len(named):
        raise _too_few_columns(table)
    known = {
        role: header
        for role, header in recognise(table, named).columns.items()
        if named[role] or not dates_like(table.cells[header])
    }
    spare = _spare(table, known)
    signed = [header for header in spare[:_FIRST_COLUMNS] if _holds_signs(table.cells[header])]
    # A weight is often only the strength of an edge whose sign is in another column.
    is_settled = named["sign"] or ("sign" in known and _has_negatives(table.cells[known["sign"]]))
    guess = known | ({"sign": signed[0]} if len(signed) == 1 and not is_settled else {})
    unused = [header for header in spare if header not in guess.values()]
    guess |= zip([role for role in named if role not in guess], unused, strict=False)
    is_plausible = len(guess) == len(named) and (len(known) == len(named) or len(signed) <= 2)
    found = guess if is_plausible and _fits(table, guess, known) else known
    return recognise(
        table,
        named,
        required=named.keys(),
        prompts=_PROMPTS,
        summaries={} if table.graph else _SUMMARIES,
        found={role: found.get(role, "") for role in named},
    )


def _too_few_columns(table: Table) -> InputError:
    if table.graph:
        return InputError(say("The edges in {table} have no signs. Give each a weight of 1 or -1.", table=table.name))
    message = say(
        "{table} has too few columns. Each row needs two nodes and a sign, such as 1 or -1.", table=table.name
    )
    return refusal(table, "network", message)


def _spare(table: Table, known: Mapping[str, str]) -> list[str]:
    keys = keys_of(table)
    may_be_numbered = table.has_header and len(keys) > len(_PROMPTS)
    spare = (key for header, key in keys.items() if header not in known.values())
    return [key.header for key in spare if not (may_be_numbered and key.numbers_rows)]


def _holds_signs(cells: pd.Series) -> bool:
    ratings = None if ratings_in(spread_sample(cells)) is None else ratings_in(cells)
    return ratings is not None and are_signs(ratings)


def _has_negatives(cells: pd.Series) -> bool:
    ratings = ratings_in(cells)
    return ratings is not None and bool((ratings < 0).any())


def _fits(table: Table, guess: Mapping[str, str], known: Mapping[str, str]) -> bool:
    """Whether the cells bear out the columns that were taken by their places."""
    signs = table.cells[guess["sign"]]
    is_a_scale = not table.has_header and pd.Series(ratings_in(signs)).max() <= _TOP_RATING
    if not ("sign" in known or is_a_scale or _has_negatives(signs)):
        return False
    if known.keys() >= set(_ENDS):
        return True
    first, second = ends = [Key(table.cells[guess[end]]) for end in _ENDS]
    if not all(map(_may_be_nodes, ends)):
        return False
    has_signs = _holds_signs(signs)
    if has_signs and ("sign" in known or not table.has_header):
        return True
    may_be_amounts = table.has_header and any(is_numeric(end.column) and not end.is_named for end in ends)
    do_overlap = first.shared(second) >= max(1, min(len(first.values), len(second.values)) / 10)
    return do_overlap and (has_signs or not may_be_amounts)


def _may_be_nodes(end: Key) -> bool:
    """Dates and measures are no nodes."""
    sample = spread_sample(end.column)
    values = numbers(sample)
    are_measures = is_numeric(sample) and ((values % 1 > 0) | (values < 0)).any()
    return len(sample) > 0 and not (are_measures or dates_like(sample))
