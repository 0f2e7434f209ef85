"""How long each move takes, and the edge weights that make every fastest path unique."""

import hashlib
import math
from functools import lru_cache
from typing import Protocol

from scenarios.transit.queries.paths import SECOND
from scenarios.transit.schema.dataset import Assumptions, Planning

EARTH_RADIUS_METERS = 6_371_000

# The weight where riders may not board or alight. It outweighs any trip, so it is never chosen.
BARRED = 2**50


class Place(Protocol):
    @property
    def lat(self) -> float: ...
    @property
    def lon(self) -> float: ...


def meters_between(a: Place, b: Place) -> int:
    north, east = math.radians(b.lat - a.lat), math.radians(b.lon - a.lon)
    squeeze = math.cos(math.radians(a.lat)) * math.cos(math.radians(b.lat))
    haversine = math.sin(north / 2) ** 2 + squeeze * math.sin(east / 2) ** 2
    return round(2 * EARTH_RADIUS_METERS * math.asin(math.sqrt(haversine)))


def boarding_seconds(assumed: Assumptions, departures: int) -> int:
    if departures == 0:
        return assumed.max_boarding_seconds
    return min(assumed.boarding_seconds + 1800 // departures, assumed.max_boarding_seconds)


def added_wait(assumed: Assumptions, trains: int, percent: int) -> int:
    """How much half the headway grows when only this share of the trains runs."""
    most = assumed.max_boarding_seconds
    return min(180_000 // (trains * percent), most) - min(1800 // trains, most)


def walk_seconds(assumed: Assumptions, meters: int, stated: int | None = None) -> int:
    if stated is not None:
        return stated
    return assumed.walk_seconds + meters * 60 // assumed.walk_meters_per_minute


def bus_seconds(assumed: Assumptions, meters: int) -> int:
    return assumed.bus_seconds + meters * assumed.bus_seconds_per_km // 1000


def hop_seconds(assumed: Planning, meters: int) -> int:
    """On a bus that has several stops, which pays the fixed time once, as riders board."""
    return assumed.stop_seconds + meters * assumed.bus_seconds_per_km // 1000


def link_weight(link: int, seconds: int) -> int:
    return _weight(f"link {link}", seconds)


def board_weight(station: str, route: str, seconds: int) -> int:
    return _weight(f"board {station} {route}", seconds)


def alight_weight(station: str, route: str) -> int:
    return _weight(f"alight {station} {route}", 0)


@lru_cache(maxsize=2**15)
def _weight(key: str, seconds: int) -> int:
    return seconds * SECOND + 1 + int.from_bytes(hashlib.sha256(key.encode()).digest()[:3])
