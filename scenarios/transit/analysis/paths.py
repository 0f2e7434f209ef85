"""Displaced riders' fastest paths, from algo.SPpaths.

Every part of a fastest path is a fastest path, and weights never tie. So one answer also settles
the trips that start and end along it, and the engine is asked for the longest trips first.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise

from forkyard.kit import Row
from scenarios.transit.analysis.state import Flow, Link, State
from scenarios.transit.queries import reads

# About 25 ms of work. A write that waits behind a long read holds up every tenant, and small
# batches also ask for fewer paths that an earlier answer would have settled.
BATCH_PAIRS = 128

Pair = tuple[str, str]


class WrongPath(Exception):
    """algo.SPpaths gave an answer that failed its check."""


@dataclass(frozen=True)
class Rerouted:
    riders_on: Counter[int]
    paths_checked: int


def reroute(state: State) -> Rerouted:
    """Put every displaced flow that has a way through on its fastest path."""
    open_links = {link.id: link for link in state.open_links}
    only_route = _only_routes(state.open_links)
    waiting = {
        (flow.origin, flow.destination): flow
        for flow in sorted(state.displaced, key=lambda flow: -flow.links)
        if flow.destination in state.reach.onward(flow.origin)
    }
    riders_on: Counter[int] = Counter()
    checked = 0
    while waiting:
        batch = _next_batch(waiting, only_route)
        rows = state.graph.read(reads.FASTEST_PATHS, trips=_by_origin(batch))
        for row in rows:
            _settle(checked_path(row, open_links), waiting, only_route, riders_on)
        if missed := [pair for pair in batch if pair in waiting]:
            raise WrongPath(f"No path was found for {missed[0]}, though open links join them.")
        checked += len(rows)
    return Rerouted(riders_on, checked)


def checked_path(row: Row, open_links: dict[int, Link]) -> list[Link]:
    """The path's links, provided that they are open, join its ends, and weigh what was said."""
    ids = json.loads(row["links"])
    if row["weight"] == row["summed"] and all(link in open_links for link in ids):
        path = [open_links[link] for link in ids]
        starts, ends = [link.start for link in path], [link.end for link in path]
        if [*starts, row["destination"]] == [row["origin"], *ends]:
            return path
    raise WrongPath(f"This path does not hold together: {row}")


def _only_routes(links: list[Link]) -> dict[str, str]:
    """Stations that one route alone serves, with no walk or bus: there, station is platform."""
    routes = defaultdict(set)
    for link in links:
        routes[link.start].add(link.route)
        routes[link.end].add(link.route)
    return {key: only for key, found in routes.items() if len(found) == 1 and (only := found.pop())}


def _next_batch(waiting: dict[Pair, Flow], only_route: dict[str, str]) -> list[Pair]:
    """The longest trips, less those that a longer one on the same routes may well settle."""
    longest: dict[tuple[str, bool, str, bool], Pair] = {}
    for pair in waiting:
        start, end = pair
        key = (
            only_route.get(start, start),
            start in only_route,
            only_route.get(end, end),
            end in only_route,
        )
        longest.setdefault(key, pair)
        if len(longest) == BATCH_PAIRS:
            break
    return list(longest.values())


def _by_origin(pairs: list[Pair]) -> list[list[str]]:
    trips: dict[str, list[str]] = {}
    for origin, destination in pairs:
        trips.setdefault(origin, [origin]).append(destination)
    return list(trips.values())


def _settle(
    path: list[Link], waiting: dict[Pair, Flow], only_route: dict[str, str], riders_on: Counter[int]
) -> None:
    """Put on the path every waiting flow that starts and ends along it."""
    # Riding through a station of several routes says nothing about which to board there.
    place_of = {path[0].start: 0}
    for place, (before, after) in enumerate(pairwise(path), 1):
        if after.start in only_route or after.route is None or before.route != after.route:
            place_of[after.start] = place
    place_of[path[-1].end] = len(path)

    joining = [0] * (len(path) + 1)
    for origin, destination in waiting.keys() & combinations(place_of, 2):
        riders = waiting.pop((origin, destination)).riders
        joining[place_of[origin]] += riders
        joining[place_of[destination]] -= riders
    for link, aboard in zip(path, accumulate(joining), strict=False):
        riders_on[link.id] += aboard
