"""Exports that are known, and the rows that they add to the real records.

A system in the vocabulary has a `name` and the `headers` that mark it, and may have:

- `any_of`: more headers, of which it has at least one.
- `columns`: the header of each role.
- `fits`: tests of a `column`, all of which must hold. Nearly every cell is among `only` or matches `pattern`;
  or a cell is among `some`. With `rows`, a test applies to tables of at least that length.
- `keep` and `drop`: rules with an `id`, a `reason`, a `column`, and its `values` or a `pattern`.
  In place of a `column`, `columns` is a pattern for all such headers. With `when`, a rule applies only if the
  column holds one of those values.
"""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from engine.tables.account import Reading, Reason
from engine.tables.columns import by_value, id_text
from engine.tables.table import Table
from engine.tables.words import SYSTEMS, plain, stock_message

_NEARLY_ALL = 0.95


def system_of(table: Table) -> dict[str, Any]:
    """The known system whose headers and values the table has; empty if there is none."""
    headers = _by_plain_name(table)
    for system in SYSTEMS:
        tests = [(test, headers.get(plain(test["column"]))) for test in system.get("fits", [])]
        if _is_headed_like(system, headers) and all(_passes(table.cells[each], test) for test, each in tests if each):
            return system
    return {}


def _is_headed_like(system: Mapping[str, Any], headers: Collection[str]) -> bool:
    needed, alternatives = system["headers"], system.get("any_of", system["headers"])
    return all(plain(each) in headers for each in needed) and any(plain(each) in headers for each in alternatives)


def real_records(table: Table, reading: Reading) -> np.ndarray:
    """A mask without the rows that the table's system is known to add: test runs, returns and such."""
    system, kept = system_of(table), np.ones(len(table.cells), dtype=bool)
    for action in ("keep", "drop"):
        for rule in system.get(action, []):
            reason = Reason(rule["id"], stock_message(rule["reason"]))
            for column in _ruled_by(rule, table):
                listed = _listed(column, rule.get("values"), rule.get("pattern"))
                kept = reading.exclude(kept, listed if action == "drop" else ~listed, reason)
    return kept


def _ruled_by(rule: Mapping[str, Any], table: Table) -> list[pd.Series]:
    headers = rule.get("columns") or plain(rule["column"])
    columns = [column for header, column in table.cells.items() if re.fullmatch(headers, plain(header))]
    return [column for column in columns if "when" not in rule or matches(column, rule["when"]).any()]


def matches(column: pd.Series, words: Collection[object]) -> np.ndarray:
    """Which cells are one of the words, in any case or spacing."""
    wanted = {code_word(word) for word in words}
    return by_value(column, lambda values: id_text(values).map(code_word)).isin(wanted).to_numpy()


def code_word(value: object) -> str:
    """Like `plain`, but a number keeps its sign and point: verdict -1 is not verdict 1."""
    written = str(value).strip()
    return written if re.fullmatch(r"-?[\d.]+", written) else plain(written) or written


def _by_plain_name(table: Table) -> dict[str, str]:
    return {plain(header): header for header in reversed(table.cells.columns)}


def _passes(column: pd.Series, test: Mapping[str, Any]) -> bool:
    if len(column) < test.get("rows", 0):
        return True
    if "some" in test:
        return bool(matches(column, test["some"]).any())
    filled = column.dropna()
    return bool(_listed(filled, test.get("only"), test.get("pattern")).sum() >= _NEARLY_ALL * len(filled))


def _listed(column: pd.Series, values: Collection[object] | None, pattern: str | None) -> np.ndarray:
    if values is not None:
        return matches(column, values)
    return by_value(column, lambda cells: id_text(cells).str.fullmatch(pattern)).isin([True]).to_numpy()
