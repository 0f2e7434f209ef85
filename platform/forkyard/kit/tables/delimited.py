"""Reads text whose cells are set apart by commas, semicolons, tabs or pipes, a row at a time."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from forkyard.errors import BadInput
from forkyard.kit.tables.formulas import unguarded
from forkyard.kit.tables.sheet import SAVE_AGAIN, Row, row_of, unreadable
from forkyard.kit.text import encoding_of

MAX_LINE_CHARACTERS = 1_000_000
ENCODING_SAMPLE_BYTES = 16 * 2**20

# On a tie the earlier wins: a comma is the likeliest to be part of the text.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200
_DECLARED = re.compile(r'"?sep=([^\w"\r\n])"?[,; \t]*(\r\n?|\n|$)', re.IGNORECASE)
_MARKUP = re.compile(r"\s*(<(\?xml|!doctype|html|table|meta)\b|[\[{]\s*[\[{\"])", re.IGNORECASE)


def table_encoding(file: IO[bytes]) -> str:
    """Tell a table's encoding from its start, and rewind the file."""
    try:
        return encoding_of(file.read(ENCODING_SAMPLE_BYTES))
    except BadInput:
        raise unreadable(f"The file is neither text nor a workbook. {SAVE_AGAIN}") from None
    finally:
        file.seek(0)


def delimited_rows(file: IO[bytes], encoding: str, *, header_first: bool = False) -> Iterator[Row]:
    """Yield each row that is not blank. With `header_first`, the first line tells the separator."""
    lines = _lines(io.TextIOWrapper(file, encoding, newline=""))
    head = list(islice(lines, _SAMPLE_LINES))
    if _MARKUP.match("".join(line[:100] for line in head)):
        raise unreadable(f"This is a web page, XML or JSON, not a table. {SAVE_AGAIN}")
    if head and (declared := _DECLARED.match(head[0])):
        # A spreadsheet hides the sep= line, so it has no row number.
        return _rows(chain(head[1:], lines), declared[1])
    sample = [line for line in head if line.strip()][: 1 if header_first else None]
    return _rows(chain(head, lines), max(_SEPARATORS, key=lambda each: _fit(sample, each)))


def _lines(text: IO[str]) -> Iterator[str]:
    number, most = 0, MAX_LINE_CHARACTERS
    try:
        while line := text.readline(most + len("\r\n")):
            number += 1
            if len(line) > most and len(line.rstrip("\r\n")) > most:
                raise unreadable(f"Line {number:,} is over {most:,} characters.")
            # Joined files keep their byte-order marks, and old programs pad the end.
            yield line.replace("\ufeff", "").rstrip("\x00\x1a")
    except UnicodeError:
        damaged = f"The file's text is damaged or changes its encoding, after line {number:,}."
        raise unreadable(f"{damaged} {SAVE_AGAIN}") from None


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines this separator splits into the same number of cells; and, of one, how many."""
    try:
        widths = Counter(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    except csv.Error:
        return 0, 0
    alike = max((count for width, count in widths.items() if width > 1), default=0)
    return alike, max(widths) if len(lines) == 1 and alike else 0


def _rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    spanned: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            spanned.append(line)
            yield line

    number = 0
    try:
        for cells in csv.reader(recorded(), delimiter=separator, skipinitialspace=True):
            if len(spanned) > 1:
                # An unclosed quote would silently swallow the rows below it.
                list(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
            number += 1
            may_be_guarded = len(spanned) > 1 or "'" in spanned[0] or "=" in spanned[0]
            spanned.clear()
            if row := row_of(number, map(unguarded, cells) if may_be_guarded else cells):
                yield row
    except csv.Error as error:
        raise unreadable(
            f'Row {number + 1:,} has a quotation mark (") that is never closed, or a cell of over '
            f"{csv.field_size_limit():,} characters. Correct that row."
        ) from error
