"""Reads text whose cells are set apart by commas, semicolons, tabs or pipes."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from forkyard.kit.tables.decoding import decode
from forkyard.kit.tables.formulas import unguarded
from forkyard.kit.tables.sheet import SAVE_AGAIN, Row, Sheet, row_of, unreadable

# On a tie the earlier wins: a comma is the likeliest to be part of the text.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200
_DECLARED = re.compile(r'"?sep=([^\w"\r\n])"?[,; \t]*(\r\n?|\n|$)', re.IGNORECASE)
_MARKUP = re.compile(r"\s*(<(\?xml|!doctype|html|table|meta)\b|[\[{]\s*[\[{\"])", re.IGNORECASE)


def read_delimited(content: bytes) -> Sheet:
    text, guessed_encoding = decode(content)
    if _MARKUP.match(text):
        raise unreadable(f"This is a web page, XML or JSON, not a table. {SAVE_AGAIN}")
    # A spreadsheet hides the sep= line, so it has no row number.
    declared = _DECLARED.match(text)
    lines = list(io.StringIO(text[declared.end() if declared else 0 :], newline=""))
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda s: _fit(lines, s))
    return Sheet(_rows(lines, separator), guessed_encoding=guessed_encoding)


def _fit(lines: list[str], separator: str) -> int:
    """How many of the first rows this separator splits into the same number of cells."""
    sample = islice((line for line in lines if line.strip()), _SAMPLE_ROWS)
    try:
        widths = Counter(map(len, csv.reader(sample, delimiter=separator, skipinitialspace=True)))
    except csv.Error:
        return 0
    return max((count for width, count in widths.items() if width > 1), default=0)


def _rows(lines: list[str], separator: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    number, start = 1, 0
    try:
        for cells in reader:
            if reader.line_num - start > 1:
                # An unclosed quote would silently swallow the rows below it.
                spanned = lines[start : reader.line_num]
                list(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
            if row := row_of(number, [unguarded(cell) for cell in cells]):
                rows.append(row)
            number, start = number + 1, reader.line_num
    except csv.Error as error:
        raise unreadable(
            f'Row {number} has a quotation mark (") that is never closed, or a cell of over '
            f"{csv.field_size_limit():,} characters. Correct that row."
        ) from error
    return rows
