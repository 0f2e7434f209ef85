"""A network as its file has it. A node's key is its place in `nodes`, and so is an edge's."""

from typing import Any, Literal, NamedTuple

from forkyard.kit.models import PackedModel

Positions = Literal["geographic", "planar", "layout"]

MAX_VALUE = 10**12
"""Of a cost, a capacity or an amount of demand."""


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
