"""Copying a graph that has indexes, by taking them off for the moment of the copy.

GRAPH.COPY starts each index's timer without the server's lock, which can crash FalkorDB. The
registry lists the indexes while they are off, so that the reaper can put them back after a crash.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple

from forkyard.graph.indexes import Index, VectorIndex, drop_indexes, ensure_indexes, indexes_of
from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement
from forkyard.storage.store import Store
from forkyard.storage.tenant_lock import TooMuchAtOnce, tenant_lock

# A record that is there already has all the indexes, of which the graph may now lack some.
_RECORD = Statement(
    "unindexed.record",
    """
    MERGE (u:Unindexed {graph: $graph}) ON CREATE SET u.indexes = $indexes
    SET u.lock = $lock, u.since = timestamp()
    RETURN u.indexes AS indexes
    """,
)
_FORGET = Statement("unindexed.forget", "MATCH (u:Unindexed {graph: $graph}) DELETE u")
_OLDER = Statement(
    "unindexed.older",
    "MATCH (u:Unindexed) WHERE u.since < $before RETURN u.graph AS graph, u.lock AS lock",
)
_FIND = Statement(
    "unindexed.find", "MATCH (u:Unindexed {graph: $graph}) RETURN u.indexes AS indexes"
)
ABANDONED_AFTER_MS = 2000


@contextmanager
def without_indexes(store: Store, graph: Graph, lock: str) -> Iterator[list[Index]]:
    """Drop the graph's indexes for this block, and yield them.

    `lock` names the tenant lock that the graph's other users take.
    """
    with tenant_lock(store, lock):
        found = {"graph": graph.name, "lock": lock, "indexes": encode(indexes_of(graph))}
        indexes = decode(store.registry.write(_RECORD, **found).rows[0]["indexes"])
        try:
            drop_indexes(graph)
            yield indexes
        finally:
            _put_back(store, graph, indexes)


def restore_abandoned(store: Store, now: int) -> None:
    """Put back the indexes that a killed process took off."""
    for row in store.registry.read(_OLDER, before=now - ABANDONED_AFTER_MS).rows:
        with suppress(TooMuchAtOnce), tenant_lock(store, row["lock"]):
            if left := store.registry.read(_FIND, graph=row["graph"]).first:
                _put_back(store, store.server.graph(row["graph"]), decode(left["indexes"]))


def encode(indexes: Iterable[Index]) -> str:
    return json.dumps([astuple(index) for index in indexes])


def decode(text: str) -> list[Index]:
    return [(VectorIndex if len(fields) > 2 else Index)(*fields) for fields in json.loads(text)]


def _put_back(store: Store, graph: Graph, indexes: list[Index]) -> None:
    if graph.exists():
        ensure_indexes(graph, indexes)
    store.registry.write(_FORGET, graph=graph.name)
