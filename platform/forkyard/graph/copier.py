"""Copies through their queues, and temporary graphs that are always deleted."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass

from forkyard.graph.copy_queue import CopyQueue, Priority
from forkyard.graph.errors import GraphBusy, GraphDown, GraphMissing, StatementFailed
from forkyard.graph.fork_holds import ForkHolds
from forkyard.graph.images import Image
from forkyard.graph.indexes import Index, ensure_indexes, indexes_of
from forkyard.graph.names import Kind, Namer
from forkyard.graph.server import Graph, GraphServer

MARK_SECONDS = 86_400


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

    def restore(self, image: Image) -> Graph:
        """A lasting copy, made with no forked process.

        Each holds up the whole server for a moment, so they go one at a time, between other work.
        """
        target = self.namer.beside(self.namer.server.graph(image.name), "copy")
        deadline = time.monotonic() + self.wait_seconds
        with self.queue.slot(Priority.VISITOR, deadline, f"{target.shard.tag}-restores"):
            image.restore_as(target)
        if target.server.is_replicated(target.name):
            # Like any read, this waits until the replicas have the graph.
            indexes_of(target)
        return target

    @contextmanager
    def scratch(
        self, holder: str = "", beside: Graph | None = None, *, same_server: bool = False
    ) -> Iterator[Graph]:
        """An empty temporary graph. It is no copy, so it skips the copy queue.

        It goes to the server for forks, if one answers and has room. If that server is lost
        meanwhile, this raises GraphMissing, and the work can be done again.
        """
        namer, forks = self.namer, self.namer.forks
        named = namer.beside(beside, "fork", holder) if beside else namer.fresh("fork", holder)
        if same_server and beside:
            named, forks = beside.server.graph(named.name), None
        # A write would make the graph again, empty, so a key shows that the server has kept it.
        mark = f"{named.name}:intact"
        if not (forks and _succeeds(forks, "SET", mark, "1", "EX", str(MARK_SECONDS))):
            with self.deleted_after(named) as graph:
                yield graph
            return
        try:
            with self.deleted_after(forks.graph(named.name)) as graph:
                yield graph
        finally:
            if not _succeeds(forks, "DEL", mark):
                raise GraphMissing(named.name)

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


def _succeeds(server: GraphServer, *words: str) -> bool:
    with suppress(GraphDown, GraphBusy):
        return bool(server.command(*words))
    return False


def try_copy(source: Graph, target: Graph) -> bool:
    try:
        return source.server.copy(source.name, target.name)
    except StatementFailed as error:
        # The server's own rewrites and index clean-ups take the fork slot too, and a copy
        # fails when its forked child is killed for hanging.
        if "could not fork" in str(error) or "copy failed" in str(error):
            return False
        raise
