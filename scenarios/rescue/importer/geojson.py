"""Buildings and streets from GeoJSON."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from forkyard.kit import BadInput
from scenarios.rescue.importer.map_data import Line, MapData, on_earth
from scenarios.rescue.importer.tags import (
    Tags,
    is_building,
    is_osm_building,
    is_osm_street,
    is_something_else,
    is_street,
)

TYPES = (
    *("FeatureCollection", "Feature", "GeometryCollection", "Polygon", "MultiPolygon"),
    *("LineString", "MultiLineString", "Point", "MultiPoint"),
)
# WGS 84, and the datums of North America, Europe and Australia, within a few metres of it.
_DEGREES = re.compile(r"(CRS:?84h?|WGS ?84|\b(4326|4979|4269|4258|4283|7844))$", re.IGNORECASE)
_CONVERT = "Save it as WGS 84 (EPSG:4326), such as with ogr2ogr -t_srs EPSG:4326."
_OSM_IDS = ("osm_id", "osm_way_id", "osmid", "@id")
_OFF_THE_EARTH = "shapes with coordinates out of range"


class _Unusable(Exception):
    """A feature can't be used. The message is the kind of fault."""


class _Tagged(NamedTuple):
    """Whether the file tags these as OpenStreetMap does. If so, other shapes don't count."""

    buildings: bool
    streets: bool


def read_geojson(documents: list[Any], data: MapData) -> None:
    features = [feature for each in documents for feature in _features(each, data)]
    every_tags = list(map(_tags, features))
    tagged = _Tagged(any(map(is_osm_building, every_tags)), any(map(is_osm_street, every_tags)))
    data.from_osm |= any(key in tags for tags in every_tags for key in _OSM_IDS)
    off_the_earth = 0
    for feature, tags in zip(features, every_tags, strict=True):
        try:
            _read_feature(feature, tags, tagged, data)
        except _Unusable as fault:
            data.faults.dropped[str(fault)] += 1
            off_the_earth += str(fault) == _OFF_THE_EARTH
    if off_the_earth > len(data.footprints) + len(data.streets):
        raise BadInput(
            f"{data.name} has coordinates that are not longitude and latitude, in that order: "
            f"they look projected or swapped. {_CONVERT}"
        )


def _features(document: Any, data: MapData) -> list[Any]:
    if not isinstance(document, dict):
        return [document]
    if crs := document.get("crs"):
        said = crs.get("properties") if isinstance(crs, dict) else crs
        name = str(said.get("name") or said.get("code") if isinstance(said, dict) else said)
        if not _DEGREES.search(name.strip()):
            raise BadInput(f"{data.name} is in the coordinate system {name[:60]!r}. {_CONVERT}")
    data.from_osm |= any(
        re.search("openstreetmap|overpass", str(document.get(key)), re.IGNORECASE)
        for key in ("attribution", "copyright", "generator")
    )
    if document.get("type") != "FeatureCollection":
        return [document]
    if not isinstance(features := document.get("features"), list):
        raise BadInput(f"{data.name} is a FeatureCollection with no list of features.")
    return features


def _read_feature(feature: Any, tags: Tags, tagged: _Tagged, data: MapData) -> None:
    if not isinstance(feature, dict):
        raise _Unusable("features that are not GeoJSON")
    bare = feature.get("type") != "Feature" and "geometry" not in feature
    parts = list(_parts(feature if bare else feature.get("geometry")))
    polygons = [coordinates for kind, coordinates in parts if kind == "Polygon"]
    lines = [coordinates for kind, coordinates in parts if kind == "LineString"]
    if is_building(tags) and not polygons:
        # A GPS track, or an export that leaves closed ways as lines.
        polygons, lines = [[line] for line in lines], []
    plain = not is_something_else(tags)
    building = bool(polygons) and (is_building(tags) or (plain and not (tags and tagged.buildings)))
    street = bool(lines) and (is_street(tags) or (plain and not (tags and tagged.streets)))
    if building and data.wants_buildings:
        rings = [_line(_non_empty(polygon)[0]) for polygon in polygons]
        unclosed = any(ring[0] != ring[-1] for ring in rings)
        data.add_building(rings, tags, "outlines that were not closed" if unclosed else None)
        data.courtyards += sum(len(polygon) - 1 for polygon in polygons)
    if street and data.wants_streets:
        data.add_street(list(map(_line, lines)))
    data.others += not (building or street)


def _tags(feature: Any) -> Tags:
    properties = feature.get("properties") if isinstance(feature, dict) else None
    if not isinstance(properties, dict):
        return {}
    if isinstance(nested := properties.get("tags"), dict):
        properties = properties | nested
    return {key.strip().lower(): value for key, value in properties.items() if value is not None}


def _parts(geometry: Any) -> Iterator[tuple[str, Any]]:
    waiting = [geometry]
    while waiting:
        if not (each := waiting.pop()):
            raise _Unusable("features with no geometry")
        if not isinstance(each, dict) or (kind := each.get("type")) not in TYPES[2:]:
            raise _Unusable("shapes of an unknown type")
        if kind == "GeometryCollection":
            waiting += _non_empty(each.get("geometries"))
        elif kind.startswith("Multi"):
            for part in _non_empty(each.get("coordinates")):
                yield kind.removeprefix("Multi"), part
        else:
            yield kind, each.get("coordinates")


def _non_empty(items: Any) -> list[Any]:
    if not isinstance(items, list) or not items:
        raise _Unusable("features with no geometry")
    return items


def _line(positions: Any) -> Line:
    try:
        line = [(float(x), float(y)) for x, y, *_ in map(_position, _non_empty(positions))]
        if not all(math.isfinite(x + y) for x, y in line):
            raise ValueError
    except (TypeError, ValueError, OverflowError):
        raise _Unusable("shapes with coordinates that are not pairs of numbers") from None
    if not all(on_earth(x, y) for x, y in line):
        raise _Unusable(_OFF_THE_EARTH)
    return line


def _position(position: Any) -> list[Any]:
    if not isinstance(position, list):
        raise TypeError
    return position
