"""What the open network could carry if displaced riders spread out perfectly."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, get_args

from scenarios.transit.analysis import maxflow
from scenarios.transit.analysis.reach import Arc, Reach
from scenarios.transit.analysis.state import State
from scenarios.transit.models import Capacity, Direction, DirectionFlow


class Pocket(NamedTuple):
    """Connected stations on one side of the cut, and the riders who can't get out, or in."""

    stations: frozenset[str]
    unmet: int


@dataclass(frozen=True)
class Carried:
    figures: DirectionFlow
    holding: list[Pocket]
    lacking: list[Pocket]


def carry(state: State) -> list[Carried]:
    """One max flow for each direction that has displaced riders."""
    balances: dict[Direction | None, Counter[str]] = {way: Counter() for way in get_args(Direction)}
    riders: Counter[Direction | None] = Counter()
    for flow in state.displaced:
        way = state.links[flow.blocked_at].closed
        balances[way][flow.origin] += flow.riders
        balances[way][flow.destination] -= flow.riders
        riders[way] += flow.riders
    ways = [way for way, balance in balances.items() if way and any(balance.values())]
    if not ways:
        return []

    # No arc enters a source or leaves a sink, so both directions can share one graph.
    capacities = _spare(state)
    for way in ways:
        for station, balance in sorted(balances[way].items()):
            if balance:
                arc = (_source(way), station) if balance > 0 else (station, _sink(way))
                capacities[arc] = abs(balance)
    with state.graph.scratch() as scratch:
        maxflow.load(scratch, capacities)
        solved = {w: maxflow.solve(scratch, capacities, _source(w), _sink(w)) for w in ways}
    return [_describe(state, way, riders[way], balances[way], solved[way]) for way in ways]


def totals(state: State, carried: list[Carried]) -> Capacity:
    directions = [each.figures for each in carried]
    return Capacity(
        demand=state.demand,
        required_flow=sum(each.required_flow for each in directions),
        max_flow=sum(each.max_flow for each in directions),
        shortfall=sum(each.shortfall for each in directions),
        cut_off_stations=sorted({key for each in directions for key in each.cut_off_stations}),
        directions=directions,
    )


def _source(way: Direction) -> str:
    return f"{way} source"


def _sink(way: Direction) -> str:
    return f"{way} sink"


def _spare(state: State) -> dict[Arc, int]:
    spare: Counter[Arc] = Counter()
    for link in state.open_links:
        spare[link.start, link.end] += max(0, link.capacity - state.staying[link.id])
    return dict(+spare)


def _describe(
    state: State, way: Direction, riders: int, balance: Counter[str], solved: maxflow.MaxFlow
) -> Carried:
    held = {key: n - solved.flows.get((_source(way), key), 0) for key, n in (+balance).items()}
    lacked = {key: n - solved.flows.get((key, _sink(way)), 0) for key, n in (-balance).items()}
    holding = _pockets(state, solved.source_side, held)
    lacking = _pockets(state, solved.sink_side, lacked)
    minor = [p for p in holding + lacking if 2 * len(p.stations) <= len(state.stations)]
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
        cut_off_stations=sorted(key for pocket in minor for key in pocket.stations),
        check=solved.check,
    )
    return Carried(figures, holding, lacking)


def _pockets(state: State, side: set[str], unmet: dict[str, int]) -> list[Pocket]:
    inside = [(k.start, k.end) for k in state.open_links if k.start in side and k.end in side]
    joined = Reach([*inside, *((end, start) for start, end in inside)])
    groups = dict.fromkeys(joined.island(key) for key in state.stations if key in side)
    return [Pocket(group, sum(unmet.get(key, 0) for key in group)) for group in groups]
