"""What is made up on a map, and how teams travel on it."""

import math
import subprocess
import sys
from collections import Counter
from itertools import combinations

import networkx as nx
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from scenarios.rescue.datasets import KOTKA
from scenarios.rescue.importer.tags import floors_of
from scenarios.rescue.schema.dataset import District
from support.districts import build, building, grid, houses, square, street


def points(outline):
    return list(zip(outline[::2], outline[1::2], strict=True))


def travel(district):
    graph = nx.Graph()
    graph.add_nodes_from(place.junction for place in district.worksites + district.bases)
    graph.add_weighted_edges_from(each[:3] for each in district.streets)
    return graph


def longest_trip(district):
    metres = dict(nx.all_pairs_dijkstra_path_length(travel(district)))
    return max(metres[a.junction][b.junction] for a, b in combinations(district.worksites, 2))


def assert_playable(district):
    assert nx.is_connected(travel(district))
    damaged = [district.buildings[at] for at in district.damaged]
    sectors = {each.id: shapely.Polygon(points(each.outline)) for each in district.sectors}
    for site in district.worksites:
        assert site.outline in damaged
        assert sectors[site.sector].distance(shapely.Point(site.x, site.y)) <= 1
        assert 0 <= site.x <= district.width
        assert 0 <= site.y <= district.height
    assert len({(site.x, site.y) for site in district.worksites}) == len(district.worksites)
    assert len({team.id for team in district.teams}) == 40
    assert {"XSA11", "XCF10"} <= {team.id for team in district.teams}
    assert Counter(team.base for team in district.teams) == {b.id: 10 for b in district.bases}


@pytest.fixture(scope="module")
def town():
    return build(houses(), grid()).district


@pytest.fixture(scope="module", params=["town", "kotka"])
def district(request, town):
    return town if request.param == "town" else District.read(KOTKA.path)


def test_a_district_with_room_has_six_sectors_of_eight_worksites(district):
    assert_playable(district)
    triage = {site.id: site.triage for site in district.worksites}
    assert list(triage) == [f"{letter}-{n}" for letter in "ABCDEF" for n in range(1, 9)]
    assert Counter(triage.values()) == {"A": 6, "B": 10, "C": 16, "D": 16}
    assert triage["C-5"] == "C"
    shapes = [shapely.Polygon(points(each.outline)).buffer(-1) for each in district.sectors]
    assert not any(a.intersects(b) for a, b in combinations(shapes, 2))


def test_travel_is_on_the_drawn_streets_and_ends_near_each_worksite(district):
    drawn = shapely.MultiLineString(list(map(points, district.roads)))
    lines = [shapely.LineString(points(each.points)) for each in district.streets]
    middles = shapely.line_interpolate_point(lines, 0.5, normalized=True)
    assert max(shapely.distance(middles, drawn)) < 2
    assert [each.metres for each in district.streets] == [round(line.length) for line in lines]
    at = {s.start: s.points[:2] for s in district.streets}
    at |= {s.end: s.points[-2:] for s in district.streets}
    assert max(math.dist((s.x, s.y), at[s.junction]) for s in district.worksites) <= 151


def test_lengths_are_true_and_north_is_up():
    built = build([building(square(0, 0), building="school"), building(square(3000, 4000))])
    north, south = built.district.worksites
    assert (south.use, north.use) == ("school", "building")
    assert (north.x - south.x, south.y - north.y) == (3000, 4000)


def test_a_town_on_the_antimeridian_is_whole(town):
    shapes = houses(longitude=179.998) + grid(longitude=179.998)
    for each in shapes:
        line = each["geometry"]["coordinates"]
        for point in line[0] if len(line) == 1 else line:
            point[0] -= 360 * (point[0] > 180)
    moved = build(shapes).district
    assert moved.model_copy(update={"corner": town.corner}) == town
    assert moved.corner.degrees(0, 0)[0] > 179.99
    assert moved.corner.degrees(moved.width, 0)[0] < -179.99


def test_the_seed_decides_the_damage_and_not_the_map(town):
    other = build(houses(), grid(), seed=2).district
    assert (other.buildings, other.roads) == (town.buildings, town.roads)
    assert other.worksites != town.worksites


def test_teams_go_round_by_the_street_and_straight_where_there_is_none():
    banks = [building(square(-6, -6)), building(square(94, -6))]
    by_the_bridge = street([(0, 0), (0, 250), (100, 250), (100, 0)])
    assert longest_trip(build(banks, [by_the_bridge]).district) == 600
    streetless = build(banks)
    assert 100 <= longest_trip(streetless.district) < 120
    assert "no streets, so teams travel on straight links" in streetless.report


def test_a_bridge_is_no_junction():
    ends = [building(square(-6, -106)), building(square(94, -6))]
    loop = [street([(0, -100), (0, 100)]), street([(0, 100), (-100, 100), (-100, 0), (100, 0)])]
    assert longest_trip(build(ends, loop).district) == 600


def test_streets_drawn_by_hand_meet_where_they_cross_or_nearly_touch():
    ends = [building(square(-6, -6)), building(square(194, 194))]
    lines = [(0, -50), (0, 150)], [(-50, 100), (250, 100)], [(200, 102), (200, 250)]
    built = build(ends, list(map(street, lines)))
    assert longest_trip(built.district) == 400
    assert "meet wherever they cross" in built.report


def test_streets_that_are_cut_off_or_far_away_are_reported():
    island, far = street([(20, 50), (80, 50)]), street([(0, 2000), (100, 2000)])
    built = build(houses(2), [*grid(2), island, far])
    assert sum(each.metres for each in built.district.streets) <= 1200
    assert "4.8% of the streets, by length, are cut off" in built.report
    assert "Streets over 300 m beyond the buildings: 1." in built.report


@pytest.mark.parametrize(
    ("buildings", "sectors", "worksites", "story"),
    [(1, 1, 1, "A-1"), (7, 1, 7, "A-1"), (23, 2, 16, "A-1"), (24, 3, 24, "C-5")],
)
def test_a_small_map_has_fewer_worksites_and_still_its_story(buildings, sectors, worksites, story):
    district, imported = build(houses()[:buildings], grid())
    assert (len(district.sectors), len(district.worksites)) == (sectors, worksites)
    assert imported.presets[0].arguments["worksite"] == story
    assert [site.triage for site in district.worksites if site.id == story] == ["C"]


SPOTS = st.tuples(st.integers(0, 40), st.integers(0, 40)).map(lambda p: (p[0] * 5, p[1] * 5))


@settings(max_examples=30)
@given(
    st.lists(SPOTS, min_size=1, max_size=30),
    st.lists(st.lists(SPOTS, min_size=2, max_size=4), max_size=5),
)
def test_any_jumble_of_houses_and_streets_is_playable(spots, lines):
    shapes = [building(square(*spot)) for spot in spots] + list(map(street, lines))
    assert_playable(build(shapes).district)


@pytest.mark.parametrize(
    ("tags", "floors"),
    [
        ({"building:levels": "4", "height": "30"}, 4),
        ({"building:levels": "many", "height": "11,5 m"}, 4),
        ({"height": "40 ft"}, 4),
        ({"height_m": 12.0}, 4),
        ({"height": -1}, None),
        ({"levels": 9999}, None),
    ],
)
def test_floors_come_from_the_map_where_it_has_them(tags, floors):
    assert floors_of(tags) == floors


def test_the_scenario_loads_nothing_heavy_until_an_import():
    program = "import sys, scenarios.rescue.scenario; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "scenarios.rescue.importer.importer" in loaded
    assert not {"shapely", "osmium", "networkx", "numpy"} & set(loaded)
