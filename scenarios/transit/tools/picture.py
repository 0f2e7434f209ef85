"""Tools that read the map, and one station on it."""

from forkyard.kit import Answer, NoArguments, Reader, answered, tool
from forkyard.kit.wording import counted
from scenarios.transit.analysis.names import StationFinder
from scenarios.transit.analysis.plans import Additions, vehicles_and_cost
from scenarios.transit.analysis.state import State
from scenarios.transit.models.network import (
    Departures,
    ExtraTrains,
    Network,
    Preset,
    Route,
    Segment,
    Steering,
    Walk,
)
from scenarios.transit.models.requests import FULL_SERVICE, AtStation, Stretch
from scenarios.transit.queries import reads


@tool("The network")
def network(world: Reader, _: NoArguments) -> Answer[Network]:
    """Every station, route and segment, with what is closed and which plans are approved."""
    state = State(world)
    links = state.links.values()
    trains = [ExtraTrains(route=key, trains=count) for key, count in state.extra_trains.items()]
    vehicles, cost = vehicles_and_cost(state, Additions(state.shuttles, trains, state.new_links))
    data = Network(
        **state.facts["city"],
        stations=list(state.stations.values()),
        routes=[Route(**row) for row in state.routes],
        segments=[
            Segment(
                id=link.id,
                route=link.route,
                from_=link.start,
                to=link.end,
                trains=link.trains,
                capacity=link.capacity,
                load=link.load,
                closed=not link.percent,
                service=link.percent,
            )
            for link in links
            if link.route and link.trains
        ],
        walks=[Walk(id=k.id, from_=k.start, to=k.end) for k in links if k.kind == "walk"],
        closures=state.closure_records,
        max_bridge_meters=state.assumed.max_bridge_meters,
        shuttles=state.shuttles,
        extra_trains=trains,
        vehicles=vehicles,
        cost=cost,
        new_links=state.new_links,
        assumed=state.changeable,
        steering=next((Steering(**row) for row in world.read(reads.STEERING)), None),
        presets=[
            Preset(
                title=row["title"],
                arguments=Stretch(routes=row["routes"], from_=row["start"], to=row["end"]),
            )
            for row in world.read(reads.PRESETS)
        ],
    )
    summary = (
        f"{counted(len(data.stations), 'station')}, {counted(len(data.routes), 'route')} and "
        f"{counted(len(data.segments), 'segment')}, {len(state.closed) or 'none'} closed, carry "
        f"{data.riders:,} riders an hour ({data.demand} demand)."
    )
    return answered(summary, data)


@tool("What leaves a station")
def departures(world: Reader, at: AtStation) -> Answer[Departures]:
    """The segments that start at a station: their trains, usual load, and whether they are shut."""
    station = at.station
    if not (rows := world.read(reads.DEPARTURES, station=station)):
        station = StationFinder(State(world)).find(at.station, "station")
        rows = world.read(reads.DEPARTURES, station=station)
    segments = [
        Segment(**row | {"from": station, "closed": not percent, "service": percent})
        for row in sorted(rows, key=lambda row: row["id"])
        for percent in [(row["service"] or 0) if row["closed"] else FULL_SERVICE]
    ]
    trains = sum(segment.trains * segment.service for segment in segments) // FULL_SERVICE
    closed = sum(segment.closed for segment in segments)
    summary = (
        f"{counted(trains, 'train')} an hour, on {counted(len(segments), 'segment')}, "
        f"{closed or 'none'} closed."
    )
    return answered(summary, Departures(station=station, segments=segments))
