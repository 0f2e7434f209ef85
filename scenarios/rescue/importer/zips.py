"""Picks the map out of a zip, in which exporting tools put other files too."""

import re
from zipfile import ZipInfo

from forkyard.kit import BadInput
from forkyard.kit.unpacking import Archive
from forkyard.kit.wording import listing, quoted
from scenarios.rescue.importer.map_data import CONVERT, FORMATS

_SUFFIXES = {".geojson", ".geojsonl", ".geojsons", ".ndjson", ".json", ".osm", ".pbf", ".xml"}
_MAP_WORDS = re.compile(rb'"(coordinates|elements|geometry)"|<osm\b')
_SAMPLE_BYTES = 2**16
_MAX_CANDIDATES = 100


def only_map(name: str, archive: Archive) -> ZipInfo:
    maps = [
        member
        for path, member in archive.members.items()
        if path.suffix in _SUFFIXES
        # Beside the map, HOT's export tool puts the area that was asked for.
        and not path.name.startswith((".", "clipping_boundary"))
        and not path.name.endswith(".shp.xml")
    ]
    if not maps and any(path.suffix == ".shp" for path in archive.members):
        raise BadInput(f"{name} is a zipped shapefile. {CONVERT}")
    if 1 < len(maps) <= _MAX_CANDIDATES:
        maps = [member for member in maps if _may_be_map(archive, member)]
    if len(maps) != 1:
        names = listing([quoted(member.filename) for member in maps])
        advice = f"Unpack it, and choose among {names}." if maps else FORMATS
        raise BadInput(f"{name} is a zip, and must hold one map; it has {len(maps)}. {advice}")
    return maps[0]


def _may_be_map(archive: Archive, member: ZipInfo) -> bool:
    """Statistics and metadata come as JSON and XML too."""
    if not member.filename.lower().endswith((".json", ".xml")):
        return True
    with archive.open(member) as file:
        # Without NULs, UTF-16 matches too.
        return _MAP_WORDS.search(file.read(_SAMPLE_BYTES).replace(b"\0", b"")) is not None
