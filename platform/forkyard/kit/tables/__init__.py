"""Tables as people save and open them: CSV and xlsx, in and out."""

from forkyard.kit.tables.reading import read_table
from forkyard.kit.tables.sheet import Row, Sheet, fault, is_error, is_total_label
from forkyard.kit.tables.streaming import sheets_in, stream_rows
from forkyard.kit.tables.writing import write_csv, write_xlsx

__all__ = [
    "Row",
    "Sheet",
    "fault",
    "is_error",
    "is_total_label",
    "read_table",
    "sheets_in",
    "stream_rows",
    "write_csv",
    "write_xlsx",
]
