"""Graph names. None is used twice, and each says when it was made, for the reaper."""

import secrets
from dataclasses import dataclass
from typing import Literal, NamedTuple

from forkyard.graph.server import Graph, GraphServer

Kind = Literal["template", "shared", "copy", "fork"]


class Named(NamedTuple):
    graph: Graph
    kind: str
    born_at: int
    holder: str


@dataclass(frozen=True)
class Namer:
    server: GraphServer
    namespace: str

    def fixed(self, name: str) -> Graph:
        return self.server.graph(f"{self.namespace}:{name}")

    def fresh(self, kind: Kind, holder: str = "") -> Graph:
        """A handle on a graph that doesn't exist yet. A fork's holder is the run that needs it."""
        return self.fixed(f"{kind}:{self.server.now()}:{secrets.token_hex(8)}:{holder}")

    def existing(self) -> list[Named]:
        """This installation's graphs, but for the fixed ones."""
        found = []
        for name in self.server.names():
            match name.split(":"):
                case [self.namespace, kind, born_at, _, holder] if born_at.isdigit():
                    found.append(Named(self.server.graph(name), kind, int(born_at), holder))
        return found
