"""The network as GeoJSON. Loads are riders an hour: `before` is with nothing changed."""

from collections import Counter
from collections.abc import Iterator

from forkyard.kit import Dataset, Feature, NoArguments, Reader
from scenarios.transit.analysis.assignment import Assignment
from scenarios.transit.analysis.state import State
from scenarios.transit.tools.picture import network


def features(world: Reader, _: Dataset) -> Iterator[Feature]:
    """Each station, and each direction of each segment, walk and shuttle, as a straight line."""
    picture, state = network(world, NoArguments()).data, State(world)
    stations = {station.id: station for station in picture.stations}
    routes = {route.id: route for route in picture.routes}
    riders, stranded = Assignment(state), Counter[str]()
    for (origin, _end), count in riders.stranded.items():
        stranded[origin] += count
    for station in stations.values():
        yield Feature.point(
            "station",
            (station.lon, station.lat),
            station=station.id,
            name=station.name,
            routes=", ".join(routes[key].label for key in station.routes),
            stranded_riders=stranded[station.id],
        )
    for link in state.links.values():
        start, end = stations[link.start], stations[link.end]
        route, load = routes.get(link.route or ""), riders.loads_by_id[link.id]
        yield Feature.line(
            link.kind,
            [(start.lon, start.lat), (end.lon, end.lat)],
            link=link.id,
            route=route.label if route else None,
            color=route.color if route else None,
            from_station=start.id,
            from_name=start.name,
            to_station=end.id,
            to_name=end.name,
            service_percent=link.percent,
            capacity_before=link.capacity if link.is_timetabled else 0,
            capacity_after=link.capacity_now,
            load_before=link.load,
            load_after=load,
            load_change=load - link.load,
            demand=picture.demand,
        )
