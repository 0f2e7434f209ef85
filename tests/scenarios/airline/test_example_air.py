"""The bundled airline, against the oracle and against the best possible."""

import tomllib
from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from forkyard.errors import BadInput
from forkyard.kit import Case, Happened, Statement
from forkyard.kit.models import dump
from forkyard.kit.oracle import compare
from forkyard.kit.world import Call, Reader
from scenarios.airline.analysis.cascade import measure, propagate
from scenarios.airline.analysis.day import Day
from scenarios.airline.analysis.invariants import run_checks
from scenarios.airline.checks.proof import RECORDED
from scenarios.airline.datasets import EXAMPLE_AIR
from scenarios.airline.datasets.synthetic import generate
from scenarios.airline.oracle import faults_in
from scenarios.airline.oracle.choices import choices
from scenarios.airline.oracle.optimum import optimum
from scenarios.airline.procedures.containment import PRESETS
from scenarios.airline.schema.dataset import Dataset
from support.airlines import act, hold

REPLACE_DISRUPTIONS = Statement(
    "test.disruptions",
    """
    OPTIONAL MATCH (old:Disruption) DELETE old
    WITH count(old) AS gone UNWIND $rows AS row CREATE (d:Disruption) SET d = row
    """,
)


def disagreements(oracle, case, run):
    assert run["state"] == "finished", run["reason"]
    compared = compare(oracle, case, run)
    assert len(compared) > 10
    return [each for each in compared if not each.agrees]


def test_the_bundled_file_is_the_seeded_one_and_is_valid_before_any_disruption(oracle, example_air):
    dataset = Dataset.read(EXAMPLE_AIR.path)
    assert dataset.model_dump(exclude={"airports"}) == generate().model_dump(exclude={"airports"})
    assert len(dataset.flights) >= 600
    assert all(airport.latitude and airport.longitude for airport in dataset.airports)
    assert (oracle.fresh.faults(), oracle.fresh.published.faults) == ([], {})
    checked = example_air.tool("check")["data"]
    assert faults_in(checked["checks"] + checked["known"]) == []


@pytest.mark.parametrize("seed", [1, 2])
def test_graph_and_oracle_agree_on_250_seeded_disruptions_a_seed(local, oracle, seed):
    """Every fifth lies on top of the three before it. A low limit makes final status bite."""
    template = local.services.template(local.services.catalog["airline"], None)
    asked = [case.arguments for case in oracle.random_cases(250, seed)]
    caught = set()
    with Reader(Call(template, local.store), template.graph, "template").fork() as fork:
        fork.change(Statement("test.limit", "MATCH (a:Airline) SET a.max_delay = 300"))
        weights = Day(fork).weights
        for number, disruption in enumerate(asked):
            together = asked[number - 3 : number] if number % 5 == 4 else []
            world = oracle.disrupted(*together, disruption)
            world = replace(world, settings={**world.settings, "max_delay": 300})
            fork.change(REPLACE_DISRUPTIONS, rows=[each._asdict() for each in world.closed])
            late = {
                each.flight: (each.delay, each.waits_for, each.via) for each in propagate(fork, {})
            }
            assert late == world.lateness, disruption
            assert dump(measure(fork, weights)) == world.figures(), disruption
            found = faults_in(list(map(dump, run_checks(fork))))
            assert found == list(map(list, world.faults())), disruption
            caught |= {fault[0] for fault in found}
    assert caught == {"duty_limit", "final_status"}


def test_they_agree_on_seeded_plans_that_are_mostly_unsound(oracle, example_air):
    example_air.tool("disrupt", PRESETS[0].arguments)
    world, random, caught = oracle.disrupted(PRESETS[0].arguments), Random(1), set()
    hub = [leg.id for leg in world.flying if "ORD" in (leg.origin, leg.destination)][:120]
    for _ in range(25):
        a, b, c, d, e = random.sample(hub, 5)
        actions = [act("cancel", a), act("swap", b, c), act("reserve", d, "R2")]
        actions = [*random.sample(actions, 2), act("spare", e, "S2"), act("ferry", e)]
        try:
            trial = example_air.tool("try_plan", {"actions": actions})["data"]
        except BadInput:
            continue
        after = world.after(actions)
        assert trial["after"] == after.figures(actions), actions
        assert faults_in(trial["checks"]) == list(map(list, after.faults())), actions
        caught |= {fault[0] for fault in after.faults()}
    assert caught >= {"duty_limit", "minimum_turn", "tail_continuity"}


