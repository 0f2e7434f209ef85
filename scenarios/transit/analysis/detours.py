"""What the detours do to the network, and what riders should be told."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction

from scenarios.transit.analysis.assignment import Assignment
from scenarios.transit.analysis.state import State
from scenarios.transit.models.answers import Detours, LinkRiders, Overload, Room, StationRiders
from scenarios.transit.models.network import Steering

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


def riders_with_a_path(riders: Assignment) -> int:
    return int(riders.state.facts["city"]["riders"]) - riders.stranded.total()


def overloads(riders: Assignment) -> list[Overload]:
    state, loads = riders.state, riders.loads
    return [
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


def measure_detours(riders: Assignment) -> tuple[Detours, Steering]:
    state, loads, overloaded = riders.state, riders.loads, overloads(riders)
    rooms, stranded = tightest(state, loads, riders_with_a_path(riders)), riders.stranded
    added, penalty = riders.added_seconds // 60, state.assumed.stranded_minutes
    gained = Counter({link.id: loads[link.id] - link.load for link in state.open_links})
    detours = Detours(
        demand=state.demand,
        rerouted_riders=state.displaced_riders - stranded.total(),
        stranded_riders=stranded.total(),
        overflow=sum(over.added for over in overloaded),
        overloaded=sorted(overloaded, key=lambda over: -Fraction(over.load, over.capacity or 1)),
        gains=[LinkRiders(link=k, riders=n) for k, n in (+gained).most_common(GAINS_SHOWN)],
        stranded_origins=riders_by_station((pair[0], n) for pair, n in stranded.items()),
        stranded_destinations=riders_by_station((pair[1], n) for pair, n in stranded.items()),
        paths_checked=riders.confirm(),
        added_rider_minutes=added,
        lost_rider_minutes=added + penalty * stranded.total(),
        stranded_minutes=penalty,
        headroom_percent=rooms[0].percent if rooms else None,
        fullest_percent=round(Fraction(100 * rooms[0].load, rooms[0].capacity or 1))
        if rooms
        else None,
        over_capacity=sum(max(loads[k.id] - k.capacity_now, 0) for k in state.open_links),
        hour_share=state.hour_share,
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
