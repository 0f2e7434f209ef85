"""A copy of one sandbox in a FalkorDB process of its own, where a query can harm nothing."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from forkyard.console.plans import check_plan
from forkyard.console.values import Names
from forkyard.engines.disposable import START_SECONDS, Disposable, disposable_falkordb
from forkyard.errors import BadInput, SetupFailed
from forkyard.graph.bounded_connection import BoundedConnection, Table
from forkyard.graph.errors import GraphDown, GraphMissing, StatementFailed
from forkyard.settings.config import MEBIBYTE, Config

READER = "console"

# The log is no part of the world, and it holds other callers' idempotency keys.
_DROP_EVENTS = "MATCH (event:_Event) DELETE event"
_DROP_LOG = "MATCH (log:_Log) WITH log, log.seq AS seq DELETE log RETURN seq"
_NAMES = ("db.labels", "db.relationshipTypes", "db.propertyKeys")


@dataclass
class IsolatedEngine:
    config: Config
    graph: str
    server: Disposable
    seq: int = 0
    """The length of the log that this copy was made at."""

    def load(self, dumped: bytes) -> Names:
        deadline = time.monotonic() + START_SECONDS

        def watch() -> None:
            if time.monotonic() > deadline:
                raise SetupFailed("The console's FalkorDB took too long to load a sandbox.")

        with closing(BoundedConnection(self.server.socket, watch, MEBIBYTE)) as admin:
            admin.ask("RESTORE", self.graph, "0", dumped)
            admin.ask("GRAPH.QUERY", self.graph, _DROP_EVENTS)
            if not (logs := admin.ask("GRAPH.QUERY", self.graph, _DROP_LOG)[1]):
                raise GraphMissing(self.graph)
            self.seq = logs[0][0]
            admin.ask("ACL", "SETUSER", READER, "on", "nopass", f"~{self.graph}", "+graph.ro_query")
            tables = (admin.table(self.graph, f"CALL {each}()") for each in _NAMES)
            return Names(*([name for ((_, name),) in table.rows] for table in tables))

    def run(self, cypher: str) -> Table:
        """Run a query. The limits cover planning too, which evaluates constants and can be slow."""
        with self._limited() as connection:
            check_plan(connection.ask("GRAPH.EXPLAIN", self.graph, cypher))
            connection.ask("AUTH", READER, "")
            return connection.table(self.graph, cypher)

    @contextmanager
    def _limited(self) -> Iterator[BoundedConnection]:
        seconds, megabytes = self.config.console_seconds, self.config.console_megabytes
        self.server.confine(megabytes * MEBIBYTE, seconds)
        deadline = time.monotonic() + seconds
        max_bytes = self.server.resident_bytes() + megabytes * MEBIBYTE
        smaller = "Match fewer rows before sorting or collecting, and build smaller lists and text."

        def watch() -> None:
            if self.server.resident_bytes() > max_bytes:
                detail = f"The query needed more than {megabytes:,} MB of memory. {smaller}"
                raise BadInput(detail, code="query_too_heavy")
            if time.monotonic() > deadline:
                raise BadInput(
                    f"The query was stopped after {seconds} s. Start from a label and a property, "
                    "connect its patterns, bound its paths (as in *1..4), or nest less deeply.",
                    code="query_too_slow",
                )

        try:
            with closing(
                BoundedConnection(self.server.socket, watch, self.config.console_bytes)
            ) as connection:
                yield connection
        except GraphDown:
            raise BadInput(
                f"The query asked for far more than {megabytes:,} MB at once, or met a fault in "
                "FalkorDB. The sandbox is unharmed. Build smaller lists, or word it another way.",
                code="query_too_heavy",
            ) from None


@contextmanager
def isolated_engine(
    config: Config, graph: str, dumped: bytes
) -> Iterator[tuple[IsolatedEngine, Names]]:
    # One row more than is shown tells whether any were cut.
    with disposable_falkordb(config, config.console_rows + 1) as server:
        engine = IsolatedEngine(config, graph, server)
        try:
            names = engine.load(dumped)
        except (GraphDown, StatementFailed) as error:
            raise SetupFailed(f"The console's FalkorDB can't load a sandbox: {error!r}") from error
        yield engine, names
