"""What the open network could carry if displaced riders spread out perfectly."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from forkyard.kit import maxflow
from forkyard.kit.merged_flow import solve_merged
from forkyard.kit.reach import Arc, search
from scenarios.transit.analysis.arrays import add_up, grouped
from scenarios.transit.analysis.state import State
from scenarios.transit.models.answers import Capacity, DirectionFlow
from scenarios.transit.models.network import Direction

_WAYS = get_args(Direction)


@dataclass(frozen=True)
class SolvedFlow:
    figures: DirectionFlow
    flows: dict[Arc, int]
    held: dict[str, int]
    """The riders who can't leave each station on the source's side of the cut."""
    lacked: dict[str, int]
    """The riders who can't reach each station on the sink's side."""


def max_flows(state: State, *, merged: bool = False) -> list[SolvedFlow]:
    """Solve one max flow for each direction that has displaced riders.

    With `merged`, FalkorDB is given a much smaller network that has the same answer.
    """
    flows, arrays = state.displaced, state.arrays
    origins, destinations = arrays.ends(flows.pairs)
    way_of = np.zeros(len(arrays.links), int)
    way_of[state.closed] = [1 + _WAYS.index(state.links[key].closed) for key in state.closed]
    hit = np.flatnonzero(way_of[flows.via])
    ways = way_of[flows.via[hit[np.unique(flows.flow_of_via[hit], return_index=True)[1]]]]
    riders, moving = {}, {}
    for number, way in enumerate(_WAYS, 1):
        going, count = np.where(ways == number, flows.riders, 0), len(arrays.stations)
        net = add_up(origins, going, count) - add_up(destinations, going, count)
        if balance := {key: n for key, n in zip(arrays.stations, net.tolist(), strict=True) if n}:
            riders[way], moving[way] = int(going.sum()), balance
    if not moving:
        return []

    # No arc enters a source or leaves a sink, so both directions can share one graph.
    capacities = spare_capacity(state)
    for way, balance in moving.items():
        for station, n in balance.items():
            capacities[(_source(way), station) if n > 0 else (station, _sink(way))] = abs(n)
    if merged:
        with state.graph.scratch() as scratch:
            ends = [(_source(way), _sink(way)) for way in moving]
            solved = dict(zip(moving, solve_merged(scratch, capacities, ends), strict=True))
    else:
        key = "max flows", tuple(capacities.items())
        solved = state.graph.once_per_run(key, lambda: _solve(state, capacities, moving))
    return [_describe(state, way, riders[way], moving[way], solved[way]) for way in moving]


def _solve(
    state: State, capacities: dict[Arc, int], balances: dict[Direction, dict[str, int]]
) -> dict[Direction, maxflow.MaxFlow]:
    # algo.maxFlow pushes everything out of the source, and is slow to take back what finds no way
    # on. So where more riders set out on the main network than arrive there, it starts at the sink.
    backward = [
        way for way in balances if sum(balances[way].get(key, 0) for key in state.main_network) > 0
    ]
    solved = {}
    with state.graph.scratch() as scratch:
        maxflow.load(scratch, capacities)
        for way in (way for way in balances if way not in backward):
            solved[way] = maxflow.solve(scratch, capacities, _source(way), _sink(way))
        if backward:
            mirrored = maxflow.turn_round(scratch, capacities)
            for way in backward:
                solved[way] = maxflow.solve(scratch, mirrored, _sink(way), _source(way)).mirrored()
    return solved


def totals(state: State, carried: list[SolvedFlow]) -> Capacity:
    directions = [each.figures for each in carried]
    return Capacity(
        demand=state.demand,
        required_flow=sum(each.required_flow for each in directions),
        max_flow=sum(each.max_flow for each in directions),
        shortfall=sum(each.shortfall for each in directions),
        cut_off_stations=sorted({key for each in directions for key in each.cut_off_stations}),
        directions=directions,
    )


# No id ends in a space, so these are never a station's.
def _source(way: Direction) -> str:
    return f"{way} source "


def _sink(way: Direction) -> str:
    return f"{way} sink "


def spare_capacity(state: State) -> dict[Arc, int]:
    arrays, links = state.arrays, state.arrays.links
    room = links["capacity_now"] - state.staying
    spare = links["open"] & (room > 0)
    pairs, together = grouped(arrays.pairs(links["start"], links["end"])[spare], room[spare])
    return dict(zip(arrays.named(pairs), together.tolist(), strict=True))


def _describe(
    state: State, way: Direction, riders: int, balance: dict[str, int], solved: maxflow.MaxFlow
) -> SolvedFlow:
    held = {
        key: n - solved.flows.get((_source(way), key), 0) for key, n in balance.items() if n > 0
    }
    lacked = {
        key: -n - solved.flows.get((key, _sink(way)), 0) for key, n in balance.items() if n < 0
    }
    holding, lacking = (
        side & state.stations.keys() for side in (solved.source_side, solved.sink_side)
    )
    components = _components(state, holding) + _components(state, lacking)
    minor = [component for component in components if 2 * len(component) <= len(state.stations)]
    ends = [
        station
        for closure in state.closures
        for station in (closure["start"], closure["end"])
        if (station == closure["peak_toward"]) == (way == "peak")
    ]
    required = sum(n for n in balance.values() if n > 0)
    figures = DirectionFlow(
        direction=way,
        toward=list(dict.fromkeys(ends)),
        riders=riders,
        required_flow=required,
        max_flow=solved.value,
        shortfall=required - solved.value,
        min_cut=[
            link.id
            for link in state.usable_links
            if link.start in solved.source_side and link.end not in solved.source_side
        ],
        cut_off_stations=sorted(key for component in minor for key in component),
        check=solved.check,
    )
    return SolvedFlow(
        figures,
        solved.flows,
        {key: held.get(key, 0) for key in holding},
        {key: lacked.get(key, 0) for key in lacking},
    )


def _components(state: State, side: set[str]) -> list[frozenset[str]]:
    """Split the stations on one side of the cut into connected groups."""
    groups, left = [], set(side)
    while left:
        groups.append(frozenset(search([min(left)], state.joined, within=side)))
        left -= groups[-1]
    return groups
