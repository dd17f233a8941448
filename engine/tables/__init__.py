"""Files as people save them, read once for every study; and tables written back out."""

from engine.tables.account import Decision, Reading, Reason
from engine.tables.export import to_csv, to_workbook
from engine.tables.reading import ENCODINGS, Source, Table, open_table, read_table

__all__ = [
    "ENCODINGS",
    "Decision",
    "Reading",
    "Reason",
    "Source",
    "Table",
    "open_table",
    "read_table",
    "to_csv",
    "to_workbook",
]
