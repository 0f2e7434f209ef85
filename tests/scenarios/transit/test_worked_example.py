"""An example town, worked by hand, against whatever tools and oracle might both get wrong.

a --- b --- c     Route X carries 1,000 an hour each way.
 \\         /
  --- d ---       Route Y carries 300, and d is 1,112 m from b.
"""

import secrets
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from forkyard import kit
from scenarios.transit.analysis.arrays import Arrays
from scenarios.transit.analysis.common_lines import worthwhile_lines
from scenarios.transit.analysis.links import Link, Platform
from scenarios.transit.oracle import TransitOracle
from scenarios.transit.scenario import scenario
from scenarios.transit.schema import dataset as schema
from support.local import Local

PLACES = {"a": (0.01, -0.03), "b": (0.01, 0.0), "c": (0.01, 0.03), "d": (0.0, 0.0)}
ROUTES = {"X": ("abc", 100, 120), "Y": ("adc", 30, 300)}
AB, BC, BA, CB, AD, DC, DA, CD = range(8)
FLOWS = [
    ("a", "c", 400, [AB, BC]),
    ("b", "c", 150, [BC]),
    ("c", "a", 50, [CB, BA]),
    ("d", "c", 20, [DC]),
]
ALL_OF_X = {"routes": ["X"], "from": "a", "to": "c"}


def town(nyc):
    hops = [
        (route, *hop, seconds)
        for route, (stops, _, seconds) in ROUTES.items()
        for hop in [*pairwise(stops), *((b, a) for a, b in pairwise(stops))]
    ]
    network = schema.Network(
        stations=[
            schema.Station(id=key, name=key.upper(), lat=lat, lon=lon, names=[key], stop_ids=[key])
            for key, (lat, lon) in PLACES.items()
        ],
        routes=[
            schema.Route(
                **dict.fromkeys(["id", "label", "name"], route),
                **dict.fromkeys(["color", "text_color"], "#000000"),
                aliases=[],
                cars=1,
                riders_per_car=riders,
                patterns=[list(stops)],
            )
            for route, (stops, riders, _) in ROUTES.items()
        ],
        platforms=[
            schema.Platform(station=stop, route=route, trains=10)
            for route, (stops, _, _) in ROUTES.items()
            for stop in stops
        ],
        segments=[
            schema.Segment(id=n, route=route, start=a, end=b, passes=[], trains=10, seconds=seconds)
            for n, (route, a, b, seconds) in enumerate(hops)
        ],
        walks=[],
    )
    demand = schema.Demand(label="modelled", gravity=None, flows=FLOWS)
    return nyc.model_copy(
        update={"network": network, "demand": demand, "presets": [], "examples": None}
    )


@pytest.fixture
def open_town(engines, tmp_path):
    def install(dataset):
        path = tmp_path / "town.json.gz"
        dataset.write(path)
        installed = replace(scenario, datasets=[kit.Dataset("town", "Example town", path)])
        local = Local(engines.config, [installed], namespace=secrets.token_hex(4), pool_size=0)
        return local.open("transit"), path

    return install


@pytest.fixture
def play(open_town, nyc):
    def run_with(asked=ALL_OF_X, **weights):
        ranking = nyc.ranking.model_copy(update=weights)
        box, path = open_town(town(nyc).model_copy(update={"ranking": ranking}))
        run = box.run("closure", asked)
        oracle = TransitOracle(path)
        assert oracle.observed(run) == oracle.figures([asked], [], run)
        return run["result"], [step["answer"]["data"] for step in run["steps"]]

    return run_with


def test_the_figures_are_those_worked_by_hand(play):
    result, (_, hit, detours, capacity, *_) = play()

    assert (hit["displaced_riders"], hit["boarding_at_closed"]) == (600, 600)
    # The 400 from a take Y, where d to c has 20 already. Those at b have no way out.
    assert [(o["link"], o["load"]) for o in detours["overloaded"]] == [(DC, 420), (AD, 400)]
    assert (detours["overflow"], detours["stranded_riders"]) == (120 + 100, 150)

    peak, reverse = capacity["directions"]
    assert (peak["toward"], peak["required_flow"], peak["max_flow"]) == (["c"], 550, 300 - 20)
    assert peak["min_cut"] == [BC, DC]
    assert (reverse["toward"], reverse["required_flow"], reverse["max_flow"]) == (["a"], 50, 50)

    # Three buses take the 150 from b to d. They all join Y, so overflow rises and flow doesn't.
    [plan] = [p for p in result["plans"] if not p["trains"] and p["legs"][0]["to"] == "d"]
    assert plan["legs"] == [{"from": "b", "to": "d", "buses": 3, "meters": 1112, "seconds": 440}]
    assert plan["after"] == {
        "stranded_riders": 0,
        "max_flow": 330,
        "shortfall": 270,
        "overflow": 220 + 150,
        "buses": 3,
        # They wait 780 s, ride 440, wait 360 and ride 300, where X took 360 and 120.
        "lost_rider_minutes": 2700 + 150 * 1400 // 60,
        "over_capacity": 220 + 150,
        "fullest_percent": 190,
    }
    # Out and back with two rests is 1,480 s, so three departures an hour take two buses.
    assert (plan["rider_minutes_saved"], plan["vehicles"], plan["cost"]) == (9000 - 3500, 2, 400)
    assert plan["benefit"] == (5500 - 5 * 150) * 20 // 60 - 400
    assert plan["score"] == 10 * 150 - 150 - 100 * 3
    assert (plan["gain"], plan["gain_per_bus"]) == (150, 50)
    trap = "This shuttle raises overflow by 150: it brings more riders to links that are full."
    assert plan["warning"] == trap

    # Four more trains on Y would carry its 420. Their round trip is 1,800 s, with its rests.
    best = next(p for p in result["plans"] if p["trains"] and p["legs"] == plan["legs"])
    assert (best["trains"], best["vehicles"]) == ([{"route": "Y", "trains": 4}], 2 + 2)

    # Y takes 2 x 300 s where X took 2 x 120 s. D to c has 420 riders for 300 places.
    assert result["added_rider_minutes"] == (400 + 50) * 6
    assert result["lost_rider_minutes"] == (400 + 50) * 6 + 150 * 60
    assert result["headroom_percent"] == -29


