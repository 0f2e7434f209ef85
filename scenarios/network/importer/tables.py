"""Reads CSV and xlsx into frames."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Columns, Row, Sheet, Table, first_table, folded, open_sheets
from forkyard.kit.tables.cells import clean
from forkyard.kit.tables.headers import MAX_TITLE_ROWS
from scenarios.network.importer import limits
from scenarios.network.importer.cell_types import typed
from scenarios.network.importer.frames import ROLES, Frame, find_roles, neo4j_role
from scenarios.network.importer.options import Options

Sheets = Sequence[Sheet[Iterable[Row]]]

_MAX_ROWS = {"edges": limits.MAX_EDGES, "nodes": limits.MAX_NODES, "demand": limits.MAX_PAIRS}
_SHEETS = {"edges": "edge link", "nodes": "node vert", "demand": "demand trip od"}
_MEASURES = "cost", "capacity", "amount", "x", "y"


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
    # One workbook may be given for all three files, and its demand looks like edges.
    starts = tuple(_SHEETS[file].split())
    sheets = sorted(sheets, key=lambda sheet: not sheet.title.casefold().startswith(starts))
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
    measures = {header for role, header in roles.items() if role in _MEASURES}
    columns = typed({n: cells for n, cells in texts.items() if n not in keys}, measures, notes)
    columns |= {name: [cell or None for cell in texts[name]] for name in keys}
    ordered = {name: columns[name] for name in headers}
    return Frame(title, [row.number for row in rows], ordered, roles, texts)
