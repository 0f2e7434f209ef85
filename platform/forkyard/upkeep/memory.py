"""Freeing the engine's memory when hibernating idle sandboxes is not enough."""

import logging
import time
from contextlib import suppress

from forkyard.bundles import hibernation
from forkyard.graph.errors import GraphFull
from forkyard.graph.node import FULL_SHARE
from forkyard.graph.statement import Statement
from forkyard.runs import journal
from forkyard.sandboxes import pool, undo_store, usage
from forkyard.storage import file_holds, headroom
from forkyard.storage.files import StorageDown
from forkyard.storage.locks import best_effort_lock
from forkyard.storage.store import Store

logger = logging.getLogger(__name__)

URGENT_SHARE = 0.95
# Far enough below FULL_SHARE for some sandboxes to open again.
TARGET_SHARE = 0.75
GREEDY_SHARE = 0.25
ROUND_SECONDS = 8

_TAKE_SPARES = Statement(
    "freeing.take_spares", "MATCH (p:Spare) WITH p, p.graph AS graph DELETE p RETURN graph"
)
_HEAVIEST = Statement(
    "freeing.heaviest",
    """
    MATCH (s:Awake) WHERE NOT s:Throwaway
    WITH coalesce(s.classroom, s.address) AS key, collect(s) AS held, sum(s.world_bytes) AS bytes
    UNWIND CASE WHEN bytes >= $least THEN held ELSE [] END AS s
    RETURN s.id AS id, s.graph AS graph
    ORDER BY coalesce(s.world_bytes, 0) DESC, s.used_at LIMIT 200
    """,
)


def free_memory(store: Store) -> bool:
    """Hibernate the largest sandboxes, even those in use. Returns whether anything was freed.

    Until the engine is nearly out of memory, it takes only those of an address or a class whose
    logs and runs fill a large part of it.
    """
    if not _shards_over(store, FULL_SHARE):
        return False
    with best_effort_lock(store, "free_memory", wait=False) as locked:
        if not locked:
            return False
        with suppress(StorageDown):
            hibernation.clear_leftovers(store, journal.sandboxes(store))
        if _shards_over(store, URGENT_SHARE):
            _empty_pool(store)
        limit = sum(memory.limit for _, memory in headroom.memory_by_shard(store))
        least = 0 if _shards_over(store, URGENT_SHARE) else limit * GREEDY_SHARE
        try:
            return _hibernate_heaviest(store, least) or _drop_replaced_logs(store)
        finally:
            _forget_deleted_spares(store)


def _empty_pool(store: Store) -> None:
    try:
        with headroom.extra_memory(store):
            taken = store.registry.write(_TAKE_SPARES).rows
    except GraphFull:
        # The server allows no headroom, so nobody else can be taking a spare either.
        pool.delete_all(store)
        _forget_deleted_spares(store)
    else:
        file_holds.release(store, graphs=[row["graph"] for row in taken])


def _forget_deleted_spares(store: Store) -> None:
    """As soon as the engine takes writes again, or a visitor would be given one."""
    with suppress(GraphFull):
        pool.forget_lost(store)


def _hibernate_heaviest(store: Store, least: float) -> bool:
    freed, until = False, time.monotonic() + ROUND_SECONDS
    for row in store.registry.read(_HEAVIEST, least=least).rows:
        over = _shards_over(store, TARGET_SHARE)
        if not over or time.monotonic() > until:
            break
        holds_it = {store.journal.shard.tag, store.server.graph(row["graph"]).shard.tag}
        if over & holds_it and hibernation.hibernate_if_possible(store, row["id"], None):
            logger.warning("FalkorDB is short of memory, so sandbox %s hibernates", row["id"])
            freed = True
    return freed


def _drop_replaced_logs(store: Store) -> bool:
    """The last resort, since those resets can then no longer be undone."""
    dropped = False
    while store.journal.shard.tag in _shards_over(store, URGENT_SHARE):
        with headroom.extra_memory(store):
            if (sandbox_id := undo_store.drop_largest(store)) is None:
                break
            usage.recount(store, sandbox_id)
        logger.warning("FalkorDB is short of memory, so sandbox %s lost an undo", sandbox_id)
        dropped = True
    return dropped


def _shards_over(store: Store, share: float) -> set[str]:
    return {
        shard.tag
        for shard, each in headroom.memory_by_shard(store)
        if each.used >= each.limit * share
    }
