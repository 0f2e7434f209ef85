"""Reads CSV and xlsx into frames. A column is of numbers or booleans if all its cells are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Columns, Row, Sheet, Table, first_table, folded, open_sheets
from forkyard.kit.tables.cells import BLANKS, Amounts, clean
from forkyard.kit.tables.headers import MAX_TITLE_ROWS
from forkyard.kit.wording import quoted
from scenarios.network.importer import limits
from scenarios.network.importer.frames import NEO4J, ROLES, Frame, find_roles, neo4j_role
from scenarios.network.importer.options import Options

Sheets = Sequence[Sheet[Iterable[Row]]]

_MAX_ROWS = {"edges": limits.MAX_EDGES, "nodes": limits.MAX_NODES, "demand": limits.MAX_PAIRS}
# A leading zero makes it a code, such as 007.
_NUMBER = re.compile(r"[-+\u2212]?(?!0\d)[\d.][\d.,' \xa0\u202f]*([eE][-+]?\d+)?", re.ASCII)
_FRACTION = re.compile(r"[.,](?!\d{3}(\D|$))|[eE]")
_BOOLEANS = {"true": True, "false": False}
_SIGNS = "-+\u2212"


@contextmanager
def opened(file: str, path: Path) -> Iterator[Sheets]:
    with open_sheets(path, f"The {file} file", limits.MAX_FILE_BYTES) as sheets:
        yield sheets


def table_in(sheets: Sheets, file: str, options: Options, notes: Notes) -> Table:
    """Find the header, by the columns that the file must have."""
    spellings = {role: each.spellings for role, each in ROLES[file].items() if each.required}
    for row in (row for sheet in sheets for row in islice(sheet.rows, MAX_TITLE_ROWS)):
        for cell in row.cells:
            if (role := neo4j_role(cell)) in spellings:
                spellings[role] += f" {folded(cell)}"
    spellings |= {role: folded(name) for role in spellings if (name := getattr(options, role))}
    try:
        return first_table(sheets, f"The {file} file", Columns(spellings, list(spellings)), notes)
    except BadInput as refusal:
        flags = " and ".join(f"--{role}" for role in spellings)
        detail = f"{refusal.detail} Or choose the columns: in the preview, or with {flags}."
        raise BadInput(detail, code=refusal.code) from None


def headers_of(header: Row) -> list[str]:
    """Each column's name, made different from the others."""
    names: list[str] = []
    for number, cell in enumerate(header.cells, 1):
        name = " ".join(clean(cell).split()) or f"column {number}"
        names.append(f"{name} ({number})" if name in names else name)
    return names


def read_frame(file: str, path: Path, options: Options, notes: Notes) -> Frame:
    with opened(file, path) as sheets:
        table = table_in(sheets, file, options, notes)
        headers, most = headers_of(table.header), _MAX_ROWS[file]
        if len(headers) > limits.MAX_COLUMNS:
            raise BadInput(f"{table.name} has over {limits.MAX_COLUMNS} columns. Delete some.")
        most, rows = min(most, limits.MAX_CELLS // len(headers)), []
        for record in islice(table, most + 1):
            record.check()
            rows.append(record.row)
    if len(rows) > most:
        wide = f" of {len(headers)} columns" * (most < _MAX_ROWS[file])
        raise BadInput(
            f"{table.name} has over {most:,} rows{wide}, which is the limit.", code="too_large"
        )
    table.report(notes, all_used=True)
    return frame_of(file, table.name, table.header, rows, options, notes)


def frame_of(
    file: str, title: str, header: Row, rows: list[Row], options: Options, notes: Notes
) -> Frame:
    headers = headers_of(header)
    roles = find_roles(file, headers, options)
    texts = {name: [clean(row.at(at)) for row in rows] for at, name in enumerate(headers)}
    keys = {header for role, header in roles.items() if ROLES[file][role].required}
    columns = _typed({name: cells for name, cells in texts.items() if name not in keys}, notes)
    columns |= {name: [cell or None for cell in texts[name]] for name in keys}
    ordered = {name: columns[name] for name in headers}
    return Frame(title, [row.number for row in rows], ordered, roles, texts)


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def _typed(texts: dict[str, list[str]], notes: Notes) -> dict[str, list[Any]]:
    kinds = {name: NEO4J.fullmatch(name) for name in texts}
    lists = {name for name, found in kinds.items() if found and found["list"]}
    distinct = {
        name: {
            part for cell in set(cells) for part in (cell.split(";") if name in lists else [cell])
        }
        - BLANKS
        for name, cells in texts.items()
    }
    as_text = {name for name, found in kinds.items() if found and found["kind"].lower() == "string"}
    numeric = [
        n for n, cells in distinct.items() if n not in as_text and all(map(is_number, cells))
    ]
    unsigned = sorted({cell.lstrip(_SIGNS) for name in numeric for cell in distinct[name]})
    amounts = Amounts(10**300, unsigned)
    if amounts.assume_point() and (unclear := [cell for cell in unsigned if "." in cell]):
        notes.assumed(f"The point in {quoted(unclear[0])} was taken as a decimal point.")
    columns = {}
    for name, cells in texts.items():
        values: dict[str, Any] = {cell: cell for cell in distinct[name]}
        if name in numeric:
            with suppress(ValueError):
                values = _numbers(distinct[name], amounts)
        elif name not in as_text and all(cell.lower() in _BOOLEANS for cell in values):
            values = {cell: _BOOLEANS[cell.lower()] for cell in values}
        elif name not in lists:
            # Among words, NA may be Namibia.
            values = {cell: cell for cell in cells if cell}
        columns[name] = [
            ([values[p] for p in cell.split(";") if p in values] or None)
            if name in lists
            else values.get(cell)
            for cell in cells
        ]
    return columns


def _numbers(cells: set[str], amounts: Amounts) -> dict[str, Any]:
    if all(cell.lstrip(_SIGNS).isdecimal() for cell in cells):
        if any(len(cell) > 18 for cell in cells):
            raise ValueError("These are codes.")
        return {cell: int(cell.replace("\u2212", "-")) for cell in cells}
    signed = {c: amounts.parse(c.lstrip(_SIGNS)) * (-1 if c[0] in "-\u2212" else 1) for c in cells}
    whole = all(
        n.is_integer() and abs(n) < 2**53 and not _FRACTION.search(c) for c, n in signed.items()
    )
    return {cell: int(number) if whole else number for cell, number in signed.items()}
