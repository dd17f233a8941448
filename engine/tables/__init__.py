"""Files as people save them, read once for every study; and tables written back out."""

from engine.tables.account import Decision, Reading, Reason
from engine.tables.export import to_csv, to_workbook
from engine.tables.files import ENCODINGS
from engine.tables.reading import Source, Sources, each_of, open_each, open_events, open_table, read_table
from engine.tables.table import Table

__all__ = [
    "ENCODINGS",
    "Decision",
    "Reading",
    "Reason",
    "Source",
    "Sources",
    "Table",
    "each_of",
    "open_each",
    "open_events",
    "open_table",
    "read_table",
    "to_csv",
    "to_workbook",
]
