"""Several closures, reduced service, reopening and drawn shuttles, against the oracle."""

from fractions import Fraction
from random import Random

import pytest

from forkyard.bundles.operations import record_run
from forkyard.errors import BadInput
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.proofs.operations import prove_run
from support.feeds import RUNS, saved, town

WEST = {"routes": ["X"], "from": "a", "to": "c"}
EAST = {"routes": ["X"], "from": "b", "to": "d"}
SPUR = {"routes": ["Y"], "from": "b", "to": "e"}


@pytest.fixture
def box(open_city, tmp_path):
    return open_city(saved(tmp_path, gtfs=town()), riders=9000)


def service(box):
    segments = box.tool("network")["data"]["segments"]
    return {s["from"] + s["to"]: s["service"] for s in segments if s["from"] < s["to"]}


def agrees(box, run):
    assert run["state"] == "finished", run["reason"]
    return [
        each for each in prove_run(box.caller, run["id"]).proof.figures if not each.agrees
    ] == []


def test_overlapping_closures_run_the_least_service_and_reopen_one_by_one(box):
    untouched = box.tool("network")["data"]
    trip = box.tool("plan_trip", {"from": "a", "to": "d"})["data"]
    run = box.run("closure", WEST | {"also": [EAST | {"service": 50}, SPUR]})
    assert service(box) == {"ab": 0, "bc": 0, "cd": 50, "be": 0}
    assert agrees(box, run)
    assert "Nothing changed" in box.tool("close_stretch", EAST | {"service": 75})["summary"]
    box.approve(run["result"]["decision_id"])

    box.tool("reopen", {"closure": run["result"]["closure"]["id"]})
    assert service(box) == {"ab": 100, "bc": 50, "cd": 50, "be": 0}
    assert box.tool("reopen", {"closure": 1})["shape"] == "not_in_graph"
    assert box.tool("network")["data"]["shuttles"]

    assert "shuttles are withdrawn" in box.tool("reopen")["summary"]
    assert box.tool("network")["data"] == untouched
    assert box.tool("plan_trip", {"from": "a", "to": "d"})["data"] == trip
    assert "Nothing is closed" in box.run("review", {})["reason"]
    rebuilt = rebuild_sandbox(box.caller, box.id)
    assert rebuilt.digest_before == rebuilt.digest_after


def test_any_history_of_closing_thinning_approving_and_reopening_agrees_with_the_oracle(box):
    chance = Random(6)
    for _ in range(8):
        closures = box.tool("network")["data"]["closures"]
        if closures and chance.random() < 0.5:
            box.tool("reopen", {"closure": chance.choice(closures)["id"]})
        start, end = chance.sample("abcd", 2)
        stretch = chance.choice([SPUR, *[{"routes": ["X"], "from": start, "to": end}] * 3])
        run = box.run("closure", stretch | {"service": chance.choice([0, 10, 50, 80])})
        assert agrees(box, run)
        if chance.random() < 0.4:
            box.approve(chance.choice(run["result"]["plans"])["decision_id"])


def test_improvements_outlast_closures_and_every_history_of_them_agrees_with_the_oracle(box):
    def approve_own(procedure, plan):
        run = box.run(procedure, plan)
        assert agrees(box, run)
        [own] = [each for each in run["result"]["plans"] if each["drawn"]]
        box.approve(own["decision_id"])
        return own

    link = {"from": "E Street", "to": "D Street", "trains": 10, "minutes": 2}
    own = approve_own("improve", {"trains": [{"route": "X", "trains": 4}], "new_links": [link]})
    assert (
        own["rider_minutes_saved"] == -box.tool("where_they_go")["data"]["lost_rider_minutes"] > 0
    )
    assert box.tool("network")["data"]["cost"] == own["cost"] > 0
    assert "the new link" in box.tool("plan_trip", {"from": "e", "to": "d"})["summary"]
    improved = box.tool("network")["data"], box.tool("where_they_go")["data"]

    box.tool("set_assumptions", {"bus_kmh": 45, "stranded_minutes": 90})
    box.tool("close_stretch", WEST)
    bridge = {"from": "a", "stops": ["b"], "to": "c", "buses": 4}
    approve_own("review", {"legs": [bridge], "trains": [{"route": "Y", "trains": 2}]})
    assert agrees(box, box.run("closure", EAST | {"service": 50}))
    assert agrees(box, box.run("rank_closures", {}))
    assert "take the shuttle bus to" in str(box.tool("rider_desk")["data"])

    box.tool("reopen")
    box.tool("set_assumptions", {"bus_kmh": 20, "stranded_minutes": 60})
    picture = box.tool("network")["data"]
    assert (picture | {"steering": None}, box.tool("where_they_go")["data"]) == (
        improved[0] | {"steering": None},
        improved[1],
    )
    rebuilt = rebuild_sandbox(box.caller, box.id)
    assert rebuilt.digest_before == rebuilt.digest_after


