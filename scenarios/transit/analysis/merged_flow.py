"""A max flow in a fraction of the engine's time, for the many forks of a run.

SciPy finds a flow, and it is checked. Places that it leaves able to reach one another are on the
same side of every min cut, so they are merged. algo.maxFlow solves the few that remain. No flow is
more than its answer, and SciPy's must equal it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress

import numpy as np

from forkyard.kit import Fork
from scenarios.transit.analysis import maxflow
from scenarios.transit.analysis.arrays import add_up, grouped
from scenarios.transit.analysis.maxflow import MaxFlow
from scenarios.transit.analysis.reach import Arc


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
    network = csr_array((most.clip(max=2**31 - 1).astype(np.int32), (tails, heads)), (size, size))

    found, merged = [], dict[Arc, int]()
    for source, sink in terminals:
        ends = [number[source], number[sink]]
        net = csgraph.maximum_flow(network, *ends).flow
        flows = np.asarray(net[tails, heads]).clip(min=0)
        inflow = add_up(heads, flows, size) - add_up(tails, flows, size)
        _, group = csgraph.connected_components((network > net).astype(float), connection="strong")
        if (flows > most).any() or np.delete(inflow, ends).any() or len(set(group[ends])) == 1:
            raise WrongFlow(f"From {source} to {sink}, a flow breaks a rule or stops short.")
        names = [f"{source}{each}" for each in group.tolist()]
        crossing = group[tails] != group[heads]
        arcs, room = grouped((group[tails] * size + group[heads])[crossing], most[crossing])
        for arc, n in zip(arcs.tolist(), room.tolist(), strict=True):
            merged[f"{source}{arc // size}", f"{source}{arc % size}"] = n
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
