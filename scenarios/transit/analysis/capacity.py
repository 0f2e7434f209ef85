"""What the open network could carry if displaced riders spread out perfectly."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import get_args

from scenarios.transit.analysis import maxflow
from scenarios.transit.analysis.reach import Arc, search
from scenarios.transit.analysis.state import State
from scenarios.transit.models.answers import Capacity, DirectionFlow
from scenarios.transit.models.network import Direction


@dataclass(frozen=True)
class SolvedFlow:
    figures: DirectionFlow
    flows: dict[Arc, int]
    held: dict[str, int]
    """The riders who can't leave each station on the source's side of the cut."""
    lacked: dict[str, int]
    """The riders who can't reach each station on the sink's side."""


def max_flows(state: State) -> list[SolvedFlow]:
    """Solve one max flow for each direction that has displaced riders."""
    balances = {way: defaultdict[str, int](int) for way in get_args(Direction)}
    riders = dict.fromkeys(balances, 0)
    way_of = {segment: state.links[segment].closed for segment in state.closed}
    for origin, destination, count, via in state.displaced:
        way = next(filter(None, map(way_of.get, via)))
        balances[way][origin] += count
        balances[way][destination] -= count
        riders[way] += count
    moving = {way: Counter(net) for way, net in balances.items() if any(net.values())}
    solved = _solve(state, moving) if moving else {}
    return [_describe(state, way, riders[way], moving[way], solved[way]) for way in moving]


def _solve(
    state: State, balances: dict[Direction, Counter[str]]
) -> dict[Direction, maxflow.MaxFlow]:
    # No arc enters a source or leaves a sink, so both directions can share one graph.
    capacities = spare_capacity(state)
    for way, balance in balances.items():
        for station, riders in sorted(balance.items()):
            if riders:
                arc = (_source(way), station) if riders > 0 else (station, _sink(way))
                capacities[arc] = abs(riders)

    # algo.maxFlow pushes everything out of the source, and is slow to take back what finds no way
    # on. So where more riders set out on the main network than arrive there, it starts at the sink.
    backward = [
        way for way in balances if sum(balances[way][key] for key in state.main_network) > 0
    ]
    solved = {}
    if forward := [way for way in balances if way not in backward]:
        with state.graph.scratch() as scratch:
            maxflow.load(scratch, capacities)
            for way in forward:
                solved[way] = maxflow.solve(scratch, capacities, _source(way), _sink(way))
    if backward:
        mirrored = maxflow.mirror(capacities)
        with state.graph.scratch() as scratch:
            maxflow.load(scratch, mirrored)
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
    spare: dict[Arc, int] = {}
    for link in state.open_links:
        if (room := link.capacity_now - state.staying[link.id]) > 0:
            arc = link.start, link.end
            spare[arc] = spare.get(arc, 0) + room
    return spare


def _describe(
    state: State, way: Direction, riders: int, balance: Counter[str], solved: maxflow.MaxFlow
) -> SolvedFlow:
    held = {key: n - solved.flows.get((_source(way), key), 0) for key, n in (+balance).items()}
    lacked = {key: n - solved.flows.get((key, _sink(way)), 0) for key, n in (-balance).items()}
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
    required = (+balance).total()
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
