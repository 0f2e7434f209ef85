"""Fastest paths, and the sharing of each ride among its routes, with NetworkX."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import networkx as nx

from scenarios.transit.oracle.network import TIE_BITS, Network, Node, weigh

Pair = tuple[str, str]


class TiedPaths(Exception):
    """Two paths weigh exactly the same, so no comparison of loads would mean anything."""


class Way(NamedTuple):
    weight: int
    links: list[int]

    @property
    def seconds(self) -> int:
        return self.weight >> TIE_BITS


class Searches:
    """Full searches over some links, each kept for the next question."""

    def __init__(self, network: Network, links: Iterable[int]) -> None:
        self.layer = network.layer(links)
        self._backward = self.layer.reverse()
        self._links = nx.get_edge_attributes(self.layer, "link")
        self._done: dict[tuple[bool, str], tuple[dict[Node, list[Node]], dict[Node, float]]] = {}

    def ways(self, pairs: Collection[Pair]) -> dict[Pair, Way]:
        """Search out of each origin or back from each destination, whichever more pairs share."""
        origins, destinations = (Counter(pair[end] for pair in pairs) for end in (0, 1))
        found = {}
        for origin, destination in pairs:
            outward = (True, origin) in self._done or origins[origin] >= destinations[destination]
            root, end = (origin, destination) if outward else (destination, origin)
            before, weights = self._search(outward, root)
            if end in before:
                path = _only_path(before, end)
                hops = pairwise(path if outward else reversed(path))
                links = [self._links[hop] for hop in hops if hop in self._links]
                found[origin, destination] = Way(int(weights[end]), links)
        return found

    def seconds(self, origin: str, destination: str) -> int | None:
        weight = self._search(True, origin)[1].get(destination)
        return None if weight is None else int(weight) >> TIE_BITS

    def _search(self, outward: bool, root: str) -> tuple[dict[Node, list[Node]], dict[Node, float]]:
        if (outward, root) not in self._done:
            graph = self.layer if outward else self._backward
            self._done[outward, root] = nx.dijkstra_predecessor_and_distance(graph, root)
        return self._done[outward, root]


def shared_loads(network: Network, travelling: Iterable[tuple[int, Way]]) -> Counter[int]:
    """Total the riders of each link, with each ride split among its routes."""
    links, loads, rides = network.open, Counter[int](), Counter[Pair]()
    for riders, way in travelling:
        for route, stage in groupby(way.links, lambda key: links[key].route):
            keys = list(stage)
            if route:
                rides[links[keys[0]].start, links[keys[-1]].end] += riders
            else:
                loads.update(dict.fromkeys(keys, riders))
    choices = _Choices(network)
    for ride, riders in rides.items():
        lines = choices.worth_boarding(*ride)
        exact = [Fraction(riders * trains, sum(n for n, _ in lines)) for trains, _ in lines]
        shares = list(map(int, exact))
        by_remainder = sorted(range(len(lines)), key=lambda n: (shares[n] - exact[n], n))
        for place in by_remainder[: riders - sum(shares)]:
            shares[place] += 1
        for share, (_, keys) in zip(shares, lines, strict=True):
            loads.update(dict.fromkeys(keys, share))
    return loads


class _Choices:
    def __init__(self, network: Network) -> None:
        self._links = network.open
        self._tracks: dict[str, nx.DiGraph[str]] = defaultdict(nx.DiGraph)
        for key, link in self._links.items():
            if link.route:
                weight = weigh(f"link {key}", link.seconds)
                self._tracks[link.route].add_edge(link.start, link.end, weight=weight, link=key)
        self._boards, self._alights = defaultdict(set), defaultdict(set)
        for p in network.dataset.network.platforms:
            self._boards[p.station].update([p.route] * p.boards)
            self._alights[p.station].update([p.route] * p.alights)
        self._paths: dict[Pair, Any] = {}

    def worth_boarding(self, start: str, end: str) -> list[tuple[int, list[int]]]:
        """The fastest few lines that give the least expected time, each as trains and links."""
        lines = []
        for route in self._boards[start] & self._alights[end]:
            if start not in (track := self._tracks[route]):
                continue
            if (start, route) not in self._paths:
                self._paths[start, route] = nx.single_source_dijkstra(track, start)
            weights, paths = self._paths[start, route]
            if end in paths:
                keys = [track.edges[hop]["link"] for hop in pairwise(paths[end])]
                lines.append((weights[end], min(self._links[key].trains for key in keys), keys))
        lines.sort()

        def expected(count: int) -> Fraction:
            riding = sum(
                n * sum(self._links[k].seconds for k in keys) for _, n, keys in lines[:count]
            )
            return Fraction(1800 * 100 + riding, sum(n for _, n, _ in lines[:count]))

        return [line[1:] for line in lines[: min(range(1, len(lines) + 1), key=expected)]]


def _only_path(before: Mapping[Node, list[Node]], end: Node) -> list[Node]:
    path = [end]
    while options := before[path[-1]]:
        if len(options) > 1:
            raise TiedPaths(f"Equally fast paths to {end} meet at {path[-1]}, from {options}.")
        path.append(options[0])
    return path[::-1]