def test_the_fog_gives_twelve_verified_plans_that_all_score_differently(oracle, example_air):
    run = example_air.run()
    assert disagreements(oracle, Case("fog", "contain", PRESETS[0].arguments), run) == []
    costs = [plan["after"]["cost"] for plan in run["result"]["plans"] if plan["verified"]]
    assert len(set(costs)) == len(costs) >= 12
    assert costs == sorted(costs)
    assert costs[0] < run["result"]["before"]["cost"]

    run["steps"][1]["answer"]["data"]["flights"][-1]["delay"] += 1
    (caught,) = disagreements(oracle, Case("fog", "contain", PRESETS[0].arguments), run)
    assert caught.figure == "each_delay"


def test_a_visitors_history_of_plans_rules_and_lifts_is_proved(oracle, example_air):
    box = example_air
    tired = box.run("contain", PRESETS[2].arguments)["result"]["plans"]
    assert [fault[0] for fault in faults_in(tired[-1]["checks"])] == ["duty_limit"]
    box.approve(next(plan["decision_id"] for plan in tired if "ferry" in plan["title"]))
    box.tool("set_rules", {"spare": 500, "duty_limit": 700})
    box.tool("disrupt", hold("FERRY1", 45))
    box.tool("lift", {"disruption": 1})
    run = box.run("contain", PRESETS[1].arguments)
    history = [Happened(event.statement, event.parameters) for event in box.events()]
    assert disagreements(oracle, Case("own", "contain", {}, history), run) == []


def test_the_most_fragile_hand_offs_pass_on_what_the_oracle_says(oracle, example_air):
    found = example_air.tool("fragile_hand_offs", {"most": 30})["data"]["hand_offs"]
    alone = [each for each in found if each["via"] == "both"]
    assert len(alone) > 10
    for each in alone:
        figures = oracle.disrupted(hold(each["inbound"], 45)).figures()
        assert (each["minutes"] + 45, each["flights"] + 1) == (
            figures["delay_minutes"],
            figures["late_flights"],
        )


def cost_of(world, actions):
    after = world.after(actions)
    return None if after.faults() else after.figures(actions)["cost"]


def test_highs_finds_what_trying_every_plan_finds(oracle):
    world = oracle.disrupted(hold("ZZ580", 95))

    def plans(left, used):
        yield []
        for at, choice in enumerate(left):
            if not used & choice.rosters.keys():
                for rest in plans(left[at + 1 :], used | choice.rosters.keys()):
                    yield choice.actions + rest

    costs = [cost_of(world, plan) for plan in plans(choices(world), set())]
    assert len(costs) > 30
    assert optimum(world).cost == min(filter(None, costs)) < cost_of(world, [])


def test_over_30_seeded_disruptions_the_search_is_within_2_percent_of_the_best(oracle, example_air):
    gaps = []
    for case in oracle.random_cases(30, 1):
        example_air.tool("lift")
        example_air.tool("disrupt", case.arguments)
        found = example_air.tool("find_plans", {"plans": 1})["data"]
        world = oracle.disrupted(case.arguments)
        best = optimum(world)
        assert (cost_of(world, best.actions), best.choices) == (best.cost, found["candidates"])
        costs = [cost_of(world, plan["actions"]) for plan in [*found["plans"], {"actions": []}]]
        gaps.append(100 * (min(filter(None, costs)) / best.cost - 1))
    assert min(gaps) == 0
    assert fmean(gaps) < 2
    recorded = tomllib.loads(RECORDED.read_text())["study"][0]["rows"]
    assert [row[1] for row in recorded] == [
        round(fmean(gaps), 2),
        round(max(gaps), 2),
        gaps.count(0),
    ]
