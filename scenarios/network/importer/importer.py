"""What `dataset import network` and an upload take."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from forkyard.kit import Imported, Importer, InputFile, Progress
from forkyard.kit.importing import FilePreview
from scenarios.network.importer.options import Options

FILES = [
    InputFile(
        name="edges",
        title="Edges",
        description="CSV or xlsx with a source and a target in each row, or a GraphML file.",
        required=True,
    ),
    InputFile(
        name="nodes",
        title="Nodes",
        description="CSV or xlsx with an id in each row, and perhaps a position and labels.",
    ),
    InputFile(
        name="demand",
        title="Demand",
        description="CSV or xlsx with an origin, a destination and an amount in each row. "
        "Without it, demand is modelled.",
    ),
]


# These are imported when first used, because NetworkX and SciPy are slow to load.
def _build(files: Mapping[str, Path], options: Options, progress: Progress) -> Imported:
    from scenarios.network.importer.build import import_network

    return import_network(files, options, progress)


def _preview(files: Mapping[str, Path], options: Options) -> Sequence[FilePreview]:
    from scenarios.network.importer.previews import preview

    return preview(files, options)


IMPORTER = Importer(files=FILES, options=Options, build=_build, preview=_preview)
