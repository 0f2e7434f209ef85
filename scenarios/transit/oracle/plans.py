"""What a plan takes to run, and how it is judged."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import ceil
from typing import Any

from scenarios.transit.oracle.network import Addition, Network
from scenarios.transit.schema.dataset import Planning

Json = Mapping[str, Any]


def appraise(
    network: Network,
    assumed: Planning,
    added: Sequence[Addition],
    trains: Mapping[str, int],
    before: Json,
    after: Json,
) -> dict[str, int]:
    fleets = [_fleet_of(network, addition) for addition in added]
    fleets += [_more_trains(network, assumed, route, count) for route, count in trains.items()]
    cost, weights = sum(size * rate for size, rate in fleets), network.dataset.ranking
    fewer = {name: before[name] - after[name] for name in _COMPARED}
    saved = fewer["lost_rider_minutes"]
    worth = (saved + fewer["over_capacity"] * assumed.crowding_minutes) * assumed.hour_value // 60
    departures = sum(addition.departures for addition in added) + sum(trains.values())
    return {
        "rider_minutes_saved": saved,
        "vehicles": sum(size for size, _ in fleets),
        "cost": cost,
        "benefit": worth - cost,
        "gain": fewer["stranded_riders"] - fewer["max_flow"],
        "score": fewer["stranded_riders"] * weights.stranded_served
        - fewer["max_flow"] * weights.flow_gained
        + fewer["overflow"] * weights.overflow_added
        - departures * weights.bus,
    }


_COMPARED = "lost_rider_minutes", "over_capacity", "stranded_riders", "max_flow", "overflow"


def _fleet_of(network: Network, addition: Addition) -> tuple[int, int]:
    assumed = addition.assumed
    one_way = sum(network.running_seconds(addition)) + assumed.bus_seconds * (
        len(addition.stops) > 2
    )
    rate = assumed.bus_cost if addition.is_shuttle else assumed.train_cost
    return _vehicles(assumed, addition.departures, 2 * one_way), rate


def _more_trains(network: Network, assumed: Planning, key: str, count: int) -> tuple[int, int]:
    [route] = (each for each in network.dataset.network.routes if each.id == key)
    segments = [s for s in network.dataset.network.segments if s.route == key]

    def slowest(hop: tuple[str, str]) -> int:
        return max((s.seconds for s in segments if {s.start, s.end} == set(hop)), default=0)

    trips = [
        sum(map(slowest, pairwise(stops))) * (1 if stops[0] == stops[-1] else 2)
        for stops in route.patterns
    ]
    is_bus = route.cars * route.riders_per_car <= 2 * assumed.bus_capacity
    return _vehicles(assumed, count, max(trips)), assumed.bus_cost if is_bus else assumed.train_cost


def _vehicles(assumed: Planning, departures: int, round_trip_seconds: int) -> int:
    return ceil(departures * (round_trip_seconds + 120 * assumed.layover_minutes) / 3600)
