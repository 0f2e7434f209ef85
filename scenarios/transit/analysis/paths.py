"""Fastest paths over a sandbox's links, many at once, and their check against algo.SPpaths.

One search from a station answers every trip that starts there, where algo.SPpaths needs a call for
each. Weights never tie, so both must find the very same path.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from forkyard.kit import Reader, Row, lazy
from scenarios.transit.analysis import costs
from scenarios.transit.analysis.reach import Pair
from scenarios.transit.analysis.state import Link, State
from scenarios.transit.queries.paths import FASTEST_PATHS, SECOND

# This bounds the memory of a search in a large city.
BATCH_ROOTS = 128

T = TypeVar("T")
Node = str | tuple[str, str]


class WrongPath(Exception):
    """The engine gave a path that failed its check."""


class Path(NamedTuple):
    weight: int
    rides: list[Pair]
    """The first and last station of each ride on a timetabled route."""
    links: list[int]
    """Its walks, buses and new links."""


class Layer:
    """The moves that riders can make over some links. `usual` takes the timetable's own waits."""

    def __init__(self, state: State, links: Iterable[Link], *, usual: bool = False) -> None:
        timing = state.timing
        self._stations = list(state.stations)
        places: list[Node] = [*state.stations, *timing.platforms]
        self._node = {place: number for number, place in enumerate(places)}
        self._weights: dict[tuple[int, int], int] = {}
        self._links: dict[tuple[int, int], int] = {}
        self._shuttle_stops = {
            self._node[key] for key in timing.platforms if key[1] not in state.bullets
        }
        for key, platform in timing.platforms.items():
            station, aboard, barred = self._node[key[0]], self._node[key], state.barred.get(key, ())
            if "boards" not in barred:
                wait = platform.wait if usual else platform.wait_now
                self._weights[station, aboard] = costs.board_weight(*key, wait)
            if "alights" not in barred:
                self._weights[aboard, station] = costs.alight_weight(*key)
        for link in links:
            start, end = link.ends
            arc, delay = (self._node[start], self._node[end]), 0 if usual else timing.delay[link.id]
            weight = costs.link_weight(link.id, timing.seconds[link.id] + delay)
            if weight <= self._weights.setdefault(arc, weight):
                self._weights[arc] = weight
                if link.route is None:
                    self._links[arc] = link.id

    def weights(self, pairs: Collection[Pair]) -> dict[Pair, int]:
        """The weight of each pair's fastest path. A pair that has none is left out."""
        found: dict[Pair, int] = {}
        for trips, ends, weights, _ in self._search(pairs):
            weighed = zip(trips, weights[ends].tolist(), strict=True)
            found |= {pair: int(weight) for pair, weight in weighed if weight < math.inf}
        return found

    def paths(self, pairs: Collection[Pair]) -> dict[Pair, Path]:
        found = {}
        for trips, ends, weights, toward_root in self._search(pairs):
            following = toward_root.tolist()
            for pair, node, weight in zip(trips, ends, weights[ends].tolist(), strict=True):
                if weight < math.inf:
                    nodes = [node]
                    while (step := following[nodes[-1]]) >= 0:
                        nodes.append(step)
                    is_backward = node == self._node[pair[0]]
                    found[pair] = self._path(int(weight), nodes if is_backward else nodes[::-1])
        return found

    def all_seconds(self) -> Any:
        """An array of the fastest times between all stations, in their order. No path is NaN."""
        import numpy as np

        count, rows = len(self._stations), []
        for batch in _batches(range(count)):
            weights = _dijkstra(self._matrix, indices=batch)[:, :count]
            rows.append(np.floor(np.where(weights < math.inf, weights, math.nan) / SECOND))
        return np.vstack(rows)

    def _search(self, pairs: Collection[Pair]) -> Iterator[tuple[list[Pair], list[int], Any, Any]]:
        """Search out of each origin, or back from each destination, whichever more pairs share.

        Yields each search's pairs, their far ends, and its weights and tree.
        """
        origins, destinations = (Counter(pair[end] for pair in pairs) for end in (0, 1))
        by_root = defaultdict[str, list[Pair]](list), defaultdict[str, list[Pair]](list)
        for pair in pairs:
            end = int(origins[pair[0]] < destinations[pair[1]])
            by_root[end][pair[end]].append(pair)
        for end, trips in enumerate(by_root):
            for batch in _batches(list(trips)):
                matrix = self._matrix.T.tocsr() if end else self._matrix
                roots = [self._node[root] for root in batch]
                found = _dijkstra(matrix, indices=roots, return_predecessors=True)
                for root, weights, tree in zip(batch, *found, strict=True):
                    yield trips[root], [self._node[p[1 - end]] for p in trips[root]], weights, tree

    @lazy
    def _matrix(self) -> Any:
        # Imported here because SciPy is slow to load, and most processes never route anyone.
        from scipy.sparse import csr_array

        starts, ends = zip(*self._weights, strict=True)
        moves = list(map(float, self._weights.values())), (starts, ends)
        return csr_array(moves, shape=(len(self._node),) * 2)

    def _path(self, weight: int, nodes: list[int]) -> Path:
        path, stations = Path(weight, [], []), self._stations
        calls = [place for place, node in enumerate(nodes) if node < len(stations)]
        for start, end in pairwise(calls):
            if end > start + 1 and nodes[start + 1] not in self._shuttle_stops:
                path.rides.append((stations[nodes[start]], stations[nodes[end]]))
            else:
                moves = pairwise(nodes[start : end + 1])
                path.links.extend(self._links[move] for move in moves if move in self._links)
        return path


def _dijkstra(matrix: Any, **options: Any) -> Any:
    from scipy.sparse.csgraph import dijkstra

    return dijkstra(matrix, **options)


def _batches(roots: Sequence[T]) -> Iterator[Sequence[T]]:
    return (roots[at : at + BATCH_ROOTS] for at in range(0, len(roots), BATCH_ROOTS))


def confirm(graph: Reader, weights: Mapping[Pair, int], links: Mapping[int, Link]) -> int:
    """Have algo.SPpaths find these trips, and check that it agrees. Returns how many."""
    rows = graph.read(FASTEST_PATHS, trips=_by_origin(weights)) if weights else []
    found = {(row["origin"], row["destination"]): row for row in rows}
    for pair, weight in weights.items():
        if pair not in found or found[pair]["weight"] != weight:
            raise WrongPath(f"For {pair}, the engine gave {found.get(pair)}, not {weight}.")
        checked_path(found[pair], links)
    return len(found)


def checked_path(row: Row, open_links: Mapping[int, Link]) -> list[Link]:
    """Return a path's links, after checking that they are open, connect, and match its weight."""
    path, here = [], row["origin"]
    for number in json.loads(row["links"]):
        link = open_links.get(number)
        if link is None or link.start != here:
            break
        path.append(link)
        here = link.end
    else:
        if here == row["destination"] and row["weight"] == row["summed"]:
            return path
    raise WrongPath(f"This path does not hold together: {row}")


def _by_origin(pairs: Collection[Pair]) -> list[list[str]]:
    trips: dict[str, list[str]] = {}
    for origin, destination in pairs:
        trips.setdefault(origin, [origin]).append(destination)
    return list(trips.values())
