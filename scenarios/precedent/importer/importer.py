"""What `dataset import precedent` and an upload take."""

from collections.abc import Mapping
from pathlib import Path

from forkyard.kit import Imported, Importer, InputFile, Progress
from scenarios.precedent.importer.options import Options

FILES = [
    InputFile(
        name="cases",
        title="Cases",
        description="CSV or xlsx, a case a row, with the columns flight, cause, delay and outcome "
        "(1 to 5, or worked, mixed, failed; blank if open). Optional: reference, report, "
        "scheduled arrival, passengers, connecting, priority, actions, final delay, note, parties.",
        required=True,
    ),
    InputFile(
        name="flights",
        title="Onward flights",
        description="For the parties of open cases: flight, destination, departure and seats.",
    ),
]


def _build(files: Mapping[str, Path], options: Options, progress: Progress) -> Imported:
    from scenarios.precedent.importer.build import import_desk

    return import_desk(files, options, progress)


IMPORTER = Importer(files=FILES, options=Options, build=_build)
