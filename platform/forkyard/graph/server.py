"""FalkorDB, whether one server or a cluster, and immutable handles on its graphs."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from falkordb import Graph as ClientGraph

from forkyard.graph.errors import GraphDown, GraphMissing
from forkyard.graph.node import Moved, Node
from forkyard.graph.parameters import as_header, check_parameters
from forkyard.graph.replies import read_reply
from forkyard.graph.statement import Result, Statement
from forkyard.graph.topology import Shard, Topology
from forkyard.graph.write_pause import PauseCheck

T = TypeVar("T")
Call = tuple[Statement, Mapping[str, Any]]


def is_fork(name: str) -> bool:
    """Whether the graph is temporary, so that neither a failover nor a backup has to keep it."""
    return ":fork:" in name


class GraphServer:
    """Connects on first use, so it can be made while the server is down.

    `url` may name several nodes of a cluster, separated by commas.
    """

    def __init__(self, url: str, query_seconds: int) -> None:
        self.topology = Topology(url, query_seconds)
        self.query_seconds = query_seconds
        self._pauses: dict[tuple[Node, str], PauseCheck] = {}

    def graph(self, name: str) -> "Graph":
        return Graph(self, name)

    def shards(self) -> list[Shard]:
        return self.topology.shards()

    def command(self, *words: str) -> Any:
        """Send a command that names no graph to the first shard that answers."""
        return self._on_any_shard(lambda node: node.command(*words))

    def _on_any_shard(self, work: Callable[[Node], T]) -> T:
        *others, last = self.shards()
        for shard in others:
            with suppress(GraphDown):
                return self.on_shard(shard, work)
        return self.on_shard(last, work)

    def on_shard(self, shard: Shard, work: Callable[[Node], T]) -> T:
        try:
            return work(shard.primary)
        except GraphDown:
            self.topology.mark_failed(shard.primary)
            raise

    def on_node_of(self, name: str, work: Callable[[Node], T]) -> T:
        """Call `work` with a graph's node. It is retried only if the graph had moved."""
        try:
            return self.on_shard(self.topology.shard_of(name), work)
        except Moved:
            return self.on_shard(self.topology.shard_of(name), work)

    def write_on_node_of(self, name: str, work: Callable[[Node], T]) -> T:
        """Like `on_node_of`, but first wait for any backup that has paused writes."""

        def after_any_pause(node: Node) -> T:
            key = node, name.partition(":")[0]
            if not is_fork(name):
                (self._pauses.get(key) or self._pauses.setdefault(key, PauseCheck(*key))).wait()
            return work(node)

        return self.on_node_of(name, after_any_pause)

    def is_replicated(self, name: str) -> bool:
        """Whether a reply about this graph waits for its shard's replicas."""
        return self.topology.clustered and not is_fork(name)

    def copy(self, source: str, target: str) -> bool:
        """Returns False if the server lost track of the copy."""
        replicated = self.is_replicated(target)
        return self.write_on_node_of(
            target, lambda node: node.copy(source, target, replicated=replicated)
        )

    def names(self) -> list[str]:
        listed = (
            self.on_shard(each, lambda node: node.command("GRAPH.LIST")) for each in self.shards()
        )
        return [name for names in listed for name in names]

    def now(self) -> int:
        """The server's clock in milliseconds: the one clock that every process shares."""
        return self._on_any_shard(Node.now)

    def command_for(
        self, graph: str, statement: Statement, parameters: Mapping[str, Any], *, read_only: bool
    ) -> tuple[str, ...]:
        """The command that runs a statement."""
        verb = "GRAPH.RO_QUERY" if read_only else "GRAPH.QUERY"
        text = as_header(parameters) + statement.cypher
        return verb, graph, text, "--compact", "timeout", str(self.query_seconds * 1000)

    def run(self, graph: str, calls: Sequence[Call], *, read_only: bool) -> list[Result]:
        """Run statements in order, in one round trip."""
        started = time.perf_counter()
        commands = [self.command_for(graph, *call, read_only=read_only) for call in calls]

        def send(node: Node) -> list[Result]:
            with node.translated(f"{', '.join(each.name for each, _ in calls)} on {graph}"):
                replies = node.ask_together(commands, replicated=self.is_replicated(graph))
                # A new client object each time: a kept one would cache another graph's schema.
                client = ClientGraph(node.client, graph)
                read = [read_reply(reply, client) for reply in replies]
            total_ms = (time.perf_counter() - started) * 1000
            return [Result(rows, engine_ms, total_ms) for rows, engine_ms in read]

        return self.on_node_of(graph, send) if read_only else self.write_on_node_of(graph, send)

    def explain(self, graph: str, statement: Statement, parameters: Mapping[str, Any]) -> list[str]:
        check_parameters(parameters)

        def send(node: Node) -> list[str]:
            with node.translated(f"{statement.name} on {graph}"):
                client = ClientGraph(node.client, graph)
                return list(client.explain(statement.cypher, dict(parameters)).plan)

        return self.on_node_of(graph, send)


@dataclass(frozen=True)
class Graph:
    server: GraphServer
    name: str

    def read(self, statement: Statement, /, **parameters: Any) -> Result:
        return self.server.run(self.name, [(statement, parameters)], read_only=True)[0]

    def read_together(self, *calls: Call) -> list[Result]:
        return self.server.run(self.name, calls, read_only=True)

    def write(self, statement: Statement, /, **parameters: Any) -> Result:
        """Creates the graph if it is missing, so match a marker first where that matters."""
        return self.server.run(self.name, [(statement, parameters)], read_only=False)[0]

    def explain(self, statement: Statement, parameters: Mapping[str, Any]) -> list[str]:
        """The plan, one operator a line. Nothing is run."""
        return self.server.explain(self.name, statement, parameters)

    @property
    def shard(self) -> Shard:
        return self.server.topology.shard_of(self.name)

    def delete(self) -> None:
        with suppress(GraphMissing):
            self.server.write_on_node_of(
                self.name, lambda node: node.command("GRAPH.DELETE", self.name)
            )

    def exists(self) -> bool:
        return bool(
            self.server.on_node_of(self.name, lambda node: node.command("EXISTS", self.name))
        )

    def dump(self) -> bytes | None:
        """The graph in the engine's encoding. It holds the name, so restore it under no other.

        A query that runs on the graph meanwhile can crash FalkorDB, if the graph was just written.
        """

        def send(node: Node) -> bytes | None:
            with node.translated("DUMP"):
                dumped: Any = node.binary.dump(self.name)
            return bytes(dumped) if dumped else None

        return self.server.on_node_of(self.name, send)
