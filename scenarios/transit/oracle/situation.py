"""What is closed, added and assumed, after a series of events."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any

import networkx as nx

from forkyard.kit import Happened
from scenarios.transit.oracle.network import Addition, Changes
from scenarios.transit.schema.dataset import Dataset, Planning


class Situation:
    def __init__(self, dataset: Dataset, stretches: Sequence[Mapping[str, Any]] = ()) -> None:
        self._dataset = dataset
        self._closures: dict[int, tuple[set[int], int]] = {}
        self.closed: dict[int, str] = {}
        self.assumed = Planning(**dict(dataset.assumptions))
        self._additions: dict[int, Addition] = {}
        self._trains, self._lasting = Counter[str](), Counter[str]()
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
            elif statement in ("transit.adopt_plan", "transit.adopt_service"):
                self._adopt(given["links"], given.get("service", {}))
            elif statement == "transit.reopen":
                self._reopen(given["closures"])
            elif statement == "transit.assume":
                values = {name: value for name, value in given.items() if value is not None}
                if "bus_kmh" in values:
                    values["bus_seconds_per_km"] = 3600 // values.pop("bus_kmh")
                self.assumed = self.assumed.model_copy(update=values)

    def _adopt(self, links: Sequence[Mapping[str, Any]], service: Mapping[str, Any]) -> None:
        """A shuttle keeps the places, and a new link the time, that it was approved with."""
        added = []
        for _, grouped in groupby(links[::2], lambda link: link.get("line") or link["id"]):
            first, *_ = hops = list(grouped)
            stops = first["start"], *(hop["end"] for hop in hops)
            added.append(Addition(stops, first["buses"], first["capacity"], self.assumed))
        for link in service.get("new_links", [])[::2]:
            minutes = None if link["seconds"] % 60 else link["seconds"] // 60
            added.append(self.new_link(link["start"], link["end"], link["buses"], minutes))
        trains = Counter({each["route"]: each["trains"] for each in service.get("trains", [])})
        self._additions = dict(self.changes(added).additions)
        self._trains += trains
        if not self._closures:
            self._lasting += trains

    def add(self, shuttles: Sequence[Addition]) -> None:
        self._additions = dict(self.changes(shuttles).additions)

    def shuttle(self, leg: Mapping[str, Any], percent: int) -> Addition:
        places = leg["buses"] * self.assumed.bus_capacity * percent // 100
        return Addition(
            (leg["from"], *leg.get("stops", ()), leg["to"]), leg["buses"], places, self.assumed
        )

    def new_link(self, start: str, end: str, trains: int, minutes: int | None) -> Addition:
        places = trains * self.assumed.link_capacity
        return Addition((start, end), trains, places, self.assumed, False, minutes)

    def changes(
        self, added: Sequence[Addition] = (), trains: Mapping[str, int] | None = None
    ) -> Changes:
        """How things stand, or would with a plan. New links are numbered after the last."""
        least = {
            key: min(service for segments, service in self._closures.values() if key in segments)
            for key in self.closed
        }
        additions, network = dict(self._additions), self._dataset.network
        for addition in added:
            ends = (first + 2 * (len(each.stops) - 1) for first, each in additions.items())
            additions[max(ends, default=len(network.segments) + len(network.walks))] = addition
        reduced = {key: service for key, service in least.items() if service}
        return Changes(self.closed, reduced, additions, dict(self._trains + Counter(trains)))

    def _reopen(self, numbers: Sequence[int]) -> None:
        self._closures = {n: each for n, each in self._closures.items() if n not in numbers}
        covered = {key for segments, _ in self._closures.values() for key in segments}
        self.closed = {key: way for key, way in self.closed.items() if key in covered}
        if not self._closures:
            self._additions = {key: a for key, a in self._additions.items() if not a.is_shuttle}
            self._trains = self._lasting.copy()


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
