"""Fastest paths, each with its proof, and the sharing of each ride among its routes."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import cache, cached_property
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from scenarios.transit.oracle.network import TIE_BITS, Network, weigh

Pair = tuple[str, str]
_NO_ARC, _TIED = -1, -2


class TiedPaths(Exception):
    """Two paths weigh exactly the same, so no comparison of loads would mean anything."""


class WrongDistances(Exception):
    """A search gave distances that are not the least."""


class _Tree(NamedTuple):
    weights: list[float]
    arcs: list[int]
    """The arc by which each node is reached."""


class Way(NamedTuple):
    weight: int
    links: list[int]

    @property
    def seconds(self) -> int:
        return self.weight >> TIE_BITS


class Searches:
    """Full searches over some links, each kept for the next question."""

    def __init__(self, network: Network, links: Iterable[int]) -> None:
        self.network, self.layer = network, network.layer(links)
        self._number = {node: number for number, node in enumerate(self.layer)}
        arcs = [(self._number[a], self._number[b], d) for a, b, d in self.layer.edges(data=True)]
        self._ends = np.array([arc[:2] for arc in arcs], int).reshape(-1, 2).T
        self._weights = np.array([data["weight"] for *_, data in arcs], float)
        self._links: list[int | None] = [data.get("link") for *_, data in arcs]
        self._done: dict[tuple[bool, str], _Tree] = {}

    def ways(self, pairs: Collection[Pair]) -> dict[Pair, Way]:
        """Search out of each origin or back from each destination, whichever more pairs share."""
        origins, destinations = (Counter(pair[end] for pair in pairs) for end in (0, 1))
        nearer = {True: self._ends[0].tolist(), False: self._ends[1].tolist()}
        found = {}
        for origin, destination in pairs:
            outward = (True, origin) in self._done or origins[origin] >= destinations[destination]
            root, end = (origin, destination) if outward else (destination, origin)
            tree, node, links = self._search(outward, root), self._number[end], []
            if (weight := tree.weights[node]) == math.inf:
                continue
            while (arc := tree.arcs[node]) >= 0:
                if (link := self._links[arc]) is not None:
                    links.append(link)
                node = nearer[outward][arc]
            if arc == _TIED:
                raise TiedPaths(f"Two paths from {origin} to {destination} are equally fast.")
            found[origin, destination] = Way(int(weight), links[::-1] if outward else links)
        return found

    def seconds(self, origin: str, destination: str) -> int | None:
        weight = self._search(True, origin).weights[self._number[destination]]
        return None if weight == math.inf else int(weight) >> TIE_BITS

    def _search(self, outward: bool, root: str) -> _Tree:
        if (outward, root) not in self._done:
            start = self._number[root]
            weights = dijkstra(self._matrices[outward], indices=[start])[0]
            tails, heads = self._ends if outward else self._ends[::-1]
            self._done[outward, root] = _proved(weights, start, tails, heads, self._weights)
        return self._done[outward, root]

    @cached_property
    def choices(self) -> "Choices":
        return Choices(self.network)

    @cached_property
    def _matrices(self) -> dict[bool, Any]:
        tails, heads = self._ends
        matrix = csr_array((self._weights, (tails, heads)), shape=(len(self._number),) * 2)
        return {True: matrix, False: matrix.T.tocsr()}


def _proved(distances: Any, root: int, tails: Any, heads: Any, weights: Any) -> _Tree:
    """Prove that distances are the least: no arc shortens one, and some arc achieves each.

    The tools search with SciPy too, so nothing that it says is taken on trust.
    """
    offered = distances[tails] + weights
    tight = np.flatnonzero((offered == distances[heads]) & (offered < math.inf))
    ways_in = np.bincount(heads[tight], minlength=len(distances))
    unexplained = np.flatnonzero((distances < math.inf) & (ways_in == 0)).tolist()
    if distances[root] or unexplained != [root] or (offered < distances[heads]).any():
        raise WrongDistances
    arcs = np.full(len(distances), _NO_ARC)
    arcs[heads[tight]] = tight
    arcs[ways_in > 1] = _TIED
    return _Tree(distances.tolist(), arcs.tolist())


def shared_loads(
    network: Network, choices: "Choices", travelling: Iterable[tuple[int, Way]]
) -> Counter[int]:
    """Total the riders of each link, with each ride split among its routes."""
    links, loads, rides = network.open, Counter[int](), Counter[Pair]()
    routes = {key: link.route for key, link in links.items()}
    for riders, way in travelling:
        for route, stage in groupby(way.links, routes.get):
            keys = list(stage)
            if route:
                rides[links[keys[0]].start, links[keys[-1]].end] += riders
            else:
                loads.update(dict.fromkeys(keys, riders))
    for ride, riders in rides.items():
        lines = choices.worth_boarding(*ride)
        total = sum(trains for trains, _ in lines)
        shares = [riders * trains // total for trains, _ in lines]
        by_remainder = sorted(range(len(lines)), key=lambda n: -(riders * lines[n][0] % total))
        for place in by_remainder[: riders - sum(shares)]:
            shares[place] += 1
        for share, (_, keys) in zip(shares, lines, strict=True):
            for key in keys:
                loads[key] += share
    return loads


class Choices:
    """The lines that riders choose among, for each ride."""

    def __init__(self, network: Network) -> None:
        self.worth_boarding = cache(self._worth_boarding)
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

    def _worth_boarding(self, start: str, end: str) -> list[tuple[int, list[int]]]:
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
