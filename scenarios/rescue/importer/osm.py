"""Buildings and streets from OpenStreetMap's ways and relations, in any order."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, NamedTuple

import shapely

from forkyard.kit import BadInput
from scenarios.rescue.importer import limits
from scenarios.rescue.importer.map_data import Line, MapData, Position, on_earth
from scenarios.rescue.importer.tags import Tags, is_building, is_street

Element = dict[str, Any]
"""A node, way or relation, as Overpass writes it in JSON."""
Trace = list[Position | None]
"""None stands for a node that the extract lacks."""

_CUT_BUILDINGS = "buildings with nodes missing from the extract"
_CUT_STREETS = "streets with nodes missing from the extract"


class _Extract(NamedTuple):
    nodes: dict[int, Position | None]
    ways: dict[int, Element]
    relations: dict[int, Element]

    def trace(self, way: Element) -> Trace:
        if "geometry" in way:
            return list(map(_position, way["geometry"]))
        return [self.nodes.get(node) for node in way.get("nodes", ())]


def read_elements(elements: Iterable[Element], data: MapData) -> None:
    data.from_osm = True
    try:
        extract = _gather(elements, data)
        outlines = set()
        if data.wants_buildings:
            for relation in extract.relations.values():
                outlines |= _read_relation(relation, extract, data)
        for number, way in extract.ways.items():
            tags = way.get("tags") or {}
            if data.wants_buildings and is_building(tags) and number not in outlines:
                _read_building(extract.trace(way), tags, data)
            if data.wants_streets and is_street(tags):
                trace = extract.trace(way)
                data.add_street(_runs(trace), _CUT_STREETS if None in trace else None)
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
        raise BadInput(
            f"{data.name} has a node, way or relation that is not as OpenStreetMap writes it."
        ) from None


def check_remark(remark: object, name: str) -> None:
    """Overpass sends what it has so far, and then says that it gave up."""
    if "error" in (said := " ".join(str(remark).split())).lower():
        raise BadInput(f"{name} is incomplete. Overpass said: {said[:300]!r}.")


def _gather(elements: Iterable[Element], data: MapData) -> _Extract:
    extract = _Extract({}, {}, {})
    for element in elements:
        kind, number = element["type"], element["id"]
        if kind == "node":
            extract.nodes[number] = _position(element) or extract.nodes.get(number)
            data.check(len(extract.nodes), limits.MAX_POINTS, "points")
        elif kind == "way":
            # Overpass may send a way again, without its tags, as the member of a relation.
            extract.ways[number] = element | extract.ways.get(number, {})
        elif kind == "relation" and is_outline_relation(element.get("tags") or {}):
            extract.relations[number] = element
        elif kind not in ("relation", "area", "count"):
            raise ValueError(kind)
    return extract


def is_outline_relation(tags: Tags) -> bool:
    return tags.get("type") == "multipolygon" and is_building(tags)


def _position(node: Any) -> Position | None:
    try:
        position = float(node["lon"]), float(node["lat"])
    except (KeyError, TypeError, ValueError):
        return None
    return position if on_earth(*position) else None


def _read_building(trace: Trace, tags: Tags, data: MapData) -> None:
    ring = [position for position in trace if position]
    if len(ring) == len(trace) > 0:
        flaw = None if ring[0] == ring[-1] else "outlines that were not closed"
        data.add_building([ring], tags, flaw)
    elif len(set(ring)) >= 3:
        data.add_building([ring], tags, _CUT_BUILDINGS)
    else:
        data.faults.dropped[_CUT_BUILDINGS] += 1


def _read_relation(relation: Element, extract: _Extract, data: MapData) -> set[int]:
    """Add the relation's building, and return the ids of the ways that it used."""
    members = [each for each in relation.get("members", ()) if each["type"] == "way"]
    outer = {each["ref"]: each for each in members if each.get("role") != "inner"}
    traces = [
        extract.trace(each if "geometry" in each else extract.ways.get(number, {}))
        for number, each in outer.items()
    ]
    data.check(sum(map(len, traces)), limits.MAX_POINTS, "points")
    lines = shapely.MultiLineString([run for trace in traces for run in _runs(trace)])
    joined = (list(line.coords) for line in shapely.get_parts(shapely.line_merge(lines)))
    rings = [ring for ring in joined if len(set(ring)) >= 3]
    if not rings:
        data.faults.dropped[_CUT_BUILDINGS] += 1
        return set()
    whole = all(traces) and all(map(all, traces)) and all(ring[0] == ring[-1] for ring in rings)
    data.add_building(rings, relation["tags"], None if whole else _CUT_BUILDINGS)
    data.courtyards += sum(each.get("role") == "inner" for each in members)
    return set(outer)


def _runs(trace: Trace) -> list[Line]:
    runs = ([each for each in run if each] for _, run in groupby(trace, bool))
    return [run for run in runs if len(run) > 1]
