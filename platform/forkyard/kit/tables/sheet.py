"""What reading a table gives, and the limits on it."""

import re
from dataclasses import dataclass

from forkyard.errors import BadInput

MAX_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 40_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 2_000

SAVE_AGAIN = "Open it in a spreadsheet, and save it as .xlsx or as CSV UTF-8."
# Stands for a formula that no spreadsheet has calculated yet.
UNCALCULATED = "#UNCALCULATED!"
_ERROR = re.compile(r"#(N/A|NAME\?|DIV/0!|[A-Z]+!)")
_TOTAL = re.compile(r"((grand|sub) ?)?totals?:?|sum|average", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    """A row that is not blank, numbered as a spreadsheet shows it."""

    number: int
    cells: tuple[str, ...]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    title: str = ""
    # Set when the file didn't say how it is encoded: whoever shows its text should say so.
    guessed_encoding: str = ""


def is_error(text: str) -> bool:
    """Whether a cell shows a formula's failure, such as #N/A, in place of a value."""
    return _ERROR.fullmatch(text) is not None


def is_total_label(text: str) -> bool:
    """Whether a cell has a word with which exporting tools start a row of totals."""
    return _TOTAL.fullmatch(text.strip()) is not None


def unreadable(detail: str) -> BadInput:
    return BadInput(detail, code="bad_table")


def fault(name: str, row: int, column: str, problem: str) -> BadInput:
    detail = f"{name}, row {row}, column {column}: {problem}."
    return BadInput(detail, code="bad_table", file=name, row=row, column=column)


def row_of(number: int, texts: list[str]) -> Row | None:
    cells = [text.strip() for text in texts]
    while cells and not cells[-1]:
        cells.pop()
    if not cells:
        return None
    if number > MAX_ROWS or len(cells) > MAX_COLUMNS:
        raise unreadable(
            f"The table reaches row {number:,}, column {len(cells):,}; the limit is "
            f"{MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns. "
            "Copy the cells that you need into a new file."
        )
    return Row(number, tuple(cells))
