"""The max flow between two nodes. Capacities are made whole numbers, so that its check is exact."""

import math
from collections import Counter

import numpy as np

from forkyard.kit import Reader, maxflow
from forkyard.kit.merged_flow import solve_merged
from scenarios.network.analysis.network import Floats, Ints, Network
from scenarios.network.models.answers import MAX_LISTED, CutEdge, Flow
from scenarios.network.models.wording import tidy

# Beyond this, algo.maxFlow takes long and can't be stopped, so it is given a merged network.
MAX_DIRECT_ARCS = 1000
MAX_DECIMALS = 12


def greatest_flow(world: Reader, network: Network, start: int, end: int) -> Flow:
    arcs = network.arcs.only(network.capacities[network.arcs.edges] > 0)
    whole, unit = _in_whole_units(network.capacities[arcs.edges])
    capacities = Counter[tuple[str, str]]()
    for tail, head, count in zip(*(each.tolist() for each in (*arcs[:2], whole)), strict=True):
        capacities[str(tail), str(head)] += count
    with world.scratch() as scratch:
        if len(capacities) > MAX_DIRECT_ARCS:
            (solved,) = solve_merged(scratch, capacities, [(str(start), str(end))])
        else:
            maxflow.load(scratch, capacities)
            solved = maxflow.solve(scratch, capacities, str(start), str(end))
    inside = np.zeros(network.size, bool)
    inside[list(map(int, solved.source_side))] = True
    cut = arcs.only(inside[arcs.tails] & ~inside[arcs.heads])
    return Flow(
        max_flow=tidy(math.fsum(network.capacities[cut.edges])),
        min_cut=[
            CutEdge(start=network.ids[a], end=network.ids[b], capacity=network.capacities[edge])
            for a, b, edge in zip(*(each[:MAX_LISTED] for each in cut), strict=True)
        ],
        check=solved.check,
        unit=unit,
        lit=network.lit([start, end], cut.edges),
    )


def _in_whole_units(values: Floats) -> tuple[Ints, float]:
    """With as many decimals as leave their sum exact in the engine's floats."""
    if not len(values):
        return np.zeros(0, int), 1
    decimals = min(MAX_DECIMALS, math.floor(math.log10(2**52) - math.log10(values.sum())))
    whole = np.rint(values * 10.0**decimals).astype(int).clip(min=1)
    common = int(np.gcd.reduce(whole))
    return whole // common, tidy(common / 10**decimals)
