"""Tools that show the graph as it is."""

import math
from datetime import UTC, datetime
from typing import Any

import numpy as np
from dateutil.relativedelta import relativedelta

from forkyard.kit import Answer, Reader, Row, answered, tool
from forkyard.kit.cypher import KEY, NODE
from forkyard.kit.wording import counted
from scenarios.network.analysis.centrality import degree
from scenarios.network.analysis.names import node_named
from scenarios.network.analysis.network import Arcs, Network, read_about
from scenarios.network.analysis.routing import cheapest, search
from scenarios.network.models.answers import DrawnEdge, DrawnNode, NodeDetails, Picture
from scenarios.network.models.requests import Around, WhichNode
from scenarios.network.queries import reads

MAX_DRAWN_NODES = 12_000
MAX_DRAWN_EDGES = 20_000


@tool("Draw the graph")
def graph(world: Reader, asked: Around) -> Answer[Picture]:
    """Every node and edge with its properties. Of a large graph, the part around one node."""
    (size,) = world.read(reads.SIZE)
    if size["nodes"] <= MAX_DRAWN_NODES and size["edges"] <= MAX_DRAWN_EDGES:
        nodes, edges = world.read(reads.ALL_DRAWN_NODES), world.read(reads.ALL_DRAWN_EDGES)
    else:
        nodes, edges = _part(world, asked)
    picture = Picture(
        **world.once_per_template(read_about),
        node_count=size["nodes"],
        edge_count=size["edges"],
        nodes=[DrawnNode(**as_shown(row)) for row in nodes],
        edges=[DrawnEdge(**as_shown(row)) for row in edges],
    )
    return answered(f"{counted(size['nodes'], 'node')}, {counted(size['edges'], 'edge')}.", picture)


@tool("Look at a node")
def node(world: Reader, asked: WhichNode) -> Answer[NodeDetails]:
    """Its labels and properties, and how many edges it has."""
    (row,) = world.read(reads.NODE, key=node_named(world, asked.node, "node").key)
    details = NodeDetails(**as_shown(row))
    return answered(f"{details.name} has {counted(details.edges, 'edge')}.", details)


def as_shown(row: Row) -> Row:
    properties = {name: _plain(value) for name, value in row["properties"].items() if name != KEY}
    labels = {"labels": sorted({*row["labels"]} - {NODE})} if "labels" in row else {}
    return row | labels | {"properties": properties}


def _plain(value: Any) -> Any:
    # A browser would round it.
    if isinstance(value, int) and abs(value) > 2**53:
        return str(value)
    if isinstance(value, relativedelta):
        start = datetime(1970, 1, 1, tzinfo=UTC)
        return f"PT{(start + value - start).total_seconds():.0f}S"
    if isinstance(value, bool | int | float | str | list | dict):
        return value
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _part(world: Reader, asked: Around) -> tuple[list[Row], list[Row]]:
    """The nodes nearest to the one asked for, or else to a failure or the busiest, that fit."""
    network = Network.read(world)
    if asked.around:
        centre = network.place(node_named(world, asked.around, "around").key)
    else:
        failed = [*np.flatnonzero(~network.up)[:1], *network.starts[network.failed][:1]]
        centre = int(failed[0] if failed else degree(network).argmax())
    edges, ones = np.arange(len(network.edge_keys)), np.ones(len(network.edge_keys))
    both_ways = Arcs(
        np.r_[network.starts, network.ends],
        np.r_[network.ends, network.starts],
        np.r_[edges, edges],
    )
    (hops,), _ = search(network.size, cheapest(network, both_ways, ones), ones, np.array([centre]))
    nearest = np.argsort(hops, kind="stable")[:MAX_DRAWN_NODES]
    leaving = np.bincount(network.starts, minlength=network.size)[nearest].cumsum()
    count = max(
        int(np.searchsorted(leaving, MAX_DRAWN_EDGES, "right")), math.isqrt(MAX_DRAWN_EDGES)
    )
    keys = network.keys[nearest[:count]].tolist()
    rows, drawn = world.read(reads.DRAWN_EDGES, keys=keys, most=2 * MAX_DRAWN_EDGES), set(keys)
    kept = [row for row in rows if row["end"] in drawn][:MAX_DRAWN_EDGES]
    return world.read(reads.DRAWN_NODES, keys=keys), kept
