"""Takes a snapshot of an installation's graphs at one moment while it serves, and restores one."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import IO, NamedTuple

from forkyard.errors import SetupFailed, Unavailable
from forkyard.graph import transfer
from forkyard.graph.errors import GraphMissing
from forkyard.graph.node import Node
from forkyard.graph.server import Graph, GraphServer, is_fork
from forkyard.graph.statement import Statement
from forkyard.graph.write_pause import BETWEEN_PAUSES_SECONDS, writes_paused
from forkyard.sandboxes import pool
from forkyard.storage.store import Store
from forkyard.worlds import log

ATTEMPTS = 6
REWRITE_WAIT_SECONDS = 120

_AWAKE = Statement(
    "snapshot.awake", "MATCH (s:Awake) RETURN s.graph AS graph, s.swap IS NULL AS settled"
)
_FORGET_POOL = Statement("snapshot.forget_pool", "MATCH (p:Spare) DELETE p")
_COUNT = Statement("snapshot.count", "MATCH (s:Sandbox) RETURN count(s) AS sandboxes")
_NODES = Statement("snapshot.nodes", "MATCH (n) RETURN count(n) AS count")
_EDGES = Statement("snapshot.edges", "MATCH ()-[e]->() RETURN count(e) AS count")
_MARK = Statement("snapshot.mark", "MERGE (:Restoring)")


class Snapshot(NamedTuple):
    at: int
    """The moment of the snapshot, in milliseconds by the server's clock."""
    files: list[IO[bytes]]
    """A snapshot of each shard, the registry's first."""


def take(
    store: Store, new_file: Callable[[], IO[bytes]], dump_accounts: Callable[[], None]
) -> Snapshot:
    """Writes are paused while the accounts are dumped and every primary forks.

    Work that spans two stores, or two shards, stops at its next write. So together they hold what
    a power cut could have left.
    """
    for attempt in range(ATTEMPTS):
        first = store.registry.shard
        primaries = [first.primary, *(s.primary for s in store.server.shards() if s != first)]
        _wait_for_rewrites(primaries)
        # If the accounts are too many for a pause, they come just before it.
        accounts_in_pause = attempt < ATTEMPTS // 2
        if not accounts_in_pause:
            dump_accounts()
        with ThreadPoolExecutor(len(primaries)) as threads, ExitStack() as stack:
            streams = [stack.enter_context(transfer.snapshot_stream(node)) for node in primaries]
            with writes_paused(primaries, store.config.namespace) as seconds_left:
                if accounts_in_pause:
                    dump_accounts()
                at = store.server.now()
                list(threads.map(transfer.SnapshotStream.start, streams))
                in_time = seconds_left() > 0
            # A lone server's snapshot is of one moment, however late it comes.
            if in_time or (len(primaries) == 1 and not accounts_in_pause):
                files = [new_file() for _ in streams]
                list(threads.map(transfer.SnapshotStream.save, streams, files))
                for file in files:
                    file.flush()
                return Snapshot(at, files)
        time.sleep(BETWEEN_PAUSES_SECONDS * 1.5)
    raise Unavailable(
        "The shards did not all start their snapshots within one pause in the writes. Check that "
        "each has repl-diskless-sync-delay 0, and that `doctor` passes."
    )


def _wait_for_rewrites(primaries: list[Node]) -> None:
    """A server has one forked child at a time, and writers shouldn't wait for a long one."""
    deadline = time.monotonic() + REWRITE_WAIT_SECONDS
    while time.monotonic() < deadline and any(
        about["aof_rewrite_in_progress"] or about["rdb_bgsave_in_progress"]
        for about in (node.command("INFO", "persistence") for node in primaries)
    ):
        time.sleep(0.1)


def pooled(store: Store, snapshot: GraphServer) -> list[str]:
    """The names of the pool's graphs, if this snapshot has the registry."""
    with suppress(GraphMissing):
        return pool.names(replace(store, registry=snapshot.graph(store.registry.name)))
    return []


def own_graphs(store: Store, server: GraphServer | None = None) -> list[Graph]:
    server = server or store.server
    names = (name for name in server.names() if name.startswith(f"{store.config.namespace}:"))
    return [server.graph(name) for name in sorted(names)]


def lasting_graphs(store: Store, snapshot: GraphServer) -> list[Graph]:
    return [graph for graph in own_graphs(store, snapshot) if not is_fork(graph.name)]


def size_of(graph: Graph) -> tuple[int, int]:
    """The graph's numbers of nodes and edges."""
    nodes, edges = (int(graph.read(each).rows[0]["count"]) for each in (_NODES, _EDGES))
    return nodes, edges


def put(graph: Graph, dumped_as: str, file: IO[bytes], size: int) -> None:
    """Restore a graph. A dump holds a name, so it is restored under that one and then renamed."""

    def send(node: Node) -> None:
        transfer.restore(node, dumped_as, file, size)
        if dumped_as != graph.name:
            node.command("RENAME", dumped_as, graph.name)
        if graph.server.is_replicated(graph.name):
            transfer.wait_for_replicas(node, graph.name)

    graph.server.on_shard(graph.shard, send)


def bring_into_service(store: Store) -> int:
    """Finish a restore. Returns the number of sandboxes."""
    store.registry.write(_FORGET_POOL)
    for row in store.registry.read(_AWAKE).rows:
        # Format 1 took the registry first, so a later reset may have frozen a graph that it names.
        if row["settled"] and (graph := store.server.graph(row["graph"])).exists():
            log.unfreeze(graph)
    return int(store.registry.read(_COUNT).rows[0]["sandboxes"])


@contextmanager
def marked_as_restoring(store: Store) -> Iterator[None]:
    """The mark stays unless the restore ends well."""
    restore_mark(store).write(_MARK)
    yield
    restore_mark(store).delete()


def restore_mark(store: Store) -> Graph:
    return store.namer.fixed("restoring")


def refuse_half_restored(store: Store) -> None:
    if restore_mark(store).exists():
        raise SetupFailed(
            "A restore into this home, or its servers, has not finished. If it was killed, run "
            "`restore` again: it starts afresh."
        )
