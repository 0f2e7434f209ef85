"""One FalkorDB server, and immutable handles on its graphs."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import redis
from falkordb import FalkorDB

from forkyard.graph.errors import GraphBusy, GraphDown, GraphMissing, StatementFailed
from forkyard.graph.parameters import as_header, check_parameters
from forkyard.graph.replies import read_reply
from forkyard.graph.statement import Result, Statement

MAX_CONNECTIONS = 128
COPY_REPLY_SECONDS = 6
_OVERLOADED = ("Max pending queries exceeded", "Write queue is full")


class GraphServer:
    """Connects on first use, so it can be made while the server is down."""

    def __init__(self, url: str, query_seconds: int) -> None:
        self._url = url.replace("falkor://", "redis://", 1).replace("falkors://", "rediss://", 1)
        self.query_seconds = query_seconds

    @cached_property
    def _client(self) -> FalkorDB:
        # Above the server's own limit, so that a slow statement is stopped there, not here.
        return FalkorDB(connection_pool=self._pool(self.query_seconds + 10))

    @cached_property
    def _copying(self) -> redis.Redis:
        return redis.Redis(connection_pool=self._pool(COPY_REPLY_SECONDS))

    def _pool(self, timeout: float) -> redis.ConnectionPool:
        return redis.BlockingConnectionPool.from_url(
            self._url,
            decode_responses=True,
            protocol=2,
            max_connections=MAX_CONNECTIONS,
            socket_connect_timeout=2,
            socket_timeout=timeout,
        )

    def graph(self, name: str) -> "Graph":
        return Graph(self, name)

    def command(self, *words: str) -> Any:
        with self._translated(words[0]):
            return self._client.execute_command(*words)

    def copy(self, source: str, target: str) -> bool:
        """False if a live server gave no answer: it can lose track of a copy's forked child."""
        with self._translated("GRAPH.COPY"):
            try:
                self._copying.execute_command("GRAPH.COPY", source, target)  # type: ignore[no-untyped-call]
            except redis.TimeoutError:
                self._client.execute_command("PING")
                return False
        return True

    def names(self) -> list[str]:
        return list(self.command("GRAPH.LIST"))

    def now(self) -> int:
        """The server's clock in milliseconds: the one clock that every process shares."""
        seconds, microseconds = self.command("TIME")
        return int(seconds) * 1000 + int(microseconds) // 1000

    def run(
        self, graph: str, statement: Statement, parameters: Mapping[str, Any], *, read_only: bool
    ) -> Result:
        started = time.perf_counter()
        text = as_header(parameters) + statement.cypher
        verb = "GRAPH.RO_QUERY" if read_only else "GRAPH.QUERY"
        with self._translated(f"{statement.name} on {graph}"):
            reply = self._client.execute_command(
                verb, graph, text, "--compact", "timeout", self.query_seconds * 1000
            )
            # A new client object each time: a kept one would cache another graph's schema.
            rows, engine_ms = read_reply(reply, self._client.select_graph(graph))
        return Result(rows, engine_ms, total_ms=(time.perf_counter() - started) * 1000)

    def explain(self, graph: str, statement: Statement, parameters: Mapping[str, Any]) -> list[str]:
        check_parameters(parameters)
        with self._translated(f"{statement.name} on {graph}"):
            plan = self._client.select_graph(graph).explain(statement.cypher, dict(parameters))
        return list(plan.plan)

    @contextmanager
    def _translated(self, doing: str) -> Iterator[None]:
        try:
            yield
        except (redis.ConnectionError, redis.TimeoutError) as error:
            raise GraphDown from error
        except redis.OutOfMemoryError as error:
            raise GraphBusy("The graph database is out of memory.", code="graph_full") from error
        except redis.ResponseError as error:
            message = str(error)
            if "Invalid graph operation on empty key" in message:
                raise GraphMissing(doing) from error
            if message.startswith("Query timed out"):
                detail = f"A statement passed its time limit of {self.query_seconds} s."
                raise GraphBusy(detail, code="query_timed_out") from error
            if message.startswith(_OVERLOADED):
                raise GraphBusy("The graph database is overloaded.", retry_after=1) from error
            raise StatementFailed(f"{doing}: {message}") from error


@dataclass(frozen=True)
class Graph:
    server: GraphServer
    name: str

    def read(self, statement: Statement, /, **parameters: Any) -> Result:
        return self.server.run(self.name, statement, parameters, read_only=True)

    def write(self, statement: Statement, /, **parameters: Any) -> Result:
        """Creates the graph if it is missing, so match a marker first where that matters."""
        return self.server.run(self.name, statement, parameters, read_only=False)

    def explain(self, statement: Statement, parameters: Mapping[str, Any]) -> list[str]:
        """The plan, one operator a line. Nothing is run."""
        return self.server.explain(self.name, statement, parameters)

    def delete(self) -> None:
        with suppress(GraphMissing):
            self.server.command("GRAPH.DELETE", self.name)

    def exists(self) -> bool:
        return bool(self.server.command("EXISTS", self.name))
