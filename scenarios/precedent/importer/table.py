"""Reads a desk's file, whose sheets may hold cases, onward flights or neither."""

from pathlib import Path

from forkyard.kit import Notes
from forkyard.kit.tables import Columns, Record, find_tables, open_sheets, require_tables
from forkyard.kit.tables.reading import MAX_BYTES, in_memory
from forkyard.kit.wording import listing, quoted


class TableFile:
    def __init__(self, path: Path, name: str, notes: Notes) -> None:
        self._name, self._notes = name, notes
        with open_sheets(path, name, MAX_BYTES) as sheets:
            self._sheets = [in_memory(sheet, name) for sheet in sheets]
        self._unread = {sheet.title for sheet in self._sheets}

    def records(self, spec: Columns, *, needed: bool = True) -> list[Record]:
        records: list[Record] = []
        for table in (require_tables if needed else find_tables)(self._sheets, self._name, spec):
            if table.sheet.title in self._unread:
                self._unread.remove(table.sheet.title)
                records += table
                table.report(self._notes)
        for record in records:
            record.check()
        return records

    def report_unread(self) -> None:
        if titles := listing(sorted(map(quoted, self._unread))):
            self._notes.skipped(f"Sheets of {self._name} that lack a needed column: {titles}.")


def place(record: Record) -> str:
    """Where a record is, for the report."""
    return f"{record.table.sheet.title} row {record.row.number}".strip()
