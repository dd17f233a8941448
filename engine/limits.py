"""Every limit on input and work. `docs/files.md` lists them for users."""

from typing import NamedTuple

from engine.errors import InputError


class Limit(NamedTuple):
    most: int
    what: str
    fix: str

    def error(self) -> InputError:
        return InputError(f"This passes the limit of {self.most:,} {self.what}. {self.fix}")

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise self.error()


MEGABYTE = 1024 * 1024
_EXPORT_LESS = "Export a shorter period or fewer columns."

FILE_MEGABYTES = Limit(400, "MB for a file", _EXPORT_LESS)
UNPACKED_MEGABYTES = Limit(400, "MB for a file once unpacked", _EXPORT_LESS)
JSON_MEGABYTES = Limit(100, "MB for a JSON file", "Save it as CSV.")
JSON_DEPTH = Limit(20, "levels of nesting in a JSON file", "Export the records as a flat list.")
ROWS = Limit(10_000_000, "rows", _EXPORT_LESS)
COLUMNS = Limit(5_000, "columns", "Remove the columns that are not needed.")
CELLS = Limit(80_000_000, "cells in a table", _EXPORT_LESS)
SHEET_CELLS = Limit(15_000_000, "cells in a workbook", "Delete stray cells far from the table, or save it as CSV.")
GRID_CELLS = Limit(900, "cells in a sweep", "Use fewer values on either axis.")
ITEMSETS = Limit(
    2_000_000,
    "frequent itemsets",
    "Cap the left side of a rule (max_antecedent), raise the minimum support (min_support) or shorten the period.",
)
OUTCOMES = Limit(20, "different results", "Choose a column of marks, or one with a few outcomes.")
TALLY_CELLS = Limit(
    100_000_000, "values × classes in one column", "Round the numbers, or check which column is the class."
)
TREE_CELLS = Limit(200_000_000, "nodes × classes in a tree", "Leave out columns with very many distinct values.")
SWARM_CELLS = Limit(100_000_000, "particles × nodes", "Use fewer particles.")