def test_the_span_and_the_tracks_limit_can_be_changed(box):
    far = {"legs": [{"from": "a", "to": "d", "buses": 3}]}
    many = {"trains": [{"route": "X", "trains": 27}]}
    for plan, cause in (far, "spans 2,000 m at most"), (many, "room for 26 more: its track"):
        with pytest.raises(BadInput, match=cause):
            box.tool("try_plan", plan)
    wider = {"max_bridge_meters": 4000, "track_trains": 31}
    assert box.tool("set_assumptions", wider)["data"].items() >= wider.items()
    assert "Nothing changed" in box.tool("set_assumptions", wider)["summary"]
    assert box.get()["revision"] == 1
    assert box.tool("try_plan", far | many)["shape"] == "answered"


def test_a_ranking_gives_each_section_what_closing_it_gives(box):
    ranking = box.run("rank_closures", {})["result"]["ranking"]
    assert [each["rank"] for each in ranking] == [1, 2, 3, 4]
    assert box.get()["revision"] == 0
    for each in ranking:
        box.tool("close_stretch", {name: each[name] for name in ("routes", "from", "to")})
        closed = box.tool("where_they_go")["data"]
        box.tool("reopen")
        for name in "stranded_riders", "lost_rider_minutes":
            assert each[name] == closed[name] > 0


def test_a_drawn_shuttle_is_tested_beside_the_others_and_carries_only_its_places(box):
    box.tool("close_stretch", SPUR)
    run = box.run("review", {"legs": [{"from": "E Street", "to": "A Street", "buses": 1}]})
    [drawn] = [plan for plan in run["result"]["plans"] if plan["drawn"]]
    assert len(run["result"]["plans"]) > 1
    served = drawn["before"]["stranded_riders"] - drawn["after"]["stranded_riders"]
    assert 70 < served <= 2 * 70 < drawn["after"]["stranded_riders"]
    assert agrees(box, run)
    box.approve(drawn["decision_id"])
    assert [leg["buses"] for leg in box.tool("network")["data"]["shuttles"]] == [1]


@pytest.mark.parametrize(
    "stretch",
    [
        {"routes": ["7"], "from": "Flushing-Main St", "to": "111 St"},
        {"routes": ["L"], "from": "Canarsie", "to": "New Lots Av"},
    ],
)
def test_the_shortlist_holds_the_best_gain_per_bus_of_every_bridge(subway, oracle, stretch):
    subway.tool("close_stretch", stretch)

    def best(**search):
        found = subway.tool("find_shuttles", search)["data"]
        plans = [plan for plan in found["plans"] if len(plan["legs"]) == 1]
        plans = [plan for plan in plans if not (plan.get("trains") or plan["legs"][0].get("stops"))]
        gains = oracle.gains(stretch, plans, found["bridge_percent"])
        rates = [Fraction(g, p["legs"][0]["buses"]) for g, p in zip(gains, plans, strict=True)]
        return max(rates), len(found["plans"])

    (of_all, bridges), (of_few, forks) = best(every=True), best()
    assert of_few == of_all > 0
    assert forks <= 6 < bridges


def test_a_bridge_is_sized_for_a_long_detour_though_nobody_is_stranded(open_city, tmp_path):
    feed = town(runs=[*RUNS, ("Z", "ad", 15), ("Z", "da", 15)])
    feed["routes.txt"].append("Z,Z,1")
    box = open_city(saved(tmp_path, gtfs=feed), riders=3000)
    result = box.run("closure", {"routes": ["X"], "from": "b", "to": "c"})["result"]
    assert (result["stranded_riders"], result["overflow"]) == (0, 0)
    assert max(leg["buses"] for plan in result["plans"] for leg in plan["legs"]) > 3


def test_figures_that_leave_out_shuttles_or_the_stranded_say_so(box):
    run = box.run("closure", WEST | {"also": [SPUR]})
    assert "have no path at all" in box.tool("headroom")["summary"]
    box.approve(run["result"]["decision_id"])
    ranked = box.run("rank_closures", {})["result"]
    assert (ranked["without_shuttles"], ranked["summary"][:17]) == (True, "If no shuttle ran")
    assert "All shuttles run on" in box.tool("reopen", {"closure": 1})["summary"]


def test_a_ranking_of_the_untouched_city_keeps_its_report_through_resets(box):
    box.tool("close_stretch", SPUR)
    box.reset()
    run = box.run("rank_closures", {})
    box.reset()
    assert record_run(box.caller, run["id"]).run.result == run["result"]
