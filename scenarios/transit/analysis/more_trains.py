"""More trains on a route: where they run, what they save, and whether the track has room."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from forkyard.kit.reach import Arc
from scenarios.transit.analysis.links import Link
from scenarios.transit.analysis.state import State
from scenarios.transit.models.answers import TrainChanges
from scenarios.transit.models.requests import MAX_ADDED_TRAINS


def added_by_segment(state: State, totals: Mapping[str, int]) -> dict[int, int]:
    """A route gains its total where it is most frequent, and in proportion everywhere else."""
    added: dict[int, int] = {}
    for route, total in totals.items():
        added |= _spread(_segments(state, route), total)
    return added


def _spread(segments: list[Link], total: int) -> dict[int, int]:
    most = _most_trains(segments)
    return {link.id: (2 * (link.trains or 0) * total + most) // (2 * most) for link in segments}


def _most_trains(segments: list[Link]) -> int:
    return max((link.trains or 0 for link in segments), default=1)


def changes(state: State, totals: Mapping[str, int]) -> TrainChanges:
    """List what must change for each route to have this many trains an hour over its timetable."""
    added = added_by_segment(state, totals)
    most = {route: _most_trains(_segments(state, route)) for route in totals if totals[route]}
    saved = []
    for key, platform in state.platforms.items():
        seconds, route = 0, key[1]
        if route in most and "boards" not in state.barred.get(key, ()):
            half_headway = max(platform.wait - state.assumed.boarding_seconds, 0)
            seconds = half_headway - half_headway * most[route] // (most[route] + totals[route])
        if seconds != platform.saved:
            saved.append((*key, seconds))
    concerned = sorted({*added, *(link.id for link in state.changed_links)})
    return TrainChanges(
        added=[
            (link.id, link.start, added.get(link.id, 0))
            for link in map(state.links.__getitem__, concerned)
            if added.get(link.id, 0) != (link.added or 0)
        ],
        saved=sorted(saved),
    )


class Track:
    """The track of one route. Routes with the same two stops share it."""

    def __init__(self, state: State, totals: Mapping[str, int], route: str) -> None:
        """`totals` has the trains that each route has gained so far."""
        self._segments, self._limit = _segments(state, route), state.assumed.track_trains
        self._so_far = totals.get(route, 0)
        others = added_by_segment(state, {key: n for key, n in totals.items() if key != route})
        hops, self._trains = {(k.start, k.end) for k in self._segments}, Counter[Arc]()
        for link in state.links.values():
            if (link.start, link.end) in hops and link.route and link.percent:
                self._trains[link.start, link.end] += (link.trains or 0) + others.get(link.id, 0)

    def overfilled_by(self, more: int) -> Link | None:
        """Find where this many more trains an hour would pass the limit."""
        added, trains = _spread(self._segments, self._so_far + more), self._trains.copy()
        running = [link for link in self._segments if link.percent]
        for link in running:
            trains[link.start, link.end] += added[link.id]
        gaining = (link for link in running if added[link.id] > (link.added or 0))
        return next((link for link in gaining if trains[link.start, link.end] > self._limit), None)

    @property
    def room(self) -> int:
        """How many more trains an hour it can take."""
        too_many = (n for n in range(MAX_ADDED_TRAINS) if self.overfilled_by(n + 1))
        return next(too_many, MAX_ADDED_TRAINS)


def needed(state: State, route: str, loads: Mapping[int, int], percent: int = 100) -> int:
    """How many more trains an hour would bring the route's fullest segment down to this."""
    segments = [link for link in _segments(state, route) if link.percent]
    most = _most_trains(segments) + state.extra_trains[route]
    fullest = max(100 * loads[link.id] / max(link.capacity_now, 1) for link in segments)
    return max(1, -int(-most * (fullest / percent - 1) // 1))


def round_trip_seconds(state: State, route: str) -> int:
    """Out and back over the route's slowest pattern of stops, or once round a loop."""
    seconds: dict[frozenset[str], int] = {}
    for link in state.links.values():
        if link.route == route:
            hop = frozenset((link.start, link.end))
            seconds[hop] = max(seconds.get(hop, 0), link.seconds)
    [patterns] = (row["patterns"] for row in state.routes if row["id"] == route)
    trips = (
        sum(seconds.get(frozenset(hop), 0) for hop in pairwise(stops))
        * (1 + (stops[0] != stops[-1]))
        for stops in patterns
    )
    return max(trips, default=0)


def _segments(state: State, route: str) -> list[Link]:
    return [link for link in state.usable_links if link.route == route]
