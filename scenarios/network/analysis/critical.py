"""Finds the link or the node whose failure does the most harm."""

import numpy as np

from scenarios.network.analysis.routing import Router, severity
from scenarios.network.analysis.structure import weak_points
from scenarios.network.models.answers import Critical, Suspect
from scenarios.network.models.requests import Element

# Origins times nodes and arcs, over all the failures that are tried.
MAX_WORK = 5_000_000
LEAST_TESTED = 4
RANKED = 10

Places = tuple[int, ...]


def rank_failures(router: Router, element: Element) -> Critical:
    network, arcs = router.network, router.arcs
    if element == "node":
        everything: list[Places] = [(node,) for node in np.flatnonzero(network.up).tolist()]
    else:
        ends = np.sort([arcs.tails, arcs.heads], axis=0)
        codes = np.unique(ends[0] * network.size + ends[1]).tolist()
        everything = [divmod(code, network.size) for code in codes]
    work = max(len(router.sources) * (network.size + len(arcs.edges)), 1)
    most = max(MAX_WORK // work, LEAST_TESTED)
    tested = everything if len(everything) <= most else _busiest(router, everything, most)
    harms = {places: router.demand.harm(router.costs_without(places)) for places in sorted(tested)}
    worst = sorted(harms, key=lambda places: severity(harms[places]), reverse=True)[:RANKED]
    first = worst[0] if worst else ()
    edges = np.flatnonzero(network.between(*first)) if len(first) == 2 else ()
    return Critical(
        element=element,
        tested=len(tested),
        of=len(everything),
        ranking=[
            Suspect(
                **dict(harms[places]),
                nodes=[network.ids[each] for each in places],
                keys=network.keys[list(places)].tolist(),
                title=network.link_title(*places) if places[1:] else network.names[places[0]],
            )
            for places in worst
        ],
        lit=network.lit(first, edges),
    )


def _busiest(router: Router, everything: list[Places], most: int) -> list[Places]:
    """Those that carry the most demand. Half the places go to those with no way round."""
    size, loads = router.network.size, router.loads()
    bridges, points = weak_points(router.network)
    if len(everything[0]) == 1:
        weak: set[Places] = {(node,) for node in points}
        carried = loads.sum(axis=0)[[node for (node,) in everything]]
    else:
        weak, used = set(bridges), router.before >= 0
        tails, heads = router.before[used].astype(int), np.nonzero(used)[1]
        codes = np.minimum(tails, heads) * size + np.maximum(tails, heads)
        known = np.array([a * size + b for a, b in everything])
        carried = np.bincount(np.searchsorted(known, codes), loads[used], len(known))
    by_load = [everything[at] for at in np.argsort(-carried, kind="stable").tolist()]
    first = [places for places in by_load if places in weak][: most // 2]
    return list(dict.fromkeys([*first, *by_load[:most]]))[:most]
