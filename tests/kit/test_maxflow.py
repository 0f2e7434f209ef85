import random
from types import SimpleNamespace

import networkx as nx
import pytest
from scipy.sparse import csgraph

from forkyard.kit import maxflow
from forkyard.kit.merged_flow import WrongFlow, solve_merged

NINE_EDGES = {
    ("s", "a"): 770,
    ("s", "c"): 320,
    ("a", "b"): 327,
    ("b", "c"): 492,
    ("b", "e"): 124,
    ("c", "d"): 300,
    ("e", "f"): 260,
    ("d", "t"): 127,
    ("f", "t"): 799,
}
DIAMOND = {("s", "a"): 1, ("s", "b"): 1, ("a", "b"): 1, ("a", "t"): 1, ("b", "t"): 1}
BOTH_SIDES = {("s", "a"): 1, ("s", "b"): 1, ("a", "t"): 1, ("b", "t"): 1}


def ask_engine(local, capacities):
    with local.scratch() as scratch:
        maxflow.load(scratch, capacities)
        return maxflow.solve(scratch, capacities, "s", "t")


def test_the_nine_edges_that_the_engine_gets_wrong_are_repaired(local):
    solved = ask_engine(local, NINE_EDGES)
    assert (solved.value, solved.check.engine_flow, solved.check.outcome) == (251, 127, "repaired")
    assert solved.source_side == {"s", "a", "b", "c", "d"}
    assert solved.sink_side == {"e", "f", "t"}


def test_a_right_answer_is_certified(local):
    check = ask_engine(local, DIAMOND).check
    assert (check.outcome, check.engine_flow, check.faults) == ("certified", 2, [])


def test_a_sink_out_of_reach_gets_nothing(local):
    solved = ask_engine(local, {("s", "a"): 5, ("b", "t"): 5})
    assert (solved.value, solved.check.outcome, solved.source_side) == (0, "certified", {"s", "a"})


def test_random_networks_agree_with_networkx(local):
    chance, outcomes = random.Random(7), set()
    for _ in range(150):
        inner = [f"n{number}" for number in range(chance.randint(4, 14))]
        arcs = [tuple(chance.sample(inner, 2)) for _ in range(2 * len(inner))]
        arcs += [("s", place) for place in chance.sample(inner, 2)]
        arcs += [(place, "t") for place in chance.sample(inner, 2)]
        capacities = {arc: chance.randint(1, 900) for arc in arcs}
        network = nx.DiGraph([(a, b, {"capacity": n}) for (a, b), n in capacities.items()])

        solved = ask_engine(local, capacities)
        with local.scratch() as scratch:
            [merged] = solve_merged(scratch, capacities, [("s", "t")])
        assert (merged.value, merged.source_side, merged.sink_side) == (
            solved.value,
            solved.source_side,
            solved.sink_side,
        )

        side = solved.source_side
        cut = sum(n for (a, b), n in capacities.items() if a in side and b not in side)
        assert solved.value == cut == nx.maximum_flow_value(network, "s", "t")
        if solved.check.engine_flow != solved.value:
            assert solved.check.outcome == "repaired"
        outcomes.add(solved.check.outcome)
    assert outcomes == {"certified", "repaired"}


@pytest.mark.parametrize(
    ("value", "flows", "faults"),
    [
        (2, BOTH_SIDES, []),
        (3, BOTH_SIDES, ["value"]),
        (2, {("s", "a"): 2, ("a", "t"): 2}, ["capacity"]),
        (2, {("s", "t"): 2}, ["capacity"]),
        (2, BOTH_SIDES | {("a", "b"): -1}, ["capacity", "conservation"]),
        (0.5, {("s", "a"): 0.5, ("a", "t"): 0.5}, ["capacity"]),
        (2, {("s", "a"): 1, ("a", "t"): 1, ("b", "t"): 1}, ["conservation"]),
        # Only undoing a to b makes room for the second unit.
        (1, {("s", "a"): 1, ("a", "b"): 1, ("b", "t"): 1}, ["augmenting_path"]),
    ],
)
def test_each_kind_of_fault_is_named_and_mended(value, flows, faults):
    solved = maxflow.certify(DIAMOND, "s", "t", value, flows)
    assert (solved.check.faults, solved.value, solved.flows) == (faults, 2, BOTH_SIDES)
    assert solved.check.outcome == ("repaired" if faults else "certified")


@pytest.mark.parametrize("spoil", [lambda flow: flow * 0, lambda flow: flow * 2, abs])
def test_a_merged_flow_takes_nothing_from_scipy_on_trust(local, monkeypatch, spoil):
    find = csgraph.maximum_flow
    monkeypatch.setattr(
        csgraph, "maximum_flow", lambda *given: SimpleNamespace(flow=spoil(find(*given).flow))
    )
    both_ways = NINE_EDGES | {("b", "a"): 500}
    with local.scratch() as scratch, pytest.raises(WrongFlow):
        solve_merged(scratch, both_ways, [("s", "t")])


def test_capacities_beyond_32_bits_and_far_apart_are_exact(local):
    chance = random.Random(3)
    for _ in range(20):
        places = ["s", "t", *"abcdef"]
        capacities = {
            tuple(chance.sample(places, 2)): chance.randint(1, 10 ** chance.randint(1, 14))
            for _ in range(30)
        }
        network = nx.DiGraph([(a, b, {"capacity": n}) for (a, b), n in capacities.items()])
        with local.scratch() as scratch:
            [merged] = solve_merged(scratch, capacities, [("s", "t")])
        right = nx.maximum_flow_value(network, "s", "t")
        assert merged.value == ask_engine(local, capacities).value == right
