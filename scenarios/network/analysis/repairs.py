"""Suggests new links that bypass what has failed.

A new link is modelled on the two edges that it skips: their costs added, and the smaller capacity.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from scenarios.network.analysis.network import Network
from scenarios.network.analysis.routing import Router, cheapest, search, severity
from scenarios.network.models.writes import AddedEdge
from scenarios.network.schema.dataset import MAX_VALUE

MAX_BYPASSES = 2000
MAX_CONSIDERED = 40
MAX_SUGGESTED = 5


def suggest_repairs(router: Router) -> tuple[list[list[AddedEdge]], int]:
    """The best few that lessen the harm, and how many were considered. Forks give the figures."""
    network, demand, costs = router.network, router.demand, router.costs()
    links: dict[frozenset[int], dict[int, AddedEdge]] = {}
    for edge in sorted(_bypasses(network), key=lambda each: each.cost):
        links.setdefault(frozenset((edge.start, edge.end)), {}).setdefault(edge.start, edge)
    considered = [list(ways.values()) for ways in islice(links.values(), MAX_CONSIDERED)]
    heads = np.unique([network.place(edge.end) for ways in considered for edge in ways]).astype(int)
    onward = dict(
        zip(heads, search(network.size, router.arcs, network.costs, heads)[0], strict=True)
    )
    harms = []
    for ways in considered:
        better = costs.copy()
        for edge in ways:
            there = router.distances[router.rows, network.place(edge.start)] + edge.cost
            by_it = there + onward[network.place(edge.end)][router.ends]
            better[router.live] = np.minimum(better[router.live], by_it)
        harms.append(severity(demand.harm(better)))
    now = severity(demand.harm(costs))
    best = sorted((harm, at) for at, harm in enumerate(harms) if harm < now)[:MAX_SUGGESTED]
    chosen = [considered[at] for _, at in best]
    return [ways if network.directed else ways[:1] for ways in chosen], len(considered)


def _bypasses(network: Network) -> list[AddedEdge]:
    """Over each two edges in a row of which one is out. Failing those, beside a failed edge."""
    costs, capacities = network.given["cost"], network.given["capacity"]
    sound = np.isfinite(costs + capacities) & (network.starts != network.ends)
    arcs = cheapest(network, network.arcs_of(sound), costs)
    broken = np.flatnonzero(~network.working[arcs.edges])

    def along(*places: int) -> Iterator[AddedEdge]:
        start, end, edges = arcs.tails[places[0]], arcs.heads[places[-1]], arcs.edges[list(places)]
        if start != end and network.up[start] and network.up[end]:
            yield AddedEdge(
                start=int(network.keys[start]),
                end=int(network.keys[end]),
                cost=min(float(f"{costs[edges].sum():.12g}"), MAX_VALUE),
                capacity=float(capacities[edges].min()),
            )

    def in_a_row() -> Iterator[AddedEdge]:
        for arc in broken[:MAX_BYPASSES]:
            for after in np.flatnonzero(arcs.tails == arcs.heads[arc]).tolist():
                yield from along(arc, after)
            for before in np.flatnonzero(arcs.heads == arcs.tails[arc]).tolist():
                yield from along(before, arc)

    found = list(islice(in_a_row(), MAX_BYPASSES))
    return found or [edge for arc in broken[:MAX_BYPASSES] for edge in along(arc)]
