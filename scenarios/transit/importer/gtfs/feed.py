"""The tables in a GTFS zip, and errors that say where in them a fault is."""

import re
import zipfile
import zlib
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path, PurePosixPath

from forkyard.kit import BadInput
from forkyard.kit.tables import stream_rows
from forkyard.kit.wording import quoted

MAX_ZIP_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 2 * 2**30
MAX_MEMBERS = 1000
# Timetables pack 10 to 30 times. A small file may pack as well as it likes.
MAX_RATIO = 200
RATIO_FROM_BYTES = 8 * 2**20
MAX_ROWS = 2_000_000
MAX_STOP_TIMES = 20_000_000
MAX_TEXT = 200

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class BadFeed(BadInput):
    code = "bad_feed"


class Table:
    """Iterates over the chosen columns, stripped. An optional one that is absent reads as blank."""

    def __init__(
        self,
        name: str,
        rows: Iterator[tuple[int, list[str]]],
        required: Sequence[str],
        optional: Sequence[str],
    ) -> None:
        self.name, self.row = name, 1
        self._rows, self._required, self._optional = rows, required, optional

    def __iter__(self) -> Iterator[Sequence[str]]:
        if (first := next(self._rows, None)) is None:
            return
        self.row, header = first[0], [cell.strip().lower() for cell in first[1]]
        for column in self._required:
            if column not in header:
                raise self.fault(column, "the header has no such column")
        width = len(header)
        columns = *self._required, *self._optional
        pick = itemgetter(*(header.index(c) if c in header else width for c in columns), width)
        blanks = [""] * (width + 1)
        most = MAX_STOP_TIMES if self.name == "stop_times.txt" else MAX_ROWS
        for number, cells in self._rows:
            self.row = number
            if len(cells) > width and any(map(str.strip, cells[width:])):
                detail = f"the row has {len(cells)} values, and the header {width}"
                raise self.fault(str(width + 1), f"{detail}. Put text with a comma in quotes")
            if self.row > most:
                raise BadFeed(f"{self.name} has over {most:,} rows.", code="too_large")
            cells += blanks[len(cells) :]
            yield list(map(str.strip, pick(cells)[:-1]))

    def fault(self, column: str, problem: str, row: int | None = None) -> BadFeed:
        row = row or self.row
        detail = f"{self.name}, row {row}, column {column}: {problem}."
        return BadFeed(detail, file=self.name, row=row, column=column)

    def not_a(self, column: str, text: str, expected: str) -> BadFeed:
        return self.fault(column, f"{quoted(text)} is not {expected}")

    def new_id(self, column: str, text: str, taken: Container[str] = ()) -> str:
        if not text or len(text) > MAX_TEXT or _CONTROL.search(text):
            raise self.not_a(column, text, f"an id of 1 to {MAX_TEXT} printable characters")
        if text in taken:
            raise self.fault(column, f"“{text}” is defined twice")
        return text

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
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        members = [m for m in archive.infolist() if not m.filename.startswith("__MACOSX/")]
        _refuse_oversized(members)
        # People zip the folder as often as its files.
        paths = {m: PurePosixPath(m.filename.replace("\\", "/").lower()) for m in members}
        folders = {path.parent for path in paths.values() if path.name == "stops.txt"}
        if len(folders) > 1 and PurePosixPath() not in folders:
            raise BadFeed(f"The zip holds {len(folders)} feeds. Import one at a time.")
        folder = min(folders, key=lambda each: len(each.parts), default=PurePosixPath())
        self._members = {path.name: m for m, path in paths.items() if path.parent == folder}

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

    def _rows(
        self, name: str, read: Callable[[float], None] | None
    ) -> Iterator[tuple[int, list[str]]]:
        if (member := self._members.get(name)) is None:
            return
        if member.flag_bits & 1:
            raise BadFeed("The zip is password-protected. Save a copy without the password.")
        try:
            with self._archive.open(member) as file:
                for row in stream_rows(file, member.file_size, name):
                    if read and not row[0] % 50_000:
                        read(file.tell() / member.file_size)
                    yield row
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise BadFeed(f"{name} can't be unpacked: {error}.") from None


@contextmanager
def open_feed(path: Path) -> Iterator[Feed]:
    if path.stat().st_size > MAX_ZIP_BYTES:
        raise BadFeed(f"The feed is over {MAX_ZIP_BYTES >> 20} MB.", code="too_large")
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise BadFeed(f"The feed is not a readable zip file: {error}.") from None
    with archive:
        feed = Feed(archive)
        for name in "stops.txt", "routes.txt", "trips.txt", "stop_times.txt":
            if not feed.has(name):
                raise BadFeed(f"The feed has no {name}.", file=name)
        yield feed


def _refuse_oversized(members: list[zipfile.ZipInfo]) -> None:
    """Check the declared sizes. Unpacking stops at those, so a false one gains nothing."""
    if len(members) > MAX_MEMBERS:
        raise BadFeed(f"The zip holds over {MAX_MEMBERS:,} files.", code="too_large")
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise BadFeed(f"The feed unpacks to over {MAX_UNPACKED_BYTES >> 30} GB.", code="too_large")
    for member in members:
        name = one_line(member.filename)
        if member.file_size > max(RATIO_FROM_BYTES, MAX_RATIO * member.compress_size):
            detail = f"{name} unpacks to over {MAX_RATIO} times its size, as a zip bomb does."
            raise BadFeed(detail, code="too_large")
        # Python unpacks the other methods without a bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadFeed(f"{name} is packed by an unusual method. Zip it again, with Deflate.")
