"""Reads a file that may be compressed, up to the size limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO, Any

from forkyard.kit import BadInput
from forkyard.kit.wording import listing, quoted
from scenarios.rescue.importer import limits
from scenarios.rescue.importer.map_data import CONVERT, FORMATS

_SUFFIXES = {".geojson", ".geojsonl", ".geojsons", ".ndjson", ".json", ".osm", ".pbf", ".xml"}
_MAP_WORDS = re.compile(rb'"(coordinates|elements|geometry)"|<osm\b')
_SAMPLE_BYTES = 2**16
_MAX_CANDIDATES = 100
_DAMAGED = OSError, EOFError, ValueError, RuntimeError
_DAMAGED_PACKING = zlib.error, lzma.LZMAError, zipfile.BadZipFile


def unpacked(path: Path, name: str) -> bytes:
    with path.open("rb") as file:
        content = _within_limit(file, f"{name} is")
    openers: dict[bytes, Callable[[IO[bytes]], Any]] = {
        b"\x1f\x8b": gzip.open,
        b"BZh": bz2.open,
        b"\xfd7zXZ": lzma.open,
        b"PK\x03\x04": lambda packed: _only_map(zipfile.ZipFile(packed), name),
    }
    for start, open_ in openers.items():
        if content.startswith(start):
            try:
                return _within_limit(open_(io.BytesIO(content)), f"{name} unpacks to")
            except (*_DAMAGED, *_DAMAGED_PACKING) as error:
                raise BadInput(f"{name} can't be unpacked: {error}. Download it again.") from None
    return content


def _within_limit(file: IO[bytes], subject: str) -> bytes:
    content = file.read(limits.MAX_BYTES + 1)
    if len(content) > limits.MAX_BYTES:
        raise BadInput(f"{subject} over {limits.MAX_BYTES >> 20} MB. Cut out a smaller area.")
    return content


def _only_map(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    members = {PurePosixPath(each.filename.lower()): each for each in archive.infolist()}
    maps = [
        each
        for path, each in members.items()
        if path.suffix in _SUFFIXES
        # Beside the map, macOS puts its own files, and HOT's export tool the area asked for.
        and not path.name.startswith((".", "clipping_boundary"))
        and not path.name.endswith(".shp.xml")
    ]
    if not maps and any(path.suffix == ".shp" for path in members):
        raise BadInput(f"{name} is a zipped shapefile. {CONVERT}")
    if 1 < len(maps) <= _MAX_CANDIDATES:
        maps = [each for each in maps if _may_be_map(archive, each, name)]
    if len(maps) != 1:
        names = listing([quoted(each.filename) for each in maps])
        advice = f"Unpack it, and choose among {names}." if maps else FORMATS
        raise BadInput(f"{name} is a zip, and must hold one map; it has {len(maps)}. {advice}")
    return _open(archive, maps[0], name)


def _may_be_map(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bool:
    """Exporting tools add statistics and metadata, in JSON and XML too."""
    if not member.filename.lower().endswith((".json", ".xml")):
        return True
    with _open(archive, member, name) as file:
        # Without NULs, UTF-16 matches too.
        return _MAP_WORDS.search(file.read(_SAMPLE_BYTES).replace(b"\0", b"")) is not None


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> IO[bytes]:
    # zipfile unpacks the other methods without a bound.
    bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if not bounded or member.flag_bits & 1:
        raise BadInput(f"{name} is a zip with a password or an unusual method. Unpack it first.")
    return archive.open(member)
