"""Derives one hour's network from a timetable."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, permutations
from statistics import fmean, median_low
from typing import NamedTuple

import networkx as nx

from scenarios.transit.costs import meters_between
from scenarios.transit.datasets.build.gtfs import BadFeed, Timetable, Trip
from scenarios.transit.datasets.build.recipe import Recipe
from scenarios.transit.datasets.schema import Network, Platform, Route, Segment, Station, Walk

# A stopping service that is this much longer than an express between two stops is another line.
MAX_LOCAL_DETOUR = 1.5


class Departure(NamedTuple):
    route: str
    direction: str
    stop: str
    next_stop: str
    seconds: int


def derive_network(timetable: Timetable, recipe: Recipe) -> Network:
    trips = [
        trip._replace(route=recipe.merged_routes.get(trip.route, trip.route))
        for trip in timetable.trips
        if any(_departures(trip, recipe.hour))
    ]
    if not trips:
        raise BadFeed(f"Nothing in service {recipe.service} departs in hour {recipe.hour}")
    departures = [departure for trip in trips for departure in _departures(trip, recipe.hour)]
    served = {stop for departure in departures for stop in (departure.stop, departure.next_stop)}
    stations = [s for s in _complexes(timetable, recipe) if served.intersection(s.stop_ids)]
    station_of = {stop: station.id for station in stations for stop in station.stop_ids}
    segments = _segments(departures, station_of, _Locals(timetable, trips))
    return Network(
        stations=stations,
        routes=list(_routes(timetable, recipe, trips, segments, station_of)),
        platforms=_platforms(departures, station_of),
        segments=segments,
        walks=_walks(stations, recipe.assumptions.max_walk_meters, first_id=len(segments)),
    )


def _departures(trip: Trip, hour: int) -> Iterator[Departure]:
    for here, there in pairwise(trip.calls):
        if here.departure // 3600 == hour:
            seconds = there.departure - here.departure
            yield Departure(trip.route, trip.direction, here.stop, there.stop, seconds)


def _complexes(timetable: Timetable, recipe: Recipe) -> Iterator[Station]:
    linked: nx.Graph[str] = nx.Graph()
    linked.add_nodes_from(timetable.stops)
    lone = set(recipe.lone_stations)
    linked.add_edges_from(pair for pair in timetable.transfers if lone.isdisjoint(pair))
    linked.add_edges_from(p for p in recipe.joined_stations if timetable.stops.keys() >= set(p))
    for members in sorted(sorted(group) for group in nx.connected_components(linked)):
        stops = [timetable.stops[member] for member in members]
        names = list(dict.fromkeys(stop.name for stop in stops))
        fullest = [a for a in names if not any(b.startswith((f"{a}-", f"{a}/")) for b in names)]
        yield Station(
            id=members[0],
            name=" / ".join(fullest),
            lat=round(fmean(stop.lat for stop in stops), 6),
            lon=round(fmean(stop.lon for stop in stops), 6),
            names=names,
            stop_ids=sorted([*members, *(child for stop in stops for child in stop.children)]),
        )


class _Locals:
    """Finds the stops that an express runs through, from trains that call at them."""

    def __init__(self, timetable: Timetable, trips: list[Trip]) -> None:
        self._stops = timetable.stops
        orders = {tuple(call.stop for call in trip.calls) for trip in trips}
        self._orders = sorted(orders | {order[::-1] for order in orders})

    def between(self, start: str, end: str) -> list[str]:
        limit = MAX_LOCAL_DETOUR * self._meters((start, end))
        runs = [
            order[order.index(start) : order.index(end) + 1]
            for order in self._orders
            if start in order and end in order
        ]
        local = max((run for run in runs if self._meters(run) <= limit), key=len)
        if len(local) == 2:
            return []
        # Under skip-stop working, the train that stops most still skips some.
        return [stop for a, b in pairwise(local) for stop in [a, *self.between(a, b)]][1:]

    def _meters(self, run: tuple[str, ...]) -> int:
        return sum(meters_between(self._stops[a], self._stops[b]) for a, b in pairwise(run))


def _segments(
    departures: list[Departure], station_of: dict[str, str], locals_: _Locals
) -> list[Segment]:
    grouped: dict[tuple[str, str, str], list[Departure]] = defaultdict(list)
    for departure in departures:
        start, end = station_of[departure.stop], station_of[departure.next_stop]
        if start != end:
            grouped[departure.route, start, end].append(departure)
    return [
        Segment(
            id=number,
            route=route,
            start=start,
            end=end,
            passes=[
                station_of[stop]
                for stop in locals_.between(trains[0].stop, trains[0].next_stop)
                if stop in station_of
            ],
            trains=len(trains),
            seconds=median_low(train.seconds for train in trains),
        )
        for number, ((route, start, end), trains) in enumerate(sorted(grouped.items()))
    ]


def _platforms(departures: list[Departure], station_of: dict[str, str]) -> list[Platform]:
    leaving: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for departure in departures:
        leaving[station_of[departure.stop], departure.route][departure.direction] += 1
        leaving.setdefault((station_of[departure.next_stop], departure.route), Counter())
    return [
        Platform(station=station, route=route, trains=max(trains.values(), default=0))
        for (station, route), trains in sorted(leaving.items())
    ]


def _routes(
    timetable: Timetable,
    recipe: Recipe,
    trips: list[Trip],
    segments: list[Segment],
    station_of: dict[str, str],
) -> Iterator[Route]:
    for key, line in timetable.lines.items():
        hops = {frozenset((s.start, s.end)) for s in segments if s.route == key}
        if not hops:
            continue
        if key not in recipe.trains:
            raise BadFeed(f"The recipe gives no train length for route {key}")
        orders = {
            tuple(station_of.get(call.stop, "") for call in trip.calls)
            for trip in trips
            if trip.route == key
        }
        yield Route(
            id=key,
            **line._asdict(),
            aliases=sorted(alias for alias, into in recipe.merged_routes.items() if into == key),
            **recipe.trains[key].model_dump(),
            patterns=_patterns(orders, hops),
        )


def _patterns(orders: set[tuple[str, ...]], hops: set[frozenset[str]]) -> list[list[str]]:
    """The longest runs of stations. A trip counts only where its route runs within the hour."""
    runs = []
    for order in orders:
        runs.append([order[0]])
        for here, there in pairwise(order):
            if frozenset((here, there)) not in hops:
                runs.append([])
            runs[-1].append(there)
    kept: list[list[str]] = []
    for run in sorted(runs, key=lambda run: (-len(run), run)):
        if len(run) > 1 and not any(set(run) <= set(longer) for longer in kept):
            kept.append(run)
    return kept


def _walks(stations: list[Station], max_meters: int, first_id: int) -> list[Walk]:
    pairs = [(a.id, b.id, meters_between(a, b)) for a, b in permutations(stations, 2)]
    near = [pair for pair in pairs if pair[2] < max_meters]
    return [
        Walk(id=number, start=start, end=end, meters=meters)
        for number, (start, end, meters) in enumerate(near, first_id)
    ]
