"""The buildings and streets of a file, in degrees, whatever its format."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from forkyard.kit import BadInput
from scenarios.rescue.importer import limits
from scenarios.rescue.importer.tags import Tags, floors_of, use_of

# How errors name the two files, and what they advise.
BUILDINGS_FILE, STREETS_FILE = "The buildings file", "The streets file"
FORMATS = "Give GeoJSON, or an OpenStreetMap extract in PBF, XML or Overpass JSON."
CONVERT = "Convert it, such as with ogr2ogr -t_srs EPSG:4326 map.geojson FILE."

Position = tuple[float, float]
"""Longitude, latitude."""
Line = list[Position]
K = TypeVar("K")


class Footprint(NamedTuple):
    rings: list[Line]
    """The outer ring of each part."""
    use: str
    floors: int | None
    flaw: str | None
    """The fault that was repaired while reading it, if any."""


@dataclass
class Faults:
    """Bad geometry by kind. A shape is counted once."""

    dropped: Counter[str] = field(default_factory=Counter)
    repaired: Counter[str] = field(default_factory=Counter)


@dataclass
class MapData:
    name: str
    """How errors name the file."""
    faults: Faults
    wants_buildings: bool
    wants_streets: bool
    footprints: list[Footprint] = field(default_factory=list)
    streets: list[Line] = field(default_factory=list)
    others: int = 0
    courtyards: int = 0
    repeats: int = 0
    """Tiles overlap, and some exports give a closed way both as a line and as an area."""
    from_osm: bool = False
    _seen_rings: set[frozenset[Position]] = field(default_factory=set)
    _seen_lines: set[tuple[Position, ...]] = field(default_factory=set)
    _points: int = 0
    _rings: int = 0

    def add_building(self, rings: list[Line], tags: Tags, flaw: str | None = None) -> None:
        if any(corners_in(ring) > limits.MAX_POINTS_IN_A_RING for ring in rings):
            kind = f"buildings with over {limits.MAX_POINTS_IN_A_RING:,} corners"
            self.faults.dropped[kind] += 1
            return
        if not (rings := self._new(rings, frozenset, self._seen_rings)):
            return
        self.footprints.append(Footprint(rings, use_of(tags), floors_of(tags), flaw))
        self._rings += len(rings)
        self._points += sum(map(len, rings))
        self.check(self._rings, limits.MAX_BUILDINGS, "buildings")
        self.check(self._points, limits.MAX_POINTS, "points")

    def add_street(self, lines: list[Line], flaw: str | None = None) -> None:
        lines = [line for line in lines if len(set(line)) > 1]
        if not lines:
            self.faults.dropped[flaw or "streets of no length"] += 1
            return
        lines = self._new(lines, _either_way, self._seen_lines)
        if lines and flaw:
            self.faults.repaired[flaw] += 1
        self.streets += lines
        self._points += sum(map(len, lines))
        self.check(len(self.streets), limits.MAX_STREETS, "streets")
        self.check(self._points, limits.MAX_POINTS, "points")

    def _new(self, lines: list[Line], key: Callable[[Line], K], seen: set[K]) -> list[Line]:
        new = {each: line for line in lines if (each := key(line)) not in seen}
        seen.update(new)
        self.repeats += len(lines) - len(new)
        return list(new.values())

    def check(self, count: int, most: int, what: str) -> None:
        if count > most:
            raise BadInput(f"{self.name} has over {most:,} {what}. Cut out a smaller area.")


def _either_way(line: Line) -> tuple[Position, ...]:
    return tuple(min(line, line[::-1]))


def on_earth(longitude: float, latitude: float) -> bool:
    """Some tools count longitude on past 180, so as not to cut a shape there."""
    return abs(longitude) <= 360 and abs(latitude) <= 90


def corners_in(ring: Line) -> int:
    """A closed ring lists its first corner twice."""
    return len(ring) - (ring[:1] == ring[-1:])
