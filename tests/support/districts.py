"""An example town, made up, in each format that a district is imported from."""

import gzip
import io
import json
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import osmium

from forkyard.kit import Imported
from scenarios.rescue.importer.importer import IMPORTER
from scenarios.rescue.schema.dataset import District

BLOCK = 100
# Metres in a degree at 45° on WGS 84, from a table.
EAST, NORTH = 78_847, 111_132


def degrees(points, longitude=10):
    """From metres east and north."""
    return [[round(longitude + x / EAST, 7), round(45 + y / NORTH, 7)] for x, y in points]


def square(x, y, side=12):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)]


def feature(kind, coordinates, **tags):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": tags, "geometry": geometry}


def building(points, longitude=10, **tags):
    return feature("Polygon", [degrees(points, longitude)], **{"building": "yes"} | tags)


def street(points, longitude=10, **tags):
    return feature("LineString", degrees(points, longitude), **{"highway": "residential"} | tags)


def houses(blocks=4, longitude=10, **tags):
    """Four to a block."""
    offsets = [n * BLOCK + inset for n in range(blocks) for inset in (15, 70)]
    return [building(square(x, y), longitude, **tags) for x in offsets for y in offsets]


def grid(blocks=4, longitude=10):
    steps = range(0, blocks * BLOCK + 1, BLOCK)
    lines = [[(x, y) for y in steps] for x in steps] + [[(x, y) for x in steps] for y in steps]
    return [street(line, longitude, name="Pääkatu") for line in lines]


def geojson(features, **members):
    collection = {"type": "FeatureCollection", **members, "features": features}
    return json.dumps(collection, ensure_ascii=False)


def elements(features):
    """Nodes, and ways that refer to them."""
    numbers, ways = {}, []
    for number, each in enumerate(features, 1):
        line = each["geometry"]["coordinates"]
        line = line[0] if each["geometry"]["type"] == "Polygon" else line
        nodes = [numbers.setdefault(tuple(point), len(numbers) + 1) for point in line]
        ways.append({"type": "way", "id": number, "nodes": nodes, "tags": each["properties"]})
    return [{"type": "node", "id": n, "lon": x, "lat": y} for (x, y), n in numbers.items()] + ways


def overpass(found, **members):
    return json.dumps({"version": 0.6, "elements": found, **members})


def with_geometry(found):
    """As `out geom` gives them: no nodes, and positions in the ways and relations."""
    at = {e["id"]: {"lat": e["lat"], "lon": e["lon"]} for e in found if e["type"] == "node"}
    ways = {
        each["id"]: each | {"geometry": [at.get(node) for node in each["nodes"]]}
        for each in found
        if each["type"] == "way"
    }
    relations = [
        each | {"members": [m | {"geometry": ways[m["ref"]]["geometry"]} for m in each["members"]]}
        for each in found
        if each["type"] == "relation"
    ]
    return [way for way in ways.values() if way["tags"]] + relations


def xml(found):
    root = Element("osm", version="0.6")
    for each in found:
        plain = {key: str(each[key]) for key in ("id", "lat", "lon", "action") if key in each}
        element = SubElement(root, each["type"], plain)
        for node in each.get("nodes", ()):
            SubElement(element, "nd", ref=str(node))
        for member in each.get("members", ()):
            SubElement(element, "member", {key: str(value) for key, value in member.items()})
        for key, value in each.get("tags", {}).items():
            SubElement(element, "tag", k=key, v=value)
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=True)


def pbf(found):
    with TemporaryDirectory() as folder:
        with osmium.SimpleWriter(path := Path(folder, "town.osm.pbf")) as writer:
            for each in osmium.FileProcessor(osmium.io.FileBuffer(xml(found).encode(), "osm")):
                writer.add(each)
        return path.read_bytes()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def saved(folder, **contents):
    """With no suffix, as an upload is. A list is of features."""
    for name, content in contents.items():
        content = geojson(content) if isinstance(content, list) else content
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return {name: folder / name for name in contents}


class Built(NamedTuple):
    district: District
    imported: Imported

    @property
    def report(self):
        return "\n".join(note.text for note in self.imported.notes)


def build(buildings, streets=None, **options):
    contents = {"buildings": buildings} | ({} if streets is None else {"streets": streets})
    with TemporaryDirectory() as folder:
        files = saved(Path(folder), **contents)
        imported = IMPORTER.build(files, IMPORTER.options(**options), lambda *_: None)
    return Built(District.model_validate_json(gzip.decompress(imported.content)), imported)
