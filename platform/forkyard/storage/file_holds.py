"""Puts off the deletion of stored files while a backup copies them.

A file that is released meanwhile becomes an orphan, which the reaper deletes later.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

import redis

from forkyard import periodic
from forkyard.errors import Conflict, Unavailable
from forkyard.graph.errors import GraphDown
from forkyard.storage.store import Store

HOLD_SECONDS = 15


@contextmanager
def holding_files(store: Store) -> Iterator[Callable[[], None]]:
    """Yields a function that raises if the hold was lost at any point."""
    key = _key(store)

    def check() -> None:
        if not store.redis.expire(key, HOLD_SECONDS):
            raise Unavailable("Redis restarted during the backup, which may lack data. Try again.")

    # The hold of a backup that was killed runs out meanwhile.
    deadline = time.monotonic() + HOLD_SECONDS + 1
    while not store.redis.set(key, 1, nx=True, ex=HOLD_SECONDS):
        if time.monotonic() > deadline:
            raise Conflict("Another backup is being made.", code="backup_active")
        time.sleep(0.2)
    try:
        with periodic.running(check):
            yield check
    finally:
        with suppress(redis.RedisError):
            store.redis.delete(key)


def is_held(store: Store) -> bool:
    with suppress(redis.RedisError):
        return bool(store.redis.exists(_key(store)))
    return False


def release(
    store: Store, *, graphs: Iterable[str | None] = (), files: Iterable[str | None] = ()
) -> None:
    """Delete graphs and files that the registry no longer refers to."""
    for name in filter(None, graphs):
        with suppress(GraphDown):
            store.server.graph(name).delete()
    if (names := list(filter(None, files))) and not is_held(store):
        for name in names:
            store.files.delete(name)


def _key(store: Store) -> str:
    return f"{store.config.namespace}:backup"
