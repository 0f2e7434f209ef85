"""Runs algo.maxFlow and checks each answer, because it sometimes stops short."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from forkyard.kit import Fork, Row
from scenarios.transit.analysis.reach import Arc, neighbours, search, trace
from scenarios.transit.models.answers import Fault, FlowCheck
from scenarios.transit.queries import flow as queries


@dataclass(frozen=True)
class MaxFlow:
    """A maximum flow. Every one has the same two sides, so they don't depend on the solver."""

    value: int
    flows: dict[Arc, int]
    source_side: set[str]
    """What the source can still reach."""
    sink_side: set[str]
    """What can still reach the sink."""
    check: FlowCheck

    def mirrored(self) -> "MaxFlow":
        """The answer for the network with every arc turned round, and source and sink swapped."""
        return MaxFlow(self.value, mirror(self.flows), self.sink_side, self.source_side, self.check)


def mirror(amounts: Mapping[Arc, int]) -> dict[Arc, int]:
    return {(end, start): amount for (start, end), amount in amounts.items()}


def load(scratch: Fork, capacities: Mapping[Arc, int]) -> None:
    places = sorted({place for arc in capacities for place in arc})
    position = {place: number for number, place in enumerate(places)}
    scratch.change(
        queries.BUILD,
        places=places,
        starts=[position[start] for start, _ in capacities],
        ends=[position[end] for _, end in capacities],
        capacities=list(capacities.values()),
    )


def turn_round(scratch: Fork, capacities: Mapping[Arc, int]) -> dict[Arc, int]:
    """Reverse every arc of a loaded network, and return its capacities."""
    scratch.change(queries.TURN_ROUND)
    return mirror(capacities)


def solve(scratch: Fork, capacities: Mapping[Arc, int], source: str, sink: str) -> MaxFlow:
    """Solve and certify a flow on a scratch graph that was loaded with these capacities."""
    rows = scratch.read(queries.MAX_FLOW, source=source, sink=sink)
    row: Row = rows[0] if rows else {"value": 0, "arcs": "[]", "flows": []}
    arcs = list(capacities)
    claimed = {arcs[n]: flow for n, flow in zip(json.loads(row["arcs"]), row["flows"], strict=True)}
    return certify(capacities, source, sink, row["value"], claimed)


def certify(
    capacities: Mapping[Arc, int],
    source: str,
    sink: str,
    value: float,
    claimed: Mapping[Arc, float],
) -> MaxFlow:
    """Check a claimed maximum flow. Where it is wrong, finish it with Edmonds and Karp's method."""
    faults = _infeasibilities(capacities, source, sink, claimed)
    flows = {} if faults else {arc: int(flow) for arc, flow in claimed.items()}
    if not faults and value != _net_inflow(flows)[sink]:
        faults.append("value")

    room: dict[Arc, int] = defaultdict(int, capacities)
    for (a, b), flow in flows.items():
        room[a, b] -= flow
        room[b, a] += flow
    feasible = "capacity" not in faults and "conservation" not in faults
    augmented = False
    while sink in (reached := search([source], neighbours(arc for arc in room if room[arc]))):
        way = list(pairwise(trace(reached, sink)))
        more = min(room[arc] for arc in way)
        for a, b in way:
            room[a, b] -= more
            room[b, a] += more
        augmented = True
    if augmented and feasible:
        faults.append("augmenting_path")

    flows = {arc: most - room[arc] for arc, most in capacities.items() if most > room[arc]}
    return MaxFlow(
        value=int(_net_inflow(flows)[sink]),
        flows=flows,
        source_side=set(reached),
        sink_side=set(search([sink], neighbours((b, a) for a, b in room if room[a, b]))),
        check=FlowCheck(
            outcome="repaired" if faults else "certified", engine_flow=round(value), faults=faults
        ),
    )


def _infeasibilities(
    capacities: Mapping[Arc, int], source: str, sink: str, flows: Mapping[Arc, float]
) -> list[Fault]:
    faults: list[Fault] = []
    if not all(
        0 <= flow <= capacities.get(arc, 0) and flow % 1 == 0 for arc, flow in flows.items()
    ):
        faults.append("capacity")
    if any(net for place, net in _net_inflow(flows).items() if place not in (source, sink)):
        faults.append("conservation")
    return faults


def _net_inflow(flows: Mapping[Arc, float]) -> dict[str, float]:
    net: dict[str, float] = defaultdict(int)
    for (start, end), flow in flows.items():
        net[start] -= flow
        net[end] += flow
    return net
