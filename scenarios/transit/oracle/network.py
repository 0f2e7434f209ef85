"""A dataset with some changes made to it, as plain links and waits."""

import hashlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import networkx as nx

from scenarios.transit.schema.dataset import Dataset, Planning

Node = str | tuple[str, str]
TIE_BITS = 34


class Link(NamedTuple):
    start: str
    end: str
    capacity: int
    seconds: int
    route: str | None = None
    trains: int = 0


class Addition(NamedTuple):
    """A shuttle or a new link, which runs both ways."""

    stops: tuple[str, ...]
    departures: int
    places: int
    assumed: Planning
    """As they were when it was tested."""
    is_shuttle: bool = True
    minutes: int | None = None


@dataclass(frozen=True)
class Changes:
    closed: Mapping[int, str] = field(default_factory=dict)
    """Each closed or reduced segment's direction."""
    reduced: Mapping[int, int] = field(default_factory=dict)
    """The percentage that still runs, on some of those."""
    additions: Mapping[int, Addition] = field(default_factory=dict)
    """By the id of the first link of each."""
    trains: Mapping[str, int] = field(default_factory=dict)


@lru_cache(maxsize=2**16)
def weigh(key: str, seconds: int) -> int:
    return (seconds << TIE_BITS) + int(hashlib.sha256(key.encode()).hexdigest()[:6], 16) + 1


