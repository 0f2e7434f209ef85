"""A tool's view of its graphs. Every statement that it runs is kept as evidence."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from forkyard.graph.copier import Copier
from forkyard.graph.server import Graph
from forkyard.graph.statement import Result, Row, Statement
from forkyard.kit.answers import Query
from forkyard.sandbox.log import Appended, P, Write
from forkyard.sandbox.templates import Template

COPY = Statement("fork", "GRAPH.COPY")

Appender = Callable[[Write[Any], Any], Appended]


@dataclass(frozen=True)
class Call:
    """What the graphs of one tool call have in common."""

    template: Template
    copier: Copier
    run_id: str = ""
    checkpoint: Callable[[], None] = lambda: None
    """Called after each statement. It raises to stop work that nobody waits for."""
    queries: list[Query] = field(default_factory=list)


@dataclass(frozen=True)
class Reader:
    """A graph to read. Type a helper's parameter as this, and it takes a sandbox or a fork."""

    _call: Call
    _graph: Graph
    _role: str

    def read(self, statement: Statement, /, **parameters: Any) -> list[Row]:
        return self._keep(statement, parameters, self._graph.read(statement, **parameters))

    def shared(self, name: str) -> "Reader":
        """One of the read-only graphs that the blueprint names."""
        return Reader(self._call, self._call.template.shared[name], name)

    @contextmanager
    def fork(self) -> Iterator["Fork"]:
        """A throwaway copy of this graph. Copies are scarce: prefer `scratch` where it will do."""
        started = time.perf_counter()
        with self._call.copier.fork(self._graph, self._call.run_id) as graph:
            elapsed_ms = (time.perf_counter() - started) * 1000
            self._keep(COPY, {}, Result([], elapsed_ms, elapsed_ms))
            yield Fork(self._call, graph, "fork")

    @contextmanager
    def scratch(self) -> Iterator["Fork"]:
        """An empty throwaway graph, for an algorithm that wants its input in another shape."""
        with self._call.copier.scratch(self._call.run_id, self._graph) as graph:
            yield Fork(self._call, graph, "scratch")

    def _keep(self, statement: Statement, parameters: dict[str, Any], result: Result) -> list[Row]:
        self._call.queries.append(
            Query(
                statement=statement.name,
                graph=self._role,
                cypher=statement.cypher,
                parameters=parameters,
                rows=len(result.rows),
                engine_ms=round(result.engine_ms, 2),
                total_ms=round(result.total_ms, 2),
            )
        )
        self._call.checkpoint()
        return result.rows


@dataclass(frozen=True)
class World(Reader):
    """A visitor's sandbox, which changes only through its log."""

    _append: Appender

    def write(self, write: Write[P], parameters: P) -> Row | None:
        """The write's result, or None where its guards matched nothing."""
        appended = self._append(write, parameters)
        self._keep(write.statement, appended.parameters, appended.timing)
        return appended.event.result if appended.event else None


@dataclass(frozen=True)
class Fork(Reader):
    """A throwaway graph, to change freely."""

    def change(self, statement: Statement, /, **parameters: Any) -> list[Row]:
        return self._keep(statement, parameters, self._graph.write(statement, **parameters))

    def write(self, write: Write[P], parameters: P) -> Row | None:
        """Try a sandbox write here: the very statement that an approval would commit."""
        sent = parameters.model_dump(mode="json", by_alias=True)
        rows = self.change(write.rehearsal, **sent)
        return dict(rows[0]["result"]) if rows else None
