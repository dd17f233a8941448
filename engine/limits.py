"""Every limit on input and work. `docs/files.md` lists them for users."""

from typing import NamedTuple

from engine.errors import InputError
from engine.wording import Message, say


class Limit(NamedTuple):
    """A refusal whose parameter `most` is the limit."""

    refusal: Message

    @property
    def most(self) -> int:
        return self.refusal.parameters["most"]

    def error(self) -> InputError:
        return InputError(self.refusal)

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise self.error()


MEGABYTE = 1024 * 1024

FILE_MEGABYTES = Limit(
    say("This passes the limit of {most:,} MB for a file. Export a shorter period or fewer columns.", most=400)
)
UNPACKED_MEGABYTES = Limit(
    say(
        "This passes the limit of {most:,} MB for a file once unpacked. Export a shorter period or fewer columns.",
        most=400,
    )
)
JSON_MEGABYTES = Limit(say("This passes the limit of {most:,} MB for a JSON file. Save it as CSV.", most=100))
GRAPH_MEGABYTES = Limit(
    say(
        "This passes the limit of {most:,} MB for a file in a graph format. Export it as a list of edges in CSV.",
        most=50,
    )
)
JSON_DEPTH = Limit(
    say(
        "This passes the limit of {most:,} levels of nesting in a JSON file. Export the records as a flat list.",
        most=20,
    )
)
ROWS = Limit(say("This passes the limit of {most:,} rows. Export a shorter period or fewer columns.", most=10_000_000))
COLUMNS = Limit(say("This passes the limit of {most:,} columns. Remove the columns that are not needed.", most=5_000))
CELLS = Limit(
    say(
        "This passes the limit of {most:,} cells in a table. Export a shorter period or fewer columns.", most=80_000_000
    )
)
SHEET_CELLS = Limit(
    say(
        "This passes the limit of {most:,} cells in a workbook. "
        "Delete stray cells far from the table, or save it as CSV.",
        most=15_000_000,
    )
)
GRID_CELLS = Limit(
    say("This passes the limit of {most:,} cells in a sweep. Use fewer values on either axis.", most=900)
)
ITEMSETS = Limit(
    say("This passes the limit of {most:,} frequent itemsets. Raise the minimum support (min_support).", most=2_000_000)
)
OUTCOMES = Limit(
    say(
        "This passes the limit of {most:,} different results. Choose a column of marks, or one with a few outcomes.",
        most=20,
    )
)
TALLY_CELLS = Limit(
    say(
        "This passes the limit of {most:,} values × classes in one column. "
        "Round the numbers, or check which column is the class.",
        most=100_000_000,
    )
)
TREE_CELLS = Limit(
    say(
        "This passes the limit of {most:,} nodes × classes in a tree. "
        "Leave out columns with very many distinct values.",
        most=200_000_000,
    )
)
SWARM_CELLS = Limit(say("This passes the limit of {most:,} particles × nodes. Use fewer particles.", most=100_000_000))
