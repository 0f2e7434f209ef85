"""Stations and lines as riders know them, however a feed splits them; and loops."""

import pytest

from forkyard.errors import BadInput
from forkyard.proofs.operations import prove_run
from support.feeds import PLACES, saved, town

LINE = {(a, b) for one, other in ("ab", "bc", "cd") for a, b in ((one, other), (other, one))}


def stop_for_each_direction(name="{} Street", degrees=0.0002):
    feed = town(runs=[("X", ["a", "b", "c", "d"], 15), ("X", ["d2", "c2", "b2", "a2"], 15)])
    feed["stops.txt"] += [
        f"{key}2,{name.format(key.upper())},{lat + degrees},{lon},,"
        for key, (lat, lon) in PLACES.items()
    ]
    return feed


def route_for_each_direction(out, back):
    feed = town(runs=[("r1", "abcd", 15), ("r2", "dcba", 15)])
    return feed | {"routes.txt": [feed["routes.txt"][0], f"r1,{out},1", f"r2,{back},1"]}


@pytest.mark.parametrize(
    "name", ["{} Street", "{} STREET (Platform 2)", "{} Street - Southbound", "{} Street_1"]
)
def test_stops_of_one_name_side_by_side_are_one_station(build, name):
    demand = f"from,to,trips\nA Street,D Street,5\n{name.format('D')},A Street,3"
    city = build(stop_for_each_direction(name), demand=demand)
    assert {hop[1:] for hop in city.trains} == LINE
    assert [each.name for each in city.network.stations] == [f"{k} Street" for k in "ABCD"]
    assert city.riders == {("a", "d"): 5, ("d", "a"): 3}
    assert "8 stops are joined into 4 stations" in city.report


def test_stops_stay_apart_if_they_are_far_or_differ_or_someone_says_so(build):
    def stations(feed, options=None, **files):
        return build(feed, options, **files).figures["stations"]

    near = stop_for_each_direction()
    assert stations(stop_for_each_direction(degrees=0.004)) == 8
    assert stations(stop_for_each_direction("{} Street East")) == 8
    assert stations(near, {"separate_stops": True}) == 8
    assert stations(near, stations="stop_id,complex_id\na,1\na2,2") == 5
    assert (
        stations(near | {"transfers.txt": ["from_stop_id,to_stop_id,transfer_type", "a,a2,3"]}) == 5
    )
    with pytest.raises(BadInput, match="belong to several stations: “A Street” and “B Street”"):
        build(near, {"separate_stops": True}, demand="from,to,trips\nA Street,B Street,1")


@pytest.mark.parametrize(
    ("out", "back", "sign"),
    [("S1", "S1", "S1"), ("Red-N", "Red-S", "Red"), ("R", "R_R", "R"), ("41", "42", "41/42")],
)
def test_a_route_for_each_direction_is_one_line(build, out, back, sign):
    city = build(route_for_each_direction(out, back), {"capacity": [f"{back}=99"]})
    [route] = city.network.routes
    assert (route.label, route.riders_per_car) == (sign, 99)
    assert {hop[1:] for hop in city.trains} == LINE
    assert {platform.trains for platform in city.network.platforms} == {4}


def test_routes_of_one_sign_in_different_places_stay_apart(build):
    feed = town()
    feed["routes.txt"][1:] = ["X,S,1", "Y,S,1"]
    assert build(feed).figures["routes"] == 2


def close(box, route, start, end, **more):
    answer = box.tool("close_stretch", {"routes": [route], "from": start, "to": end, **more})
    segments = box.tool("network")["data"]["segments"]
    box.tool("reopen")
    return answer, {each["from"] + each["to"] for each in segments if each["closed"]}


@pytest.mark.parametrize("separate", [False, True])
def test_a_line_is_named_by_its_sign_and_closes_both_ways(open_city, tmp_path, separate):
    feed = route_for_each_direction("Red-N", "Red-S")
    box = open_city(saved(tmp_path, gtfs=feed), separate_stops=separate)
    answer, closed = close(box, "the red line", "B Street", "C Street")
    assert closed == {"bc", "cb"}
    assert "r1" not in answer["summary"]
    answer, closed = close(box, "Red-S", "B Street", "C Street")
    assert closed == ({"cb"} if separate else {"bc", "cb"})
    assert ("any other stays open" in answer["summary"]) == separate


def test_on_loops_a_stretch_goes_the_way_that_trains_run_or_the_tool_asks(open_city, tmp_path):
    runs = [("X", "abcdea", 15), ("Y", "abcdea", 20), ("Y", "aedcba", 20)]
    feed = town(runs=runs)
    feed["trips.txt"][1:] = [f"{line.split(',')[1]}{line}" for line in feed["trips.txt"][1:]]
    calls = iter(feed["stop_times.txt"][1:])
    feed["stop_times.txt"][1:] = [
        f"{trip.split(',')[1]}{next(calls)}" for trip in feed["trips.txt"][1:] for _ in range(6)
    ]
    box = open_city(saved(tmp_path, gtfs=feed))
    assert close(box, "X", "a", "d")[1] == {"ab", "bc", "cd"}
    assert close(box, "X", "d", "a")[1] == {"de", "ea"}
    assert close(box, "Y", "a", "b")[1] == {"ab", "ba"}

    asked, closed = close(box, "Y", "a", "d")
    assert (asked["shape"], asked["data"]["argument"], closed) == ("unknown_name", "via", set())
    sides = [each["value"] for each in asked["data"]["suggestions"]]
    assert [len(close(box, "Y", "a", "d", via=side)[1]) for side in sides] == [4, 6]

    for stretch in {"routes": ["X"]}, {"routes": ["Y"], "via": "B Street"}:
        run = box.run("closure", stretch | {"from": "a", "to": "d"})
        assert all(each.agrees for each in prove_run(box.caller, run["id"]).proof.figures)
