"""Finds displaced riders' fastest paths, with algo.SPpaths or, on a fork, with an index.

Every part of a fastest path is a fastest path, and weights never tie. So one answer also covers the
trips that start and end along it, and the longest trips are asked for first.
"""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

from forkyard.kit import Row, Statement
from scenarios.transit.analysis.reach import Pair
from scenarios.transit.analysis.state import Link, State
from scenarios.transit.queries.paths import FASTEST_PATHS

# A batch takes about 25 ms. A write that waits behind a long read holds up every tenant, and small
# batches also ask for fewer paths that an earlier answer would have covered.
BATCH_PAIRS = 128


class WrongPath(Exception):
    """The engine gave a path that failed its check."""


@dataclass(frozen=True)
class Rerouted:
    riders_on: dict[int, int]
    """The rerouted riders on each open link."""
    paths_checked: int
    boardings: dict[int, int]
    """The riders who get aboard for each link."""


def reroute(state: State, paths: Statement = FASTEST_PATHS) -> Rerouted:
    """Put every displaced flow that has a way through on its fastest path."""
    open_links = {link.id: link for link in state.open_links}
    barred = {station for station, _ in state.barred}
    only_route = {
        k: route for k, route in _only_routes(state.open_links).items() if k not in barred
    }
    waiting: dict[Pair, int] = defaultdict(int)
    for origin, destination, riders, _ in sorted(state.displaced, key=lambda f: -len(f.via)):
        waiting[origin, destination] += riders
    for flow in state.stranded:
        waiting.pop((flow.origin, flow.destination), None)
    # An area is all the stations that one route alone serves, or any other station by itself.
    area = {key: (only_route[key],) if key in only_route else key for key in state.joined}
    areas = {pair: (area[pair[0]], area[pair[1]]) for pair in waiting}
    riders_on, boardings = dict.fromkeys(open_links, 0), dict.fromkeys(open_links, 0)
    checked = 0
    while waiting:
        batch = _next_batch(waiting, areas)
        rows = state.graph.read(paths, trips=_by_origin(batch))
        for row in rows:
            _settle(checked_path(row, open_links), waiting, only_route, riders_on, boardings)
        if missed := [pair for pair in batch if pair in waiting]:
            raise WrongPath(f"No path was found for {missed[0]}, though open links join them.")
        checked += len(rows)
    return Rerouted(riders_on, checked, boardings)


def checked_path(row: Row, open_links: dict[int, Link]) -> list[Link]:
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


def _only_routes(links: list[Link]) -> dict[str, str]:
    """Map each station that only one route serves, with no walk or bus, to that route."""
    routes = defaultdict(set)
    for link in links:
        routes[link.start].add(link.route)
        routes[link.end].add(link.route)
    return {key: only for key, found in routes.items() if len(found) == 1 and (only := found.pop())}


def _next_batch(waiting: Iterable[Pair], areas: Mapping[Pair, Hashable]) -> list[Pair]:
    """Pick the longest trip between each pair of areas. Its path may cover the shorter ones."""
    longest: dict[Hashable, Pair] = {}
    for pair in waiting:
        longest.setdefault(areas[pair], pair)
        if len(longest) == BATCH_PAIRS:
            break
    return list(longest.values())


def _by_origin(pairs: list[Pair]) -> list[list[str]]:
    trips: dict[str, list[str]] = {}
    for origin, destination in pairs:
        trips.setdefault(origin, [origin]).append(destination)
    return list(trips.values())


def _settle(
    path: list[Link],
    waiting: dict[Pair, int],
    only_route: dict[str, str],
    riders_on: dict[int, int],
    boardings: dict[int, int],
) -> None:
    """Assign to the path every waiting flow that starts and ends along it."""
    # Riding through a station of several routes says nothing about which to board there.
    place_of, aboard = {}, None
    for place, link in enumerate(path):
        if link.route != aboard or aboard is None or link.start in only_route:
            place_of[link.start] = place
            aboard = link.route
    place_of[path[-1].end] = len(path)

    for pair in waiting.keys() & combinations(place_of, 2):
        riders = waiting.pop(pair)
        aboard = None
        for link in path[place_of[pair[0]] : place_of[pair[1]]]:
            riders_on[link.id] += riders
            if link.route != aboard:
                boardings[link.id] += riders
                aboard = link.route
