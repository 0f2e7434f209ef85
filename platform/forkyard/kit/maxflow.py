"""Runs algo.maxFlow and checks each answer, because it sometimes stops short."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from pydantic import Field

from forkyard.graph.statement import Row, Statement
from forkyard.kit.models import Data
from forkyard.kit.reach import Arc, neighbours, search, trace
from forkyard.kit.world import Fork

# algo.maxFlow refuses capacities that are further apart.
MAX_RATIO = 2**31

# It takes one type of edge and no parallel ones, so it gets a scratch graph. Arc n runs from place
# $starts[n] to place $ends[n], and a place is its position in $places.
_BUILD = Statement(
    "flow.build_network",
    """
    UNWIND $places AS id
    CREATE (place:Place {id: id})
    WITH collect(place) AS places
    UNWIND [n IN range(0, size($starts) - 1) | [places[$starts[n]], places[$ends[n]], n]] AS arc
    WITH arc[0] AS a, arc[1] AS b, arc[2] AS n
    CREATE (a)-[:FLOW {arc: n, capacity: $capacities[n]}]->(b)
    """,
)
_MAX_FLOW = Statement(
    "flow.max_flow",
    """
    MATCH (source:Place {id: $source}), (sink:Place {id: $sink})
    CALL algo.maxFlow({sourceNodes: [source], targetNodes: [sink],
                       relationshipTypes: ['FLOW'], capacityProperty: 'capacity'})
    YIELD maxFlow, edges, edgeFlows
    RETURN maxFlow AS value, toJSON([e IN edges | e.arc]) AS arcs, edgeFlows AS flows
    """,
)
_TURN_ROUND = Statement(
    "flow.turn_network",
    """
    MATCH (a)-[old:FLOW]->(b)
    CREATE (b)-[:FLOW {arc: old.arc, capacity: old.capacity}]->(a)
    DELETE old
    """,
)
STATEMENTS = _BUILD, _MAX_FLOW, _TURN_ROUND

Fault = Literal["capacity", "conservation", "value", "augmenting_path"]


class FlowCheck(Data):
    """The certificate of one algo.maxFlow answer."""

    outcome: Literal["certified", "repaired"]
    engine_flow: int = Field(description="What algo.maxFlow said.")
    faults: list[Fault]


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
        _BUILD,
        places=places,
        starts=[position[start] for start, _ in capacities],
        ends=[position[end] for _, end in capacities],
        capacities=list(capacities.values()),
    )


def turn_round(scratch: Fork, capacities: Mapping[Arc, int]) -> dict[Arc, int]:
    """Reverse every arc of a loaded network, and return its capacities."""
    scratch.change(_TURN_ROUND)
    return mirror(capacities)


def solve(scratch: Fork, capacities: Mapping[Arc, int], source: str, sink: str) -> MaxFlow:
    """Solve and certify a flow on a scratch graph that was loaded with these capacities."""
    sizes = [each for each in capacities.values() if each]
    fits = sizes and max(sizes) < MAX_RATIO * min(sizes)
    rows = scratch.read(_MAX_FLOW, source=source, sink=sink) if fits else []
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
