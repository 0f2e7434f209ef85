"""GRAPH.COPY through the copy queue, and temporary graphs that are always deleted."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass

from forkyard.graph.copy_queue import CopyQueue, Priority
from forkyard.graph.errors import GraphBusy, GraphDown, StatementFailed
from forkyard.graph.fork_holds import ForkHolds
from forkyard.graph.indexes import Index, ensure_indexes, indexes_of
from forkyard.graph.names import Kind, Namer
from forkyard.graph.server import Graph


@dataclass(frozen=True)
class Copier:
    namer: Namer
    queue: CopyQueue
    wait_seconds: int
    holds: ForkHolds | None = None

    def copy(
        self,
        source: Graph,
        priority: Priority,
        indexes: Sequence[Index] = (),
        kind: Kind = "copy",
        holder: str = "",
    ) -> Graph:
        """A GRAPH.COPY of a graph that has no index. The copy is given `indexes`."""
        if indexes_of(source):
            raise StatementFailed(f"{source.name} has an index, so a copy could crash FalkorDB.")
        copy = self._copy(source, priority, kind, holder)
        try:
            if indexes:
                ensure_indexes(copy, indexes)
        except BaseException:
            with suppress(GraphDown):
                copy.delete()
            raise
        return copy

    @contextmanager
    def scratch(self, holder: str = "", beside: Graph | None = None) -> Iterator[Graph]:
        """An empty temporary graph. It is no copy, so it skips the copy queue."""
        namer = self.namer
        named = namer.beside(beside, "fork", holder) if beside else namer.fresh("fork", holder)
        with self.deleted_after(named) as graph:
            yield graph

    @contextmanager
    def deleted_after(self, graph: Graph) -> Iterator[Graph]:
        try:
            with self.holds.holding(graph.name) if self.holds else nullcontext():
                yield graph
        finally:
            # With the server down, the reaper collects it later.
            with suppress(GraphDown):
                graph.delete()

    def _copy(self, source: Graph, priority: Priority, kind: Kind, holder: str) -> Graph:
        deadline = time.monotonic() + self.wait_seconds
        with self.queue.slot(priority, deadline, source.shard.tag):
            while not try_copy(source, target := self.namer.beside(source, kind, holder)):
                if time.monotonic() > deadline:
                    raise GraphBusy("The graph database is too busy to make a copy.")
                time.sleep(random.uniform(0.005, 0.05))
        return target


def try_copy(source: Graph, target: Graph) -> bool:
    try:
        return source.server.copy(source.name, target.name)
    except StatementFailed as error:
        # The server's own rewrites and index clean-ups take the fork slot too, and a copy
        # fails when its forked child is killed for hanging.
        if "could not fork" in str(error) or "copy failed" in str(error):
            return False
        raise
