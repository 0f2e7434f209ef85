"""A max flow in a fraction of the engine's time, for a large network or for many forks.

SciPy finds a flow, and it is checked. Places that it leaves able to reach one another are on the
same side of every min cut, so they are merged. algo.maxFlow solves the few that remain. No flow is
more than its answer, and SciPy's must equal it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import Any

import numpy as np

from forkyard.kit import maxflow
from forkyard.kit.maxflow import MaxFlow
from forkyard.kit.reach import Arc
from forkyard.kit.world import Fork

# SciPy counts in 32 bits, and adds an arc's flow to the room on its reverse.
MAX_UNITS = 2**30


class WrongFlow(Exception):
    """SciPy gave a flow that failed its check."""


def solve_merged(
    scratch: Fork, capacities: Mapping[Arc, int], terminals: Sequence[Arc]
) -> list[MaxFlow]:
    """Solve for each source and sink, on an empty scratch graph."""
    # Imported here because SciPy is slow to load, and most processes never route anyone.
    from scipy.sparse import csgraph, csr_array

    places = list(dict.fromkeys(chain.from_iterable([*capacities, *terminals])))
    number, size = {place: n for n, place in enumerate(places)}, len(places)
    tails, heads = np.array([number[p] for arc in capacities for p in arc]).reshape(-1, 2).T
    most = np.fromiter(capacities.values(), int)
    network = csr_array((most, (tails, heads)), (size, size))

    found, merged = [], dict[Arc, int]()
    for source, sink in terminals:
        ends = [number[source], number[sink]]
        net = _net_flow(network, *ends)
        flows = np.asarray(net[tails, heads]).clip(min=0)
        inflow = np.zeros(size, int)
        np.add.at(inflow, heads, flows)
        np.subtract.at(inflow, tails, flows)
        _, group = csgraph.connected_components((network > net).astype(float), connection="strong")
        if (flows > most).any() or np.delete(inflow, ends).any() or len(set(group[ends])) == 1:
            raise WrongFlow(f"From {source} to {sink}, a flow breaks a rule or stops short.")
        names = [f"{source}:{each}" for each in group.tolist()]
        crossing = group[tails] != group[heads]
        for a, b, n in zip(
            *(each[crossing].tolist() for each in (tails, heads, most)), strict=True
        ):
            merged[names[a], names[b]] = merged.get((names[a], names[b]), 0) + n
        used = zip(compress(capacities, flows > 0), flows[flows > 0].tolist(), strict=True)
        found.append((names, ends, inflow[ends[1]], dict(used)))

    maxflow.load(scratch, merged)
    solved = []
    for names, ends, value, used_arcs in found:
        small = maxflow.solve(scratch, merged, names[ends[0]], names[ends[1]])
        if small.value != value:
            raise WrongFlow(f"The max flow is {small.value}, and SciPy found {value}.")
        source_side, sink_side = (
            set(compress(places, map(side.__contains__, names)))
            for side in (small.source_side, small.sink_side)
        )
        solved.append(replace(small, flows=used_arcs, source_side=source_side, sink_side=sink_side))
    return solved


def _net_flow(network: Any, source: int, sink: int) -> Any:
    """Solve in coarse units first, if the capacities are large, and then in finer ones."""
    from scipy.sparse import csgraph

    net, left = network * 0, int(network[[source]].sum())
    while True:
        unit, room = left // MAX_UNITS + 1, network - net
        room.data = np.minimum(room.data, left) // unit
        net = (
            net + csgraph.maximum_flow(room.astype(np.int32), source, sink).flow.astype(int) * unit
        )
        if unit == 1:
            return net
        # Rounding down has cost each arc of the cut less than a unit.
        left = unit * room.nnz
