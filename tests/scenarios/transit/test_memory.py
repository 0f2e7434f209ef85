"""Memory that changes the answer. Every finding and rider here is example data."""

import math
from datetime import UTC, datetime, timedelta

import pytest

from forkyard.bundles.operations import import_sandbox
from forkyard.errors import BadInput
from forkyard.history.memory import get_memory
from forkyard.sandboxes.operations import delete_sandbox

THE_L = {"routes": ["L"], "from": "Bedford Av", "to": "8 Av"}
WHEELCHAIR = {"from": "Myrtle-Wyckoff Avs", "to": "L02", "step_free": True}
LIFT = {"station": "Myrtle-Wyckoff Avs", "route": "L"}


def routes_of(answer):
    return [ride["route"] for ride in answer["data"]["itinerary"]["rides"]]


def in_days(days):
    return (datetime.now(UTC) + timedelta(days)).isoformat()


def test_a_bridge_that_carried_79_percent_makes_the_next_27_percent_larger(subway):
    def sized():
        answer = subway.tool("find_shuttles", {"every": True})
        return answer, [plan["legs"][0]["buses"] for plan in answer["data"]["plans"]]

    subway.tool("close_stretch", THE_L)
    answer, remembered = sized()
    [cited] = answer["cites"]
    assert (answer["shape"], cited["example"]) == ("from_memory", True)
    assert "79%" in cited["text"]
    assert "27% larger" in answer["summary"]

    subway.tool("remember_bridge", {"route": "L", "carried_percent": 100})
    planned = sized()[1]
    assert max(planned) >= 15
    assert remembered == [math.ceil(buses / 0.79) for buses in planned]

    [halved] = subway.tool("remember_bridge", {"route": "G", "carried_percent": 50})["data"][
        "findings"
    ]
    answer, doubled = sized()
    assert doubled == [2 * buses for buses in planned]
    assert [each["id"] for each in answer["cites"]] == [halved["id"]]


def test_an_outage_puts_a_wheelchair_user_on_the_m_until_it_is_reported_fixed(subway):
    out = subway.tool("plan_trip", WHEELCHAIR)
    assert (routes_of(out), out["shape"]) == (["M"], "from_memory")
    [outage] = out["cites"]
    assert outage["example"]
    assert "L platform at Myrtle-Wyckoff Avs is out of service" in outage["text"]
    assert "partial" in out["data"]["access"]
    on_foot = subway.tool("plan_trip", WHEELCHAIR | {"step_free": False})
    assert (routes_of(on_foot), on_foot["shape"]) == (["L"], "answered")

    subway.tool("report_elevator", LIFT | {"working": True, "author": "Example 'agent' {$x}"})
    fixed = subway.tool("plan_trip", WHEELCHAIR)
    assert routes_of(fixed) == ["L"]

    old, new = [f for f in get_memory(subway.caller, subway.id).findings if f.kind == "elevator"]
    assert (old.id, old.in_force, old.valid_to) == (outage["id"], False, new.valid_from)
    assert (old.superseded_by, new.supersedes) == ([new.id], [old.id])
    assert (new.author, new.in_force, new.example) == ("Example 'agent' {$x}", True, False)
    assert [each["id"] for each in fixed["cites"]] == [new.id]

    copy = import_sandbox(subway.caller, subway.export())
    assert (
        get_memory(subway.caller, copy.id).findings == get_memory(subway.caller, subway.id).findings
    )
    delete_sandbox(subway.caller, copy.id)


def test_a_finding_counts_only_inside_its_window(subway):
    def report(**window):
        return subway.tool("report_elevator", LIFT | {"working": True} | window)["data"][
            "findings"
        ][0]

    assert (
        report(valid_from="2020-01-01T00:00:00Z", valid_to="2020-02-01T00:00:00Z")["supersedes"]
        == []
    )
    assert len(report(valid_from=in_days(7))["supersedes"]) == 1
    assert routes_of(subway.tool("plan_trip", WHEELCHAIR)) == ["M"]

    revision = subway.get()["revision"]
    for window in {"valid_to": in_days(-1)}, {"valid_from": in_days(2), "valid_to": in_days(1)}:
        with pytest.raises(BadInput, match="end after it starts"):
            report(**window)
    assert (
        subway.tool("report_elevator", LIFT | {"route": "G", "working": True})["shape"]
        == "not_in_graph"
    )
    assert subway.get()["revision"] == revision


def outages(box):
    return [each for each in get_memory(box.caller, box.id).findings if each.kind == "elevator"]


@pytest.mark.parametrize("working", [False, True])
def test_a_report_about_one_past_day_leaves_the_standing_outage_in_force(subway, working):
    (standing,) = outages(subway)
    day = [standing.valid_from + timedelta(days) for days in (1, 2)]
    window = {"valid_from": day[0].isoformat(), "valid_to": day[1].isoformat()}
    subway.tool("report_elevator", LIFT | {"working": working} | window)
    old, _ = outages(subway)
    assert (old.in_force, old.valid_to) == (True, None)
    assert [[gap.start, gap.end] for gap in old.gaps] == [day]
    assert routes_of(subway.tool("plan_trip", WHEELCHAIR)) == ["M"]


def test_a_fix_for_today_alone_suspends_the_outage(subway):
    subway.tool("report_elevator", LIFT | {"working": True, "valid_to": in_days(1)})
    old, new = outages(subway)
    assert (old.in_force, old.valid_to, new.in_force) == (False, None, True)
    assert routes_of(subway.tool("plan_trip", WHEELCHAIR)) == ["L"]


def test_an_outage_carries_the_call_that_marks_it_fixed(subway):
    (outage,) = outages(subway)
    subway.tool(outage.remedy.tool, outage.remedy.arguments)
    assert routes_of(subway.tool("plan_trip", WHEELCHAIR)) == ["L"]
    assert [each.remedy for each in outages(subway)] == [None, None]
