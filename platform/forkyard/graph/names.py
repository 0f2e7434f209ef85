"""Graph names. None is used twice, since clients cache a name's schema."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from forkyard.graph.errors import GraphDown
from forkyard.graph.server import Graph, GraphServer

Kind = Literal["template", "copy", "fork"]


class NamedGraph(NamedTuple):
    graph: Graph
    kind: str
    holder: str


@dataclass(frozen=True)
class Namer:
    server: GraphServer
    namespace: str
    forks: GraphServer | None = None
    """Another server, for forks alone."""

    def fixed(self, name: str) -> Graph:
        return self.server.graph(f"{self.namespace}:{name}")

    def fresh(self, kind: Kind, holder: str = "", tag: str = "") -> Graph:
        """A handle on a graph that doesn't exist yet.

        A fork's `holder` is the run that needs it. In a cluster, the hash tag picks its shard.
        """
        return self.fixed(f"{kind}:{tag and f'{{{tag}}}'}{secrets.token_hex(12)}:{holder}")

    def beside(self, graph: Graph, kind: Kind, holder: str = "") -> Graph:
        """Like `fresh`, on the same shard as `graph`."""
        return self.fresh(kind, holder, self.server.topology.tag_beside(graph.name))

    def existing(self) -> list[NamedGraph]:
        """This installation's graphs, except those with fixed names."""
        listed = [self.server.graph(name) for name in self.server.names()]
        with suppress(GraphDown):
            listed += map(self.forks.graph, self.forks.names()) if self.forks else ()
        found = []
        for graph in listed:
            match graph.name.split(":"):
                case [self.namespace, kind, _, holder]:
                    found.append(NamedGraph(graph, kind, holder))
        return found
