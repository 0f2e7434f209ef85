"""Demand: read from a list, or modelled."""

from collections import defaultdict
from random import Random

import numpy as np
from scipy.sparse import csgraph, csr_array

from forkyard.kit import BadInput, Notes
from forkyard.kit.wording import counted, listing, quoted
from scenarios.network.importer import limits
from scenarios.network.importer.elements import ids_in, numbers_in
from scenarios.network.importer.frames import Frame
from scenarios.network.schema.dataset import Edge, Trip

ALL_PAIRS_UP_TO = 100
HUBS = 24


def demand_of(frame: Frame, ids: list[str], edges: int, notes: Notes) -> list[Trip]:
    keys, pairs = (
        {name: key for key, name in enumerate(ids)},
        defaultdict[tuple[int, int], float](float),
    )
    amounts = numbers_in(frame, "amount") if "amount" in frame.roles else [1] * len(frame.rows)
    unknown, used, lost = dict[str, None](), 0, 0
    for *ends, amount in zip(
        ids_in(frame, "origin"), ids_in(frame, "destination"), amounts, strict=True
    ):
        if strange := [quoted(end or "") for end in ends if end not in keys]:
            unknown |= dict.fromkeys(strange)
            lost += 1
        elif amount and ends[0] != ends[1]:
            pairs[keys[str(ends[0])], keys[str(ends[1])]] += amount
            used += 1
    strangers = f"nodes that the network lacks: {listing(list(unknown))}"
    if not pairs:
        cause = f" It names {strangers}." * bool(unknown)
        raise BadInput(f"{frame.name} has no demand between two of the network's nodes.{cause}")
    if lost:
        notes.skipped(f"{frame.name} has {counted(lost, 'row')} with {strangers}.")
    if idle := len(amounts) - used - lost:
        notes.skipped(
            f"{frame.name} has {counted(idle, 'row')} of nothing, or from a node to itself."
        )
    if used > len(pairs):
        notes.assumed(f"Added up {counted(used - len(pairs), 'row')} of demand for repeated pairs.")
    if "amount" not in frame.roles:
        notes.assumed("No column is the amount of demand, so each row counts as 1.")
    origins, most = len({origin for origin, _ in pairs}), limits.MAX_SEARCH // (len(ids) + edges)
    if origins > most:
        raise BadInput(
            f"The demand has {origins:,} origins, and a network of this size may have {most:,}. "
            "Keep the largest, or leave the file out.",
            code="too_large",
        )
    return [Trip(*pair, float(f"{amount:.15g}")) for pair, amount in sorted(pairs.items())]


def modelled(size: int, edges: list[Edge], directed: bool) -> tuple[list[Trip], str]:
    """One unit for each of some pairs that have a path, and which pairs those are."""
    links = np.array([edge[:2] for edge in edges if edge.start != edge.end]).T
    joined = csr_array((np.ones(links.shape[1]), tuple(links)), (size, size))
    if not directed:
        joined = joined + joined.T
    order = np.argsort(-np.diff(joined.indptr), kind="stable")
    origins = order if size <= ALL_PAIRS_UP_TO else order[:HUBS]
    reached = np.isfinite(csgraph.dijkstra(joined, indices=origins, unweighted=True))
    reached[np.arange(len(origins)), origins] = False
    if size <= ALL_PAIRS_UP_TO:
        pairs = [(int(origins[row]), int(node)) for row, node in np.argwhere(reached)]
        # One direction stands for both.
        pairs = [(a, b) for a, b in pairs if directed or a < b]
        rule = "between each two nodes that have a path"
    else:
        random = Random(1)
        hubs = ((node, origins[reached[:, node]].tolist()) for node in range(size))
        pairs = [(random.choice(among), node) for node, among in hubs if among]
        rule = f"to each node, from one of the {HUBS} best-connected that can reach it"
    return [Trip(*pair, 1) for pair in sorted(pairs)], f"Demand is modelled: one unit {rule}."
