"""Files as people save them, read once for every study; and tables written back out."""

from engine.tables.export import to_csv, to_workbook
from engine.tables.reading import ENCODINGS, Source, Table, open_table, read_table
from engine.tables.roles import Reading

__all__ = ["ENCODINGS", "Reading", "Source", "Table", "open_table", "read_table", "to_csv", "to_workbook"]
