"""The hand-off, advisories for example riders, and exact step-free routes."""

from itertools import permutations

import networkx as nx

from forkyard.history.memory import get_memory
from forkyard.kit import Statement
from forkyard.kit.world import Call, Reader
from forkyard.runs.operations import reject_decision
from scenarios.transit.analysis import costs
from scenarios.transit.analysis.state import State
from scenarios.transit.analysis.trips import planning
from scenarios.transit.queries.paths import SECOND

THE_L = {"routes": ["L"], "from": "Bedford Av", "to": "8 Av"}
HAND_OFFS = Statement("test.hand_offs", "MATCH ()-[h:HANDED_OFF]->() RETURN count(h) AS n")
KNOWN = {"L17", "L08", "L06", "L02", "L01", "L29", "M16", "D21", "A32", "D17"}


def state_of(box):
    sandbox = box.enter()
    return State(Reader(Call(sandbox.template, box.caller.store), sandbox.graph, "sandbox"))


def test_only_an_approval_hands_off_and_then_each_affected_rider_is_advised(subway, nyc):
    def hand_offs():
        return subway.enter().graph.read(HAND_OFFS).first["n"]

    assert subway.tool("rider_desk")["data"]["state"] == "idle"
    run = subway.run("closure", THE_L)
    # Short shuttles leave a wheelchair user to change trains where an elevator is out.
    bridge, shuttles, *_ = run["result"]["plans"]
    reject_decision(subway.caller, subway.id, bridge["decision_id"])
    waiting = subway.tool("rider_desk")["data"]
    assert (hand_offs(), waiting["state"], waiting["advisories"]) == (0, "waiting", [])

    subway.approve(shuttles["decision_id"])
    desk = subway.tool("rider_desk")
    advisories, closed = desk["data"]["advisories"], set(run["result"]["closure"]["segments"])
    assert (hand_offs(), desk["shape"]) == (1, "from_memory")
    assert 4 < len(advisories) < desk["data"]["example_riders"]

    def links(itinerary):
        return {link for ride in itinerary["rides"] for link in ride["links"]}

    level = {(p.station, p.route) for p in nyc.network.platforms if p.step_free}
    for each in advisories:
        assert each["rider"].startswith("Example rider")
        assert links(each["usual"]) & closed
        if route := each["itinerary"]:
            assert not links(route) & closed
            assert (route["rides"][0]["from"], route["rides"][-1]["to"]) == (
                each["from"],
                each["to"],
            )
            assert route["text"] in each["text"]
            ends = {(ride[end], ride["route"]) for ride in route["rides"] for end in ("from", "to")}
            assert ends <= level or not each["step_free"]
    assert [ride["route"] for ride in advisories[0]["itinerary"]["rides"]] == ["M"]

    reasons = {each["text"].rpartition(". ")[2] for each in advisories if each["steered"]}
    assert reasons == {"It avoids crowded segments of the G."}
    crowded = set(shuttles["steering"]["avoid"])
    state = state_of(subway)
    pairs = set(state.arrays.named(state.displaced.pairs[::40]))
    with planning(state) as planner:
        fastest, steered = (
            planner.routes(pairs, when, step_free=False) for when in ("now", "steered")
        )
    ridden = [
        [
            sum(bool(move.link and move.link.id in crowded) for move in routes[pair])
            for pair in pairs
        ]
        for routes in (fastest, steered)
    ]
    assert all(after <= before for before, after in zip(*ridden, strict=True))
    assert sum(ridden[1]) < sum(ridden[0])

    steps = get_memory(subway.caller, subway.id).runs[0].steps
    assert [step.number for step in steps if step.cites] == list(range(5, len(run["steps"]) + 1))


def test_the_bundled_list_has_the_ten_known_stations(nyc):
    level = {platform.station for platform in nyc.network.platforms if platform.step_free}
    assert level == {s.id for s in nyc.network.stations if KNOWN.intersection(s.stop_ids)}
    assert len(level) == 10


def test_step_free_routes_are_the_fastest_that_use_only_known_platforms(subway, nyc):
    """Against Dijkstra's method on a graph that has no other way on or off a train."""
    allowed, assumed = nx.DiGraph(), nyc.assumptions
    for s in nyc.network.segments:
        if s.trains >= assumed.min_trains:
            allowed.add_edge((s.start, s.route), (s.end, s.route), weight=s.seconds)
    level = [p for p in nyc.network.platforms if p.step_free]
    for p in level:
        if (p.station, p.route) != ("L17", "L"):
            wait = costs.boarding_seconds(assumed, p.trains)
            allowed.add_edge(p.station, (p.station, p.route), weight=wait)
            allowed.add_edge((p.station, p.route), p.station, weight=0)
    stations = {p.station for p in level}
    for walk in nyc.network.walks:
        if stations >= {walk.start, walk.end}:
            allowed.add_edge(walk.start, walk.end, weight=costs.walk_seconds(assumed, walk.meters))

    pairs = list(permutations(stations, 2))
    with planning(state_of(subway)) as planner:
        found = planner.routes(pairs, "now", step_free=True)
    seconds = {pair: sum(move.weight for move in route) // SECOND for pair, route in found.items()}
    assert seconds == {pair: nx.dijkstra_path_length(allowed, *pair) for pair in pairs}
    unknown = subway.tool("plan_trip", {"from": "L08", "to": "L10", "step_free": True})
    assert unknown["data"]["itinerary"] is None
