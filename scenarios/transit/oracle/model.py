"""The figures of docs/transit.md, worked out the plain way."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import networkx as nx

from scenarios.transit.oracle.network import Addition, Changes, Network
from scenarios.transit.oracle.routing import Pair, Searches, Way, shared_loads
from scenarios.transit.schema.dataset import Dataset, Flow, Planning

# No id starts with a space.
SOURCE, SINK = " source", " sink"


class Subway:
    """The dataset with some changes, and its riders."""

    def __init__(
        self,
        dataset: Dataset,
        changes: Changes,
        assumed: Planning | None = None,
        searches: dict[str, Searches] | None = None,
    ) -> None:
        """Subways of one dataset may share their `searches`."""
        self._dataset, self._changes, self._closed = dataset, changes, changes.closed
        self._assumed = assumed or Planning(**dict(dataset.assumptions))
        self._searches = {} if searches is None else searches
        self.network = Network(dataset, changes)
        self._usable, self._open = self.network.usable, self.network.open
        self._stations = self.network.stations
        self._displaced = [
            f for f in dataset.demand.flows if not self._closed.keys().isdisjoint(f.via)
        ]

    def changed(self, **changes: Any) -> "Subway":
        fork = Subway(
            self._dataset, replace(self._changes, **changes), self._assumed, self._searches
        )
        fork._baseline = self._baseline
        return fork

    @cached_property
    def _baseline(self) -> Counter[int]:
        return _loads(self._dataset.demand.flows)

    @cached_property
    def _staying(self) -> Counter[int]:
        return self._baseline - _loads(self._displaced)

    def searches(self, changes: Changes | None = None) -> Searches:
        """Over the network with these changes or its own, leaving out shuttles."""
        changes = changes or self._changes
        links = {key: each for key, each in changes.additions.items() if not each.is_shuttle}
        changes = replace(changes, additions=links)
        if (key := repr(changes)) not in self._searches:
            network = Network(self._dataset, changes)
            self._searches[key] = Searches(network, network.open)
        return self._searches[key]

    def hit(self) -> dict[str, Any]:
        segments, usual = self._dataset.network.segments, Network(self._dataset, Changes()).usable
        ends = {end for s in segments if s.id in self._closed for end in (s.start, s.end)}
        backward: nx.DiGraph[str] = nx.DiGraph([(k.end, k.start) for k in usual.values()])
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
        usual, now = self.searches(Changes()), self.searches()
        attracted, wanting = _by_pair(self._attracted), _by_pair(self._displaced)
        ways = now.ways({*attracted, *wanting})
        moved = self._board_shuttles(wanting, ways)
        moved += [(pair, riders, ways[pair]) for pair, riders in wanting.items() if pair in ways]
        stranded = sum(riders for pair, riders in wanting.items() if pair not in ways)
        before = usual.ways({*attracted, *(pair for pair, _, _ in moved)})
        added = sum(riders * (way.seconds - before[pair].seconds) for pair, riders, way in moved)
        added -= sum(n * max(before[p].seconds - ways[p].seconds, 0) for p, n in attracted.items())

        travelling = [*(each[1:] for each in moved), *((n, ways[p]) for p, n in attracted.items())]
        loads = self._staying - _loads(self._attracted)
        loads += shared_loads(self.network, now.choices, travelling)
        over = {key: loads[key] - link.capacity for key, link in self._open.items()}
        excess = {
            key: riders - max(0, self._baseline[key] - self._usable[key].capacity)
            for key, riders in over.items()
        }
        ridden = [
            (loads[key], k.capacity) for key, k in self._open.items() if k.route and loads[key]
        ]
        return {
            "added_rider_minutes": added // 60,
            "lost_rider_minutes": added // 60 + stranded * self._assumed.stranded_minutes,
            "headroom_percent": min(
                (100 * room // load - 100 for load, room in ridden), default=None
            ),
            "fullest_percent": max(
                (round(Fraction(100 * load, room or 1)) for load, room in ridden), default=None
            ),
            "stranded_riders": stranded,
            "over_capacity": sum(max(0, riders) for riders in over.values()),
            "overflow": sum(max(0, riders) for riders in excess.values()),
            "overloaded": [[key, loads[key]] for key in sorted(excess) if excess[key] > 0],
        }

    @cached_property
    def _attracted(self) -> list[Flow]:
        """Those who aren't displaced, and who have a faster path or share track with new trains."""
        if not self._changes.trains and all(a.is_shuttle for a in self._changes.additions.values()):
            return []
        usual, now = self.searches(Changes()), self.searches()
        busier = {link[:2] for link in self._usable.values() if self.network.added_trains(link)}
        beside = {key for key, link in self._usable.items() if link.route and link[:2] in busier}
        return [
            flow
            for flow in self._dataset.demand.flows
            if self._closed.keys().isdisjoint(flow.via)
            if beside.intersection(flow.via)
            or (now.seconds(*flow[:2]) or 0) < (usual.seconds(*flow[:2]) or 0)
        ]

    def _board_shuttles(
        self, wanting: Counter[Pair], others: Mapping[Pair, Way]
    ) -> list[tuple[Pair, int, Way]]:
        """Take riders out of `wanting` while the shuttles have room for them."""
        room = {key: self._open[key].capacity for key in self.network.shuttle_links}
        boarded = []
        for pairs in [p for p in wanting if p not in others], [p for p in wanting if p in others]:
            queue: list[Pair] = pairs
            while queue and any(room.values()):
                usable = (key for key in self._open if room.get(key, 1))
                ways = Searches(self.network, usable).ways(queue)
                buses = {pair: room.keys() & way.links for pair, way in ways.items()}
                gain = {p: others[p].weight - ways[p].weight if p in others else 0 for p in ways}
                queue = [
                    p for *_, p in sorted((-gain[p], len(buses[p]), p) for p in ways if buses[p])
                ]
                for pair in queue:
                    riders = min(wanting[pair], min(room[key] for key in buses[pair]))
                    boarded += [(pair, riders, ways[pair])] * bool(riders)
                    wanting[pair] -= riders
                    for key in buses[pair]:
                        room[key] -= riders
                queue = [pair for pair in queue if wanting[pair]]
        return boarded

    def harm_of_closing(self, segments: Iterable[int]) -> dict[str, int]:
        """What closing these as well would add, leaving out shuttles."""
        closing = dict.fromkeys(segments, "peak")
        closed = {**self._closed, **closing}
        hit = [
            flow for flow in self._dataset.demand.flows if not closed.keys().isdisjoint(flow.via)
        ]
        riders = _by_pair([*hit, *(f for f in self._attracted if closing.keys().isdisjoint(f.via))])
        rest = self._open.keys() - self.network.shuttle_links - closing.keys()
        before, after = self.searches().ways(riders), Searches(self.network, rest).ways(riders)
        stranded = sum(riders[pair] for pair in before.keys() - after.keys())
        added = sum(riders[p] * (way.seconds - before[p].seconds) for p, way in after.items())
        lost = added // 60 + stranded * self._assumed.stranded_minutes
        return {"stranded_riders": stranded, "lost_rider_minutes": lost}

    def gains(self, shuttles: Sequence[Addition]) -> list[int]:
        """Stranded riders served plus max flow gained, by each shuttle of two stops alone."""
        islands = nx.condensation(self.searches().layer)
        island = islands.graph["mapping"]
        trips: Counter[tuple[int, int]] = Counter()
        for flow in self._displaced:
            trips[island[flow.origin], island[flow.destination]] += flow.riders
        residuals = [self._residual(balance) for balance in self._balances().values()]
        so_far = _with_path(islands, trips, [])
        return [
            sum(
                min(_with_path(islands, trips, [(island[a], island[b])]) - so_far, s.places)
                for a, b in (s.stops, s.stops[::-1])
            )
            + sum(_more_flow(residual, s.stops[0], s.stops[1], s.places) for residual in residuals)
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

    def _balances(self) -> dict[str, Counter[str]]:
        balances: dict[str, Counter[str]] = defaultdict(Counter)
        for flow in self._displaced:
            direction = next(self._closed[link] for link in flow.via if link in self._closed)
            balances[direction].update({flow.origin: flow.riders, flow.destination: -flow.riders})
        return {way: balance for way, balance in sorted(balances.items()) if any(balance.values())}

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
    islands: "nx.DiGraph[int]", trips: Counter[tuple[int, int]], more: list[tuple[int, int]]
) -> int:
    joined: nx.DiGraph[int] = nx.DiGraph([*islands.edges, *more])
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


def _by_pair(flows: Iterable[Flow]) -> Counter[Pair]:
    riders: Counter[Pair] = Counter()
    for flow in flows:
        riders[flow.origin, flow.destination] += flow.riders
    return riders
