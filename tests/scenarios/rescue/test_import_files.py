"""Maps as people have them: each format, bad geometry, refusals and limits."""

import bz2
import gzip
import json
import lzma
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forkyard.errors import BadInput
from scenarios.rescue.importer import limits
from support.districts import (
    build,
    building,
    degrees,
    elements,
    feature,
    geojson,
    grid,
    houses,
    overpass,
    pbf,
    square,
    street,
    with_geometry,
    xml,
    zipped,
)

HOUSES, STREETS = houses(2), grid(2)
TOWN = HOUSES + STREETS
TEXT, EXTRACT = geojson(TOWN), elements(TOWN)
ONE_A_LINE = [json.dumps(each) for each in TOWN]


def shaped(change):
    return [each | {"geometry": change(**each["geometry"])} for each in TOWN]


def with_heights(coordinates):
    deep = isinstance(coordinates[0], list)
    return list(map(with_heights, coordinates)) if deep else [*coordinates, 12.5]


def tagged(change):
    return [each | {"properties": change(each["properties"])} for each in TOWN]


def crs(name):
    return {"type": "name", "properties": {"name": name}}


SAME_TOWN = {
    "from Windows": "\ufeff" + json.dumps(json.loads(TEXT), indent=2).replace("\n", "\r\n"),
    "UTF-16": TEXT.encode("utf-16"),
    "Windows-1252": TEXT.encode("cp1252"),
    "a feature a line": "\n".join(ONE_A_LINE),
    "a sequence": "".join(f"\x1e{line}\n" for line in ONE_A_LINE),
    "a list of features": json.dumps(TOWN),
    "bare geometries": json.dumps([each["geometry"] for each in TOWN]),
    "overlapping tiles, joined": geojson(TOWN[:18]) + "\n\ufeff" + geojson(TOWN[9:]),
    "in another order": TOWN[::-1],
    "a named system": geojson(TOWN, crs=crs("urn:ogc:def:crs:OGC:1.3:CRS84")),
    "multi shapes": shaped(
        lambda **g: {"type": f"Multi{g['type']}", "coordinates": [g["coordinates"]]}
    ),
    "collections": shaped(lambda **g: {"type": "GeometryCollection", "geometries": [g]}),
    "heights": shaped(lambda **g: g | {"coordinates": with_heights(g["coordinates"])}),
    "no properties": tagged(lambda tags: None),
    "nested tags": tagged(lambda tags: {"tags": tags}),
    "a table's columns": tagged(
        lambda tags: {"BUILDING": None, "HIGHWAY": ""} | {k.upper(): v for k, v in tags.items()}
    ),
    "outlines as lines too": TOWN
    + [feature("LineString", h["geometry"]["coordinates"][0], building="yes") for h in HOUSES],
    "everything else on the map": [
        *TOWN,
        feature("Polygon", [degrees(square(0, 0, 90))], amenity="school"),
        feature("LineString", degrees([(0, 0), (100, 100)]), man_made="pipeline"),
        feature("Point", [10, 45], building="yes"),
        street([(0, 0), (100, 100)], highway="proposed"),
    ],
    "gzip": gzip.compress(TEXT.encode()),
    "zip": zipped(
        {"a/town.geojson": TEXT, "__MACOSX/a/._town.geojson": "", "clipping_boundary.geojson": ""}
    ),
    "zip with reports": zipped({"stats.json": '{"rows": 22}', "a.xml": "<a/>", "town.json": TEXT}),
    "lists as values": tagged(
        lambda tags: {k: ["proposed", v] if k == "highway" else [v] for k, v in tags.items()}
    ),
    "XML": xml(EXTRACT),
    "XML, ways first": xml(EXTRACT[::-1]),
    "XML from an editor": xml(
        [*EXTRACT, EXTRACT[-1] | {"id": -1, "nodes": [1, 9], "action": "delete"}]
    ),
    "XML in bzip2": bz2.compress(xml(EXTRACT).encode()),
    "XML in xz": lzma.compress(xml(EXTRACT).encode(), preset=0),
    "PBF": pbf(EXTRACT),
    "Overpass": overpass(EXTRACT[::-1]),
    "Overpass with geometry": overpass(with_geometry(EXTRACT)),
}
OSM_FORMATS = [xml, pbf, overpass, lambda found: overpass(with_geometry(found))]


@pytest.fixture(scope="module")
def clean():
    return build(HOUSES, STREETS)


@pytest.mark.parametrize("form", SAME_TOWN)
def test_every_form_of_a_town_gives_the_same_district(clean, form):
    built = build(SAME_TOWN[form])
    assert built.district == clean.district
    assert [built.imported.figures[n] for n in ("buildings", "streets", "bad_geometry")] == [
        16,
        6,
        0,
    ]


def test_a_streets_file_takes_the_place_of_the_extracts_own_streets(clean):
    diagonal = street([(0, 0), (100, 100)])
    assert build(pbf(elements([*TOWN, diagonal])), xml(EXTRACT)).district == clean.district


