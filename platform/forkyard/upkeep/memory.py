"""Freeing the engine's memory when hibernating idle sandboxes is not enough."""

import logging
import time
from contextlib import suppress

from forkyard.bundles import hibernation
from forkyard.graph.errors import GraphFull
from forkyard.graph.node import FULL_SHARE, Memory
from forkyard.graph.statement import Statement
from forkyard.graph.topology import Shard
from forkyard.runs import journal
from forkyard.sandboxes import capacity, pool, undo_store, usage
from forkyard.storage import file_holds, headroom
from forkyard.storage.files import StorageDown
from forkyard.storage.locks import best_effort_lock
from forkyard.storage.store import Store

logger = logging.getLogger(__name__)

Reading = list[tuple[Shard, Memory]]

URGENT_SHARE = 0.95
# Far enough below FULL_SHARE for some sandboxes to open again.
TARGET_SHARE = 0.75
GREEDY_SHARE = 0.25
ROUND_SECONDS = 8
# It bounds the wait for deleted data to leave memory, which others' writes can hide.
SLOWEST_FREEING_BYTES_PER_SECOND = 20_000_000

_TAKE_SPARES = Statement(
    "freeing.take_spares", "MATCH (p:Spare) WITH p, p.graph AS graph DELETE p RETURN graph"
)
_HEAVIEST = Statement(
    "freeing.heaviest",
    f"""
    MATCH (s:Awake) WHERE NOT s:Throwaway
    WITH coalesce(s.classroom, s.address) AS key, collect(s) AS held, sum(s.world_bytes) AS bytes
    UNWIND CASE WHEN bytes >= $least THEN held ELSE [] END AS s
    WITH s, {capacity.CONTENT_BYTES} AS size
    RETURN s.id AS id, s.graph AS graph, size ORDER BY size DESC, s.used_at LIMIT 200
    """,
)


def free_memory(store: Store) -> bool:
    """Hibernate the largest sandboxes, even those in use. Returns whether anything was freed.

    Until the engine is nearly out of memory, it takes only those of an address or a class whose
    logs and runs fill a large part of it.
    """
    if not _shards_over(headroom.memory_by_shard(store), FULL_SHARE):
        return False
    with best_effort_lock(store, "free_memory", wait=False) as locked:
        if not locked:
            return False
        with suppress(StorageDown):
            hibernation.clear_leftovers(store, journal.sandboxes(store))
        if _shards_over(headroom.memory_by_shard(store), URGENT_SHARE):
            _empty_pool(store)
        reading = headroom.memory_by_shard(store)
        limit = sum(memory.limit for _, memory in reading)
        least = 0 if _shards_over(reading, URGENT_SHARE) else limit * GREEDY_SHARE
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
        reading = headroom.memory_by_shard(store)
        over = _shards_over(reading, TARGET_SHARE)
        if not over or time.monotonic() > until:
            break
        holds_it = {store.journal.shard.tag, store.server.graph(row["graph"]).shard.tag}
        if over & holds_it and hibernation.hibernate_if_possible(store, row["id"], None):
            logger.warning("FalkorDB is short of memory, so sandbox %s hibernates", row["id"])
            _wait_until_freed(store, reading, row["size"])
            freed = True
    return freed


def _drop_replaced_logs(store: Store) -> bool:
    """The last resort, since those resets can then no longer be undone."""
    dropped, reading = False, headroom.memory_by_shard(store)
    while store.journal.shard.tag in _shards_over(reading, URGENT_SHARE):
        with headroom.extra_memory(store):
            if (log := undo_store.drop_largest(store)) is None:
                break
            usage.recount(store, log["sandbox"])
        logger.warning("FalkorDB is short of memory, so sandbox %s lost an undo", log["sandbox"])
        _wait_until_freed(store, reading, log["bytes"])
        dropped, reading = True, headroom.memory_by_shard(store)
    return dropped


def _wait_until_freed(store: Store, before: Reading, size: int) -> None:
    """The engine answers a delete before it frees the memory, so one too many would be taken."""
    until = time.monotonic() + size / SLOWEST_FREEING_BYTES_PER_SECOND
    # Sizes are estimates, and others write meanwhile.
    wanted = _used(before) - 0.9 * size
    while _used(headroom.memory_by_shard(store)) > wanted and time.monotonic() < until:
        time.sleep(0.005)


def _used(reading: Reading) -> int:
    return sum(memory.used for _, memory in reading)


def _shards_over(reading: Reading, share: float) -> set[str]:
    return {shard.tag for shard, each in reading if each.used >= each.limit * share}
