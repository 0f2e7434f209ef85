"""Reads riders between stations from a matrix, with the same codes along its top and its side."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Row, Sheet, cells, fault
from forkyard.kit.tables.headers import MAX_TITLE_ROWS
from forkyard.kit.wording import quoted
from scenarios.transit.importer.codes import Codes

MAX_PAIRS = 4_000_000
MAX_RIDERS = 10**8

Orientation = Literal["origins", "destinations"]

_EXITS_FIRST = re.compile(r"\W*(exit|destination|to)s?([\W_]|$)", re.IGNORECASE)


def read_matrix(
    sheets: Sequence[Sheet[Iterable[Row]]],
    name: str,
    rows: Orientation | None,
    codes: Codes,
    notes: Notes,
) -> dict[tuple[str, str], float]:
    for number, sheet in enumerate(sheets, 1):
        top = list(islice(sheet.rows, MAX_TITLE_ROWS))
        if (found := _corner(top)) is None:
            continue
        if len(sheets) > 1:
            notes.assumed(f"The matrix is on sheet {number} of {len(sheets)}.")
        place, side = found
        if rows is None:
            is_turned = any(_EXITS_FIRST.match(row.at(side)) for row in top[: place + 1])
            rows = "destinations" if is_turned else "origins"
            notes.assumed(f"The matrix's rows are {rows}.")
        body = list(islice(sheet.rows, place + 1, MAX_PAIRS // 2))
        pairs = _cells(name, top[place], side, body, codes)
        return {(a, b) if rows == "origins" else (b, a): riders for a, b, riders in pairs}
    raise BadInput(
        f"{name} is neither a list, with the columns origin, destination and riders, "
        "nor a matrix, with the same station codes along its top and down its side.",
        code="bad_table",
    )


def _corner(top: list[Row]) -> tuple[int, int] | None:
    """Find a matrix's header row and label column: the first where the same codes are in both."""
    for place, header in enumerate(top):
        for side in range(3):
            below = [row.at(side) for row in top[place + 1 :] if row.at(side)]
            shared = set(below) & set(header.cells[side + 1 :])
            if len(shared) >= 2 and 2 * len(shared) >= len(below):
                return place, side
    return None


def _cells(
    name: str, header: Row, side: int, body: Sequence[Row], codes: Codes
) -> Iterator[tuple[str, str, float]]:
    columns: dict[str, int] = {}
    for column, code in enumerate(map(cells.clean, header.cells)):
        is_station = column > side and code and not codes.is_total(code)
        if is_station and columns.setdefault(code, column) != column:
            raise fault(name, header.number, code[:40], "the station heads two columns")
    if len(body) * len(columns) > MAX_PAIRS:
        raise BadInput(f"{name} has over {MAX_PAIRS:,} pairs.", code="too_large")
    amounts = cells.Amounts(MAX_RIDERS, (row.at(at) for row in body for at in columns.values()))
    seen = set()
    for row in body:
        label, is_empty = cells.clean(row.at(side)), not any(row.cells[side + 1 :])
        if not label or codes.is_total(label) or is_empty or row.cells == header.cells:
            continue
        if label in seen:
            raise fault(name, row.number, "ABC"[side], f"{quoted(label)} heads two rows")
        seen.add(label)
        for code, column in columns.items():
            try:
                yield label, code, amounts.parse(row.at(column))
            except ValueError as error:
                raise fault(name, row.number, code[:40], str(error)) from None
