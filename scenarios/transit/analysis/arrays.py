"""A network as NumPy arrays, for work on every link or every trip at once.

Stations are numbered in the order of their ids, and platforms follow them. A pair of stations is
one number too, so pairs sort as their ids do. A link's *row* is its place among the links.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from forkyard.kit import Reader
from scenarios.transit.analysis import costs
from scenarios.transit.analysis.links import Link, Platform, PlatformKey
from scenarios.transit.analysis.timetable import read_timetable

Ints = NDArray[Any]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_LINK = np.dtype(
    [(name, int) for name in ("id", "start", "end", "tail", "head")]
    + [(name, int) for name in ("capacity", "capacity_now", "load", "frequency")]
    + [(name, bool) for name in ("is_ride", "is_bus", "usable", "open")]
    + [("weight", float), ("riding_weight", float)]
)
_PLATFORM = np.dtype([("station", int), ("route", int), ("board", float), ("alight", float)])
SHUTTLE = -1
"""The route of a shuttle's platform."""


@dataclass(frozen=True)
class Arrays:
    stations: list[str]
    routes: dict[str, int]
    barred: Mapping[PlatformKey, Collection[str]]
    min_trains: int
    number: dict[str | PlatformKey, int]
    links: NDArray[Any]
    """`start` and `end` are stations. `tail` and `head` are the nodes that a path goes through."""
    platforms: NDArray[Any]
    """A weight is infinite where riders may not board or alight."""

    @classmethod
    def empty(
        cls,
        stations: Iterable[str],
        routes: Iterable[str],
        barred: Mapping[PlatformKey, Collection[str]],
        min_trains: int,
    ) -> Self:
        """Stations alone. The first links that it is given must have ids that count from 0."""
        keys, numbered = sorted(stations), {key: place for place, key in enumerate(routes)}
        number: dict[str | PlatformKey, int] = {key: place for place, key in enumerate(keys)}
        return cls(
            keys, numbered, barred, min_trains, number, np.empty(0, _LINK), np.empty(0, _PLATFORM)
        )

    def changed(self, links: Collection[Link], platforms: Mapping[PlatformKey, Platform]) -> Self:
        """With these links and platforms in place of their namesakes, or after the rest."""
        number, count = self.number, len(self.links)
        if new := [key for key in platforms if key not in number]:
            number = number | {key: len(number) + place for place, key in enumerate(new)}
        grown = replace(
            self,
            number=number,
            links=np.resize(self.links, count + sum(not 0 <= k.id < count for k in links)),
            platforms=np.resize(self.platforms, len(self.platforms) + len(new)),
        )
        added = iter(range(count, len(grown.links)))
        rows = [link.id if 0 <= link.id < count else next(added) for link in links]
        grown.links[rows] = np.array(list(map(grown._link, links)), _LINK)
        grown.platforms[[number[key] - len(self.stations) for key in platforms]] = np.array(
            [grown._platform(key, each) for key, each in platforms.items()], _PLATFORM
        )
        return grown

    def pairs(self, starts: Ints, ends: Ints) -> Ints:
        numbers: Ints = starts * len(self.stations) + ends
        return numbers

    def ends(self, pairs: Ints) -> tuple[Ints, Ints]:
        return np.divmod(pairs, len(self.stations))

    def named(self, pairs: Ints) -> list[tuple[str, str]]:
        starts, ends = (map(self.stations.__getitem__, each.tolist()) for each in self.ends(pairs))
        return list(zip(starts, ends, strict=True))

    def _link(self, link: Link) -> tuple[float, ...]:
        usable = link.trains is None or link.trains >= self.min_trains
        return (
            link.id,
            *(self.number[place] for place in (link.start, link.end, *link.ends)),
            *(link.capacity, link.capacity_now, link.load, link.trains_now * link.percent),
            *(bool(link.route), link.kind == "bus", usable, usable and link.percent > 0),
            costs.link_weight(link.id, link.seconds + link.delay),
            costs.link_weight(link.id, link.seconds),
        )

    def _platform(self, key: PlatformKey, platform: Platform) -> tuple[float, ...]:
        barred = self.barred.get(key, ())
        return (
            self.number[key[0]],
            self.routes.get(key[1], SHUTTLE),
            math.inf if "boards" in barred else costs.board_weight(*key, platform.wait_now),
            math.inf if "alights" in barred else costs.alight_weight(*key),
        )


def usual_arrays(template: Reader) -> Arrays:
    timetable = template.once_per_template(read_timetable)
    routes = (route["id"] for route in timetable.routes)
    empty = Arrays.empty(timetable.stations, routes, timetable.barred, timetable.min_trains)
    return empty.changed(timetable.links.values(), timetable.platforms)


def add_up(keys: Ints, amounts: Ints, size: int) -> Ints:
    """The sum of the amounts for each key below `size`."""
    return np.bincount(keys, amounts, size).astype(int)


def grouped(keys: Ints, amounts: Ints) -> tuple[Ints, Ints]:
    """The different keys in order, and the sum of the amounts for each."""
    different, places = np.unique(keys, return_inverse=True)
    return different, add_up(places, amounts, len(different))


def running_totals(groups: Ints, amounts: Ints) -> Ints:
    """The sum of the earlier amounts in the same group. The groups must be in order."""
    before = np.cumsum(amounts) - amounts
    earlier: Ints = before - before[np.searchsorted(groups, groups)]
    return earlier
