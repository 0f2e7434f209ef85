"""The figures of docs/transit.md, worked out the plain way with NetworkX."""

import copy
import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx

from scenarios.transit.schema.dataset import Dataset, Flow

Node = str | tuple[str, str]

# No id starts with a space.
SOURCE, SINK = " source", " sink"


class TiedPaths(Exception):
    """Two paths weigh exactly the same, so no comparison of loads would mean anything."""


class Shuttle(NamedTuple):
    start: str
    end: str
    buses: int
    percent: int = 100
    """The share of its places that it fills."""
    places: int | None = None
    """Its capacity, where an approval has fixed that."""


class Link(NamedTuple):
    start: str
    end: str
    capacity: int
    seconds: int
    route: str | None = None


def _weigh(key: str, seconds: int) -> int:
    return (seconds << 34) + int(hashlib.sha256(key.encode()).hexdigest()[:6], 16) + 1


class Subway:
    """The dataset, with some segments closed (each given its direction) and some shuttles added."""

    def __init__(
        self,
        dataset: Dataset,
        closed: Mapping[int, str],
        shuttles: Sequence[Shuttle] = (),
        reduced: Mapping[int, int] | None = None,
    ) -> None:
        """`reduced` has the percentage that still runs, on some of the `closed` segments."""
        self._dataset, self._closed, self._reduced = dataset, closed, reduced or {}
        self._assumed = dataset.assumptions
        self._stations = {station.id: station for station in dataset.network.stations}
        self._set_shuttles(shuttles)
        self._displaced = [f for f in dataset.demand.flows if not closed.keys().isdisjoint(f.via)]
        self._baseline = _loads(dataset.demand.flows)
        self._staying = self._baseline - _loads(self._displaced)

    def with_shuttles(self, shuttles: Sequence[Shuttle]) -> "Subway":
        """Return a copy that has these shuttles in place of its own."""
        fork = copy.copy(self)
        fork._set_shuttles(shuttles)
        return fork

    def _set_shuttles(self, shuttles: Sequence[Shuttle]) -> None:
        self._usable = self._links(shuttles)
        self._open = {key: link for key, link in self._usable.items() if key not in self._closed}
        for key in self._reduced.keys() & self._usable.keys():
            link = self._usable[key]
            self._open[key] = link._replace(capacity=link.capacity * self._reduced[key] // 100)

    def hit(self) -> dict[str, Any]:
        segments = self._dataset.network.segments
        ends = {end for s in segments if s.id in self._closed for end in (s.start, s.end)}
        backward: nx.DiGraph[str] = nx.DiGraph([(k.end, k.start) for k in self._links(()).values()])
        backward.add_nodes_from(ends)
        stops = nx.multi_source_dijkstra_path_length(backward, ends) if ends else {}
        upstream: Counter[int] = Counter()
        for flow in self._displaced:
            upstream[int(stops[flow.origin])] += flow.riders
        return {
            "displaced_riders": sum(flow.riders for flow in self._displaced),
            "boarding_at_closed": sum(f.riders for f in self._displaced if f.origin in ends),
            "riders_by_stops_upstream": sorted(map(list, upstream.items())),
        }

    def detours(self) -> dict[str, Any]:
        rerouted = self.reroute(self._displaced)
        loads = self._staying + _loads(rerouted)
        excess = {
            key: loads[key]
            - link.capacity
            - max(0, self._baseline[key] - self._usable[key].capacity)
            for key, link in self._open.items()
        }
        moved = {flow[:2] for flow in rerouted}
        before = [flow for flow in self._displaced if flow[:2] in moved]
        added = self._seconds(rerouted, self._delays()) - self._seconds(before, {})
        spare = [
            100 * link.capacity // loads[key] - 100
            for key, link in self._open.items()
            if link.route and loads[key]
        ]
        return {
            "added_rider_minutes": added // 60,
            "headroom_percent": min(spare, default=None),
            "stranded_riders": sum(f.riders for f in self._displaced)
            - sum(f.riders for f in rerouted),
            "overflow": sum(max(0, riders) for riders in excess.values()),
            "overloaded": [[key, loads[key]] for key in sorted(excess) if excess[key] > 0],
        }

    def gains(self, shuttles: Sequence[Shuttle]) -> list[int]:
        """Stranded riders served plus max flow gained, by each shuttle alone."""
        islands = nx.condensation(self._platform_layer())
        island = islands.graph["mapping"]
        trips: Counter[tuple[int, int]] = Counter()
        for flow in self._displaced:
            trips[island[flow.origin], island[flow.destination]] += flow.riders
        residuals = [self._residual(balance) for balance in self._balances().values()]
        return [
            _with_path(islands, trips, [(island[s.start], island[s.end])])
            - _with_path(islands, trips, [])
            + sum(_more_flow(residual, s.start, s.end, self._places(s)) for residual in residuals)
            for s in shuttles
        ]

    def capacity(self) -> dict[str, Any]:
        directions = {way: self._max_flow(each) for way, each in self._balances().items()}
        required = sum(each["required_flow"] for each in directions.values())
        moved = sum(each["max_flow"] for each in directions.values())
        return {
            "required_flow": required,
            "max_flow": moved,
            "shortfall": required - moved,
            "directions": directions,
        }

    def reroute(self, flows: Sequence[Flow]) -> list[Flow]:
        """Put each flow on its fastest path, leaving out those that have none.

        Each path comes from a full search out of its origin or back from its destination, whichever
        more of the flows share.
        """
        layer = self._platform_layer()
        backward = layer.reverse()
        links = nx.get_edge_attributes(layer, "link")
        origins, destinations = (Counter(flow[end] for flow in flows) for end in (0, 1))
        searches = defaultdict(list)
        for flow in flows:
            outward = origins[flow.origin] >= destinations[flow.destination]
            searches[outward, flow.origin if outward else flow.destination].append(flow)
        rerouted = []
        for (outward, root), trips in searches.items():
            before, _ = nx.dijkstra_predecessor_and_distance(layer if outward else backward, root)
            for flow in trips:
                if (end := flow.destination if outward else flow.origin) in before:
                    path = _only_path(before, end)
                    hops = pairwise(path if outward else reversed(path))
                    rerouted.append(flow._replace(via=[links[hop] for hop in hops if hop in links]))
        return rerouted

    def _balances(self) -> dict[str, Counter[str]]:
        balances: dict[str, Counter[str]] = defaultdict(Counter)
        for flow in self._displaced:
            direction = next(self._closed[link] for link in flow.via if link in self._closed)
            balances[direction].update({flow.origin: flow.riders, flow.destination: -flow.riders})
        return {way: balance for way, balance in sorted(balances.items()) if any(balance.values())}

    def _places(self, shuttle: Shuttle) -> int:
        return shuttle.places or shuttle.buses * self._assumed.bus_capacity * shuttle.percent // 100

    def _seconds(self, flows: Sequence[Flow], delays: Mapping[object, int]) -> int:
        waits = {
            (p.station, p.route): self._wait(p.trains) for p in self._dataset.network.platforms
        }
        total = 0
        for flow in flows:
            aboard = None
            for key in flow.via:
                link = self._usable[key]
                seconds = link.seconds + delays.get(key, 0)
                if link.route and link.route != aboard:
                    platform = link.start, link.route
                    seconds += waits[platform] + delays.get(platform, 0)
                total, aboard = total + flow.riders * seconds, link.route
        return total

    def _delays(self) -> dict[object, int]:
        """Compute the added waits: by segment on entering a reduced stretch, by platform inside."""
        segments, longest = self._dataset.network.segments, self._assumed.max_boarding_seconds
        thin = [segments[key] for key in self._reduced if key in self._usable]
        delays: dict[object, int] = {}
        for s in thin:
            half_headway = Fraction(1800, s.trains)
            longer = min(int(half_headway * 100 / self._reduced[s.id]), longest)
            through = any(
                (a.route, a.end) == (b.route, b.start) == (s.route, s.start) and a.start != b.end
                for a in thin
                if a.end == s.start
                for b in thin
            )
            key = (s.start, s.route) if through else s.id
            delays[key] = max(delays.get(key, 0), longer - min(int(half_headway), longest))
        return delays

    def _links(self, shuttles: Sequence[Shuttle]) -> dict[int, Link]:
        network, assumed = self._dataset.network, self._assumed
        train = {route.id: route.cars * route.riders_per_car for route in network.routes}
        links = {
            s.id: Link(s.start, s.end, s.trains * train[s.route], s.seconds, s.route)
            for s in network.segments
            if s.trains >= assumed.min_trains
        }
        for walk in network.walks:
            seconds = assumed.walk_seconds + 60 * walk.meters // assumed.walk_meters_per_minute
            seconds = seconds if walk.seconds is None else walk.seconds
            links[walk.id] = Link(walk.start, walk.end, assumed.walk_capacity, seconds)
        number = len(network.segments) + len(network.walks)
        for shuttle in shuttles:
            start, end, buses, places = *shuttle[:3], self._places(shuttle)
            riding = (
                assumed.bus_seconds + assumed.bus_seconds_per_km * self._meters(start, end) // 1000
            )
            for ends in (start, end), (end, start):
                links[number] = Link(*ends, places, self._wait(buses) + riding)
                number += 1
        return links

    def _wait(self, departures: int) -> int:
        half_headway = 3600 // (2 * departures) if departures else math.inf
        assumed = self._assumed
        return int(min(assumed.boarding_seconds + half_headway, assumed.max_boarding_seconds))

    def _meters(self, start: str, end: str) -> int:
        """Measure the distance from the chord between two points, on a globe of 6,371 km."""
        points = []
        for station in self._stations[start], self._stations[end]:
            lat, lon = math.radians(station.lat), math.radians(station.lon)
            points.append(
                (math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat))
            )
        return round(6_371_000 * 2 * math.asin(math.dist(*points) / 2))

    def _platform_layer(self) -> "nx.DiGraph[Node]":
        layer: nx.DiGraph[Node] = nx.DiGraph()
        layer.add_nodes_from(self._stations)
        delays = self._delays()
        for p in self._dataset.network.platforms:
            platform, key = (p.station, p.route), f"{p.station} {p.route}"
            if p.boards:
                wait = self._wait(p.trains) + delays.get(platform, 0)
                layer.add_edge(p.station, platform, weight=_weigh(f"board {key}", wait))
            if p.alights:
                layer.add_edge(platform, p.station, weight=_weigh(f"alight {key}", 0))
        for number, link in self._open.items():
            start: Node = (link.start, link.route) if link.route else link.start
            end: Node = (link.end, link.route) if link.route else link.end
            weight = _weigh(f"link {number}", link.seconds + delays.get(number, 0))
            if not layer.has_edge(start, end) or weight < layer[start][end]["weight"]:
                layer.add_edge(start, end, weight=weight, link=number)
        return layer

    def _residual(self, balance: Counter[str]) -> "nx.DiGraph[str]":
        """The room that a maximum flow leaves on each arc, with the flow's value."""
        spare: Counter[tuple[str, str]] = Counter()
        for key, link in self._open.items():
            spare[link.start, link.end] += max(0, link.capacity - self._staying[key])
        spare.update({(SOURCE, station): riders for station, riders in (+balance).items()})
        spare.update({(station, SINK): riders for station, riders in (-balance).items()})
        network: nx.DiGraph[str] = nx.DiGraph()
        network.add_weighted_edges_from(((a, b, n) for (a, b), n in spare.items()), "capacity")
        solved = nx.flow.preflow_push(network, SOURCE, SINK)
        residual: nx.DiGraph[str] = nx.DiGraph()
        residual.add_nodes_from([SOURCE, SINK])
        rooms = ((a, b, arc["capacity"] - arc["flow"]) for a, b, arc in solved.edges(data=True))
        residual.add_weighted_edges_from((room for room in rooms if room[2]), "capacity")
        residual.graph["value"] = solved.graph["flow_value"]
        return residual

    def _max_flow(self, balance: Counter[str]) -> dict[str, Any]:
        residual = self._residual(balance)
        held, lacking = nx.descendants(residual, SOURCE), nx.ancestors(residual, SINK)
        tracks: nx.Graph[str] = nx.Graph([(link.start, link.end) for link in self._open.values()])
        tracks.add_nodes_from(self._stations)
        components = [
            component
            for side in (held, lacking)
            for component in nx.connected_components(tracks.subgraph(side))
            if len(component) <= len(self._stations) / 2
        ]
        return {
            "required_flow": (+balance).total(),
            "max_flow": residual.graph["value"],
            "min_cut": sorted(
                key for key, k in self._usable.items() if k.start in held and k.end not in held
            ),
            "cut_off_stations": sorted(
                station for component in components for station in component
            ),
        }


