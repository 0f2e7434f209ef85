"""Counts the riders whom a closure would strand, if there were no shuttles."""

from collections import defaultdict
from collections.abc import Collection

from forkyard.kit.reach import Reach
from scenarios.transit.analysis.flows import flows_over
from scenarios.transit.analysis.links import Link
from scenarios.transit.analysis.state import State

Hop = tuple[str, frozenset[str]]
"""One route between two consecutive stops, both ways."""


def hops(links: Collection[Link]) -> dict[Hop, list[Link]]:
    grouped = defaultdict(list)
    for link in links:
        if link.route:
            grouped[link.route, frozenset((link.start, link.end))].append(link)
    return dict(grouped)


def stranded_by(state: State, closed: list[int]) -> int:
    """Count the riders with no path when only these segments are closed."""
    reach = _reach_without(state, closed)
    flows = flows_over(state.graph, closed)
    trips = zip(state.arrays.named(flows.pairs), flows.riders.tolist(), strict=True)
    return sum(riders for (start, end), riders in trips if end not in reach.onward(start))


def most_stranded_by_one_hop(state: State) -> int:
    """Search from the busiest hop, and stop early: a hop strands at most its own riders."""
    most = 0
    for hop in sorted(hops(state.usable_links).values(), key=_riders, reverse=True):
        if _riders(hop) <= most:
            break
        closed = [link.id for link in hop]
        reach = _reach_without(state, closed)
        if state.barred or any(link.end not in reach.onward(link.start) for link in hop):
            most = max(most, stranded_by(state, closed))
    return most


def _riders(hop: list[Link]) -> int:
    return sum(link.load for link in hop)


def _reach_without(state: State, closed: list[int]) -> Reach:
    gone = set(closed)
    return Reach(state.arcs(k for k in state.usable_links if k.id not in gone and k.kind != "bus"))
