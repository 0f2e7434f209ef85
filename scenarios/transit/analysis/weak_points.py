"""Counts the riders whom a closure would strand, if there were no shuttles."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise

from forkyard.kit.reach import Reach
from scenarios.transit.analysis.flows import flows_over
from scenarios.transit.analysis.links import Link
from scenarios.transit.analysis.state import State


def hops(links: Collection[Link]) -> list[list[Link]]:
    """A hop is every route between two consecutive stops, both ways."""
    grouped = defaultdict(list)
    for link in links:
        if link.route:
            grouped[frozenset((link.start, link.end))].append(link)
    return list(grouped.values())


def busiest_hops(state: State, links: Collection[Link] | None = None) -> list[list[Link]]:
    return sorted(hops(state.usable_links if links is None else links), key=_riders, reverse=True)


def stranded_by(state: State, closed: list[int]) -> int:
    """Count the riders with no path when only these segments are closed."""
    reach = _reach_without(state, closed)
    flows = flows_over(state.graph, closed)
    trips = zip(state.arrays.named(flows.pairs), flows.riders.tolist(), strict=True)
    return sum(riders for (start, end), riders in trips if end not in reach.onward(start))


def as_closed(state: State, among: Iterable[list[Link]], links: Iterable[Link]) -> list[list[Link]]:
    """Each hop with all that closing it takes along: its routes' trains that share its track."""
    track_of, using = {}, defaultdict(list)
    for row in state.tracks(state.bullets):
        track_of[row["id"]] = [(row["route"], frozenset(arc)) for arc in pairwise(row["stations"])]
    for link in links:
        for piece in track_of.get(link.id, ()):
            using[piece].append(link)

    def along(hop: list[Link]) -> list[Link]:
        pieces = (piece for link in hop for piece in track_of.get(link.id, ()))
        return list({k.id: k for k in (*hop, *(k for p in pieces for k in using[p]))}.values())

    return [along(hop) for hop in among]


def hops_of(state: State, route: str | None) -> list[list[Link]]:
    own = (hop for hop in busiest_hops(state) if route in (None, *(link.route for link in hop)))
    return as_closed(state, own, state.usable_links)


def hops_by_route(state: State) -> list[list[Link]]:
    """Each route's own part of each hop."""
    whole = hops(state.usable_links)
    parts = ([k for k in hop if k.route == r] for hop in whole for r in {k.route for k in hop})
    return as_closed(state, parts, state.usable_links)


def worst_hop(state: State, among: Collection[list[Link]]) -> tuple[int, list[Link]]:
    """Search from the busiest hop, and stop early: a hop strands at most its own riders."""
    own = sorted(among, key=_riders, reverse=True)
    most, worst = 0, own[0] if own else []
    for hop in own:
        if _riders(hop) <= most:
            break
        closed = [link.id for link in hop]
        reach = _reach_without(state, closed)
        cuts = state.barred or any(link.end not in reach.onward(link.start) for link in hop)
        if cuts and (stranded := stranded_by(state, closed)) > most:
            most, worst = stranded, hop
    return most, worst


def _riders(hop: list[Link]) -> int:
    return sum(link.load for link in hop)


def _reach_without(state: State, closed: list[int]) -> Reach:
    gone = set(closed)
    return Reach(state.arcs(k for k in state.usable_links if k.id not in gone and k.kind != "bus"))
