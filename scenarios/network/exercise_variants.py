"""What differs from seat to seat in each exercise. All of it is drawn from the dataset."""

from typing import Any

import numpy as np

from forkyard.kit import VARIANTS, Reader, Variants
from scenarios.network.analysis import structure
from scenarios.network.analysis.critical import rank_failures
from scenarios.network.analysis.network import Network
from scenarios.network.analysis.routing import Router, read_demand, severity

Json = dict[str, Any]

MAX_LINKS_TRIED = 12


def neighbours(network: Network) -> dict[int, list[int]]:
    """Those of each node of the largest part. Nodes with the fewest come first."""
    outside = structure.outside_largest(network, structure.components(network))
    ends = network.starts[network.working], network.ends[network.working]
    found: dict[int, list[int]] = {}
    for node, other in np.unique(np.c_[np.r_[ends], np.r_[ends[::-1]]], axis=0).tolist():
        if node != other and not outside[node]:
            found.setdefault(node, []).append(other)
    return dict(sorted(found.items(), key=lambda each: len(each[1])))


def _named(network: Network, node: int, near: list[int]) -> Json:
    keys = network.keys[[node, *near]].tolist()
    about = {"near": keys[1:], "ids": [network.ids[each] for each in near], "links": len(near)}
    return {"name": network.names[node], "key": keys[0]} | about


def _loose_nodes(template: Reader) -> list[Json]:
    network = Network.read(template)
    return [_named(network, *each) for each in list(neighbours(network).items())[:VARIANTS]]


def _junctions(template: Reader) -> list[Json]:
    network = Network.read(template)
    small = [each for each in neighbours(network).items() if len(each[1]) <= MAX_LINKS_TRIED]
    return [_named(network, *each) for each in small[-VARIANTS:]] or _loose_nodes(template)


def _worst_at_a_junction(template: Reader, number: int) -> Json:
    network, junction = Network.read(template), BUSIEST.draw(template, number)
    router = Router(network, template.once_per_template(read_demand))
    node = network.place(junction["key"])
    harms = {
        key: severity(router.demand.harm(router.costs_without((node, network.place(key)))))
        for key in junction["near"]
    }
    worst = max(harms, key=harms.__getitem__)
    return junction | {"worst": worst, "harm": harms[worst]}


def _large_pairs(template: Reader) -> list[Json]:
    network, demand = Network.read(template), template.once_per_template(read_demand)
    served = demand.amounts * np.isfinite(demand.usual_costs)
    largest = [at for at in np.argsort(-served, kind="stable")[:VARIANTS] if served[at]]
    pairs = [[int(demand.origins[at]), int(demand.destinations[at])] for at in largest]
    return [
        {"keys": keys, "names": [network.names[network.place(key)] for key in keys]}
        for keys in pairs
    ]


def _harmful_links(template: Reader) -> list[Json]:
    router = Router(Network.read(template), template.once_per_template(read_demand))
    ranking = rank_failures(router, "link").ranking
    harmful = [
        each for each in ranking if severity(each) > severity(router.demand.harm(router.costs()))
    ]
    return [{"keys": each.keys, "link": each.title} for each in harmful or ranking]


CUT_OFF = Variants.among(
    "Cut it off",
    "Cut “{name}” off from the largest part, by failing no more links than it has neighbours.",
    "Find it with the search, and see what it is joined to.",
    _loose_nodes,
)
BUSIEST = Variants.among(
    "Say it in Cypher",
    "Of the neighbours of “{name}”, give the label Busiest to the one with the most edges, or to "
    "each of those that tie.",
    "Count the edges, then SET a label.",
    _junctions,
)
WEAKEST = Variants(
    "The weakest link",
    "Of the links at “{name}”, fail the one that does the most harm: demand with no path first, "
    "then extra cost.",
    "Look for one with no cheap way round.",
    _worst_at_a_junction,
)
WIDEN = Variants.among(
    "Widen the bottleneck",
    "Double the max flow from “{names[0]}” to “{names[1]}”, by changing capacities alone.",
    "The min cut is what holds it back.",
    _large_pairs,
)
MEND = Variants.among(
    "Mend it",
    "Fail the link {link}. With it still failed, add an edge that lessens the harm.",
    "A run tests repairs on forks.",
    _harmful_links,
)
