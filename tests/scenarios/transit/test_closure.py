"""The whole procedure on New York, against the oracle."""

from pathlib import Path

import pytest

from forkyard.kit import BadInput, Case
from scenarios.transit.oracle.model import Subway
from scenarios.transit.oracle.situation import Situation
from scenarios.transit.procedures.closure import PRESETS
from support.rehearsals import rehearsed_and_committed

THE_L, LEXINGTON, CRANBERRY = (dict(preset.arguments) for preset in PRESETS)


def finished(box, stretch=None):
    run = box.run("closure", stretch)
    assert run["state"] == "finished", run["reason"]
    return run


@pytest.fixture(scope="module")
def headline(local):
    box = local.open("transit")
    return box, finished(box)


def test_the_headline_run_agrees_with_the_oracle(headline, oracle):
    _, run = headline
    assert oracle.observed(run) == oracle.expected(Case("", "closure", THE_L), run)


def test_the_l_cuts_off_the_two_stations_that_have_no_other_line(headline):
    result = headline[1]["result"]
    assert (result["closed_segments"], result["cut_off_stations"]) == (10, ["L05", "L06"])
    assert 0 < result["max_flow"] < result["required_flow"] <= result["displaced_riders"]
    assert not result["copes"]


def test_plans_of_one_leg_and_two_are_ranked_and_each_can_be_approved(headline):
    result = headline[1]["result"]
    plans = result["plans"]
    assert 5 <= len(plans) <= 8
    assert {len(plan["legs"]) for plan in plans} == {1, 2}
    assert max(leg["meters"] for p in plans for leg in p["legs"] if not leg.get("stops")) <= 2000
    assert [plan["rank"] for plan in plans] == list(range(1, len(plans) + 1))
    assert [p["benefit"] for p in plans] == sorted((p["benefit"] for p in plans), reverse=True)
    assert len({plan["decision_id"] for plan in plans}) == len(plans)
    assert result["decision_id"] == plans[0]["decision_id"]
    assert plans[0]["after"]["stranded_riders"] == plans[0]["after"]["shortfall"] == 0


def test_the_best_plan_bridges_the_closure_and_relieves_the_g(headline):
    best = headline[1]["result"]["plans"][0]
    [leg], [more] = best["legs"], best["trains"]
    assert (leg["from"], len(leg["stops"]), more["route"]) == ("L08", 4, "G")
    assert best["after"]["fullest_percent"] < 125 < 175 < best["before"]["fullest_percent"]
    assert min(best["rider_minutes_saved"], best["vehicles"], best["cost"]) > 0


def test_each_plan_had_its_own_fork_and_left_the_sandbox_alone(headline, local):
    box, run = headline
    for plan in run["result"]["plans"]:
        answer = run["steps"][plan["step"] - 1]["answer"]
        assert answer["data"]["after"] == plan["after"]
        assert [query["statement"] for query in answer["queries"]].count("fork") == 1
        assert {query["graph"] for query in answer["queries"][1:]} == {
            "fork",
            "template",
            "demand",
            "scratch",
        }
    assert (box.get()["revision"], box.tool("network")["data"]["shuttles"]) == (1, [])
    assert local.graphs("fork") == []


def test_each_figure_names_the_step_that_holds_it(headline):
    run = headline[1]
    result = run["result"]
    for figure, number in result["sources"].items():
        stated = run["steps"][number - 1]["answer"]["data"][figure]
        if figure == "closed_segments":
            assert len(stated) == result[figure]
        elif figure == "plans":
            assert len(stated) == len(result[figure])
        else:
            assert stated == result[figure]


def test_riders_are_never_counted_without_saying_that_demand_is_modelled(headline):
    box, run = headline
    answers = [box.tool("network"), *(step["answer"] for step in run["steps"]), run["result"]]
    counting = [a["summary"] for a in answers if "riders an hour" in a["summary"]]
    assert len(counting) >= 10
    assert [summary for summary in counting if "modelled demand" not in summary] == []


@pytest.mark.parametrize("stretch", [LEXINGTON, CRANBERRY])
def test_a_network_with_a_route_over_capacity_does_not_cope(subway, oracle, stretch):
    run = finished(subway, stretch)
    assert oracle.observed(run) == oracle.figures([stretch], [], run)
    result = run["result"]
    assert (result["stranded_riders"], result["shortfall"], result["copes"]) == (0, 0, False)
    assert {"shuttle", "steering"} <= {plan["kind"] for plan in result["plans"]}
    [plan] = [plan for plan in result["plans"] if plan["kind"] == "steering"]
    assert plan["steering"]["avoid"]

    assert subway.approve(plan["decision_id"])["revision"] == 2
    picture = subway.tool("network")["data"]
    assert (picture["steering"], picture["shuttles"]) == (plan["steering"], [])


def test_where_the_network_copes_the_best_plan_is_steering(subway):
    result = finished(subway, {"routes": ["E"], "from": "Court Sq", "to": "Lexington Av/53 St"})[
        "result"
    ]
    assert (result["copes"], [plan["kind"] for plan in result["plans"]]) == (
        True,
        ["steering", "shuttle"],
    )


