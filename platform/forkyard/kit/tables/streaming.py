"""Delimited text that is too big to hold as cells, read a row at a time."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

from forkyard.errors import BadInput
from forkyard.kit.tables.decoding import decode
from forkyard.kit.tables.reading import read_table
from forkyard.kit.tables.sheet import MAX_BYTES, MAX_ROWS, Row, unreadable

MAX_LINE_CHARACTERS = 100_000
# Up to this size any encoding is recognised. A bigger file must be UTF-8.
DECODED_WHOLE_BYTES = 16 * 2**20
MAX_STREAMED_BYTES = 512 * 2**20


def stream_rows(file: IO[bytes], size: int, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its number. Cells may have space around them."""
    number = 0
    try:
        text: IO[str] = (
            io.StringIO(decode(file.read())[0], newline="")
            if size <= DECODED_WHOLE_BYTES
            else io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
        )
        lines = _lines(partial(text.readline, MAX_LINE_CHARACTERS + len("\r\n")))
        first = next(lines, "")
        delimiter = max(",;\t", key=first.count)
        reader = csv.reader(chain([first], lines), delimiter=delimiter, skipinitialspace=True)
        for number, cells in enumerate(reader, 1):
            if any(cells) and (len(cells) > 1 or cells[0].strip()):
                yield number, cells
    except csv.Error as error:
        raise unreadable(f"{name}, row {number + 1:,}: {error}. Is a quote left open?") from None
    except UnicodeError:
        raise unreadable(f"{name} is not UTF-8, at or after row {number + 1:,}.") from None
    except _LongLine:
        limit = f"{MAX_LINE_CHARACTERS:,} characters"
        raise unreadable(f"{name}, row {number + 1:,}: the line is over {limit}.") from None
    except BadInput as refusal:
        raise unreadable(f"{name}: {refusal.detail}") from None


def sheets_in(path: Path, name: str) -> list[Iterator[Row]]:
    """The rows of each sheet of a workbook, or of delimited text of any length."""
    size = path.stat().st_size
    if size > MAX_STREAMED_BYTES:
        raise unreadable(f"{name} is over {MAX_STREAMED_BYTES >> 20} MB.")
    with path.open("rb") as file:
        start = file.read(MAX_BYTES + 1)
    if not start.startswith(b"PK") and (size > MAX_BYTES or start.count(b"\n") >= MAX_ROWS):
        return [_streamed(path, size, name)]
    try:
        return [iter(sheet.rows) for sheet in read_table(start)]
    except BadInput as refusal:
        raise unreadable(f"{name}: {refusal.detail}") from None


def _streamed(path: Path, size: int, name: str) -> Iterator[Row]:
    with path.open("rb") as file:
        for number, cells in stream_rows(file, size, name):
            yield Row(number, tuple(map(str.strip, cells)))


class _LongLine(Exception):
    pass


def _lines(readline: Callable[[], str]) -> Iterator[str]:
    while line := readline():
        if len(line.rstrip("\r\n")) > MAX_LINE_CHARACTERS:
            raise _LongLine
        yield line