class Network:
    def __init__(self, dataset: Dataset, changes: Changes) -> None:
        self.dataset, self.changes, self._assumed = dataset, changes, dataset.assumptions
        self.stations = {station.id: station for station in dataset.network.stations}
        self.usable = self._timetabled()
        self.shuttle_links: set[int] = set()
        self._lines: dict[int, str] = {}
        self._stops: dict[tuple[str, str], int] = {}
        for first, addition in changes.additions.items():
            self._add(first, addition)

    @cached_property
    def open(self) -> dict[int, Link]:
        """With the capacity and the trains that each has now. Trains are in hundredths."""
        links = {}
        for key, link in self.usable.items():
            percent = self.changes.reduced.get(key, 0 if key in self.changes.closed else 100)
            trains = link.trains + self.added_trains(link)
            capacity = link.capacity * trains // link.trains if link.route else link.capacity
            if percent:
                links[key] = link._replace(
                    capacity=capacity * percent // 100, trains=trains * percent
                )
        return links

    def added_trains(self, link: Link) -> int:
        if not (link.route and (total := self.changes.trains.get(link.route))):
            return 0
        return math.floor(Fraction(total * link.trains, self._most[link.route]) + Fraction(1, 2))

    @cached_property
    def _most(self) -> dict[str | None, int]:
        by_trains = sorted(self.usable.values(), key=lambda link: link.trains)
        return {link.route: link.trains for link in by_trains}

    def layer(self, links: Iterable[int]) -> "nx.DiGraph[Node]":
        layer: nx.DiGraph[Node] = nx.DiGraph()
        layer.add_nodes_from(self.stations)
        delays = self._delays()
        for p in self.dataset.network.platforms:
            platform, key = (p.station, p.route), f"{p.station} {p.route}"
            wait = self._wait(p.trains)
            if total := self.changes.trains.get(p.route):
                fixed, most = min(wait, self._assumed.boarding_seconds), self._most[p.route]
                wait = fixed + (wait - fixed) * most // (most + total)
            if p.boards:
                weight = weigh(f"board {key}", wait + delays.get(platform, 0))
                layer.add_edge(p.station, platform, weight=weight)
            if p.alights:
                layer.add_edge(platform, p.station, weight=weigh(f"alight {key}", 0))
        for (station, line), wait in self._stops.items():
            layer.add_edge(station, (station, line), weight=weigh(f"board {station} {line}", wait))
            layer.add_edge((station, line), station, weight=weigh(f"alight {station} {line}", 0))
        for number in links:
            link = self.usable[number]
            aboard = link.route or self._lines.get(number)
            start: Node = (link.start, aboard) if aboard else link.start
            end: Node = (link.end, aboard) if aboard else link.end
            weight = weigh(f"link {number}", link.seconds + delays.get(number, 0))
            if not layer.has_edge(start, end) or weight < layer[start][end]["weight"]:
                layer.add_edge(start, end, weight=weight, link=number)
        return layer

    def running_seconds(self, addition: Addition) -> list[int]:
        """The time of each hop, leaving out any wait."""
        assumed = addition.assumed
        meters = [self._meters(*hop) for hop in pairwise(addition.stops)]
        if not addition.is_shuttle:
            by_length = assumed.stop_seconds + math.floor(
                Fraction(36 * meters[0], 10 * assumed.link_kmh)
            )
            return [60 * addition.minutes if addition.minutes else by_length]
        fixed = assumed.stop_seconds if len(meters) > 1 else assumed.bus_seconds
        return [fixed + assumed.bus_seconds_per_km * each // 1000 for each in meters]

    def _add(self, first: int, addition: Addition) -> None:
        wait, has_stops = self._wait(addition.departures), len(addition.stops) > 2
        line, number = f"shuttle:{first}", first
        for stop in addition.stops if has_stops else ():
            self._stops[stop, line] = wait + self._assumed.bus_seconds
        for hop, seconds in zip(
            pairwise(addition.stops), self.running_seconds(addition), strict=True
        ):
            for ends in hop, hop[::-1]:
                self.usable[number] = Link(*ends, addition.places, seconds + wait * (not has_stops))
                if has_stops:
                    self._lines[number] = line
                if addition.is_shuttle:
                    self.shuttle_links.add(number)
                number += 1

    def _delays(self) -> dict[object, int]:
        """Compute the added waits: by segment on entering a reduced stretch, by platform inside."""
        reduced, longest = self.changes.reduced, self._assumed.max_boarding_seconds
        thin = [self.dataset.network.segments[key] for key in reduced if key in self.usable]
        delays: dict[object, int] = {}
        for s in thin:
            half_headway = Fraction(1800, s.trains)
            longer = min(int(half_headway * 100 / reduced[s.id]), longest)
            through = any(
                (a.route, a.end) == (b.route, b.start) == (s.route, s.start) and a.start != b.end
                for a in thin
                if a.end == s.start
                for b in thin
            )
            key = (s.start, s.route) if through else s.id
            delays[key] = max(delays.get(key, 0), longer - min(int(half_headway), longest))
        return delays

    def _timetabled(self) -> dict[int, Link]:
        network, assumed = self.dataset.network, self._assumed
        train = {route.id: route.cars * route.riders_per_car for route in network.routes}
        links = {
            s.id: Link(s.start, s.end, s.trains * train[s.route], s.seconds, s.route, s.trains)
            for s in network.segments
            if s.trains >= assumed.min_trains
        }
        for walk in network.walks:
            seconds = assumed.walk_seconds + 60 * walk.meters // assumed.walk_meters_per_minute
            seconds = seconds if walk.seconds is None else walk.seconds
            links[walk.id] = Link(walk.start, walk.end, assumed.walk_capacity, seconds)
        return links

    def _wait(self, departures: int) -> int:
        half_headway = 3600 // (2 * departures) if departures else math.inf
        assumed = self._assumed
        return int(min(assumed.boarding_seconds + half_headway, assumed.max_boarding_seconds))

    def _meters(self, start: str, end: str) -> int:
        """Measure the distance from the chord between two points, on a globe of 6,371 km."""
        points = []
        for station in self.stations[start], self.stations[end]:
            lat, lon = math.radians(station.lat), math.radians(station.lon)
            points.append(
                (math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat))
            )
        return round(6_371_000 * 2 * math.asin(math.dist(*points) / 2))
