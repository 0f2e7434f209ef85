"""A copy of one graph in a FalkorDB process of its own, where a query can harm nothing."""

import json
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

from forkyard.engines.disposable import START_SECONDS, Disposable, disposable_falkordb
from forkyard.errors import BadInput, SetupFailed
from forkyard.graph.bounded_connection import BoundedConnection, Table
from forkyard.graph.errors import GraphDown, StatementFailed
from forkyard.isolated.changes import Snapshot
from forkyard.isolated.plans import Operator, check_plan, check_profiled
from forkyard.isolated.values import Keys, Names
from forkyard.settings.config import MEBIBYTE, Config

READER, WRITER = "console", "writer"
MAX_SNAPSHOT_BYTES = 256 * MEBIBYTE

# The log is no part of the world, and it holds other callers' idempotency keys.
_DROP_EVENTS = "MATCH (event:_Event) DELETE event"
_DROP_LOG = "MATCH (log:_Log) WITH log, log.seq AS seq DELETE log RETURN seq"
# Nor is what a logged change finds its nodes and edges by, so no query can see or spoil that.
_DROP_INDEX = "DROP INDEX FOR (n:_Node) ON (n._key)"
_TAKE_KEYS = (
    "MATCH (n:_Node) WITH n, n._key AS key SET n._key = null REMOVE n:_Node "
    "RETURN toJSON(collect([id(n), key]))",
    "MATCH ()-[r]->() WITH r, r._key AS key SET r._key = null RETURN toJSON(collect([id(r), key]))",
)
_NAMES = (
    "CALL db.labels() YIELD label RETURN collect(label)",
    "CALL db.relationshipTypes() YIELD relationshipType RETURN collect(relationshipType)",
    "CALL db.propertyKeys() YIELD propertyKey RETURN collect(propertyKey)",
)
_EVERYTHING = "MATCH (n) RETURN collect(n)", "MATCH ()-[r]->() RETURN collect(r)"
_INDEXES = "CALL db.indexes() YIELD label, types RETURN collect([label, types])"


@dataclass
class IsolatedEngine:
    config: Config
    graph: str
    server: Disposable
    seq: int | None = None
    """The length of the log that this copy was made at. A shared graph has none."""
    keys: Keys = field(default_factory=lambda: Keys({}, {}))
    deleted_and_created: bool = False
    """Whether the plan of its write does both."""

    def load(self, dumped: bytes) -> None:
        with self._admin() as admin:
            admin.ask("RESTORE", self.graph, "0", dumped)
            labels = self._names(admin).labels
            if "_Log" in labels:
                admin.ask("GRAPH.QUERY", self.graph, _DROP_EVENTS)
                ((self.seq,),) = admin.ask("GRAPH.QUERY", self.graph, _DROP_LOG)[1]
            if "_Node" in labels:
                admin.ask("GRAPH.QUERY", self.graph, _DROP_INDEX)
                taken = (admin.ask("GRAPH.QUERY", self.graph, each)[1][0][0] for each in _TAKE_KEYS)
                self.keys = Keys(*(dict(json.loads(each)) for each in taken))
            for user, command in (READER, "+graph.ro_query"), (WRITER, "+graph.query"):
                admin.ask("ACL", "SETUSER", user, "on", "nopass", f"~{self.graph}", command)

    def names(self) -> Names:
        with self._admin() as admin:
            return self._names(admin)

    def snapshot(self) -> Snapshot:
        with self._admin() as admin:
            nodes, edges = (
                {each[0]: each for _, each in admin.bulk(self.graph, cypher)[0]}
                for cypher in _EVERYTHING
            )
            return Snapshot(nodes, edges, admin.bulk(self.graph, _INDEXES))

    def collected(self, cypher: str) -> list[Any]:
        """The list that a query of ours returns, in the compact format."""
        with self._admin() as admin:
            return list(admin.bulk(self.graph, cypher)[0])

    def run(self, cypher: str) -> Table:
        """Run a query. The limits cover planning too, which evaluates constants and can be slow."""
        with self._limited() as connection:
            check_plan(connection.ask("GRAPH.EXPLAIN", self.graph, cypher))
            connection.ask("AUTH", READER, "")
            return connection.table(self.graph, cypher)

    def write(self, cypher: str) -> Table:
        with self._limited() as connection:
            check_plan(plan := connection.ask("GRAPH.EXPLAIN", self.graph, cypher), may_write=True)
            steps = {Operator.of(line).name for line in plan}
            self.deleted_and_created = "Delete" in steps and bool(steps & {"Create", "Merge"})
            # A query that is stopped at its last row might not make all its changes.
            connection.ask("GRAPH.CONFIG", "SET", "RESULTSET_SIZE", "-1")
            connection.ask("AUTH", WRITER, "")
            return connection.table(self.graph, cypher, "GRAPH.QUERY")

    def plan(self, cypher: str, *, profile: bool) -> list[str]:
        """A query's plan. A profile runs the query, so that needs a plan that may run."""
        with self._limited() as connection:
            plan = connection.ask("GRAPH.EXPLAIN", self.graph, cypher)
            if profile:
                check_profiled(plan)
                connection.ask("GRAPH.CONFIG", "SET", "RESULTSET_SIZE", "-1")
                plan = connection.ask("GRAPH.PROFILE", self.graph, cypher)
            return [plan] if isinstance(plan, str) else list(plan)

    def _names(self, admin: BoundedConnection) -> Names:
        tables = (admin.bulk(self.graph, cypher)[0] for cypher in _NAMES)
        labels, types, properties = ([name for _, name in table] for table in tables)
        return Names(labels, types, properties, self.keys)

    def _admin(self) -> closing[BoundedConnection]:
        deadline = time.monotonic() + START_SECONDS

        def watch() -> None:
            if time.monotonic() > deadline:
                raise SetupFailed("The console's FalkorDB took too long to load or read a graph.")

        return closing(BoundedConnection(self.server.socket, watch, MAX_SNAPSHOT_BYTES))

    @contextmanager
    def _limited(self) -> Iterator[BoundedConnection]:
        seconds, megabytes = self.config.console_seconds, self.config.console_megabytes
        # The kernel's limits leave time to read the graph afterwards.
        self.server.confine(megabytes * MEBIBYTE, seconds + START_SECONDS)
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
def isolated_engine(config: Config, graph: str, dumped: bytes) -> Iterator[IsolatedEngine]:
    # One row more than is shown tells whether any were cut.
    with disposable_falkordb(config, config.console_rows + 1) as server:
        engine = IsolatedEngine(config, graph, server)
        try:
            engine.load(dumped)
        except (GraphDown, StatementFailed) as error:
            raise SetupFailed(f"The console's FalkorDB can't load a graph: {error!r}") from error
        yield engine
