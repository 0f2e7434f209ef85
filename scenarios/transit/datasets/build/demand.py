"""Models demand from the timetable alone, with a gravity model constrained at the origins.

Service stands in for land use. Homes are spread widely, so a station's departures grow more
slowly than its service; jobs cluster where lines meet, so its pull grows faster.
"""

import math
from collections import Counter

from scenarios.transit.datasets.build.paths import FastestPath
from scenarios.transit.datasets.schema import Demand, Flow, Gravity, Network


def model_demand(
    network: Network, paths: dict[str, dict[str, FastestPath]], gravity: Gravity
) -> Demand:
    service = _service(network)
    pulls = {
        origin: {
            end: service[end] ** gravity.destination_exponent
            * math.exp(-path.seconds / 60 / gravity.decay_minutes)
            for end, path in reachable.items()
            if min(path.via) < len(network.segments)  # A walk alone is no subway trip.
        }
        for origin, reachable in paths.items()
    }
    pushes = {key: service[key] ** gravity.origin_exponent for key in pulls if pulls[key]}
    scale = gravity.riders / math.fsum(pushes.values())
    flows = []
    for origin, push in pushes.items():
        share = scale * push / math.fsum(pulls[origin].values())
        for end, pull in pulls[origin].items():
            if (riders := share * pull) >= gravity.min_pair_riders:
                flows.append(Flow(origin, end, round(riders), paths[origin][end].via))
    return Demand(label="modelled", gravity=gravity, flows=flows)


def _service(network: Network) -> Counter[str]:
    """The places an hour on trains that arrive at or leave each station."""
    train = {route.id: route.cars * route.riders_per_car for route in network.routes}
    service: Counter[str] = Counter()
    for segment in network.segments:
        for station in segment.start, segment.end:
            service[station] += segment.trains * train[segment.route]
    return service