def _with_path(
    islands: "nx.DiGraph[int]", trips: Counter[tuple[int, int]], both_ways: list[tuple[int, int]]
) -> int:
    joined: nx.DiGraph[int] = nx.DiGraph(
        [*islands.edges, *both_ways, *(e[::-1] for e in both_ways)]
    )
    joined.add_nodes_from(islands)
    onward = {start: nx.descendants(joined, start) | {start} for start in {a for a, _ in trips}}
    return sum(riders for (start, end), riders in trips.items() if end in onward[start])


def _more_flow(residual: "nx.DiGraph[str]", start: str, end: str, places: int) -> int:
    network = residual.copy()
    for a, b in (start, end), (end, start):
        network.add_edge(
            a, b, capacity=places + residual.get_edge_data(a, b, {}).get("capacity", 0)
        )
    if not nx.has_path(network, SOURCE, SINK):
        return 0
    return int(nx.maximum_flow_value(network, SOURCE, SINK, flow_func=nx.flow.edmonds_karp))


def _loads(flows: Sequence[Flow]) -> Counter[int]:
    loads: dict[int, int] = defaultdict(int)
    for _, _, riders, via in flows:
        for link in via:
            loads[link] += riders
    return Counter(loads)


def _only_path(before: Mapping[Node, list[Node]], end: Node) -> list[Node]:
    path = [end]
    while options := before[path[-1]]:
        if len(options) > 1:
            raise TiedPaths(f"Equally fast paths to {end} meet at {path[-1]}, from {options}.")
        path.append(options[0])
    return path[::-1]
