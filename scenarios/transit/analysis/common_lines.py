"""Which routes share a ride: riders take whichever of the worthwhile ones comes first."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from scenarios.transit.analysis import costs
from scenarios.transit.models.requests import FULL_SERVICE
from scenarios.transit.queries.paths import SECOND

HALF_AN_HOUR = 1800


class Hop(NamedTuple):
    """A segment that riders can use."""

    id: int
    route: str
    start: str
    end: str
    seconds: int
    frequency: int
    """Trains an hour, times the percentage of them that run."""


class Line(NamedTuple):
    """One route's way from a ride's first station to its last."""

    weight: int
    route: str
    frequency: int
    """That of its least frequent segment."""
    links: tuple[int, ...]


class CommonLines:
    def __init__(self, hops: Iterable[Hop], barred: Container[tuple[str, str, str]]) -> None:
        """`barred` holds a station, a route, and "boards" or "alights"."""
        self._barred = barred
        self._leaving = defaultdict[tuple[str, str], list[tuple[int, Hop]]](list)
        self._routes_from = defaultdict[str, set[str]](set)
        self._routes_to = defaultdict[str, set[str]](set)
        for hop in hops:
            self._leaving[hop.start, hop.route].append(
                (costs.link_weight(hop.id, hop.seconds), hop)
            )
            self._routes_from[hop.start].add(hop.route)
            self._routes_to[hop.end].add(hop.route)
        self._reached: dict[tuple[str, str], dict[str, Line]] = {}

    def between(self, start: str, end: str) -> list[Line]:
        """List the worthwhile lines, fastest first, by Chriqui and Robillard's rule.

        A line is worth boarding if its ride is shorter than waiting for, and riding, a faster one.
        """
        serving = sorted(
            line
            for route in self._routes_from[start] & self._routes_to[end]
            if (start, route, "boards") not in self._barred
            and (end, route, "alights") not in self._barred
            and (line := self._from(start, route).get(end))
        )
        chosen, frequency, expected = [], 0, HALF_AN_HOUR * FULL_SERVICE
        for line in serving:
            if (seconds := line.weight // SECOND) * frequency >= expected:
                break
            chosen.append(line)
            frequency += line.frequency
            expected += line.frequency * seconds
        return chosen

    def _from(self, start: str, route: str) -> dict[str, Line]:
        if (start, route) not in self._reached:
            reached: dict[str, Line] = {}
            queue = [(Line(0, route, 2**31, ()), start)]
            while queue:
                line, here = heapq.heappop(queue)
                if reached.setdefault(here, line) is not line:
                    continue
                for weight, hop in self._leaving.get((here, route), ()):
                    if hop.end not in reached:
                        frequency, links = min(line.frequency, hop.frequency), (*line.links, hop.id)
                        further = Line(line.weight + weight, route, frequency, links)
                        heapq.heappush(queue, (further, hop.end))
            self._reached[start, route] = reached
        return self._reached[start, route]


def apportion(riders: int, lines: Sequence[Line]) -> list[int]:
    """Share whole riders by frequency. The largest remainders get the rest; then the fastest."""
    total = sum(line.frequency for line in lines)
    shares = [divmod(riders * line.frequency, total) for line in lines]
    left = riders - sum(whole for whole, _ in shares)
    favoured = sorted(range(len(lines)), key=lambda place: -shares[place][1])[:left]
    return [whole + (place in favoured) for place, (whole, _) in enumerate(shares)]