def test_a_ride_is_shared_by_frequency_among_the_routes_worth_boarding():
    def shares(riders, *lines):
        links = [
            Link(n, "RUNS", "a", "b", 0, 0, str(n), trains, None, seconds=seconds)
            for n, (seconds, trains) in enumerate(lines)
        ]
        platforms = {end: Platform(0, 0, 0, False) for link in links for end in link.ends}
        arrays = Arrays.empty("ab", (k.route for k in links), {}, 1).changed(links, platforms)
        found = worthwhile_lines(arrays, arrays.pairs(np.array([0]), np.array([1])))
        taken = found.shares(np.array([riders]))[found.link_lines]
        return dict(zip(found.links.tolist(), taken.tolist(), strict=True))

    assert shares(100, (300, 10), (320, 5)) == {0: 67, 1: 33}
    # Waiting for the first takes 180 s, so a line that is slower by that much is no use.
    assert shares(100, (300, 10), (479, 10)) == {0: 50, 1: 50}
    assert shares(100, (300, 10), (480, 10)) == {0: 100}


def test_a_quarter_of_the_trains_carries_a_quarter_and_each_rider_waits_longer_once(play):
    # Half the headway goes from 180 s to 720 s, so X is now 180 s slower than Y from end to end.
    result, (_, _, detours, capacity, *_) = play(ALL_OF_X | {"service": 25})
    assert (result["displaced_riders"], result["stranded_riders"]) == (600, 0)
    assert result["added_rider_minutes"] == (400 + 50) * 6 + 150 * 9
    # It is still worth boarding when it comes first, which is 2.5 times in 12.5.
    assert [(o["link"], o["load"]) for o in detours["overloaded"]] == [(DC, 340), (AD, 320)]
    assert capacity["directions"][0]["max_flow"] == 250 + 280


def test_headroom_is_the_growth_that_fills_the_first_segment(open_town, nyc):
    box, _ = open_town(town(nyc))
    usual = box.tool("headroom")
    # B to c has 550 of 1,000 places taken, and 620 riders travel in all.
    first = usual["data"]["now"][0]
    assert (first["link"], first["percent"], first["riders"]) == (BC, 81, 620 * 450 // 550)
    assert "grow by 81%" in usual["summary"]

    # With 6 trains in 10, the wait is 120 s longer and everyone stays on X.
    box.tool("close_stretch", ALL_OF_X | {"service": 60})
    reduced = box.tool("headroom")["data"]
    assert (reduced["now"][0]["percent"], reduced["usual"]) == (9, usual["data"]["usual"])


def test_by_score_where_no_bus_earns_its_cost_steering_is_tested_and_wins(play):
    result, _ = play(ALL_OF_X | {"rank_by": "score"}, bus=1000)
    ranked = [(plan["kind"], plan["score"]) for plan in result["plans"]]
    assert ranked[0] == ("steering", 0)
    assert ("shuttle", 10 * 150 - 150 - 1000 * 3) in ranked


@pytest.mark.parametrize("step", [1, -1], ids=["from the source", "mirrored, from the sink"])
def test_a_repaired_max_flow_shows_in_the_step(open_town, nyc, step):
    """Route Y is the network that algo.maxFlow gets wrong, and closing X sends riders onto it."""
    dataset = town(nyc)
    spare = {"ab": 327, "bc": 492, "be": 124, "cd": 300, "ef": 260}
    arcs = [("X", *"ac"[::step], 2000), *(("Y", *ends[::step], n) for ends, n in spare.items())]
    station = dataset.network.stations[0]
    network = schema.Network(
        stations=[station.model_copy(update={"id": key, "name": key}) for key in "0abcdef"],
        routes=[route.model_copy(update={"riders_per_car": 1}) for route in dataset.network.routes],
        platforms=[
            dataset.network.platforms[0].model_copy(update={"station": key, "route": route})
            for route, key in sorted({(route, key) for route, *ends, _ in arcs for key in ends})
        ],
        segments=[
            schema.Segment(id=n, route=route, start=a, end=b, passes=[], trains=places, seconds=60)
            for n, (route, a, b, places) in enumerate(arcs)
        ],
        walks=[],
    )
    # No two stations lead to each other, so the first, 0, is the main network. Whether riders
    # end or start there decides from which end the engine is asked.
    trips = {"af": 770, "cd": 127, "cf": 29, "c0": 164}
    flows = [(*ends[::step], riders, [0]) for ends, riders in trips.items()]
    demand = schema.Demand(label="modelled", gravity=None, flows=flows)
    box, _ = open_town(dataset.model_copy(update={"network": network, "demand": demand}))
    box.tool("close_stretch", ALL_OF_X)

    answer = box.tool("what_it_carries")

    [peak] = answer["data"]["directions"]
    assert (answer["data"]["max_flow"], peak["check"]["outcome"]) == (251, "repaired")
    assert "said 127 for the peak direction, repaired to 251" in answer["summary"]
