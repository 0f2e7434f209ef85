"""Locks that only save work. Nothing is wrong if two hold one, as they do while Redis is down."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import redis

from forkyard.sandbox.store import Store

HOLD_SECONDS = 10


@contextmanager
def courtesy_lock(
    store: Store, name: str, *, wait: bool, seconds: int = HOLD_SECONDS
) -> Iterator[bool]:
    """Gives False if another process is at this work."""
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
