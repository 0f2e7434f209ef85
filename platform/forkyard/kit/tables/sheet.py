"""What reading a table gives, and the limits on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from forkyard.errors import BadInput

MAX_COLUMNS = 2_500

SAVE_AGAIN = "Open it in a spreadsheet, and save it as .xlsx or as CSV UTF-8."


class Row(NamedTuple):
    """A row that is not blank, numbered as a spreadsheet shows it."""

    number: int
    cells: tuple[str, ...]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


Rows = TypeVar("Rows", bound=Iterable[Row], covariant=True)


@dataclass(frozen=True)
class Sheet(Generic[Rows]):
    rows: Rows
    """They can be gone through more than once."""
    title: str = ""
    """Blank, unless it is a workbook's."""
    encoding: str = "utf-8"

    @property
    def guessed_encoding(self) -> str:
        """Set when the file isn't Unicode: whoever shows its text should say so."""
        return "" if self.encoding.lower().startswith("utf") else self.encoding


def unreadable(detail: str) -> BadInput:
    return BadInput(detail, code="bad_table")


def fault(name: str, row: int, column: str, problem: str) -> BadInput:
    detail = f"{name}, row {row}, column {column}: {problem}."
    return BadInput(detail, code="bad_table", file=name, row=row, column=column)


def row_of(number: int, texts: Iterable[str]) -> Row | None:
    cells = list(map(str.strip, texts))
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > MAX_COLUMNS:
        raise unreadable(
            f"Row {number:,} reaches column {len(cells):,}; the limit is {MAX_COLUMNS:,}. "
            "Copy the cells that you need into a new file."
        )
    return Row(number, tuple(cells)) if cells else None
