"""What is closed and which shuttles run, after a series of events."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import networkx as nx

from forkyard.kit import Happened
from scenarios.transit.oracle.model import Shuttle, Subway
from scenarios.transit.schema.dataset import Dataset


class Situation:
    def __init__(self, dataset: Dataset, stretches: Sequence[Mapping[str, Any]] = ()) -> None:
        self._dataset = dataset
        self._closures: dict[int, tuple[set[int], int]] = {}
        self.closed: dict[int, str] = {}
        self.shuttles: list[Shuttle] = []
        for number, stretch in enumerate(stretches):
            self._close(number, stretch)

    def _close(self, number: int, stretch: Mapping[str, Any]) -> None:
        directions = closed_by(self._dataset, stretch)
        self._closures[number] = set(directions), stretch.get("service", 0)
        self.closed = directions | self.closed

    def replay(self, history: Sequence[Happened]) -> None:
        """Apply what each event asked for, ignoring the segments that the tools resolved it to."""
        for number, (statement, given) in enumerate(history, 1):
            if statement in ("transit.close", "transit.disrupt"):
                self._close(number, {**given, "from": given["start"], "to": given["end"]})
            elif statement == "transit.adopt_plan":
                self.shuttles += [
                    Shuttle(link["start"], link["end"], link["buses"], places=link["capacity"])
                    for link in given["links"][::2]
                ]
            elif statement == "transit.reopen":
                self._reopen(given["closures"])

    def subway(self) -> Subway:
        least = {
            key: min(service for segments, service in self._closures.values() if key in segments)
            for key in self.closed
        }
        reduced = {key: service for key, service in least.items() if service}
        return Subway(self._dataset, self.closed, self.shuttles, reduced)

    def _reopen(self, numbers: Sequence[int]) -> None:
        self._closures = {n: each for n, each in self._closures.items() if n not in numbers}
        covered = {key for segments, _ in self._closures.values() for key in segments}
        self.closed = {key: way for key, way in self.closed.items() if key in covered}
        if not self._closures:
            self.shuttles = []


def closed_by(dataset: Dataset, stretch: Mapping[str, Any]) -> dict[int, str]:
    """Map the segments that a stretch closes to directions. Stations are ids or name prefixes."""
    routes = {
        route.id
        for name in stretch["routes"]
        for route in [each for each in dataset.network.routes if each.id == name]
        or [each for each in dataset.network.routes if name in (each.label, *each.aliases)]
    }
    segments = [s for s in dataset.network.segments if s.route in routes]
    hops = {s.id: set(pairwise([s.start, *s.passes, s.end])) for s in segments}
    stops = {stop for segment in segments for stop in (segment.start, segment.end)}
    start, end = (_station(dataset, stretch[each], stops) for each in ("from", "to"))
    via = stretch.get("via") and _station(dataset, stretch["via"], stops)
    corridor: set[tuple[str, str]] = set()
    for route in routes:
        runs: nx.DiGraph[str] = nx.DiGraph()
        runs.add_edges_from(hop for s in segments if s.route == route for hop in hops[s.id])
        runs.add_nodes_from([start, end])
        way = _way(runs, start, end, via)
        corridor.update(pairwise(way if start < end else way[::-1]))
    up = {key for key in hops if hops[key] & corridor}
    down = {key for key in hops if hops[key] & {hop[::-1] for hop in corridor}}
    lead = sum(
        flow.riders * (len(up.intersection(flow.via)) - len(down.intersection(flow.via)))
        for flow in dataset.demand.flows
    )
    peak = up if lead >= 0 else down
    return {key: "peak" if key in peak else "reverse" for key in up | down}


def looping_routes(dataset: Dataset) -> set[str]:
    runs: dict[str, nx.Graph[str]] = defaultdict(nx.Graph)
    for s in dataset.network.segments:
        nx.add_path(runs[s.route], [s.start, *s.passes, s.end])
    return {route for route, track in runs.items() if not nx.is_forest(track)}


def _way(runs: "nx.DiGraph[str]", start: str, end: str, via: str | None) -> list[str]:
    """The shortest track; or the other side of a loop, if trains or `via` go that way."""
    track = runs.to_undirected()
    if not nx.has_path(track, start, end):
        return []
    low, high = sorted([start, end])
    way = list(nx.shortest_path(track, low, high))[:: 1 if start == low else -1]
    rest = nx.restricted_view(runs, way[1:-1], list(pairwise(way)))
    is_against = not any(runs.has_edge(*hop) for hop in pairwise(way))
    if (is_against or (via and via not in way)) and nx.has_path(rest, start, end):
        way = list(nx.shortest_path(rest, start, end))
    return way if not via or via in way else []


def _station(dataset: Dataset, name: str, stops: set[str]) -> str:
    stations = dataset.network.stations
    [found] = [s.id for s in stations if s.id == name] or [
        s.id for s in stations if s.id in stops and any(n.startswith(name) for n in s.names)
    ]
    return found
