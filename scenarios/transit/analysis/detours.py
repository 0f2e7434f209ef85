"""What the detours do to the network, and what riders should be told."""

import math
from fractions import Fraction

import numpy as np

from scenarios.transit.analysis.arrays import Ints, grouped
from scenarios.transit.analysis.assignment import Assignment
from scenarios.transit.analysis.state import State
from scenarios.transit.models.answers import Detours, LinkRiders, Overload, Room, StationRiders
from scenarios.transit.models.network import Steering

GAINS_SHOWN = 150
TIGHTEST_SHOWN = 5


def riders_by_station(state: State, stations: Ints, riders: Ints) -> list[StationRiders]:
    """Total the riders of each station, largest first."""
    stations, riders = grouped(stations, riders)
    order = np.argsort(-riders, kind="stable")
    return [
        StationRiders(station=state.arrays.stations[station], riders=count)
        for station, count in zip(stations[order].tolist(), riders[order].tolist(), strict=True)
    ]


def tightest(state: State, loads: Ints, riders: int, *, usual: bool = False) -> list[Room]:
    """Find the segments that fill first as all demand grows in step."""
    links = state.arrays.links
    capacities = links["capacity" if usual else "capacity_now"]
    ridden = np.flatnonzero(links["is_ride"] & (loads != 0))
    first = ridden[np.argsort(capacities[ridden] / loads[ridden], kind="stable")[:TIGHTEST_SHOWN]]
    return [
        Room(
            link=link.id,
            route=link.route or "",
            from_=link.start,
            to=link.end,
            load=load,
            capacity=capacity,
            percent=math.floor(100 * spare),
            riders=math.floor(riders * spare),
        )
        for key, load, capacity in np.array([links["id"], loads, capacities])[:, first].T.tolist()
        for link, spare in [(state.links[key], Fraction(capacity, load) - 1)]
    ]


def riders_with_a_path(riders: Assignment) -> int:
    return int(riders.state.facts["city"]["riders"] - riders.stranded_pairs[1].sum())


def overloads(riders: Assignment) -> list[Overload]:
    state, links, loads = riders.state, riders.state.arrays.links, riders.loads
    # Overload that a link has at baseline isn't counted.
    excess = loads - links["capacity_now"] - np.maximum(links["load"] - links["capacity"], 0)
    return [
        Overload(
            link=link.id,
            kind=link.kind,
            from_=link.start,
            to=link.end,
            baseline=link.load,
            load=load,
            capacity=link.capacity_now,
            added=added,
        )
        for key, load, added in np.array([links["id"], loads, excess])[:, excess > 0].T.tolist()
        for link in [state.links[key]]
    ]


def measure_detours(riders: Assignment) -> tuple[Detours, Steering]:
    state, loads, overloaded = riders.state, riders.loads, overloads(riders)
    arrays, links = state.arrays, state.arrays.links
    rooms, (pairs, stuck) = (
        tightest(state, loads, riders_with_a_path(riders)),
        riders.stranded_pairs,
    )
    added, penalty = riders.added_seconds // 60, state.assumed.stranded_minutes
    stranded, gained = int(stuck.sum()), loads - links["load"]
    most_gained = np.argsort(-gained, kind="stable")[: min(GAINS_SHOWN, (gained > 0).sum())]
    origins, destinations = arrays.ends(pairs)
    detours = Detours(
        demand=state.demand,
        rerouted_riders=state.displaced_riders - stranded,
        stranded_riders=stranded,
        overflow=sum(over.added for over in overloaded),
        overloaded=sorted(overloaded, key=lambda over: -Fraction(over.load, over.capacity or 1)),
        gains=[
            LinkRiders(link=key, riders=count)
            for key, count in np.array([links["id"], gained])[:, most_gained].T.tolist()
        ],
        stranded_origins=riders_by_station(state, origins, stuck),
        stranded_destinations=riders_by_station(state, destinations, stuck),
        paths_checked=riders.confirm(),
        added_rider_minutes=added,
        lost_rider_minutes=added + penalty * stranded,
        stranded_minutes=penalty,
        headroom_percent=rooms[0].percent if rooms else None,
        fullest_percent=round(Fraction(100 * rooms[0].load, rooms[0].capacity or 1))
        if rooms
        else None,
        over_capacity=int(np.maximum(loads - links["capacity_now"], 0).sum()),
        hour_share=state.hour_share,
    )
    crowded = [over.link for over in overloaded if over.kind == "segment"]
    hops = arrays.pairs(links["start"], links["end"])
    has_room = links["open"] & links["is_ride"] & (loads < links["capacity_now"])
    boarding = np.unique(arrays.ends(state.displaced.pairs)[0]).tolist()
    steering = Steering(
        alert_stations=[arrays.stations[station] for station in boarding],
        avoid=crowded,
        prefer=links["id"][has_room & np.isin(hops, hops[crowded])].tolist(),
    )
    return detours, steering
