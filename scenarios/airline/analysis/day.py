"""The airline's day, read from a graph. Each part is read once, when first needed."""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from forkyard.kit import Reader, lazy
from forkyard.kit.names import find
from scenarios.airline.models.world import (
    Airport,
    Flight,
    Late,
    Resource,
    Rules,
    Via,
    Weights,
    Window,
)
from scenarios.airline.queries import reads

T = TypeVar("T")

VIAS: tuple[Via, Via] = ("aircraft", "crew")

Owner = tuple[Via, str]
"""An aircraft or a crew."""


def in_order(flight: Flight) -> tuple[int, str]:
    return flight.departs, flight.id


def owner_of(flight: Flight, via: Via) -> str | None:
    return flight.tail if via == "aircraft" else flight.crew


def part_of_the_day(read: Callable[["Day"], T]) -> "lazy[T]":
    """Every change raises the version, so the steps of a run need read each version only once."""

    @wraps(read)
    def once(day: "Day") -> T:
        return day.world.once_per_run((read, day.version), lambda: read(day))

    return lazy(once)


class Day:
    """Don't use one on a fork that has since been changed."""

    def __init__(self, world: Reader) -> None:
        self.world = world

    @lazy
    def airline(self) -> dict[str, Any]:
        return dict(self.world.read(reads.AIRLINE)[0]["airline"])

    @property
    def version(self) -> int:
        return int(self.airline["version"])

    @lazy
    def rules(self) -> Rules:
        return Rules(**self.airline)

    @lazy
    def weights(self) -> Weights:
        return Weights(**self.airline)

    @part_of_the_day
    def flights(self) -> dict[str, Flight]:
        return {row["id"]: Flight(**row) for row in self.world.read(reads.FLIGHTS)}

    @part_of_the_day
    def late(self) -> dict[str, Late]:
        return {row["flight"]: Late(**row) for row in self.world.read(reads.LATE)}

    @lazy
    def disruptions(self) -> list[Window]:
        return [Window(**row) for row in self.world.read(reads.DISRUPTIONS)]

    @part_of_the_day
    def airports(self) -> dict[str, Airport]:
        return {row["code"]: Airport(**row) for row in self.world.read(reads.AIRPORTS)}

    @part_of_the_day
    def aircraft(self) -> dict[str, Resource]:
        return {row["id"]: Resource(**row) for row in self.world.read(reads.AIRCRAFT)}

    @part_of_the_day
    def crews(self) -> dict[str, Resource]:
        return {id_: Resource(**row) for id_, row in self._crews.items()}

    @part_of_the_day
    def _crews(self) -> dict[str, dict[str, Any]]:
        return {row["id"]: dict(row) for row in self.world.read(reads.CREWS)}

    def rostered(self, crew: str) -> int:
        """Return a crew's minutes of duty, as published."""
        return int(self._crews[crew]["rostered"])

    def resources(self, via: Via) -> dict[str, Resource]:
        return self.aircraft if via == "aircraft" else self.crews

    @part_of_the_day
    def legs(self) -> dict[Owner, list[Flight]]:
        """What each aircraft and each crew flies, in order."""
        legs = defaultdict(list)
        for flight in sorted(self.flights.values(), key=in_order):
            for via in VIAS:
                if flight.status == "scheduled" and (owner := owner_of(flight, via)):
                    legs[via, owner].append(flight)
        return dict(legs)

    @part_of_the_day
    def quickest(self) -> dict[tuple[str, str], int]:
        """The shortest scheduled time on each route."""
        times: dict[tuple[str, str], int] = {}
        for flight in self.flights.values():
            route, minutes = (flight.origin, flight.destination), flight.arrives - flight.departs
            times[route] = min(minutes, times.get(route, minutes))
        return times

    def flight(self, name: str, argument: str = "flight") -> Flight:
        if name in self.flights:
            return self.flights[name]
        return self.flights[find(name, self.flights, "flight", argument)]
