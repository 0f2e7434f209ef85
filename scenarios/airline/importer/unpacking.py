"""The rows of a flights file, whether it is plain, gzip, zip or a workbook."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, cast

from forkyard.kit import BadInput
from forkyard.kit.tables import sheets_in, stream_rows

NAME = "flights"
# A month of BTS data with every column is about 300 MB, and a year of the main ones about 600.
MAX_BYTES = 2**30
# Tables shrink about tenfold.
MAX_RATIO = 200
READ_WHOLE_BYTES = 2**20
_TABLES = {".csv", ".tsv", ".txt", ".xlsx"}

Rows = Iterator[tuple[int, list[str]]]


@contextmanager
def tables_in(path: Path) -> Iterator[list[Rows]]:
    """Yield the rows of each sheet. Cells may have space around them."""
    with ExitStack() as stack:
        try:
            if packed := _packed(path, stack):
                most = min(MAX_BYTES, READ_WHOLE_BYTES + MAX_RATIO * path.stat().st_size)
                path = Path(stack.enter_context(TemporaryDirectory(prefix="forkyard-")), NAME)
                _unpack(packed, path, most)
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
            raise BadInput(f"{NAME} can't be unpacked: {error}. Download it again.") from None
        if (size := path.stat().st_size) > MAX_BYTES:
            raise BadInput(f"{NAME} is over {MAX_BYTES >> 20:,} MB. Use one month's file.")
        if size > READ_WHOLE_BYTES and not zipfile.is_zipfile(path):
            yield [stream_rows(stack.enter_context(path.open("rb")), size, NAME)]
        else:
            yield [((r.number, list(r.cells)) for r in sheet) for sheet in sheets_in(path, NAME)]


def _packed(path: Path, stack: ExitStack) -> IO[bytes] | None:
    with path.open("rb") as file:
        start = file.read(4)
    if start.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], stack.enter_context(gzip.open(path)))
    if start != b"PK\x03\x04":
        return None
    archive = stack.enter_context(zipfile.ZipFile(path))
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        return None
    tables = [
        each
        for each in archive.infolist()
        if (name := PurePosixPath(each.filename.lower())).suffix in _TABLES
        and not name.name.startswith((".", "readme"))
    ]
    # Republications put small lists of airlines and airports beside the flights.
    tables.sort(key=lambda each: -each.file_size)
    if not tables or any(4 * each.file_size > tables[0].file_size for each in tables[1:]):
        names = ", ".join(each.filename[:60] for each in tables[:5]) or "none"
        raise BadInput(f"The zip must hold one table of flights. It has: {names}.")
    return stack.enter_context(archive.open(tables[0]))


def _unpack(packed: IO[bytes], to: Path, most: int) -> None:
    with to.open("wb") as file:
        while chunk := packed.read(2**20):
            if file.tell() + len(chunk) > most:
                raise BadInput(
                    f"{NAME} unpacks to over {most >> 20:,} MB. The limit is {MAX_RATIO} times "
                    f"its size, and {MAX_BYTES >> 20:,} MB."
                )
            file.write(chunk)
