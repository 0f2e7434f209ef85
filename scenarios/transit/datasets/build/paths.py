"""Finds every pair's fastest path with nothing closed."""

from itertools import pairwise
from typing import NamedTuple

import networkx as nx

from scenarios.transit import costs
from scenarios.transit.datasets.schema import Assumptions, Network

Node = str | tuple[str, str]


class FastestPath(NamedTuple):
    seconds: int
    via: list[int]


def fastest_paths(network: Network, assumed: Assumptions) -> dict[str, dict[str, FastestPath]]:
    """By origin, then destination. Pairs that no path joins are left out."""
    layer = _platform_layer(network, assumed)
    link_between = nx.get_edge_attributes(layer, "link")
    paths = {}
    for origin in network.stations:
        before, weights = nx.dijkstra_predecessor_and_distance(layer, origin.id)
        paths[origin.id] = {
            end.id: FastestPath(
                int(weights[end.id]) // costs.SECOND,
                [link_between[hop] for hop in _hops(before, end.id) if hop in link_between],
            )
            for end in network.stations
            if end.id in weights and end is not origin
        }
    return paths


def _hops(before: dict[Node, list[Node]], end: Node) -> list[tuple[Node, Node]]:
    nodes = [end]
    while before[nodes[-1]]:
        nodes.append(before[nodes[-1]][0])
    return list(pairwise(reversed(nodes)))


def _platform_layer(network: Network, assumed: Assumptions) -> "nx.DiGraph[Node]":
    layer: nx.DiGraph[Node] = nx.DiGraph()
    for platform in network.platforms:
        station, key = platform.station, (platform.station, platform.route)
        wait = costs.boarding_seconds(assumed, platform.trains)
        layer.add_edge(station, key, weight=costs.board_weight(*key, wait))
        layer.add_edge(key, station, weight=costs.alight_weight(*key))
    for segment in network.segments:
        if segment.trains >= assumed.min_trains:
            start, end = (segment.start, segment.route), (segment.end, segment.route)
            weight = costs.link_weight(segment.id, segment.seconds)
            layer.add_edge(start, end, weight=weight, link=segment.id)
    for walk in network.walks:
        weight = costs.link_weight(walk.id, costs.walk_seconds(assumed, walk.meters))
        layer.add_edge(walk.start, walk.end, weight=weight, link=walk.id)
    return layer
