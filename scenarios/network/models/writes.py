"""The parameters of logged writes. They find things by key, and keep names for the timeline."""

from typing import Annotated

from pydantic import Field

from forkyard.kit import Arguments
from scenarios.network.models.requests import Amount

MAX_EDGES = 1000

Key = Annotated[int, Field(ge=0, lt=2**53)]
Title = Annotated[str, Field(max_length=500)]


class NodeState(Arguments):
    node: Key
    failed: bool
    title: Title


class Between(Arguments):
    start: Key
    end: Key
    edges: list[Key] = Field(min_length=1, max_length=MAX_EDGES)
    title: Title


class EdgeState(Between):
    failed: bool


class Capacity(Between):
    capacity: Amount


class AddedEdge(Arguments):
    start: Key
    end: Key
    cost: Amount
    capacity: Amount
    name: Title | None = None


class Addition(Arguments):
    edges: list[AddedEdge] = Field(min_length=1, max_length=20)
    title: Title
