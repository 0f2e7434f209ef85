"""Which part of a feed is imported: its modes, its routes and an area."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from itertools import groupby
from statistics import median
from typing import NamedTuple

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import folded
from forkyard.kit.wording import counted, listing, quoted
from scenarios.transit.importer.gtfs.feed import BadFeed
from scenarios.transit.importer.gtfs.modes import mode_of
from scenarios.transit.importer.gtfs.places import Places, Stop
from scenarios.transit.importer.gtfs.routes import Line
from scenarios.transit.importer.gtfs.trips import Trip
from scenarios.transit.models.wording import without_direction


class Area(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    @classmethod
    def parse(cls, text: str) -> "Area":
        try:
            area = cls(*map(float, re.split(r"[,;\s]+", text.strip(" []()"))))
        except (TypeError, ValueError):
            area = None
        if area and -180 <= area.west < area.east <= 180 and -90 <= area.south < area.north <= 90:
            return area
        form = "WEST,SOUTH,EAST,NORTH in degrees, such as -82.5,27.9,-82.4,28.0"
        raise BadInput(f"area: {quoted(text)} is not a box. Give {form}.")

    @classmethod
    def around_middle(cls, stops: Collection[Stop], count: int) -> "Area":
        """The box around about this many of the most central stops."""
        lat, lon = median(stop.lat for stop in stops), median(stop.lon for stop in stops)
        near = sorted(stops, key=lambda stop: max(abs(stop.lat - lat), abs(stop.lon - lon)))[:count]
        lats, lons, margin = [s.lat for s in near], [s.lon for s in near], 0.0001
        return cls(min(lons) - margin, min(lats) - margin, max(lons) + margin, max(lats) + margin)

    def __str__(self) -> str:
        return ",".join(f"{degrees:.4f}" for degrees in self)

    def holds(self, stop: Stop) -> bool:
        return self.west <= stop.lon <= self.east and self.south <= stop.lat <= self.north


class Selection(NamedTuple):
    route_types: Container[int]
    routes: Sequence[str] = ()
    """Signs, names or ids. None of them means all."""
    area: Area | None = None

    def lines(self, lines: dict[str, Line], notes: Notes) -> dict[str, Line]:
        kept = {key: line for key, line in lines.items() if line.route_type in self.route_types}
        others = Counter(mode_of(line.route_type) for key, line in lines.items() if key not in kept)
        named = listing([counted(count, f"{mode} route") for mode, count in others.items()], 11)
        if not kept:
            has = f"It has {named}, so choose among those modes" if named else "It has no routes"
            raise BadFeed(f"The feed has no route of the chosen modes. {has}.")
        if others:
            notes.skipped(f"{named}: not among the chosen modes.")
        if not self.routes:
            return kept
        chosen = {key for name in self.routes for key in routes_called(name, kept, "routes")}
        notes.skipped(f"{counted(len(kept) - len(chosen), 'route')}: not among those chosen.")
        return {key: line for key, line in kept.items() if key in chosen}

    def trips(self, trips: list[Trip], places: Places, notes: Notes) -> list[Trip]:
        if self.area is None:
            return trips
        called = {call.stop for trip in trips for call in trip.calls}
        inside = {key for key in called if self.area.holds(places.stops[key])}
        if not (kept := [part for trip in trips for part in _parts_inside(trip, inside)]):
            whole = Area.around_middle([places.stops[key] for key in called], len(called))
            raise BadFeed(f"No trip of that hour runs inside the area. The stops span {whole}.")
        notes.skipped(f"{counted(len(called - inside), 'stop')} outside the area.")
        return kept


def routes_called(name: str, lines: Mapping[str, Line], option: str) -> list[str]:
    """The routes with this sign, or else with this id or name."""
    found = [key for key, line in lines.items() if line.label == name] or [
        key
        for key, line in lines.items()
        for names in [(key, line.label, without_direction(line.label), line.name, *line.aliases)]
        if folded(name) in map(folded, names)
    ]
    if not found:
        signs = listing(list(dict.fromkeys(line.label for line in lines.values())), 30)
        raise BadInput(f"{option}: there is no route {quoted(name)}. There are {signs}.")
    return found


def _parts_inside(trip: Trip, inside: Container[str]) -> Iterator[Trip]:
    for is_inside, run in groupby(trip.calls, lambda call: call.stop in inside):
        if is_inside and len(calls := list(run)) > 1:
            yield trip._replace(calls=calls)
