"""What the detours do to the network, and what riders should be told."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction

from forkyard.kit import Statement
from scenarios.transit.analysis.paths import Rerouted, reroute
from scenarios.transit.analysis.state import State
from scenarios.transit.analysis.timing import Timing
from scenarios.transit.models.answers import Detours, LinkRiders, Overload, Room, StationRiders
from scenarios.transit.models.network import Steering
from scenarios.transit.queries.paths import FASTEST_PATHS

GAINS_SHOWN = 150
TIGHTEST_SHOWN = 5


def riders_by_station(riders_at: Iterable[tuple[str, int]]) -> list[StationRiders]:
    """Total the riders of each station, largest first."""
    totals: Counter[str] = Counter()
    for station, riders in riders_at:
        totals[station] += riders
    ranked = sorted(totals.items(), key=lambda total: (-total[1], total[0]))
    return [StationRiders(station=station, riders=riders) for station, riders in ranked]


def tightest(
    state: State, loads: Mapping[int, int], riders: int, *, usual: bool = False
) -> list[Room]:
    """Find the segments that fill first as all demand grows in step."""
    links = (state.links[key] for key, load in loads.items() if load)
    rooms = [
        (Fraction(capacity, loads[link.id]) - 1, link, link.route, capacity)
        for link in links
        if link.route
        for capacity in [link.capacity if usual else link.capacity_now]
    ]
    return [
        Room(
            link=link.id,
            route=route,
            from_=link.start,
            to=link.end,
            load=loads[link.id],
            capacity=capacity,
            percent=math.floor(100 * spare),
            riders=math.floor(riders * spare),
        )
        for spare, link, route, capacity in heapq.nsmallest(TIGHTEST_SHOWN, rooms)
    ]


def loads_of(state: State, rerouted: Rerouted) -> dict[int, int]:
    return {k.id: state.staying[k.id] + rerouted.riders_on[k.id] for k in state.open_links}


def riders_with_a_path(state: State) -> int:
    return int(state.facts["city"]["riders"]) - state.stranded_riders


def _added_minutes(state: State, rerouted: Rerouted) -> int:
    timing, stuck = Timing(state), {flow[:2] for flow in state.stranded}
    now = sum(
        rerouted.riders_on[link.id] * (timing.seconds[link.id] + timing.delay[link.id])
        + rerouted.boardings[link.id] * timing.boarding(link)
        for link in state.open_links
    )
    return (now - timing.usual_seconds(f for f in state.displaced if f[:2] not in stuck)) // 60


def measure_detours(
    state: State, paths: Statement = FASTEST_PATHS, *, in_full: bool = False
) -> tuple[Detours, Steering]:
    """Reroute the displaced riders. `in_full` adds the rider-minutes and the headroom."""
    rerouted = reroute(state, paths)
    loads = loads_of(state, rerouted)
    overloaded = [
        Overload(
            link=link.id,
            kind=link.kind,
            from_=link.start,
            to=link.end,
            baseline=link.load,
            load=loads[link.id],
            capacity=link.capacity_now,
            added=added,
        )
        for link in state.open_links
        # Overload that a link has at baseline isn't counted.
        if (added := loads[link.id] - link.capacity_now - max(link.load - link.capacity, 0)) > 0
    ]
    rooms = tightest(state, loads, riders_with_a_path(state)) if in_full else []
    gained = Counter({link.id: loads[link.id] - link.load for link in state.open_links})
    detours = Detours(
        demand=state.demand,
        rerouted_riders=state.displaced_riders - state.stranded_riders,
        stranded_riders=state.stranded_riders,
        overflow=sum(over.added for over in overloaded),
        overloaded=sorted(overloaded, key=lambda over: -Fraction(over.load, over.capacity or 1)),
        gains=[LinkRiders(link=k, riders=n) for k, n in (+gained).most_common(GAINS_SHOWN)],
        stranded_origins=riders_by_station((flow.origin, flow.riders) for flow in state.stranded),
        stranded_destinations=riders_by_station(
            (flow.destination, flow.riders) for flow in state.stranded
        ),
        paths_checked=rerouted.paths_checked,
        added_rider_minutes=_added_minutes(state, rerouted) if in_full else None,
        headroom_percent=rooms[0].percent if rooms else None,
    )
    crowded = [over for over in overloaded if over.kind == "segment"]
    corridors = {(over.from_, over.to) for over in crowded}
    steering = Steering(
        alert_stations=sorted({flow.origin for flow in state.displaced}),
        avoid=[over.link for over in crowded],
        prefer=[
            link.id
            for link in state.open_links
            if link.route
            and (link.start, link.end) in corridors
            and loads[link.id] < link.capacity_now
        ],
    )
    return detours, steering