def test_openstreetmap_is_credited_where_a_file_shows_it(clean):
    assert "OpenStreetMap" not in clean.imported.credit
    exported = tagged(lambda tags: tags | {"osm_id": 7})
    for content in xml(EXTRACT), geojson(TOWN, attribution="© OpenStreetMap"), exported:
        assert "OpenStreetMap contributors" in build(content).imported.credit
    assert build(TOWN, credit="The town hall.").imported.credit == "The town hall."


def spiral(corners):
    turns = (n * 2.4 for n in [*range(corners), 0])
    return [(50 + 9 * math.cos(turn), 50 + 9 * math.sin(turn)) for turn in turns]


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        (building(square(40, 40)[:-1]), "repaired: outlines that were not closed"),
        (
            building([(40, 40), (55, 55), (55, 40), (40, 50), (40, 40)]),
            "repaired: outlines that cr",
        ),
        (building(spiral(300)), "repaired: outlines that cross themselves"),
        (building(spiral(301)), "left out: long outlines that cross themselves"),
        (building(spiral(5001)), "left out: buildings with over 5,000 corners"),
        (building([(40, 40), (50, 40), (40, 40)]), "left out: outlines with no area"),
        (building(square(0, 0, 800)), "left out: outlines of over 50 hectares"),
        (building(square(40_000, 0)), "left out: buildings over 30 km from the rest"),
        (
            feature("Polygon", [[[10, 45], [10, 95], [11, 45]]]),
            "left out: shapes with coordinates o",
        ),
        (
            feature("Polygon", [[[10, 45], [10, None]]]),
            "left out: shapes with coordinates that are",
        ),
        (
            feature("LineString", [[10, 45], [10, math.nan]]),
            "left out: shapes with coordinates that",
        ),
        (feature("Polygon", []), "left out: features with no geometry"),
        ({"type": "Feature", "geometry": None}, "left out: features with no geometry"),
        (feature("Circle", [10, 45]), "left out: shapes of an unknown type"),
        (None, "left out: features that are not GeoJSON"),
        (street([(0, 0), (0, 0)]), "left out: streets of no length"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_geometry_is_counted_and_reported_and_the_rest_is_kept(bad, said):
    built, repaired = build([*TOWN, bad]), said.startswith("repaired")
    figures = [built.imported.figures[n] for n in ("buildings", "bad_geometry", "repaired")]
    assert figures == [16 + repaired, 1, repaired]
    assert f"Bad geometry, {said}" in built.report


def test_a_building_may_have_just_the_most_corners():
    turns = (n * math.tau / 5000 for n in [*range(5000), 0])
    stadium = building([(400 + 200 * math.cos(turn), 200 * math.sin(turn)) for turn in turns])
    assert build([*TOWN, stadium]).imported.figures["buildings"] == 17


@pytest.mark.parametrize("write", OSM_FORMATS)
def test_a_building_of_several_ways_is_one_and_its_courtyard_is_reported(write):
    ring = square(35, 35, 30)
    parts = [feature("LineString", degrees(p)) for p in (ring[:3], ring[2:], square(45, 45, 5))]
    members = [
        {"type": "way", "ref": ref, "role": role}
        for ref, role in enumerate(("outer", "outer", "inner"), 1)
    ]
    tags = {"type": "multipolygon", "building": "yes"}
    relation = {"type": "relation", "id": 1, "members": members, "tags": tags}
    built = build(write([*elements(parts + TOWN), relation]))
    assert built.district == build([*TOWN, building(ring)]).district
    assert "Courtyards drawn as part of the building: 1." in built.report


@pytest.mark.parametrize("write", OSM_FORMATS)
def test_an_extract_cut_at_its_edge_loses_only_what_it_lacks(write):
    # A corner of one house, three of another, and the end of two streets.
    lacking = {1, 5, 6, 7, 65}
    built = build(write([e for e in EXTRACT if e["type"] == "way" or e["id"] not in lacking]))
    figures = [built.imported.figures[n] for n in ("buildings", "bad_geometry", "repaired")]
    assert figures == [15, 4, 3]
    assert "repaired: streets with nodes missing from the extract (2)" in built.report


@pytest.mark.parametrize("latitude", [None, "n/a", math.nan, 91])
def test_a_node_with_no_usable_position_counts_as_missing(latitude):
    built = build(overpass([EXTRACT[0] | {"lat": latitude}, *EXTRACT[1:]]))
    assert "repaired: buildings with nodes missing from the extract (1)" in built.report


REFUSED = [
    (" \r\n", "is empty"),
    ("id,wkt\n1,POINT(1 2)", "is in a format that can't be read. Give GeoJSON"),
    (TEXT[:-30], "is not whole JSON: line 1, column"),
    ("[" * 100_000, "is nested too deeply"),
    ('{"type": "Topology"}', "is JSON, but not GeoJSON"),
    ('{"type": "FeatureCollection"}', "is a FeatureCollection with no list of features"),
    (geojson(TOWN, crs=crs("EPSG:3857")), "is in the coordinate system 'EPSG:3857'"),
    ([feature("Polygon", [square(500_000, 4_000_000)])], "has coordinates that are not longitude"),
    ([feature("Polygon", [square(27.7, 85.3, 0.0001)])], "lies at latitude 85.3"),
    (STREETS, "has no usable building"),
    (
        [building([(0, 0), (9, 0)])],
        "has no usable building. It needs polygons, or ways tagged "
        "building. Left out: outlines with no area (1).",
    ),
    (HOUSES + houses(2, longitude=11), "spans over 30 km"),
    (xml(EXTRACT)[:-30], "is not whole XML"),
    ('<kml xmlns="urn:example"/>', "is XML of the kind 'kml'"),
    ("<!DOCTYPE html><html><br>Too many requests", "is a web page"),
    ('<!DOCTYPE osm [<!ENTITY a "b">]><osm>&a;</osm>', "defines XML entities"),
    ('<osm><node id="one"/></osm>', "has a node, way or relation that is not as"),
    (overpass([{"type": "way", "nodes": []}]), "has a node, way or relation that is not as"),
    (overpass([{"type": "Way", "id": 1}]), "has a node, way or relation that is not as"),
    (overpass(EXTRACT, remark="runtime error: Query timed out"), "is incomplete. Overpass said"),
    ("<osm><remark>runtime error: out of memory</remark></osm>", "is incomplete. Overpass said"),
    (SAME_TOWN["PBF"][:-30], "is damaged"),
    (SAME_TOWN["gzip"][:-30], "can't be unpacked"),
    (SAME_TOWN["XML in xz"][:-30], "can't be unpacked"),
    (SAME_TOWN["zip"][:-30], "can't be unpacked"),
    (zipped({"a.osm": "", "b.osm": ""}), "is a zip, and must hold one map; it has 2"),
    (
        zipped({"a.geojson": TEXT, "b.json": TEXT}),
        "is a zip, and must hold one map; it has 2. Unpack it, and choose among “a.geojson”",
    ),
    (zipped({"a.shp": "", "a.shp.xml": ""}), "is a zipped shapefile. Convert it"),
    (b"SQLite format 3\0", "is a GeoPackage. Convert it"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause[:40] for _, cause in REFUSED])
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadInput) as refusal:
        build(content)
    assert refusal.value.detail.startswith(f"The buildings file {cause}")


