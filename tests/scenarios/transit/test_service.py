"""Several closures, reduced service, reopening and drawn shuttles, against the oracle."""

from fractions import Fraction
from random import Random

import pytest

from forkyard.history.rewinding import rebuild_sandbox
from forkyard.proofs.operations import prove_run
from support.feeds import saved, town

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
            box.approve(run["result"]["decision_id"])


def test_a_drawn_shuttle_is_tested_beside_the_others_and_its_overflow_is_reported(box):
    box.tool("close_stretch", SPUR)
    run = box.run("review", {"legs": [{"from": "E Street", "to": "A Street", "buses": 1}]})
    [drawn] = [plan for plan in run["result"]["plans"] if plan["drawn"]]
    assert len(run["result"]["plans"]) > 1
    assert drawn["after"]["stranded_riders"] == 0 < drawn["before"]["stranded_riders"]
    raised = drawn["after"]["overflow"] - drawn["before"]["overflow"]
    assert f"raises overflow by {raised:,}: it draws more riders" in drawn["warning"]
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
        gains = oracle.gains(stretch, plans, found["bridge_percent"])
        rates = [Fraction(g, p["legs"][0]["buses"]) for g, p in zip(gains, plans, strict=True)]
        return max(rates), len(found["plans"])

    (of_all, bridges), (of_few, forks) = best(every=True), best()
    assert of_few == of_all > 0
    assert forks <= 6 < bridges
