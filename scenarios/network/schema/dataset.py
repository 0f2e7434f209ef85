"""A network as its file has it. Edges and demand name a node by its place in `nodes`."""

from typing import Any, Literal, NamedTuple

from forkyard.kit.models import PackedModel

Positions = Literal["geographic", "planar", "layout"]

MAX_VALUE = 10**12
"""Of a cost, a capacity or an amount of demand."""

FIRST_KEY = 1
"""In a graph, nodes and edges are numbered from this, since an index can't be trusted with 0."""


class Node(NamedTuple):
    labels: list[str]
    properties: dict[str, Any]


class Edge(NamedTuple):
    start: int
    end: int
    type: str
    properties: dict[str, Any]


class Trip(NamedTuple):
    origin: int
    destination: int
    amount: float


class NetworkFile(PackedModel):
    format: Literal[1] = 1
    directed: bool
    positions: Positions
    modelled_demand: bool
    nodes: list[Node]
    edges: list[Edge]
    demand: list[Trip]

    def keyed_demand(self) -> list[Trip]:
        """With keys in place of places."""
        return [Trip(a + FIRST_KEY, b + FIRST_KEY, amount) for a, b, amount in self.demand]
