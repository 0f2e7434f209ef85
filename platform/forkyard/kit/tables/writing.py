"""Writes tables in which text stays text."""

import csv
import io
import math
import re
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from forkyard.kit.tables.formulas import guarded

Value = str | int | float | None

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_SHEET_NAME = re.compile(r"[\\/?*:\[\]\s]+")
_MAX_SHEET_NAME_LENGTH = 31
_MIN_WIDTH, _MAX_WIDTH = 8, 60


def write_csv(rows: Sequence[Sequence[Value]], *, blank: str = "", quoted: bool = False) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs in order to recognise it."""
    text = io.StringIO(newline="")
    writer = csv.writer(text, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL)
    for row in rows:
        cells = (guarded(value) if isinstance(value, str) else _finite(value) for value in row)
        writer.writerow(blank if cell is None else cell for cell in cells)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def write_xlsx(rows: Sequence[Sequence[Value]], title: str) -> bytes:
    """One sheet, whose first row is the header. A character that XML forbids becomes U+FFFD."""
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = _sheet_name(title)
    sheet.freeze_panes = "A2"
    widths: dict[int, int] = {}
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if isinstance(value, str):
                cell = sheet.cell(number, column, _NOT_XML.sub("\ufffd", value))
                cell.data_type = "s"
                # Keeps it text even after someone edits the cell.
                cell.quotePrefix = guarded(value) != value
            else:
                cell = sheet.cell(number, column, _finite(value))
            if number == 1:
                cell.font = Font(name="Calibri", size=11, bold=True)
            widths[column] = max(widths.get(column, _MIN_WIDTH), len(str(value)) + 2)
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(width, _MAX_WIDTH)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _finite(number: int | float | None) -> int | float | None:
    return None if isinstance(number, float) and not math.isfinite(number) else number


def _sheet_name(title: str) -> str:
    name = _NOT_IN_SHEET_NAME.sub(" ", _NOT_XML.sub(" ", title)).strip(" '")
    # Excel counts UTF-16 units, and keeps the name History for itself.
    name = name.encode("utf-16-le")[: 2 * _MAX_SHEET_NAME_LENGTH].decode("utf-16-le", "ignore")
    name = name.strip(" '") or "Sheet"
    return f"{name} sheet" if name.casefold() == "history" else name
