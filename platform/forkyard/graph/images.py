"""Copies made by RESTORE, which needs no forked process, and so skips the copy queue.

RESTORE builds indexes under the server's lock, so it is safe for any graph. It holds up every
tenant meanwhile, for about 30 ms a megabyte, so it suits small ones.
"""

from typing import NamedTuple

from forkyard.graph.errors import GraphMissing
from forkyard.graph.node import Node
from forkyard.graph.server import Graph

MAX_IMAGE_BYTES = 2 * 2**20


class Image(NamedTuple):
    """A graph's dump. It holds the graph's name, and can be restored under no other."""

    name: str
    content: bytes

    @classmethod
    def of(cls, graph: Graph) -> "Image":
        """Dump a graph that nobody else is using: DUMP beside a query can crash FalkorDB."""
        if (content := graph.dump()) is None:
            raise GraphMissing(graph.name)
        return cls(graph.name, content)

    def restore_as(self, target: Graph) -> None:
        """Restore it as `target`, which must be in the same slot. The dumped graph must be gone."""
        _atomically(target, self._restore, ("RENAME", self.name, target.name))

    @property
    def _restore(self) -> tuple[str | bytes, ...]:
        return "RESTORE", self.name, "0", self.content


def duplicate(graph: Graph, target: Graph) -> None:
    """Copy a graph that nobody else is using. The original moves, and its dump takes its place."""
    _atomically(target, ("RENAME", graph.name, target.name), Image.of(graph)._restore)


def _atomically(target: Graph, *commands: tuple[str | bytes, ...]) -> None:
    def send(node: Node) -> None:
        with node.translated("RESTORE"), node.binary.pipeline() as transaction:
            for words in commands:
                transaction.execute_command(*words)  # type: ignore[no-untyped-call]
            transaction.execute()

    target.server.write_on_node_of(target.name, send)
