"""Writing to an engine that is out of memory.

At its `maxmemory`, FalkorDB refuses every write, even one that only deletes. So the limit is
raised a little while memory is being freed, or an admin is at work. Redis has the true limit
meanwhile, so that the reaper can put it back after a crash.
"""

import logging
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import redis

from forkyard.graph.errors import GraphBusy, GraphDown, StatementFailed
from forkyard.graph.node import Memory, Node
from forkyard.graph.topology import Shard
from forkyard.settings.config import MEBIBYTE
from forkyard.storage.store import Store, new_id

logger = logging.getLogger(__name__)

EXTRA_BYTES = 8 * MEBIBYTE
# Clients' buffers come and go, so an engine this near its limit refuses some writes already.
MARGIN_BYTES = MEBIBYTE
HOLD_SECONDS = 60
WAIT_SECONDS = 10


@contextmanager
def extra_memory(store: Store) -> Iterator[None]:
    """Raise a full engine's memory limit for this block, so that small writes succeed."""
    ticket = None
    try:
        with suppress(redis.RedisError):
            if _is_raised(store) or is_exhausted(store):
                _raise_limits(store, ticket := new_id())
        yield
    finally:
        if ticket:
            with suppress(redis.RedisError):
                store.redis.zrem(_key(store, "borrowers"), ticket)
                restore_limits(store)


def memory_by_shard(store: Store) -> list[tuple[Shard, Memory]]:
    """The memory of each shard that answers and has a limit. The limit is the operator's."""
    found = []
    for shard in store.server.shards():
        with suppress(GraphDown):
            memory = store.server.on_shard(shard, Node.memory)
            if memory.limit:
                with suppress(redis.RedisError):
                    memory = memory._replace(limit=_true_limit(store, shard, memory))
                found.append((shard, memory))
    return found


def is_exhausted(store: Store) -> bool:
    return any(_is_at_limit(memory) for _, memory in memory_by_shard(store))


def restore_limits(store: Store) -> None:
    """Put back the operator's limits, unless another process still needs the extra memory."""
    if not _is_raised(store):
        return
    with _limits_lock(store):
        store.redis.zremrangebyscore(_key(store, "borrowers"), 0, time.time())
        if store.redis.zcard(_key(store, "borrowers")):
            return
        for shard in store.server.shards():
            memory = store.server.on_shard(shard, Node.memory)
            if (limit := _true_limit(store, shard, memory)) != memory.limit:
                _set_limit(shard, limit)
        # It lingers for whoever has read a raised limit, and has yet to look up the true one.
        store.redis.expire(_key(store, "limits"), HOLD_SECONDS)


def _raise_limits(store: Store, ticket: str) -> None:
    with _limits_lock(store):
        store.redis.zadd(_key(store, "borrowers"), {ticket: time.time() + HOLD_SECONDS})
        for shard, memory in memory_by_shard(store):
            if _is_at_limit(memory):
                higher = memory.used + EXTRA_BYTES
                key, field = _key(store, "limits"), _field(shard, higher)
                store.redis.hset(key, field, str(memory.limit))
                store.redis.persist(key)
                _set_limit(shard, higher)


def _set_limit(shard: Shard, limit: int) -> None:
    try:
        shard.primary.command("CONFIG SET", "maxmemory", limit)
    except StatementFailed as error:
        logger.error("FalkorDB is full, and must allow CONFIG SET to be freed: %s", error)


def _is_at_limit(memory: Memory) -> bool:
    return memory.used + MARGIN_BYTES >= memory.limit


def _is_raised(store: Store) -> bool:
    """The true limits have no expiry until they are put back."""
    return store.redis.ttl(_key(store, "limits")) == -1


def _true_limit(store: Store, shard: Shard, memory: Memory) -> int:
    return int(store.redis.hget(_key(store, "limits"), _field(shard, memory.limit)) or memory.limit)


def _field(shard: Shard, raised_to: int) -> str:
    """The key has the raised value, so a limit that the operator has since changed stays."""
    return f"{shard.primary.address}:{raised_to}"


def _limits_lock(store: Store) -> AbstractContextManager[None]:
    too_late = GraphBusy("The graph database is out of memory, and busy freeing some.")
    deadline = time.monotonic() + WAIT_SECONDS
    return store.fair_locks.hold(_key(store, "turn:"), 0, deadline, too_late)


def _key(store: Store, name: str) -> str:
    """It names the server and not the namespace, since installations there share one limit."""
    return f"headroom@{store.config.graph_url.rpartition('@')[2]}:{name}"
