"""The rows under a header, read by column, with errors that name the file, row and column."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from forkyard.errors import BadInput
from forkyard.kit.importing import Notes
from forkyard.kit.tables.cells import BLANKS, clean, is_error, is_total_label
from forkyard.kit.tables.headers import MAX_TITLE_ROWS, UNIT, Columns
from forkyard.kit.tables.sheet import Row, Sheet, fault, unreadable
from forkyard.kit.wording import counted, listing, quoted

T = TypeVar("T")
Sheets = Sequence[Sheet[Iterable[Row]]]

_ROWS_NAMED = 3


class Table:
    """One sheet's records. Going through it again starts from the top."""

    def __init__(
        self, name: str, sheet: Sheet[Iterable[Row]], above: list[Row], header: Row, spec: Columns
    ) -> None:
        """`name` is the file's, with the sheet's if it has several. `above` ends in the header."""
        self.name, self.sheet, self.header, self.spec = name, sheet, header, spec
        self._top, self._repeats = len(above), {row.cells for row in above} | {header.cells}
        titles = list(map(clean, header.cells))
        self.places = {
            column: [at for at, title in enumerate(titles) if title == titles[first]]
            for column, first in spec.locate(header).items()
        }
        self.headers = {c: " ".join(titles[at[0]].split())[:60] for c, at in self.places.items()}
        self._passed_over: list[int] = []

    def __iter__(self) -> Iterator["Record"]:
        self._passed_over = []
        needed = [self.places[column][0] for column in self.spec.required[:3]]
        for row in islice(self.sheet.rows, self._top, None):
            # Most rows plainly are records, and a file may have millions.
            is_plain = all(row.at(at)[:1].isalnum() for at in needed)
            if row.cells not in self._repeats and (is_plain or self._is_record(row, needed)):
                yield Record(self, row)
            else:
                self._passed_over.append(row.number)

    def _is_record(self, row: Row, needed: list[int]) -> bool:
        filled = [cell for cell in row.cells if cell not in BLANKS]
        if len(filled) < 2 or all(UNIT.fullmatch(c.lower()) for c in filled):
            return False
        return all(map(row.at, needed)) or not is_total_label(filled[0])

    def unused(self) -> dict[int, str]:
        """The headers of the columns that nothing reads, by place."""
        used = {at for places in self.places.values() for at in places}
        return {at: cell for at, cell in enumerate(self.header.cells) if cell and at not in used}

    def ignore(self, column: str) -> None:
        """Give up a column whose header fitted, and whose cells don't."""
        del self.places[column], self.headers[column]

    def report(self, notes: Notes, *, all_used: bool = False) -> None:
        """Note what reading it assumed and left out."""
        if encoding := self.sheet.guessed_encoding:
            notes.assumed(f"{self.name} is not UTF-8, and was read as {encoding}.")
        unused = [quoted(clean(cell)) for cell in dict.fromkeys(self.unused().values())]
        if unused and not all_used:
            notes.skipped(f"{self.name} has columns that are not used: {listing(unused, 20)}.")
        if rows := self._passed_over:
            first = listing([f"row {number}" for number in rows], _ROWS_NAMED)
            count = counted(len(rows), "row")
            notes.skipped(f"{self.name} has {count} of totals, headings or units: {first}.")


class Record:
    __slots__ = ("row", "table")

    def __init__(self, table: Table, row: Row) -> None:
        self.table, self.row = table, row

    def __getitem__(self, column: str) -> str:
        """The cell's text. It is blank if the table has no such column."""
        if not (places := self.table.places.get(column)):
            return ""
        text = self.row.at(places[0])
        if column in self.table.spec.joined:
            text = "\n".join(filter(None, map(self.row.at, places)))
        text = clean(text)
        return "" if text in BLANKS and column not in self.table.spec.literal else text

    def check(self) -> None:
        """Refuse a row whose cells can't be trusted to be in their columns. Ask for rows in use."""
        table, width = self.table, len(self.table.header.cells)
        # In a CSV file, extra cells mean a misplaced comma. In a workbook they are remarks.
        if len(self.row.cells) > width and not table.sheet.title:
            problem = "the row has more cells than the header. Put text with commas in quotes"
            raise fault(table.name, self.row.number, str(width + 1), problem)
        for column, places in table.places.items():
            if is_error(text := self.row.at(places[0])):
                raise self.fault(column, f"a formula gives {text} in place of a value")
            if column not in table.spec.joined and any(self.row.at(at) != text for at in places):
                header = table.headers[column]
                raise fault(table.name, table.header.number, header, "two columns have this name")

    def read(self, column: str, parse: Callable[[str], T]) -> T:
        try:
            return parse(self[column])
        except ValueError as error:
            raise self.fault(column, str(error)) from None

    def optional(self, column: str, parse: Callable[[str], T]) -> T | None:
        return self.read(column, parse) if self[column] else None

    def fault(self, column: str, problem: str) -> BadInput:
        header = self.table.headers.get(column, column)
        return fault(self.table.name, self.row.number, header, problem)


def find_tables(sheets: Sheets, name: str, spec: Columns) -> list[Table]:
    """Find the table on each sheet that has the required columns."""
    tables = []
    for sheet in sheets:
        top = list(islice(sheet.rows, MAX_TITLE_ROWS))
        source = f"{name}, sheet {sheet.title}" if len(sheets) > 1 else name
        for below, header in spec.headers_in(top):
            if spec.locate(header).keys() >= set(spec.required):
                tables.append(Table(source, sheet, top[:below], header, spec))
                break
    return tables


def require_tables(sheets: Sheets, name: str, spec: Columns) -> list[Table]:
    if tables := find_tables(sheets, name, spec):
        return tables
    tops = (list(islice(sheet.rows, MAX_TITLE_ROWS)) for sheet in sheets)
    located = (spec.locate(header) for top in tops for _, header in spec.headers_in(top))
    lacking = min(([c for c in spec.required if c not in found] for found in located), key=len)
    ways = [f"{c} ({', '.join(spec.spellings[c].split()[:3])})" for c in lacking]
    raise unreadable(
        f"{name} has no column for {listing(lacking, 9)}. "
        f"Give it a header with a usual name for {listing(ways, 9)}."
    )


def first_table(sheets: Sheets, name: str, spec: Columns, notes: Notes) -> Table:
    first, *others = require_tables(sheets, name, spec)
    if others:
        titles = listing([quoted(table.sheet.title) for table in others])
        notes.skipped(f"Only {first.name} is read, not {titles}.")
    return first
