"""Forks a sandbox, by restoring an earlier image of it and replaying the later events.

The first image is the template's. A sandbox has indexes, so GRAPH.COPY can't take it as it is.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import redis

from forkyard.graph.copy_queue import Priority
from forkyard.graph.images import MAX_IMAGE_BYTES
from forkyard.graph.indexes import ensure_indexes
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.store import Store
from forkyard.worlds import forks, log
from forkyard.worlds.forks import Forked
from forkyard.worlds.log import LogSize
from forkyard.worlds.replay import WriteLookup, replay
from forkyard.worlds.unindexed import without_indexes

# An event replays in about 2 ms, and a new image of a sandbox takes 30 to 100.
MAX_REPLAYED = LogSize(events=16, bytes=256 * 1024)
# Replaying this much takes longer than dumping the result, and a run has many forks.
WORTH_AN_IMAGE_BYTES = 16 * 1024


@contextmanager
def fork(store: Store, sandbox: Sandbox, writes: WriteLookup, holder: str = "") -> Iterator[Forked]:
    now, cached = log.size(sandbox.graph), forks.cached_image(sandbox.graph)
    if cached and _is_short_replay(start := cached.log, now):
        making = forks.of_image(store, cached.image, holder)
    elif _is_short_replay(start := LogSize(0, 0), now) or not _locks_work(store):
        making = forks.of_template(store, sandbox.template, holder)
    else:
        start, making = now, _from_own_graph(store, sandbox, now, holder)
    later = now.events - start.events
    events = log.events(sandbox.graph, start.events, later) if later else []
    with making as forked:
        replay(forked.graph, writes, events, after=start.events)
        if forked.command != "RESTORE" or now.bytes - start.bytes < WORTH_AN_IMAGE_BYTES:
            yield forked
            return
        cached = forks.cache_image(sandbox.graph, forked.graph, now)
    with forks.of_image(store, cached.image, holder) as forked:
        yield forked


def _is_short_replay(start: LogSize, now: LogSize) -> bool:
    events, size = now.events - start.events, now.bytes - start.bytes
    return 0 <= events <= MAX_REPLAYED.events and size <= MAX_REPLAYED.bytes


def _locks_work(store: Store) -> bool:
    """Without Redis, one process could put the indexes back while another is copying."""
    with suppress(redis.RedisError):
        return bool(store.redis.ping())
    return False


@contextmanager
def _from_own_graph(store: Store, sandbox: Sandbox, now: LogSize, holder: str) -> Iterator[Forked]:
    with without_indexes(store, sandbox.graph, sandbox.owner) as indexes:
        copy = store.copier.copy(sandbox.graph, Priority.WHAT_IF, kind="fork", holder=holder)
    with store.copier.deleted_after(copy):
        ensure_indexes(copy, indexes)
        if sandbox.template.source(store).dump_bytes + now.bytes > MAX_IMAGE_BYTES:
            yield Forked(copy, "GRAPH.COPY")
            return
        cached = forks.cache_image(sandbox.graph, copy, log.size(copy))
    with forks.of_image(store, cached.image, holder) as forked:
        yield forked
