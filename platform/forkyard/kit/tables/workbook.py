"""Reads an xlsx workbook as the text that its cells show."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from typing import Any

from openpyxl import load_workbook

from forkyard.errors import BadInput
from forkyard.kit.tables.cells import UNCALCULATED
from forkyard.kit.tables.sheet import SAVE_AGAIN, Row, Sheet, row_of, unreadable
from forkyard.kit.unpacking import Archive

MAX_UNPACKED_BYTES = 40 * 2**20
# Blank cells and rows count too, since skipping them takes time.
MAX_CELLS = 3_000_000
_OTHER_ARCHIVES = {
    "content.xml": f"This is an OpenDocument file (.ods). {SAVE_AGAIN}",
    ".iwa": "This is an Apple Numbers file. In Numbers, export it to Excel or CSV.",
    "word/document.xml": "This is a Word document. Paste its table into a spreadsheet.",
    "xl/workbook.bin": f"This is a binary workbook (.xlsb). {SAVE_AGAIN}",
}
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")


def is_document(archive: Archive) -> bool:
    """Whether a zip is an office program's file, not a folder that someone packed."""
    marks = "[content_types].xml", "mimetype", *_OTHER_ARCHIVES
    return any(str(path).endswith(marks) for path in archive.members)


def read_workbook(content: bytes) -> list[Sheet[list[Row]]]:
    _check_archive(Archive(io.BytesIO(content), "The workbook", MAX_UNPACKED_BYTES))
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            return list(_sheets(content))
    except BadInput:
        raise
    except Exception as error:  # openpyxl lets out whatever its parsers raise
        raise unreadable(f"The workbook is damaged or incomplete. {SAVE_AGAIN}") from error


def _check_archive(archive: Archive) -> None:
    for path in archive.members:
        for ending, advice in _OTHER_ARCHIVES.items():
            if str(path).endswith(ending):
                raise unreadable(advice)
    if not is_document(archive):
        raise unreadable("This is a zip file. Unpack it, and choose the .xlsx or CSV file inside.")


def _sheets(content: bytes) -> Iterator[Sheet[list[Row]]]:
    # openpyxl gives a cell's value or its formula; an uncalculated one shows only in both.
    with (
        closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as values,
        closing(load_workbook(io.BytesIO(content), read_only=True)) as formulas,
    ):
        cells_left = MAX_CELLS
        for shown, written in zip(values.worksheets, formulas.worksheets, strict=True):
            if shown.sheet_state != "visible":
                continue
            rows: list[Row] = []
            for number, pair in enumerate(zip(_rows(shown), _rows(written), strict=True), 1):
                cells_left -= 1 + len(pair[0])
                if cells_left < 0:
                    raise unreadable(
                        f"The workbook spans more than {MAX_CELLS:,} cells. "
                        "Copy the cells that you need into a new file."
                    )
                if pair[0] and (row := row_of(number, map(_text, *pair))):
                    rows.append(row)
            yield Sheet(rows, title=shown.title)


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # many programs declare them wrongly
    return sheet.iter_rows()


def _text(cell: Any, written: Any) -> str:
    value = cell.value
    if value is None:
        return UNCALCULATED if written.data_type == "f" and cell.data_type == "n" else ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, int | float) and float(value).is_integer():
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), str(value))
