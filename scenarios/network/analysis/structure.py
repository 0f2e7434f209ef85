"""What holds a network together. The directions of its edges don't matter here."""

import json
from collections import Counter

import numpy as np

from forkyard.kit import Reader
from scenarios.network.analysis.network import Ints, Mask, Network, working_part
from scenarios.network.queries import algorithms


def components(network: Network) -> Ints:
    """For each node, the first node of its connected part."""
    # Imported here because SciPy is slow to load, and most processes never need it.
    from scipy.sparse import csgraph, csr_array

    arcs = network.arcs
    joined = csr_array((np.ones(len(arcs.edges)), (arcs.tails, arcs.heads)), (network.size,) * 2)
    return _by_first(csgraph.connected_components(joined, directed=False)[1].astype(int))


def engine_agrees(world: Reader, network: Network, parts: Ints) -> bool:
    """Whether algo.WCC finds these parts."""
    if not network.up.any():
        return True
    with working_part(world, network) as graph:
        (row,) = graph.read(algorithms.COMPONENTS)
    found = -1 - np.arange(network.size)
    found[network.places(np.array(json.loads(row["keys"]), int))] = json.loads(row["components"])
    return bool((_by_first(found) == parts).all())


def outside_largest(network: Network, parts: Ints) -> Mask:
    largest = np.bincount(parts[network.up], minlength=1).argmax()
    return np.asarray(network.up & (parts != largest))


def _by_first(labels: Ints) -> Ints:
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.asarray(first[inverse], int)


def weak_points(network: Network) -> tuple[list[tuple[int, int]], list[int]]:
    """The bridges and the articulation points, by Tarjan's method.

    An edge and one that runs back count as one. Two that run the same way back each other up.
    """
    arcs = Counter(zip(network.arcs.tails.tolist(), network.arcs.heads.tolist(), strict=True))
    near: list[set[int]] = [set() for _ in range(network.size)]
    for a, b in arcs:
        near[a].add(b)
        near[b].add(a)
    depth, low = [-1] * network.size, [0] * network.size
    bridges, hanging = [], Counter[int]()
    for root in (each for each in range(network.size) if depth[each] < 0):
        depth[root], hanging[root], stack = 0, -1, [(root, -1, iter(near[root]))]
        while stack:
            here, parent, onward = stack[-1]
            if (there := next(onward, None)) is None:
                stack.pop()
                if parent >= 0:
                    low[parent] = min(low[parent], low[here])
                    hanging[parent] += low[here] >= depth[parent]
                    if (
                        low[here] > depth[parent]
                        and max(arcs[here, parent], arcs[parent, here]) < 2
                    ):
                        bridges.append((min(here, parent), max(here, parent)))
            elif depth[there] < 0:
                depth[there] = low[there] = depth[here] + 1
                stack.append((there, here, iter(near[there])))
            elif there != parent:
                low[here] = min(low[here], depth[there])
    return sorted(bridges), sorted(node for node, count in hanging.items() if count > 0)
