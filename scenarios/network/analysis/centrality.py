"""How central each working node is. Costs don't count, and parallel edges count once."""

import json

import numpy as np

from forkyard.kit import Reader, Row
from scenarios.network.analysis.network import Arcs, Floats, Network, working_part
from scenarios.network.analysis.routing import cheapest
from scenarios.network.queries import algorithms

DAMPING = 0.85
# Nodes times arcs. algo.betweenness draws its sources at random, so it is never exact.
MAX_EXACT_WORK = 3_000_000
SAMPLED_SOURCES = 64


def degree(network: Network) -> Floats:
    """Its working edges, in and out. Here parallel ones do count."""
    ends = np.r_[network.starts[network.working], network.ends[network.working]]
    return np.bincount(ends, minlength=network.size).astype(float)


def pagerank(world: Reader, network: Network) -> Floats:
    """algo.pageRank stops at about four digits. Its scores are iterated until they stand still."""
    with working_part(world, network, both_ways=True) as graph:
        scores = _scores(network, graph.read(algorithms.PAGERANK)[0])
    arcs, share = _simple(network), network.up / network.up.sum()
    out = np.bincount(arcs.tails, minlength=network.size)
    while True:
        passed = np.bincount(arcs.heads, scores[arcs.tails] / out[arcs.tails], network.size)
        following = DAMPING * passed + (1 - DAMPING * passed.sum()) * share
        if np.abs(following - scores).sum() < 1e-13:
            return np.asarray(following)
        scores = following


def betweenness(world: Reader, network: Network) -> tuple[Floats, bool]:
    """How many pairs' paths of fewest edges pass through it, and whether that is an estimate."""
    arcs, each_pair = _simple(network), 1 if network.directed else 2
    if network.size * len(arcs.edges) <= MAX_EXACT_WORK:
        return _brandes(network.size, arcs) / each_pair, False
    with working_part(world, network, both_ways=True) as graph:
        scores = _scores(network, graph.read(algorithms.BETWEENNESS, sources=SAMPLED_SOURCES)[0])
    return scores * network.up.sum() / SAMPLED_SOURCES / each_pair, True


def _simple(network: Network) -> Arcs:
    return cheapest(network, network.arcs, np.zeros(len(network.edge_keys)))


def _scores(network: Network, row: Row) -> Floats:
    scores = np.zeros(network.size)
    scores[network.places(np.array(json.loads(row["keys"]), int))] = row["scores"]
    return np.nan_to_num(scores)


def _brandes(size: int, arcs: Arcs) -> Floats:
    onward: list[list[int]] = [[] for _ in range(size)]
    for tail, head in zip(arcs.tails.tolist(), arcs.heads.tolist(), strict=True):
        onward[tail].append(head)
    scores = [0.0] * size
    for source in (node for node in range(size) if onward[node]):
        depth, paths, order = {source: 0}, {source: 1}, [source]
        for here in order:
            for there in onward[here]:
                if there not in depth:
                    depth[there], paths[there] = depth[here] + 1, 0
                    order.append(there)
                if depth[there] > depth[here]:
                    paths[there] += paths[here]
        owed = dict.fromkeys(order, 0.0)
        for here in order[:0:-1]:
            for there in onward[here]:
                if depth[there] > depth[here]:
                    owed[here] += paths[here] / paths[there] * (1 + owed[there])
            scores[here] += owed[here]
    return np.array(scores)
