"""The tables in a GTFS zip, and errors that say where in them a fault is."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path, PurePosixPath
from typing import TypeVar

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Row, folded
from forkyard.kit.tables.delimited import delimited_rows, table_encoding
from forkyard.kit.tables.reading import naming
from forkyard.kit.unpacking import Archive
from forkyard.kit.wording import counted, quoted

T = TypeVar("T")

MAX_ZIP_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 2 * 2**30
MAX_ROWS = 2_000_000
MAX_STOP_TIMES = 20_000_000
MAX_TEXT = 200

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class BadFeed(BadInput):
    code = "bad_feed"


class Faults(dict[str, BadFeed]):
    """The first fault of each id in a file. One refuses the feed only if its id is needed."""

    def refuse(self, key: str) -> None:
        if key in self:
            raise self[key]

    def report(self, noun: str, notes: Notes) -> None:
        if self:
            count, first = counted(len(self), f"faulty {noun}"), next(iter(self.values()))
            notes.skipped(f"{count} that this import doesn't need. The first: {first.detail}")


class Table:
    """Iterates over the chosen columns, stripped. An optional one that is absent reads as blank."""

    def __init__(
        self,
        name: str,
        rows: Iterator[Row],
        required: Sequence[str],
        optional: Sequence[str],
    ) -> None:
        self.name, self.row, self._width, self._values = name, 1, 0, 0
        self._rows, self._required, self._optional = rows, required, optional

    def __iter__(self) -> Iterator[Sequence[str]]:
        if (first := next(self._rows, None)) is None:
            return
        self.row, header = first.number, list(map(folded, first.cells))
        for column in self._required:
            if folded(column) not in header:
                raise self.fault(column, "the header has no such column")
        width = self._width = len(header)
        columns = map(folded, (*self._required, *self._optional))
        pick = itemgetter(*(header.index(c) if c in header else -1 for c in columns), -1)
        blanks = ("",) * (width + 1)
        most = MAX_STOP_TIMES if self.name == "stop_times.txt" else MAX_ROWS
        for number, cells in self._rows:
            self.row = number
            if self.row > most:
                raise BadFeed(f"{self.name} has over {most:,} rows.", code="too_large")
            self._values = len(cells)
            # Feeds that were joined end to end repeat their headers.
            if cells != first.cells:
                yield pick(cells + blanks)[:-1]

    def check_width(self) -> None:
        if self._values > self._width:
            detail = f"the row has {self._values} values, and the header {self._width}"
            raise self.fault(str(self._width + 1), f"{detail}. Put text with a comma in quotes")

    @contextmanager
    def deferring(self, faults: Faults, key: str) -> Iterator[None]:
        """Keep this row's fault under its id, for whoever turns out to need that."""
        found = None
        try:
            yield
        except BadFeed as fault:
            found = fault
        try:
            # A stray comma explains any other fault of the row.
            self.check_width()
        except BadFeed as fault:
            found = fault
        if found:
            faults.setdefault(key, found.with_traceback(None))

    def fault(self, column: str, problem: str, row: int | None = None) -> BadFeed:
        row = row or self.row
        detail = f"{self.name}, row {row}, column {column}: {problem}."
        return BadFeed(detail, file=self.name, row=row, column=column)

    def not_a(self, column: str, text: str, expected: str) -> BadFeed:
        return self.fault(column, f"{quoted(text)} is not {expected}")

    def define(self, column: str, key: str, value: T, known: dict[str, T]) -> None:
        """Add what a row defines. A row may be repeated, but not contradicted."""
        if not key or len(key) > MAX_TEXT or _CONTROL.search(key):
            raise self.not_a(column, key, f"an id of 1 to {MAX_TEXT} printable characters")
        if known.setdefault(key, value) != value:
            raise self.fault(column, f"{quoted(key)} is defined twice")

    def whole(self, column: str, text: str, least: int = 0, most: int = 2**31) -> int:
        digits = text.removesuffix(".0")
        if digits.isdecimal() and len(digits) < 12 and least <= int(digits) <= most:
            return int(digits)
        upper = f" to {most:,}" if most < 2**31 else ""
        raise self.not_a(column, text, f"a whole number from {least}{upper}")


def one_line(text: str) -> str:
    """Remove control characters and extra space from a name, and cut it to length."""
    return " ".join(_CONTROL.sub(" ", text).split())[:MAX_TEXT]


class Feed:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self.guessed_encodings: dict[str, str] = {}
        # People zip the folder as often as its files.
        folders = {path.parent for path in archive.members if path.name == "stops.txt"}
        if len(folders) > 1 and PurePosixPath() not in folders:
            raise BadFeed(f"The zip holds {len(folders)} feeds. Import one at a time.")
        folder = min(folders, key=lambda each: len(each.parts), default=PurePosixPath())
        self._members = {p.name: m for p, m in archive.members.items() if p.parent == folder}

    @property
    def has_zones(self) -> bool:
        """Whether a trip may call at an area, as on-demand services do, in place of a stop."""
        return self.has("locations.geojson") or self.has("location_groups.txt")

    def has(self, name: str) -> bool:
        return name in self._members

    def table(
        self,
        name: str,
        required: str,
        optional: str = "",
        read: Callable[[float], None] | None = None,
    ) -> Table:
        """Open a table, which is empty if the file is missing. `read` is told the share read."""
        return Table(name, self._rows(name, read), required.split(), optional.split())

    def _rows(self, name: str, read: Callable[[float], None] | None) -> Iterator[Row]:
        if (member := self._members.get(name)) is None:
            return
        with self._archive.open(member) as file, naming(name):
            if not (encoding := table_encoding(file)).lower().startswith("utf"):
                self.guessed_encodings[name] = encoding
            for row in delimited_rows(file, encoding, header_first=True):
                if read and not row.number % 50_000:
                    read(file.tell() / member.file_size)
                yield row


@contextmanager
def open_feed(path: Path) -> Iterator[Feed]:
    if path.stat().st_size > MAX_ZIP_BYTES:
        raise BadFeed(f"The feed is over {MAX_ZIP_BYTES >> 20} MB.", code="too_large")
    with path.open("rb") as file:
        feed = Feed(Archive(file, "The feed", MAX_UNPACKED_BYTES))
        for name in "stops.txt", "routes.txt", "trips.txt", "stop_times.txt":
            if not feed.has(name):
                raise BadFeed(f"The feed has no {name}.", file=name)
        yield feed
