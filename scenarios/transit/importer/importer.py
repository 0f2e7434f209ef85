"""What `dataset import transit` and an upload take."""

from collections.abc import Mapping
from pathlib import Path

from forkyard.kit import Imported, Importer, InputFile, Progress
from scenarios.transit.importer.mta import fetch
from scenarios.transit.importer.options import Options

FILES = [
    InputFile(name="gtfs", title="Timetable", description="A GTFS feed, zipped.", required=True),
    InputFile(
        name="stations",
        title="Station list",
        description="Groups stops into complexes, and says which are step-free: "
        "stop_id, complex_id, step_free.",
    ),
    InputFile(
        name="demand",
        title="Measured demand",
        description="Riders between stations, in CSV or xlsx: a matrix, or a list with "
        "origin, destination, riders.",
    ),
    InputFile(
        name="counts",
        title="Station counts",
        description="In place of measured demand, to fit it to: stop_id, entries, exits.",
    ),
    InputFile(
        name="codes",
        title="Code table",
        description="For demand or counts that have their own station codes: code, stop_id.",
    ),
]


def _build(files: Mapping[str, Path], options: Options, progress: Progress) -> Imported:
    # Imported here because NetworkX is slow to load.
    from scenarios.transit.importer.build import import_city

    return import_city(files, options, progress)


IMPORTER = Importer(files=FILES, options=Options, build=_build, sources={"nyc": fetch})