def test_seeded_random_closures_agree_with_the_oracle(subway, oracle):
    cases = oracle.random_cases(3, seed=2026)
    assert cases == oracle.random_cases(3, seed=2026) != oracle.random_cases(3, seed=2027)
    for case in cases:
        run = finished(subway, dict(case.arguments))
        assert oracle.observed(run) == oracle.expected(case, run), case.label
        subway.reset()


def test_later_runs_build_on_closures_and_approved_shuttles(subway, oracle):
    first = {"routes": ["3"], "from": "Sutter Av-Rutland Rd", "to": "Grand Army Plaza"}
    second = {"routes": ["M"], "from": "Middle Village", "to": "Forest Av"}
    chosen = [p for p in finished(subway, first)["result"]["plans"] if not p["trains"]][-1]
    subway.approve(chosen["decision_id"])
    assert subway.tool("network")["data"]["shuttles"] == chosen["legs"] != []

    again = finished(subway, first)
    assert again["result"]["plans"][0]["before"] == chosen["after"]
    assert subway.get()["revision"] == 2

    run = finished(subway, second)
    assert oracle.observed(run) == oracle.figures([first, second], chosen["legs"], run)
    assert len(subway.tool("network")["data"]["closures"]) == 2


def test_a_bus_bridge_is_a_candidate_whatever_its_length(subway):
    run = finished(subway, {"routes": ["A"], "from": "Howard Beach", "to": "Broad Channel"})
    [plan] = run["result"]["plans"]
    assert plan["legs"][0]["meters"] > 5000
    assert plan["after"]["stranded_riders"] == 0 < plan["before"]["stranded_riders"]

    subway.tool("close_stretch", THE_L)
    tube = {"from": "Bedford Av", "to": "Union Sq", "buses": 5}
    assert subway.tool("try_plan", {"legs": [tube]})["data"]["legs"][0]["meters"] > 3000


def test_with_nothing_closed_the_tools_find_nobody(subway):
    answers = [subway.tool(name) for name in ("who_is_hit", "where_they_go", "what_it_carries")]
    assert {answer["summary"] for answer in answers} == {
        "Nothing is closed, so nobody is displaced."
    }
    hit, detours, capacity = (answer["data"] for answer in answers)
    assert hit["displaced_riders"] == detours["overflow"] == capacity["required_flow"] == 0
    assert subway.tool("find_shuttles")["data"]["plans"] == [{"legs": []}]


def test_an_unknown_name_ends_the_run_with_suggestions(subway):
    run = subway.run("closure", THE_L | {"from": "Bedfrod Av"})
    assert (run["state"], run["steps"][0]["answer"]["shape"]) == ("failed", "unknown_name")
    assert "Bedford Av (L)" in run["reason"]


@pytest.mark.parametrize(
    ("leg", "cause"),
    [
        ({"from": "1 Av", "to": "Bedford Av", "buses": 5}, "2,000 m at most"),
        ({"from": "1 Av", "to": "L06", "buses": 5}, "needs two stations"),
        ({"from": "1 Av", "to": "Astor Pl", "buses": 0}, "buses"),
    ],
)
def test_an_impossible_shuttle_is_refused(subway, local, leg, cause):
    with pytest.raises(BadInput, match=cause):
        subway.tool("try_plan", {"legs": [leg]})
    assert local.graphs("fork") == []


def test_a_bus_beside_a_walk_or_another_bus_agrees_with_the_oracle(subway, nyc):
    stretch = {"routes": ["L"], "from": "Livonia Av", "to": "Broadway Junction"}
    subway.tool("close_stretch", stretch)
    walk, atlantic = ("L26", "254"), ("L24", "A51")
    for shuttles in [(*walk, 60)], [(*atlantic, 4), (*atlantic, 9)]:
        legs = [{"from": start, "to": end, "buses": buses} for start, end, buses in shuttles]
        after = subway.tool("try_plan", {"legs": legs})["data"]["after"]
        closed = Situation(nyc, [stretch])
        plain = Subway(nyc, closed.changes([closed.shuttle(leg, 79) for leg in legs]))
        expected = plain.detours() | plain.capacity() | {"buses": sum(s[2] for s in shuttles)}
        assert after == {name: expected[name] for name in after}


def test_the_manual_gives_the_headline_figures(headline):
    manual = (Path(__file__).parents[3] / "docs" / "transit.md").read_text(encoding="utf-8")
    row = "| {displaced_riders:,} | {boarding_at_closed:,} | {stranded_riders:,} | {max_flow:,} of"
    assert row.format(**headline[1]["result"]) in manual


def test_a_fork_rehearses_the_write_that_approval_commits(subway):
    run = subway.run("closure", {"routes": ["7"], "from": "701", "to": "702"})
    rehearsed, committed = rehearsed_and_committed(subway, run)
    assert rehearsed == [committed]