@pytest.mark.parametrize(
    ("streets", "cause"), [(HOUSES, "has no usable street"), (grid(2, 11), "has none near the")]
)
def test_a_streets_file_that_does_not_fit_is_refused(streets, cause):
    with pytest.raises(BadInput, match=f"The streets file {cause}"):
        build(HOUSES, streets)


@pytest.mark.parametrize(
    ("limit", "most", "form", "cause"),
    [
        ("MAX_BYTES", 2000, "XML", "is over"),
        ("MAX_BYTES", 2000, "gzip", "unpacks to over"),
        ("MAX_BYTES", 2000, "zip", "unpacks to over"),
        ("MAX_PBF_BYTES", 100, "PBF", "the limit for PBF"),
        ("MAX_VALUES", 100, "gzip", "over 100 values"),
        ("MAX_VALUES", 100, "XML", "over 100 XML tags"),
        *(
            (f"MAX_{what.upper()}", most, form, f"over {most} {what}")
            for what, most in (("buildings", 15), ("streets", 5), ("points", 50))
            for form in ("gzip", "XML", "PBF")
        ),
    ],
)
def test_a_file_over_a_limit_is_refused(monkeypatch, limit, most, form, cause):
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(BadInput, match=cause):
        build(SAME_TOWN[form])


JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from(["", "Polygon", "Feature", "way"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["type", "coordinates", "tags", "id"]), inner)
    ),
    max_leaves=6,
)


def garbled(part, **changes):
    house = building(square(40, 40))
    (house if part == "feature" else house["geometry"]).update(changes)
    figures = build([*HOUSES[:2], house]).imported.figures
    return figures["buildings"], figures["bad_geometry"]


@given(JSON.filter(lambda value: value != "Polygon"))
def test_a_shape_of_a_garbled_type_is_left_out_and_counted(value):
    assert garbled("geometry", type=value) == (2, 1)


@given(JSON)
def test_a_garbled_geometry_is_left_out_and_counted(value):
    assert garbled("feature", geometry=value) == (2, 1)


# An outline needs six numbers, and has no area without them.
@given(JSON.filter(lambda value: json.dumps(value).count(",") < 5))
def test_garbled_coordinates_are_left_out_and_counted(value):
    assert garbled("geometry", coordinates=value) == (2, 1)


@given(JSON.filter(lambda value: not isinstance(value, dict)))
def test_a_building_with_garbled_properties_is_kept(value):
    assert garbled("feature", properties=value) == (3, 0)


@given(st.dictionaries(st.sampled_from(["type", "id"]), JSON.filter(bool), min_size=1))
def test_among_tagged_buildings_a_shape_with_other_tags_is_reported_as_none(tags):
    built = build([*HOUSES[:2], building(square(40, 40)) | {"properties": tags}])
    assert built.imported.figures["buildings"] == 2
    assert "neither a building's outline nor a street: 1." in built.report
