"""What `dataset import rescue` and an upload take."""

from collections.abc import Mapping
from pathlib import Path

from forkyard.kit import Fetched, Imported, Importer, InputFile, Progress
from scenarios.rescue.importer.options import Options

FILES = [
    InputFile(
        name="buildings",
        title="Buildings",
        description="GeoJSON, or an OpenStreetMap extract in PBF, XML or Overpass JSON; plain, "
        "gzip, bzip2, xz or zip. Its streets are used too, unless they have a file of their own.",
        required=True,
    ),
    InputFile(
        name="streets",
        title="Streets",
        description="In the same formats. With no streets at all, teams travel in straight lines.",
    ),
]


# These are imported when first used, because Shapely, osmium, NetworkX and httpx are slow to load.
def _build(files: Mapping[str, Path], options: Options, progress: Progress) -> Imported:
    from scenarios.rescue.importer.build import import_district

    return import_district(files, options, progress)


def _fetch_area(bbox: str, folder: Path, mirror: str | None, progress: Progress) -> Fetched:
    from scenarios.rescue.importer.overpass import fetch, parse_area

    return fetch(parse_area(bbox), folder, mirror, progress)


def _fetch_lajpat_nagar(folder: Path, mirror: str | None, progress: Progress) -> Fetched:
    from scenarios.rescue.importer.overpass import LAJPAT_NAGAR, fetch

    return fetch(LAJPAT_NAGAR, folder, mirror, progress)


IMPORTER = Importer(
    files=FILES,
    options=Options,
    build=_build,
    sources={"lajpat-nagar": _fetch_lajpat_nagar},
    area_sources={"osm": _fetch_area},
)
