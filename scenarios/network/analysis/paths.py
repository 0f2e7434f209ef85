"""One path of least cost, by algo.SPpaths, checked against a second search."""

import math
from itertools import pairwise

import numpy as np

from forkyard.kit import Reader
from scenarios.network.analysis.network import Arcs, Ints, Network, working_part
from scenarios.network.analysis.routing import SAME_COST, cheapest, search
from scenarios.network.models.answers import MAX_LISTED, Path
from scenarios.network.models.wording import tidy
from scenarios.network.queries import algorithms


def least_cost_path(world: Reader, network: Network, start: int, end: int) -> Path:
    arcs = cheapest(network, network.arcs, network.costs)
    (distances,), (before,) = search(network.size, arcs, network.costs, np.array([start]))
    if not (network.up[start] and network.up[end]):
        return Path(cost=None, nodes=[], check="certified", lit=network.lit([start, end]))
    edges = [] if start == end else _ask_engine(world, network, start, end)
    nodes, least = _walk(network, start, edges), distances[end]
    if math.isinf(least):
        check = "repaired" if edges else "certified"
        return Path(cost=None, nodes=[], check=check, lit=network.lit([start, end]))
    right = nodes[-1] == end and math.isclose(network.costs[edges].sum(), least, rel_tol=SAME_COST)
    if not right:
        nodes, edges = traced(network, arcs, before, end)
    return Path(
        cost=tidy(math.fsum(network.costs[edges])),
        nodes=[network.ids[each] for each in nodes[:MAX_LISTED]],
        check="certified" if right else "repaired",
        lit=network.lit(nodes, edges),
    )


def traced(network: Network, arcs: Arcs, before: Ints, end: int) -> tuple[list[int], list[int]]:
    """The nodes and the edges of the path that `search` found over these arcs."""
    nodes = [end]
    while before[nodes[-1]] >= 0:
        nodes.append(int(before[nodes[-1]]))
    nodes.reverse()
    wanted = [a * network.size + b for a, b in pairwise(nodes)]
    return nodes, arcs.edges[
        np.searchsorted(arcs.tails * network.size + arcs.heads, wanted)
    ].tolist()


def _ask_engine(world: Reader, network: Network, start: int, end: int) -> list[int]:
    with working_part(world, network) as graph:
        rows = graph.read(
            algorithms.SHORTEST_PATH,
            start=int(network.keys[start]),
            end=int(network.keys[end]),
            direction="outgoing" if network.directed else "both",
        )
    keys: Ints = np.array(rows[0]["edges"] if rows else [], int)
    return list(np.searchsorted(network.edge_keys, keys).tolist())


def _walk(network: Network, start: int, edges: list[int]) -> list[int]:
    """The nodes along these edges. It ends in -1 if they are no path from `start`."""
    nodes = [start]
    for edge in edges:
        a, b = int(network.starts[edge]), int(network.ends[edge])
        back = b == nodes[-1] and not network.directed
        if not network.working[edge] or not (a == nodes[-1] or back):
            return [*nodes, -1]
        nodes.append(a if back else b)
    return nodes
