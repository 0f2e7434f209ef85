"""What load tests do in a city."""

from collections import Counter

from forkyard.kit import NoArguments, Reader, ToolCall, Workload
from scenarios.transit.models.network import Steering
from scenarios.transit.models.requests import AtStation, Disruption, PlanRequest
from scenarios.transit.queries import reads
from scenarios.transit.queries.writes import ADOPT_PLAN, Adoption
from scenarios.transit.tools.closures import close_stretch
from scenarios.transit.tools.impact import what_it_carries, where_they_go
from scenarios.transit.tools.picture import departures
from scenarios.transit.tools.plans import try_plan


def workload(world: Reader) -> Workload:
    routes = [row["id"] for row in world.read(reads.ROUTES)]
    tracks = world.read(reads.TRACKS, routes=routes)
    leaving = Counter(track["stations"][0] for track in tracks).most_common()
    typical, _ = leaving[len(leaving) // 2]

    # Lightest first. A track of a single hop belongs to one closure, so each logs an event.
    hops = dict.fromkeys(
        (track["route"], *sorted(track["stations"]))
        for track in sorted(tracks, key=lambda track: track["load"])
        if len(track["stations"]) == 2
    )
    closures = [
        (route, ToolCall(close_stretch, Disruption(routes=[route], from_=start, to=end)))
        for route, start, end in hops
    ]
    busiest_of_each_route = dict(closures)
    return Workload(
        read=reads.DEPARTURES,
        read_parameters={"station": typical},
        write=ADOPT_PLAN,
        marked=_alert,
        markers=reads.ALERTS,
        glance=ToolCall(departures, AtStation(station=typical)),
        changes=[call for route, call in closures if call is not busiest_of_each_route[route]],
        burden=list(busiest_of_each_route.values()),
        heavy=[
            ToolCall(where_they_go, NoArguments()),
            ToolCall(what_it_carries, NoArguments()),
            ToolCall(try_plan, PlanRequest()),
        ],
    )


def _alert(marker: str) -> Adoption:
    return Adoption(links=[], steering=Steering(alert_stations=[marker], avoid=[], prefer=[]))
