"""Distances and routes between bases and worksites, along the streets."""

from collections.abc import Iterable

from forkyard.kit import Reader
from scenarios.rescue.queries import streets

Trip = tuple[str, str]


def metres(world: Reader, trips: Iterable[Trip]) -> dict[Trip, int]:
    found = dict.fromkeys(trips, 0)
    if found:
        rows = world.shared(streets.STREETS).read(streets.DISTANCES, trips=list(map(list, found)))
        found |= {(row["trip"][0], row["trip"][1]): row["metres"] for row in rows}
    return found


def ways(world: Reader, trips: Iterable[Trip]) -> dict[Trip, list[int]]:
    """Return each trip's points as x, y, x, y. Two places at one junction have none."""
    found: dict[Trip, list[int]] = {trip: [] for trip in trips}
    if found:
        rows = world.shared(streets.STREETS).read(streets.ROUTES, trips=list(map(list, found)))
        for row in rows:
            first, *rest = row["streets"]
            found[row["trip"][0], row["trip"][1]] = first + [n for each in rest for n in each[2:]]
    return found
