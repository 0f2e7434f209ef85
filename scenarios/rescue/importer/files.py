"""Tells a file's format from its content, since an upload has lost its name."""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from forkyard.kit import BadInput
from forkyard.kit.text import decode_text
from forkyard.kit.unpacking import unpacked
from scenarios.rescue.importer import limits
from scenarios.rescue.importer.geojson import TYPES, read_geojson
from scenarios.rescue.importer.map_data import CONVERT, FORMATS, MapData
from scenarios.rescue.importer.osm import check_remark, read_elements
from scenarios.rescue.importer.osm_formats import pbf_elements, xml_elements
from scenarios.rescue.importer.zips import only_map

_OTHER_FORMATS = {
    b"\x00\x00\x27\x0a": "a shapefile",
    b"SQLite format 3": "a GeoPackage",
    b"PAR1": "Parquet",
    b"fgb\x03": "FlatGeobuf",
}
# Joined files keep their byte-order marks, and a GeoJSON sequence has record separators.
_BETWEEN = re.compile(r"[\s\x00\x1a\x1e\ufeff]*")
_WEB_PAGE = re.compile(r"<(!doctype\s+)?html\b", re.IGNORECASE)


def read_file(path: Path, data: MapData) -> None:
    with unpacked(path, data.name, limits.MAX_BYTES, partial(only_map, data.name)) as plain:
        content = plain.read_bytes()
    if content[4:15] == b"\x0a\x09OSMHeader":
        return read_elements(pbf_elements(content, data), data)
    for start, kind in _OTHER_FORMATS.items():
        if content.startswith(start):
            raise BadInput(f"{data.name} is {kind}. {CONVERT}")
    try:
        text = decode_text(content)
    except BadInput:
        raise _unknown_format(data) from None
    del content
    text = text[_skip(text, 0) :]
    if not text:
        raise BadInput(f"{data.name} is empty.")
    if text.startswith("<"):
        return _read_xml(text, data)
    if text.startswith(("{", "[")):
        return _read_json(text, data)
    raise _unknown_format(data)


def _unknown_format(data: MapData) -> BadInput:
    return BadInput(f"{data.name} is in a format that can't be read. {FORMATS}")


def _read_xml(text: str, data: MapData) -> None:
    if _WEB_PAGE.search(text, 0, 500):
        raise BadInput(f"{data.name} is a web page, not a map. Download it again.")
    data.check(text.count("<"), limits.MAX_VALUES, "XML tags")
    read_elements(xml_elements(text, data.name), data)


def _read_json(text: str, data: MapData) -> None:
    data.check(sum(map(text.count, ",[{")), limits.MAX_VALUES, "values")
    documents = _documents(text, data.name)
    objects = [each for each in documents if isinstance(each, dict)]
    if any(each.get("type") in TYPES for each in objects):
        return read_geojson(documents, data)
    if not objects or not all(isinstance(each.get("elements"), list) for each in objects):
        raise BadInput(f"{data.name} is JSON, but not GeoJSON. {FORMATS} {CONVERT}")
    for each in objects:
        check_remark(each.get("remark"), data.name)
    return read_elements((element for each in objects for element in each["elements"]), data)


def _documents(text: str, name: str) -> list[Any]:
    """Parse one or more JSON documents. A list is replaced by its items."""
    decoder, at = json.JSONDecoder(strict=False), 0
    documents: list[Any] = []
    try:
        while (at := _skip(text, at)) < len(text):
            document, at = decoder.raw_decode(text, at)
            documents += document if isinstance(document, list) else [document]
    except json.JSONDecodeError as error:
        raise BadInput(
            f"{name} is not whole JSON: line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except (RecursionError, ValueError):
        raise BadInput(f"{name} is nested too deeply, or has an endless number.") from None
    return documents


def _skip(text: str, at: int) -> int:
    found = _BETWEEN.match(text, at)
    return found.end() if found else at
