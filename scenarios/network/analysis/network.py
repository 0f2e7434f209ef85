"""A network in arrays, as one read of its graph gives it. Nodes and edges go by their places."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from forkyard.kit import BadInput, Reader, lazy
from scenarios.network.models.answers import MAX_LISTED, Lit
from scenarios.network.queries import algorithms, reads
from scenarios.network.schema.dataset import MAX_VALUE

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

MIRRORED_AT_ONCE = 5000


def read_about(template: Reader) -> dict[str, Any]:
    return dict(template.shared(reads.DEMAND_GRAPH).read(reads.ABOUT)[0]["about"])


class Arcs(NamedTuple):
    """Edges as they can be travelled, so twice each in an undirected graph."""

    tails: Ints
    heads: Ints
    edges: Ints

    def only(self, kept: Mask | Ints) -> "Arcs":
        return Arcs(self.tails[kept], self.heads[kept], self.edges[kept])


@dataclass(frozen=True, eq=False)
class Network:
    directed: bool
    keys: Ints
    ids: list[str]
    names: list[str]
    up: Mask
    edge_keys: Ints
    starts: Ints
    ends: Ints
    failed: Mask
    given: dict[str, Floats]
    """The edges' `cost` and `capacity`. NaN stands for a value that can't be used."""

    @classmethod
    def read(cls, world: Reader) -> "Network":
        nodes, (edges,) = world.read(reads.NODES), world.read(reads.EDGES)
        keys = np.array([row["key"] for row in nodes], int)
        edge_keys, starts, ends = (
            np.array(json.loads(edges[name]), int) for name in ("keys", "starts", "ends")
        )
        order = np.argsort(edge_keys)
        return cls(
            directed=world.once_per_template(read_about)["directed"],
            keys=keys,
            ids=[row["id"] for row in nodes],
            names=[row["name"] for row in nodes],
            up=np.array([not row["failed"] for row in nodes], bool),
            edge_keys=edge_keys[order],
            starts=np.searchsorted(keys, starts[order]),
            ends=np.searchsorted(keys, ends[order]),
            failed=np.isin(edge_keys[order], edges["failed"]),
            given={
                "cost": _numbers(edges["costs"])[order],
                "capacity": _numbers(edges["capacities"])[order],
            },
        )

    @property
    def size(self) -> int:
        return len(self.keys)

    @lazy
    def working(self) -> Mask:
        """The edges that can carry something. A loop never does."""
        apart: Mask = self.starts != self.ends
        return ~self.failed & self.up[self.starts] & self.up[self.ends] & apart

    @lazy
    def arcs(self) -> Arcs:
        return self.arcs_of(self.working)

    def arcs_of(self, chosen: Mask) -> Arcs:
        edges = np.flatnonzero(chosen)
        tails, heads = self.starts[edges], self.ends[edges]
        if self.directed:
            return Arcs(tails, heads, edges)
        return Arcs(np.r_[tails, heads], np.r_[heads, tails], np.r_[edges, edges])

    @lazy
    def costs(self) -> Floats:
        return self._usable("cost")

    @lazy
    def capacities(self) -> Floats:
        return self._usable("capacity")

    def _usable(self, name: str) -> Floats:
        if len(bad := np.flatnonzero(np.isnan(self.given[name]) & self.working)):
            title = self.link_title(self.starts[bad[0]], self.ends[bad[0]])
            raise BadInput(
                f"The {name} of {title} is not a number from 0 to {MAX_VALUE:,}. "
                "Set it again in Cypher, or rewind.",
                code="bad_edge",
            )
        return self.given[name]

    def places(self, keys: Ints) -> Ints:
        """Where each key's node is, or -1 if it has been deleted."""
        found = np.searchsorted(self.keys, keys)
        return np.where(np.append(self.keys, -1)[found] == keys, found, -1)

    def place(self, key: int) -> int:
        return int(np.searchsorted(self.keys, key))

    def link_title(self, a: int, b: int) -> str:
        return link_title(self.names[a], self.names[b])

    def lit(self, nodes: Iterable[int] = (), edges: Iterable[int] = ()) -> Lit:
        return Lit(
            nodes=self.keys[np.fromiter(nodes, int)[:MAX_LISTED]].tolist(),
            edges=self.edge_keys[np.fromiter(edges, int)[:MAX_LISTED]].tolist(),
        )

    def between(self, a: int, b: int) -> Mask:
        found: Mask = (self.starts == a) & (self.ends == b) | (self.starts == b) & (self.ends == a)
        return found


def link_title(start: str, end: str) -> str:
    return f"{start}\N{EN DASH}{end}"


def _numbers(values: list[Any]) -> Floats:
    numbers = np.array([each if type(each) in (int, float) else np.nan for each in values], float)
    return np.where((numbers >= 0) & (numbers <= MAX_VALUE), numbers, np.nan)


@contextmanager
def working_part(world: Reader, network: Network, *, both_ways: bool = False) -> Iterator[Reader]:
    """A graph of only what works, for FalkorDB's algorithms. It is a fork where it must be."""
    mirror = both_ways and not network.directed
    if network.working.all() and network.up.all() and not mirror:
        yield world
        return
    with world.fork() as fork:
        fork.change(algorithms.DELETE_FAILED)
        for first in range(0, network.size if mirror else 0, MIRRORED_AT_ONCE):
            keys = network.keys[first : first + MIRRORED_AT_ONCE].tolist()
            fork.change(algorithms.MIRROR, first=keys[0], last=keys[-1])
        yield fork
