"""Clients that send the product's statements straight to FalkorDB."""

import itertools
from collections.abc import Sequence
from typing import Any

from forkyard.graph.errors import GraphDown, StatementFailed
from forkyard.graph.node import Node, packed
from forkyard.graph.raw_connection import RawConnection
from forkyard.graph.server import Graph
from forkyard.loadtests.pacing import Client, RequestFailed
from forkyard.loadtests.tenant_group import Tenant, TenantGroup


class GraphClients:
    """Each client has its own connections, and goes round all the tenants."""

    def __init__(self, group: TenantGroup, tenants: Sequence[Tenant]) -> None:
        self._group = group
        self._server = group.store.server
        self.graphs = {tenant: group.graph_of(tenant) for tenant in tenants}
        self._connections: dict[tuple[object, Node], RawConnection] = {}
        self._rows: Any = None

    def read_words(self, graph: Graph) -> tuple[str, ...]:
        work = self._group.workload
        return self._server.command_for(graph.name, work.read, work.read_parameters, read_only=True)

    def reader(self, number: int) -> Client:
        commands = [(graph, packed(*self.read_words(graph))) for graph in self.graphs.values()]
        rounds = itertools.islice(itertools.cycle(commands), number, None)

        async def read() -> None:
            _, rows, _ = await self._ask(read, *next(rounds))
            self._rows = self._rows or sorted(rows)
            if not rows or sorted(rows) != self._rows:
                raise RequestFailed("A read gave the wrong rows")

        return read

    def writer(self, number: int) -> Client:
        rounds = itertools.islice(itertools.cycle(self.graphs.items()), number, None)
        statement = self._group.workload.write.statement

        async def write() -> None:
            tenant, graph = next(rounds)
            sent, parameters = self._group.marked_write(tenant)
            words = self._server.command_for(graph.name, statement, parameters, read_only=False)
            _, rows, _ = await self._ask(write, graph, packed(*words))
            if not rows:
                raise RequestFailed("A write logged nothing")
            sent.acknowledged = True

        return write

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()

    async def _ask(self, client: object, graph: Graph, command: bytes) -> Any:
        node = graph.shard.primary
        try:
            if (connection := self._connections.get((client, node))) is None:
                connection = self._connections[client, node] = await RawConnection.open(node)
            return await connection.ask(command)
        except (GraphDown, StatementFailed):
            self._server.topology.mark_failed(node)
            if broken := self._connections.pop((client, node), None):
                broken.close()
            raise
