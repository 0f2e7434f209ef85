"""Fastest paths with nothing closed."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import networkx as nx

from scenarios.transit.analysis import costs
from scenarios.transit.queries.paths import SECOND
from scenarios.transit.schema.dataset import Assumptions, Flow, Network

Node = str | tuple[str, str]
Trips = tuple[str, str, int]
"""Origin, destination and riders."""


class Journeys(NamedTuple):
    """The journeys from one station to every station, in the network's order."""

    seconds: Sequence[int]
    rides: Sequence[int]
    """Segments ridden. 0 where there is no path, or only a walk."""


class Router:
    """Finds paths and keeps none: those of all pairs would not fit in memory."""

    def __init__(self, network: Network, assumed: Assumptions) -> None:
        self.stations = [station.id for station in network.stations]
        self._segments = len(network.segments)
        self._layer = _platform_layer(network, assumed)
        self._link = nx.get_edge_attributes(self._layer, "link")

    def journeys(self, done: Callable[[float], None] = lambda _: None) -> list[Journeys]:
        found = []
        for number, origin in enumerate(self.stations):
            done(number / len(self.stations))
            before, weights = nx.dijkstra_predecessor_and_distance(self._layer, origin)
            rides: dict[Node, int] = {origin: 0}
            for node in list(weights)[1:]:
                link = self._link.get((before[node][0], node), self._segments)
                rides[node] = rides[before[node][0]] + (link < self._segments)
            seconds = (int(weights.get(end, 0)) // SECOND for end in self.stations)
            ridden = (rides.get(end, 0) for end in self.stations)
            found.append(Journeys(array("l", seconds), array("l", ridden)))
        return found

    def flows(
        self, trips: Iterable[Trips], done: Callable[[float], None] = lambda _: None
    ) -> list[Flow]:
        """Put each trip on its fastest path, leaving out those that have none."""
        leaving = defaultdict(list)
        for origin, end, riders in trips:
            leaving[origin].append((end, riders))
        flows = []
        for number, (origin, ends) in enumerate(leaving.items()):
            done(number / len(leaving))
            before, _ = nx.dijkstra_predecessor_and_distance(self._layer, origin)
            flows += [Flow(origin, e, n, self._via(before, e)) for e, n in ends if e in before]
        return flows

    def _via(self, before: dict[Node, list[Node]], end: Node) -> list[int]:
        links = []
        while before[end]:
            if (link := self._link.get((before[end][0], end))) is not None:
                links.append(link)
            end = before[end][0]
        return links[::-1]


def _platform_layer(network: Network, assumed: Assumptions) -> "nx.DiGraph[Node]":
    layer: nx.DiGraph[Node] = nx.DiGraph()
    layer.add_nodes_from(station.id for station in network.stations)
    for platform in network.platforms:
        station, key = platform.station, (platform.station, platform.route)
        if platform.boards:
            wait = costs.boarding_seconds(assumed, platform.trains)
            layer.add_edge(station, key, weight=costs.board_weight(*key, wait))
        if platform.alights:
            layer.add_edge(key, station, weight=costs.alight_weight(*key))
    for segment in network.segments:
        if segment.trains >= assumed.min_trains:
            start, end = (segment.start, segment.route), (segment.end, segment.route)
            weight = costs.link_weight(segment.id, segment.seconds)
            layer.add_edge(start, end, weight=weight, link=segment.id)
    for walk in network.walks:
        weight = costs.link_weight(walk.id, costs.walk_seconds(assumed, walk.meters, walk.seconds))
        layer.add_edge(walk.start, walk.end, weight=weight, link=walk.id)
    return layer
