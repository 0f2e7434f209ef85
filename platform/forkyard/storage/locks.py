"""Locks that only avoid duplicate work. While Redis is down, several processes may hold one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import redis

from forkyard.storage.store import Store

HOLD_SECONDS = 10


@contextmanager
def best_effort_lock(
    store: Store, name: str, *, wait: bool, seconds: int = HOLD_SECONDS
) -> Iterator[bool]:
    """Yields whether the lock was acquired. The block runs either way."""
    key = f"{store.config.namespace}:lock:{name}"
    lock = store.redis.lock(key, timeout=seconds, sleep=seconds / 300, blocking_timeout=seconds)
    try:
        held = bool(lock.acquire(blocking=wait))
    except redis.RedisError:
        held = True
    try:
        yield held
    finally:
        with suppress(redis.RedisError):
            lock.release()
