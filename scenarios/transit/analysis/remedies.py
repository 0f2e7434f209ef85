"""The remedies that a closure always suggests: a bus bridge along it, and more trains around it."""

from collections import Counter
from itertools import pairwise

import numpy as np

from forkyard.kit.reach import Arc
from scenarios.transit.analysis import costs, more_trains
from scenarios.transit.analysis.arrays import Ints
from scenarios.transit.analysis.assignment import Assignment
from scenarios.transit.analysis.detours import overloads
from scenarios.transit.analysis.plans import MAX_HOP_SECONDS
from scenarios.transit.analysis.state import State
from scenarios.transit.analysis.stretch import ways_between
from scenarios.transit.models.network import Closure
from scenarios.transit.models.requests import MAX_LEGS, MAX_STOPS, LegRequest, TrainsRequest

MAX_ROUTES_RELIEVED = 2
MAX_ROUTES_IMPROVED = 3
# With nothing closed, a suggestion adds a quarter to a route's trains, or what its crowding needs.
IMPROVEMENT_SHARE = 4


def bus_bridges(riders: Assignment) -> list[LegRequest]:
    """One leg along each closed stretch that has none, calling wherever its trains did."""
    state, legs = riders.state, dict[frozenset[str], LegRequest]()
    running = {frozenset(leg.stations) for leg in state.shuttles}
    for closure in state.closure_records:
        stops = [] if closure.service else _stops(state, closure)
        places = [state.stations[key] for key in stops]
        hops = [
            costs.bus_seconds(state.assumed, costs.meters_between(*h)) for h in pairwise(places)
        ]
        if hops and max(hops) <= MAX_HOP_SECONDS and frozenset(stops) not in running:
            buses = state.buses_for(_peak_riders(riders, closure, sum(hops)))
            legs[frozenset(stops)] = LegRequest(
                from_=stops[0], to=stops[-1], stops=stops[1:-1], buses=buses
            )
    return list(legs.values())[-MAX_LEGS:]


def _stops(state: State, closure: Closure) -> list[str]:
    tracks = state.tracks(closure.routes)
    closed = [track["stations"] for track in tracks if track["id"] in closure.segments]
    hops = {hop for stations in closed for hop in pairwise(stations)}
    called = {closure.from_, closure.to, *(stations[end] for stations in closed for end in (0, -1))}
    way = next(iter(ways_between(hops, closure.from_, closure.to)), [])
    inner = [station for station in way[1:-1] if station in called]
    return [closure.from_, *inner[:: 1 + len(inner) // (MAX_STOPS + 1)], closure.to]


def _peak_riders(riders: Assignment, closure: Closure, bus_seconds: int) -> int:
    """The stranded; or else the worst overload; or else those whose detour adds over a bus ride."""
    return (
        _on_busiest_hop(riders.state, closure, riders.stranded_pairs[0])
        or max((over.added for over in overloads(riders)), default=0)
        or _on_busiest_hop(riders.state, closure, riders.delayed_pairs(bus_seconds))
    )


def _on_busiest_hop(state: State, closure: Closure, pairs: Ints) -> int:
    loads = state.displaced.only(np.isin(state.displaced.pairs, pairs)).loads(len(state.links))
    on_hop = Counter[Arc]()
    for link in map(state.links.__getitem__, set(closure.segments)):
        on_hop[link.start, link.end] += int(loads[link.id])
    return max(on_hop.values(), default=0)


def relief_trains(riders: Assignment) -> list[TrainsRequest]:
    """More trains on the routes that the detours overload most, as far as their track allows."""
    state, overflow = riders.state, Counter[str]()
    for over in overloads(riders):
        if route := state.links[over.link].route:
            overflow[route] += over.added
    totals, found = state.extra_trains.copy(), []
    for route, excess in overflow.most_common(MAX_ROUTES_RELIEVED):
        # A fleet for a few riders would only spoil the plan for the main route.
        if 10 * excess < max(overflow.values()):
            break
        wanted = more_trains.needed(state, route, riders.loads_by_id)
        if trains := min(wanted, more_trains.Track(state, totals, route).room):
            found.append(TrainsRequest(route=route, trains=trains))
            totals[route] += trains
    return found


def improving_trains(riders: Assignment) -> list[TrainsRequest]:
    """More trains for each of the fullest routes whose track has room."""
    state, fullest, most = riders.state, dict[str, float](), Counter[str]()
    for link in state.open_links:
        if link.route:
            share = riders.loads_by_id[link.id] / max(link.capacity_now, 1)
            fullest[link.route] = max(fullest.get(link.route, 0), share)
            most[link.route] = max(most[link.route], link.trains_now)
    found = list[TrainsRequest]()
    for route in sorted(fullest, key=lambda route: -fullest[route]):
        wanted = max(
            more_trains.needed(state, route, riders.loads_by_id), most[route] // IMPROVEMENT_SHARE
        )
        if trains := min(wanted, more_trains.Track(state, state.extra_trains, route).room):
            found.append(TrainsRequest(route=route, trains=trains))
        if len(found) == MAX_ROUTES_IMPROVED:
            break
    return found
