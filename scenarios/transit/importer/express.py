"""Express trains: which routes are variants of others, and which stops they run through."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from scenarios.transit.analysis.costs import meters_between
from scenarios.transit.importer.gtfs import Timetable
from scenarios.transit.importer.gtfs.places import Stop
from scenarios.transit.importer.gtfs.trips import Trip

# A stopping service that is this much longer than an express between two stops is another line.
MAX_LOCAL_DETOUR = 1.5


def express_variants(timetable: Timetable) -> dict[str, str]:
    """Map each route such as 6X to the one with its name less the X, its colour and its stops."""
    stops: dict[str, set[str]] = defaultdict(set)
    for trip in timetable.trips:
        stops[trip.route].update(call.stop for call in trip.calls)
    lines = {key: line for key, line in timetable.lines.items() if key in stops}
    plain = {(line.label, line.color, line.agency): key for key, line in lines.items()}
    return {
        key: local
        for key, line in lines.items()
        if line.label.endswith("X")
        and (local := plain.get((line.label[:-1], line.color, line.agency)))
        and stops[key] <= stops[local]
    }


class SkippedStops:
    """Finds the stops that an express runs through, from trains that call at them."""

    def __init__(self, stops: Mapping[str, Stop], trips: list[Trip]) -> None:
        self._stops = stops
        orders = {tuple(call.stop for call in trip.calls) for trip in trips}
        self._calling: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for order in sorted(orders | {order[::-1] for order in orders}):
            for stop in set(order):
                self._calling[stop].append(order)

    def between(self, start: str, end: str, outer: frozenset[str] = frozenset()) -> list[str]:
        limit = MAX_LOCAL_DETOUR * self._meters((start, end))
        runs = [o[o.index(start) : o.index(end) + 1] for o in self._calling[start] if end in o]
        # Stops already placed are not passed twice, which also ends the search on a loop.
        near = (run for run in runs if outer.isdisjoint(run[1:-1]) and self._meters(run) <= limit)
        local = max(near, key=len, default=())
        if len(local) <= 2:
            return []
        # Under skip-stop working, the train that stops most still skips some.
        placed = outer.union(local)
        return [stop for a, b in pairwise(local) for stop in [a, *self.between(a, b, placed)]][1:]

    def _meters(self, run: tuple[str, ...]) -> int:
        return sum(meters_between(self._stops[a], self._stops[b]) for a, b in pairwise(run))
