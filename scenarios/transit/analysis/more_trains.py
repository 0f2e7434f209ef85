"""More trains on a route: where they run, what they save, and whether the track has room."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from scenarios.transit.analysis.reach import Arc
from scenarios.transit.analysis.state import Link, State
from scenarios.transit.models.answers import TrainChanges
from scenarios.transit.models.requests import MAX_ADDED_TRAINS


def added_by_segment(state: State, totals: Mapping[str, int]) -> dict[int, int]:
    """A route gains its total where it is most frequent, and in proportion everywhere else."""
    added: dict[int, int] = {}
    for route, total in totals.items():
        segments = _segments(state, route)
        most = max((link.trains or 0 for link in segments), default=1)
        added |= {k.id: (2 * (k.trains or 0) * total + most) // (2 * most) for k in segments}
    return added


def changes(state: State, totals: Mapping[str, int]) -> TrainChanges:
    """List what must change for each route to have this many trains an hour over its timetable."""
    added = added_by_segment(state, totals)
    most = {r: max((k.trains or 0 for k in _segments(state, r)), default=1) for r in totals}
    saved = []
    for key, platform in sorted(state.timing.platforms.items()):
        seconds, route = 0, key[1]
        if totals.get(route) and "boards" not in state.barred.get(key, ()):
            half_headway = max(platform.wait - state.assumed.boarding_seconds, 0)
            seconds = half_headway - half_headway * most[route] // (most[route] + totals[route])
        if seconds != platform.saved:
            saved.append((*key, seconds))
    return TrainChanges(
        added=[
            (link.id, link.start, added.get(link.id, 0))
            for link in state.links.values()
            if added.get(link.id, 0) != (link.added or 0)
        ],
        saved=saved,
    )


def over_the_limit(state: State, totals: Mapping[str, int], routes: Iterable[str]) -> Link | None:
    """Find where these routes would overfill a track. Those with the same two stops share one."""
    added, trains = added_by_segment(state, totals), Counter[Arc]()
    running = [link for link in state.links.values() if link.route and link.percent]
    for link in running:
        trains[link.start, link.end] += (link.trains or 0) + added.get(link.id, 0)
    named, limit = set(routes), state.assumed.track_trains
    gaining = (k for k in running if k.route in named and added.get(k.id, 0) > (k.added or 0))
    return next((link for link in gaining if trains[link.start, link.end] > limit), None)


def room_for(state: State, totals: Mapping[str, int], route: str) -> int:
    """How many more trains an hour the route's track can take."""
    so_far, more = totals.get(route, 0), 0
    while more < MAX_ADDED_TRAINS:
        if over_the_limit(state, {**totals, route: so_far + more + 1}, [route]):
            break
        more += 1
    return more


def needed(state: State, route: str, loads: Mapping[int, int], percent: int = 100) -> int:
    """How many more trains an hour would bring the route's fullest segment down to this."""
    segments = [link for link in _segments(state, route) if link.percent]
    most = max(link.trains or 0 for link in segments) + state.extra_trains[route]
    fullest = max(100 * loads[link.id] / max(link.capacity_now, 1) for link in segments)
    return max(1, -int(-most * (fullest / percent - 1) // 1))


def round_trip_seconds(state: State, route: str) -> int:
    """Out and back over the route's slowest pattern of stops, or once round a loop."""
    seconds: dict[frozenset[str], int] = {}
    for link in state.links.values():
        if link.route == route:
            hop = frozenset((link.start, link.end))
            seconds[hop] = max(seconds.get(hop, 0), state.timing.seconds[link.id])
    [patterns] = (row["patterns"] for row in state.routes if row["id"] == route)
    trips = (
        sum(seconds.get(frozenset(hop), 0) for hop in pairwise(stops))
        * (1 + (stops[0] != stops[-1]))
        for stops in patterns
    )
    return max(trips, default=0)


def _segments(state: State, route: str) -> list[Link]:
    return [link for link in state.usable_links if link.route == route]
