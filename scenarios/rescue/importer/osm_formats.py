"""The elements of an OpenStreetMap extract in PBF or XML."""

import io
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element as Xml
from xml.etree.ElementTree import ParseError

import osmium
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from forkyard.kit import BadInput
from scenarios.rescue.importer import limits
from scenarios.rescue.importer.map_data import CONVERT, MapData
from scenarios.rescue.importer.osm import Element, check_remark, is_outline_relation
from scenarios.rescue.importer.tags import is_building, is_street


def pbf_elements(content: bytes, data: MapData) -> Iterator[Element]:
    """Yield only buildings and streets, with their positions. Osmium stores the nodes."""
    if len(content) > limits.MAX_PBF_BYTES:
        raise BadInput(
            f"{data.name} is over {limits.MAX_PBF_BYTES >> 20} MB, the limit for PBF. "
            "Cut out a district, such as with osmium extract."
        )
    try:
        yield from _pbf_elements(osmium.io.FileBuffer(content, "pbf"), data)
    except (RuntimeError, UnicodeError, IndexError) as error:
        raise BadInput(f"{data.name} is damaged ({error}). Download it again.") from None


def _pbf_elements(file: osmium.io.FileBuffer, data: MapData) -> Iterator[Element]:
    outlines: set[int] = set()
    each: Any
    relations = osmium.FileProcessor(file, osmium.osm.RELATION)
    for each in relations.with_filter(osmium.filter.KeyFilter("building")):
        if data.wants_buildings and is_outline_relation(tags := dict(each.tags)):
            members = [
                {"type": "way", "ref": member.ref, "role": member.role}
                for member in each.members
                if member.type == "w"
            ]
            outlines.update(member["ref"] for member in members)
            data.check(len(outlines), limits.MAX_BUILDINGS, "buildings")
            yield {"type": "relation", "id": each.id, "tags": tags, "members": members}
    buildings = streets = points = 0
    ways = osmium.FileProcessor(file, osmium.osm.NODE | osmium.osm.WAY).with_locations()
    for each in ways.with_filter(osmium.filter.EntityFilter(osmium.osm.WAY)):
        tags = dict(each.tags)
        building = data.wants_buildings and is_building(tags)
        street = data.wants_streets and is_street(tags)
        if building or street or each.id in outlines:
            buildings, streets = buildings + building, streets + street
            points += len(each.nodes)
            data.check(buildings, limits.MAX_BUILDINGS, "buildings")
            data.check(streets, limits.MAX_STREETS, "streets")
            data.check(points, limits.MAX_POINTS, "points")
            geometry = [
                {"lon": node.lon, "lat": node.lat} if node.location.valid() else None
                for node in each.nodes
            ]
            yield {"type": "way", "id": each.id, "tags": tags, "geometry": geometry}


def xml_elements(text: str, name: str) -> Iterator[Element]:
    try:
        events = iterparse(io.StringIO(text), events=("start", "end"))
        _, root = next(events)
        if root.tag != "osm":
            kind = root.tag.rpartition("}")[2][:40]
            raise BadInput(
                f"{name} is XML of the kind {kind!r}, not an OpenStreetMap extract. {CONVERT}"
            )
        for event, each in events:
            if event == "end" and each.tag == "remark":
                check_remark(each.text, name)
            elif event == "end" and each.tag in ("node", "way", "relation"):
                # An editor keeps what was deleted, until it is uploaded.
                if each.get("action") != "delete" and each.get("visible") != "false":
                    yield _element(each)
                root.clear()
    except ParseError as error:
        raise BadInput(f"{name} is not whole XML: {error}.") from None
    except DefusedXmlException:
        raise BadInput(f"{name} defines XML entities, which an extract does not.") from None


def _element(xml: Xml) -> Element:
    element: Element = {**xml.attrib, "type": xml.tag, "id": int(xml.attrib["id"])}
    if xml.tag == "node":
        return element
    if tags := {tag.get("k"): tag.get("v") for tag in xml.iterfind("tag")}:
        element["tags"] = tags
    element["members"] = [
        {**each.attrib, "ref": int(each.attrib["ref"]), **_nodes(each)}
        for each in xml.iterfind("member")
    ]
    return element | _nodes(xml)


def _nodes(way: Xml) -> Element:
    nodes = [node.attrib for node in way.iterfind("nd")]
    if any("lon" in node for node in nodes):
        return {"geometry": nodes}
    return {"nodes": [int(node["ref"]) for node in nodes]}
