"""Tables as people save and open them: CSV and xlsx, in and out."""

from forkyard.kit.tables.headers import Columns, folded
from forkyard.kit.tables.reading import open_sheets, read_table
from forkyard.kit.tables.records import Record, Table, find_tables, first_table, require_tables
from forkyard.kit.tables.sheet import Row, Sheet, fault
from forkyard.kit.tables.writing import write_csv, write_xlsx

__all__ = [
    "Columns",
    "Record",
    "Row",
    "Sheet",
    "Table",
    "fault",
    "find_tables",
    "first_table",
    "folded",
    "open_sheets",
    "read_table",
    "require_tables",
    "write_csv",
    "write_xlsx",
]
