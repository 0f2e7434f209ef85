"""The top of each file, with what its columns would be taken for."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from forkyard.kit import BadInput, Notes
from forkyard.kit.importing import ColumnChoice, FilePreview
from forkyard.kit.tables.headers import MAX_TITLE_ROWS
from scenarios.network.importer import limits
from scenarios.network.importer.elements import settle_roles
from scenarios.network.importer.frames import ROLES, Frame
from scenarios.network.importer.graphml import read_graphml
from scenarios.network.importer.options import Options
from scenarios.network.importer.tables import frame_of, opened, table_in

ROWS_SHOWN = 5
CELL_SHOWN = 60


def preview(files: Mapping[str, Path], options: Options) -> Sequence[FilePreview]:
    previews = {}
    for file, frame in _tops(files, options):
        settle_roles(file, frame, options, Notes())
        shown = frame.texts or frame.columns
        rows = islice(zip(*shown.values(), strict=True), ROWS_SHOWN)
        previews[file] = FilePreview(
            file=file,
            columns=list(shown),
            rows=[["" if cell is None else str(cell)[:CELL_SHOWN] for cell in row] for row in rows],
            choices=[
                ColumnChoice(
                    option=name,
                    title=role.title,
                    column=frame.roles.get(name),
                    required=role.required,
                )
                for name, role in ROLES[file].items()
            ],
        )
    return list(previews.values())


def _tops(files: Mapping[str, Path], options: Options) -> Iterator[tuple[str, Frame]]:
    for file, path in files.items():
        if file == "edges" and (graph := read_graphml(path, options)):
            yield from (("edges", graph.edges), ("nodes", graph.nodes))
            continue
        with opened(file, path) as sheets:
            try:
                table = table_in(sheets, file, options, Notes())
                header, rows = table.header, [each.row for each in islice(table, MAX_TITLE_ROWS)]
            except BadInput:
                # No header is known yet. It is most likely the first of the widest rows.
                rows = list(islice(sheets[0].rows, MAX_TITLE_ROWS))
                header = max(rows, key=lambda row: len(row.cells))
                rows = rows[rows.index(header) + 1 :]
        header = header._replace(cells=header.cells[: limits.MAX_COLUMNS])
        yield file, frame_of(file, f"The {file} file", header, rows, options, Notes())
