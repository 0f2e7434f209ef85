"""Opens a file of tables. Its bytes tell what it is, since its name may say otherwise."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from forkyard.errors import BadInput
from forkyard.kit.tables.delimited import delimited_rows, table_encoding
from forkyard.kit.tables.sheet import SAVE_AGAIN, Row, Sheet, unreadable
from forkyard.kit.tables.workbook import is_document, read_workbook
from forkyard.kit.unpacking import Archive, unpacked
from forkyard.kit.wording import listing, quoted

# The limits of what is held in memory whole.
MAX_BYTES = 10_000_000
MAX_ROWS = 100_000

_ZIPS = b"PK\x03\x04", b"PK\x05\x06"
_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx"}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    _OLD_OFFICE: f"This is an old Excel file (.xls). {SAVE_AGAIN}",
    b"%PDF": "This is a PDF. Export the table from its source as .xlsx or CSV.",
    b"{\\rtf": "This is a rich text document. Save it as plain text or CSV.",
    b"\x89PNG": "This is a picture. Export the table from its source as .xlsx or CSV.",
    b"\xff\xd8\xff": "This is a picture. Export the table from its source as .xlsx or CSV.",
    b"\x1f\x8b": "This is a compressed file. Unpack it, and choose the .xlsx or CSV file inside.",
}
_EMPTY = "The file is empty. Check that you saved it, and chose the right one."
_COPY_LESS = "Copy the cells that you need into a new file."


def read_table(content: bytes) -> list[Sheet[list[Row]]]:
    """Read a small file whole: its visible sheets that hold anything, at least one."""
    if len(content) > MAX_BYTES:
        raise unreadable(f"The file is over {MAX_BYTES // 10**6} MB. {_COPY_LESS}")
    _refuse_other_formats(content)
    if content.startswith(_ZIPS):
        sheets = [in_memory(sheet, "A sheet") for sheet in read_workbook(content)]
    else:
        encoding = table_encoding(file := io.BytesIO(content))
        sheets = [in_memory(Sheet(delimited_rows(file, encoding), "", encoding), "The table")]
    if filled := [sheet for sheet in sheets if sheet.rows]:
        return filled
    raise unreadable(_EMPTY)


def in_memory(sheet: Sheet[Iterable[Row]], name: str) -> Sheet[list[Row]]:
    rows = list(islice(sheet.rows, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise unreadable(f"{name} has over {MAX_ROWS:,} rows. {_COPY_LESS}")
    return Sheet(rows, sheet.title, sheet.encoding)


@contextmanager
def open_sheets(path: Path, name: str, max_bytes: int) -> Iterator[list[Sheet[Iterable[Row]]]]:
    """Open a workbook, or delimited text of any length, either of which may be packed."""
    with unpacked(path, name, max_bytes, partial(_only_table, name)) as plain:
        with plain.open("rb") as file, naming(name):
            start, sheets = file.read(MAX_BYTES + 1), list[Sheet[Iterable[Row]]]()
            if start.startswith(_ZIPS):
                sheets += read_table(start)
            else:
                _refuse_other_formats(start)
                file.seek(0)
                encoding = table_encoding(file)
                if next(delimited_rows(file, encoding), None) is None:
                    raise unreadable(_EMPTY)
                sheets.append(Sheet(_Streamed(plain, name, encoding), "", encoding))
        yield sheets


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Say in a refusal which of an import's files it is about."""
    try:
        yield
    except BadInput as refusal:
        raise BadInput(f"{name}: {refusal.detail}", code=refusal.code) from None


@dataclass(frozen=True)
class _Streamed:
    path: Path
    name: str
    encoding: str

    def __iter__(self) -> Iterator[Row]:
        with self.path.open("rb") as file, naming(self.name):
            yield from delimited_rows(file, self.encoding)


def _refuse_other_formats(start: bytes) -> None:
    if start.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in start:
        raise unreadable("The workbook is password-protected. Save a copy without the password.")
    for signature, advice in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise unreadable(advice)


def _only_table(name: str, archive: Archive) -> zipfile.ZipInfo | None:
    if is_document(archive):
        return None
    tables = [
        member
        for path, member in archive.members.items()
        if path.suffix in _TABLE_SUFFIXES and not path.name.startswith((".", "readme", "licen"))
    ]
    # Publishers put small lists of codes beside the main table.
    tables.sort(key=lambda member: -member.file_size)
    if not tables or any(4 * other.file_size > tables[0].file_size for other in tables[1:]):
        names = listing([quoted(member.filename) for member in tables]) or "none"
        raise unreadable(f"{name} is a zip, and must hold one table. It has {names}.")
    return tables[0]
